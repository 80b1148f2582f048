"""One persona on disk: reading, saving, history, kept drafts and settings."""
