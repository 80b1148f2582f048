"""What an OpenCode agent may do. Of the rules that match a tool, the last one wins."""

from collections.abc import Mapping
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import Any

from persona_tui.formats.agents.markdown_agent import ParsedMarkdownAgent, front_matter_data
from persona_tui.formats.agents.opencode.loader import can_read_front_matter
from persona_tui.formats.agents.opencode.permissions import (
    ACTIONS,
    ALLOW,
    ANYTHING,
    ASK,
    COVERED_BY_EDIT,
    DENY,
    TOOLS,
)
from persona_tui.model.access import DELEGATE, OTHER_TOOL, SHELL, Access, Grant, only_commands

_Rules = list[tuple[str, Any]]
"""Patterns for tools, each with an action, or with a map from patterns of use to actions."""

_OUTSIDE_PROJECT = "external_directory"
_ANY_UNNAMED_TOOL = "another"
"""A made-up tool, to ask what the rules do with tools that they do not name."""


def opencode_access(parsed: ParsedMarkdownAgent) -> Access:
    keys: Mapping[str, Any] = {}
    if can_read_front_matter(parsed):
        keys = front_matter_data(parsed)
    rules = _rules(keys)
    server_tools = [pattern for pattern, _ in rules if _is_server_tool(pattern)]

    grants = []
    denied = []
    held_back = []
    for tool in dict.fromkeys([*TOOLS, *server_tools]):
        grant = _grant(tool, rules)
        if grant is None:
            denied.append(tool)
            continue
        grants.append(grant)
        if grant.limit and grant.kind != OTHER_TOOL:
            held_back.append(grant.kind)
    if "edit" in denied and "task" not in denied:
        held_back.append(DELEGATE)  # The agent that it calls can edit.

    restrictions = []
    if (_OUTSIDE_PROJECT, DENY) in rules:
        restrictions.append(f"{_OUTSIDE_PROJECT}: {DENY}")
    if keys.get("disable") == "true":
        restrictions.append("disable: true")
    return Access(
        tuple(grants),
        has_every_tool=_grant(_ANY_UNNAMED_TOOL, rules) is not None,
        denied=tuple(denied),
        held_back=tuple(held_back),
        restrictions=tuple(restrictions),
    )


def _rules(keys: Mapping[str, Any]) -> _Rules:
    """Return the rules of the older `tools` key, then those of `permission`."""
    rules: _Rules = []
    switches = keys.get("tools")
    if isinstance(switches, dict):
        for tool, switch in switches.items():
            pattern = "edit" if tool in COVERED_BY_EDIT else tool
            action = DENY if switch == "false" else ALLOW
            rules.append((pattern, action))

    permission = keys.get("permission")
    if isinstance(permission, dict):
        rules += permission.items()
    elif permission in ACTIONS:
        rules.append((ANYTHING, permission))

    # A subagent can call other agents only if a rule names `task`.
    names_task = any(pattern == "task" for pattern, _ in rules)
    if keys.get("mode") == "subagent" and not names_task:
        rules.append(("task", DENY))
    return rules


def _grant(tool: str, rules: _Rules) -> Grant | None:
    """Return how an agent has a tool, or None if it does not."""
    grant = Grant(TOOLS.get(tool, OTHER_TOOL), tool)
    actions = [action for pattern, action in rules if fnmatchcase(tool, pattern)]
    if not actions:
        return replace(grant, source="not denied")
    action = actions[-1]
    if isinstance(action, dict):
        return _grant_for_uses(grant, action)
    if action == ASK:
        return replace(grant, source="asks first", limit="asks first")
    if action == DENY:
        return None
    return grant


def _grant_for_uses(grant: Grant, actions: Mapping[str, Any]) -> Grant | None:
    """Limit a tool that has an action for each pattern of use. Return None if every use is denied."""
    uses = list(actions.items())
    if uses and uses[-1] == (ANYTHING, DENY):
        return None
    if uses and uses[-1] == (ANYTHING, ALLOW):
        return grant
    grant = replace(grant, source="only some uses")
    if grant.kind == SHELL and uses and uses[0] == (ANYTHING, DENY):
        exceptions = dict(uses[1:])
        if all(action == ALLOW for action in exceptions.values()):
            return only_commands(grant, list(exceptions))
    return replace(grant, limit=", ".join(f"{action} {pattern}" for pattern, action in uses))


def _is_server_tool(pattern: str) -> bool:
    """An MCP server's tools are called `server_tool`."""
    return "_" in pattern and pattern not in (*COVERED_BY_EDIT, _OUTSIDE_PROJECT, "doom_loop")
