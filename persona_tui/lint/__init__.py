"""The checks on a persona, and their fixes."""
