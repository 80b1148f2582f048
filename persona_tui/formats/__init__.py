"""Persona files: from bytes to fields and back."""
