"""Everything that touches the disk: saving, history, backups, drafts and settings."""
