"""Comparing, merging and checking personas."""
