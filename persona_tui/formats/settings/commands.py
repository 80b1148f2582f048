"""The keys that make a runtime start a command: hooks, MCP servers and the like."""

import json
from collections.abc import Mapping

from persona_tui.formats.settings.keys import Keys
from persona_tui.model.access import COMMAND, HOOK, MCP_SERVER, Grant

# Copilot's hooks can have a command for each shell, or for each system.
_COMMAND_KEYS = ("command", "bash", "powershell", "linux", "osx", "windows")


def commands_in(value: object) -> tuple[str, ...]:
    """Return the commands at any depth, with their arguments. Environments and headers are left out."""
    commands: list[str] = []
    if isinstance(value, list):
        for item in value:
            commands += commands_in(item)
    elif isinstance(value, Mapping):
        for key, item in value.items():
            command = _words(item)
            if key in _COMMAND_KEYS and command:
                commands.append(f"{command} {_words(value.get('args'))}".strip())
            else:
                commands += commands_in(item)
    return tuple(dict.fromkeys(commands))


def server_grants(servers: object, source: str = "") -> list[Grant]:
    """Return the MCP servers of a map from names to definitions, except those that are switched off."""
    if not isinstance(servers, Mapping):
        return []
    grants = []
    for name, definition in servers.items():
        if not _is_switched_off(definition):
            grants.append(Grant(MCP_SERVER, str(name), source, runs=commands_in(definition)))
    return grants


def hook_grants(hooks: object, source: str = "") -> list[Grant]:
    """Return the hooks of a map from events to what they do."""
    if not isinstance(hooks, Mapping):
        return []
    grants = []
    for event, actions in hooks.items():
        settings = json.dumps(actions, default=str)
        grants.append(Grant(HOOK, str(event), source, settings=settings, runs=commands_in(actions)))
    return grants


def command_grants(keys: Keys, *dotted_paths: str) -> list[Grant]:
    """Return a grant for each of these keys that holds a command, or a map with commands in it."""
    grants = []
    for dotted_path in dotted_paths:
        value = keys.get(*dotted_path.split("."))
        commands = commands_in({"command": value})
        if commands:
            grants.append(Grant(COMMAND, dotted_path, keys.source, runs=commands))
    return grants


def _words(value: object) -> str:
    """Return a text, or a list of words as one text. Anything else is no command."""
    if isinstance(value, str):
        return value
    if isinstance(value, list) and not any(isinstance(word, Mapping | list) for word in value):
        return " ".join(map(str, value))
    return ""


def _is_switched_off(definition: object) -> bool:
    """Only a real boolean counts. Front matter has texts, and its runtimes have no such switch."""
    if not isinstance(definition, Mapping):
        return False
    return definition.get("enabled") is False
