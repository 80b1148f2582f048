"""Unsaved work: the draft, its undo, and its copy on disk."""
