"""The Scenarios screen."""
