"""Scenario files, running them with or without a model, and reporting the results."""
