"""The agents of coding tools."""
