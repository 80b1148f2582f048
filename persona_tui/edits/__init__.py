"""Changing a persona in memory: named edits, the draft, merging and reverting."""
