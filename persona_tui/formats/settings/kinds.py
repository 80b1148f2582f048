"""A kind of settings file: where it is, and what its text means for an agent's access."""

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from persona_tui.formats.settings.commands import hook_grants, server_grants
from persona_tui.formats.settings.keys import Keys, parse_keys
from persona_tui.model.access import Grant
from persona_tui.model.access_rules import Rules


class Settings(NamedTuple):
    """What one settings file says."""

    keys: Keys
    rules: Rules = ()
    """Strongest first."""
    grants: tuple[Grant, ...] = ()
    """Its hooks, MCP servers and other commands."""
    notes: tuple[str, ...] = ()


class Reach(Enum):
    """How far above the project's root a runtime looks for a settings file."""

    ROOT_ONLY = auto()
    REPOSITORY = auto()
    EVERY_PARENT = auto()


class SettingsKind(NamedTuple):
    pattern: str
    """Its path from the project's root, or from `~`. The file's name may have a `*`."""
    interpret: Callable[[Keys], Settings] | None = None
    """None for a file that is only named."""
    allows_comments: bool = False
    is_personal: bool = False
    reach: Reach = Reach.ROOT_ONLY

    def read(self, name: str, text: str) -> Settings:
        """Return what a text says, from wherever it came. Raise PersonaError if it is broken."""
        assert self.interpret
        return self.interpret(parse_keys(name, text, self.allows_comments))


def personal(*patterns: str) -> tuple[SettingsKind, ...]:
    return tuple(SettingsKind(pattern, is_personal=True) for pattern in patterns)


def servers_file(keys: Keys) -> Settings:
    """Interpret a file that only lists MCP servers. VS Code has a key of its own for them."""
    servers = keys.get("mcpServers") or keys.get("servers") or keys.data
    return Settings(keys, grants=tuple(server_grants(servers, keys.source)))


def hooks_file(keys: Keys) -> Settings:
    return Settings(keys, grants=tuple(hook_grants(keys.get("hooks"), keys.source)))


def mode_notes(keys: Keys, *dotted_paths: str) -> tuple[str, ...]:
    """Describe each of these keys that is set, as in "sandbox_mode: read-only (.codex/config.toml)"."""
    notes = []
    for dotted_path in dotted_paths:
        value = keys.get(*dotted_path.split("."))
        if value is None or value == []:
            continue
        text = str(value)
        if isinstance(value, list):
            text = ", ".join(map(str, value))
        elif isinstance(value, bool):
            text = text.lower()
        notes.append(f"{dotted_path}: {text} ({keys.source})")
    return tuple(notes)
