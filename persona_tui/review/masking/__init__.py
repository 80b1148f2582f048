"""Keeping secrets out of diffs, flags and reports."""
