"""Gemini CLI's agents, as version 0.72 reads them."""
