"""Bastion's personas and their roster."""
