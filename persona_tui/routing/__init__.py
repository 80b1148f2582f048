"""Choosing which personas answer a message."""
