"""Flags for everything outside the prose: front matter, settings and commands."""
