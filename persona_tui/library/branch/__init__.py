"""Reviewing a branch: which files it changes, and whom each change reaches."""
