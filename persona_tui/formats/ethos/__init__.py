"""Ethos personalities."""
