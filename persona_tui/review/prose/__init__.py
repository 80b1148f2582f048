"""Flags for changes to instructions."""
