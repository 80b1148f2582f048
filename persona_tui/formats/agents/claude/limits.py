"""The limits that a Claude Code agent's author has set, beyond which tools it has."""

import re
from dataclasses import replace

from persona_tui.formats.agents.claude.keys import BLOCKING_HOOKS
from persona_tui.formats.agents.claude.loader import LoadedFile
from persona_tui.formats.agents.claude.tools import EVERY_TOOL, tool_name
from persona_tui.model.access import HOOK, MCP_SERVER, Access, Grant, only_commands
from persona_tui.model.patterns import lazy_pattern

_RESTRICTING_VALUES = {"permissionMode": ("plan", "dontAsk"), "isolation": ("worktree", "remote")}
_UNLIMITED_SCOPES = ("", "*", ":*", "**")
_COMMA_AFTER_STAR = lazy_pattern(r"(?<=\*),\s*")


def with_limits(access: Access, loaded: LoadedFile) -> Access:
    grants = tuple(_with_limit(grant, loaded) for grant in access.grants)
    restrictions = []
    for key, restricting_values in _RESTRICTING_VALUES.items():
        value = loaded.text(key)
        if value in restricting_values:
            restrictions.append(f"{key}: {value}")
    return replace(access, grants=grants, restrictions=tuple(restrictions))


def _with_limit(grant: Grant, loaded: LoadedFile) -> Grant:
    if grant.kind == HOOK:
        return replace(grant, limit=_guarded_tools(loaded.keys.get("hooks"), grant.name))
    listed = loaded.names("tools") or ()
    if grant.kind == MCP_SERVER:
        has_listed_tool = any(item.startswith(f"mcp__{grant.name}") for item in listed)
        is_declared = grant.name in str(loaded.keys.get("mcpServers"))
        return replace(grant, is_implied=bool(grant.source) or (has_listed_tool and not is_declared))
    if grant.name == "NotebookEdit":
        return replace(grant, limit="only notebooks")
    scopes = _scopes(grant.name, listed)
    if not scopes:
        return grant
    if grant.name == "Bash":
        commands = [re.sub(r":\*$", " *", scope) for scope in scopes]  # `git:*` means `git *`.
        return only_commands(grant, commands)
    return replace(grant, limit=f"only {', '.join(scopes)}")


def _guarded_tools(hooks: object, event: str) -> str:
    """Return the tools that an event's hooks can block, or nothing if the event blocks none."""
    if event not in BLOCKING_HOOKS or not isinstance(hooks, dict) or not isinstance(hooks[event], list):
        return ""
    patterns = []
    for entry in hooks[event]:
        if not isinstance(entry, dict):
            continue
        pattern = entry.get("matcher")
        if not pattern or pattern == EVERY_TOOL:
            return "any tool"
        patterns.append(str(pattern))
    return ", ".join(dict.fromkeys(patterns))


def _scopes(tool: str, listed: tuple[str, ...]) -> list[str]:
    """Return what a list has in brackets after a tool, or nothing if it also gives the whole tool."""
    scopes = []
    for item in listed:
        if item != EVERY_TOOL and tool_name(item) != tool:
            continue
        in_brackets = item.partition("(")[2].removesuffix(")").strip()
        if in_brackets in _UNLIMITED_SCOPES:
            return []
        scopes += _COMMA_AFTER_STAR.split(in_brackets)
    return scopes
