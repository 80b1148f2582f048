"""The client for an OpenAI-compatible chat server. Sending a request needs the `chat` extra."""
