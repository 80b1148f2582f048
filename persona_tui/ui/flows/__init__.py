"""Flows: jobs of several steps that may open dialogs. Each is started with `app.start_flow`."""
