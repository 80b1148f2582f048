"""The limits that a Claude Code agent's author has set, beyond which tools it has."""

import re
from dataclasses import replace

from persona_tui.formats.agents.claude.loader import EVERY_TOOL, GATING_HOOKS, Loaded, tool_name
from persona_tui.model.access import HOOK, MCP_SERVER, Access, Grant, only_commands

_RESTRICTING = {"permissionMode": ("plan", "dontAsk"), "isolation": ("worktree", "remote")}


def with_limits(access: Access, loaded: Loaded) -> Access:
    grants = tuple(_limited(grant, loaded) for grant in access.grants)
    restrictions = []
    for key, values in _RESTRICTING.items():
        if loaded.text(key) in values:
            restrictions.append(f"{key}: {loaded.text(key)}")
    return replace(access, grants=grants, restrictions=tuple(restrictions))


def _guarded_tools(hooks: object, event: str) -> str:
    """Return the tools that an event's hooks can block, or nothing if the event blocks none."""
    if event not in GATING_HOOKS or not isinstance(hooks, dict) or not isinstance(hooks[event], list):
        return ""
    patterns = [entry.get("matcher") for entry in hooks[event] if isinstance(entry, dict)]
    if any(not pattern or pattern == EVERY_TOOL for pattern in patterns):
        return "any tool"
    return ", ".join(dict.fromkeys(map(str, patterns)))


def _limited(grant: Grant, loaded: Loaded) -> Grant:
    if grant.kind == HOOK:
        return replace(grant, limit=_guarded_tools(loaded.keys.get("hooks"), grant.name))
    listed = loaded.names("tools") or ()
    if grant.kind == MCP_SERVER:
        is_named = any(item.startswith(f"mcp__{grant.name}") for item in listed)
        is_declared = grant.name in str(loaded.keys.get("mcpServers"))
        return replace(grant, is_implied=bool(grant.source) or (is_named and not is_declared))
    if grant.name == "NotebookEdit":
        return replace(grant, limit="only notebooks")
    scopes = _scopes(grant.name, listed)
    if not scopes:
        return grant
    if grant.name == "Bash":
        return only_commands(grant, [re.sub(r":\*$", " *", scope) for scope in scopes])
    return replace(grant, limit=f"only {', '.join(scopes)}")


def _scopes(tool: str, listed: tuple[str, ...]) -> list[str]:
    """Return what a list has in brackets after a tool, or nothing if it also gives the whole tool."""
    scopes = []
    for item in listed:
        if item != EVERY_TOOL and tool_name(item) != tool:
            continue
        inner = item.partition("(")[2].removesuffix(")").strip()
        if inner in ("", "*", ":*", "**"):
            return []
        scopes += re.split(r"(?<=\*),\s*", inner)
    return scopes
