"""Ollama Modelfiles."""
