"""A persona's history: the database, git commits, backups and the audit log."""
