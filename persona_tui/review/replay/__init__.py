"""Running scenarios against a persona, with or without a model, and reporting the results."""
