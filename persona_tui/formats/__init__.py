"""Persona files: from bytes to fields and back."""

# In the order in which they are asked. Each module has `recognise` and `variant`, and is imported late.
MODULES = {
    "bastion": "bastion",
    "ethos": "ethos",
    "card": "card",
    "noema": "noema",
    "modelfile": "modelfile",
    "markdown": "agents.claude",
    "missy": "missy",
}
FILE_NAME = "persona.yaml"
"""That of a native file."""
SOUL = "SOUL.md"
ETHOS_YAML = ("toolset.yaml", "config.yaml")
USER_FILE = "USER.md"
"""What an agent knows of its user. Bastion lists its personas there too."""

YAML_SUFFIXES = (".yaml", ".yml")
MARKDOWN_SUFFIXES = (".md", ".markdown")
PROSE_SUFFIXES = (*MARKDOWN_SUFFIXES, ".txt")
