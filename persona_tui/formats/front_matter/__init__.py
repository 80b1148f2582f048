"""Markdown under a block of keys, as Bastion and Claude Code keep their personas."""
