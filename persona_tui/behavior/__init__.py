"""Rules that label a message, draw guidelines from the labels, and clean a reply."""

RULES_FILE = "behavior.yaml"
