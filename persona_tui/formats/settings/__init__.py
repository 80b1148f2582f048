"""A project's settings files, which are read for what they let an agent do and are never written."""
