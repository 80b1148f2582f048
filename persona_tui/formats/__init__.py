"""Persona file formats: from bytes to fields and back. `base` has the interface, and `registry` the list."""
