"""Settings files that can define agents or commands. They are never edited, so a search names them."""

from pathlib import PurePath

from persona_tui.formats.agents.opencode.rules import AGENT_KEYS
from persona_tui.formats.agents.opencode.settings import CONFIG_FILES
from persona_tui.formats.settings.keys import parse_keys

EMBEDDING_FILES = {PurePath(kind.pattern).name for kind in CONFIG_FILES}

_KEYS_BY_KIND = {"agents": AGENT_KEYS, "commands": ("command", "commands")}


def embedded_kinds(name: str, text: str) -> list[str]:
    """Return what a settings file defines: "agents", "commands", both or neither.

    Raise PersonaError if it is broken.
    """
    keys = parse_keys(name, text, allows_comments=True)
    kinds = []
    for kind, key_names in _KEYS_BY_KIND.items():
        if any(keys.table(key_name) for key_name in key_names):
            kinds.append(kind)
    return kinds
