"""What happened to a persona: revisions, commits, backups and the audit log."""
