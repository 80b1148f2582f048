"""Real replies in the app: setting up the server, streaming, and comparing two."""
