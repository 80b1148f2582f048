"""Jobs that take several steps, and may ask the user something on the way."""
