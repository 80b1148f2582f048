"""A persona as the text that a model is given."""
