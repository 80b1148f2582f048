"""Noema personalities."""
