"""The review of a git branch."""
