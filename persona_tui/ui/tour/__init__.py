"""The demo's tour."""
