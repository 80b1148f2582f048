"""Real replies, from a server that speaks the OpenAI protocol."""
