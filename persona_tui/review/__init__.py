"""Comparing two states of a persona: changes, diffs, flags and reports."""
