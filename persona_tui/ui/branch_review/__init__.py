"""The review screen: a branch, the uncommitted work, or a Missy file's backups."""
