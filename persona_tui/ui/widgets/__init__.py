"""Widgets that know nothing of personas."""
