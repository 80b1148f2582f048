"""Missy's `persona.yaml`: the default format, and the one that holds every common field."""
