"""Scenarios in the app: keeping one, running them, and replaying them on the timeline."""
