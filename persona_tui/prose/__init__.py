"""Markdown prose as sections and instructions: reading, aligning and editing it."""
