"""Settings files that can define agents or commands. They are never edited, so a search names them."""

import re

EMBEDDING_FILES = ("opencode.json", "opencode.jsonc")

# A key whose map is not empty. An MCP server's `command` is a list, so it does not match.
_DEFINITIONS = re.compile(r'"(agent|command)s?"\s*:\s*\{\s*[^\s}]')


def embedded_kinds(text: str) -> list[str]:
    """Return what a settings file defines: "agents", "commands", both or neither."""
    return sorted({f"{noun}s" for noun in _DEFINITIONS.findall(text)})
