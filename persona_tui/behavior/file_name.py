"""TODO."""

RULES_FILE = "behavior.yaml"
