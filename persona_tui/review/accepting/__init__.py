"""Accepting a risk: its id, and the commit trailer that names it."""
