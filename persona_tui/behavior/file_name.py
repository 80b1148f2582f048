"""The name of an author's rules file. It is apart from the rules, so that start-up need not import them."""

RULES_FILE = "behavior.yaml"
