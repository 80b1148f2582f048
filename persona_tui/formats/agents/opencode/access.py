"""What an OpenCode agent may do. Where versions 1 and 2 differ, it gets the wider of the two."""

from collections.abc import Sequence
from dataclasses import replace

from persona_tui.formats.agents.opencode.permissions import TOOLS
from persona_tui.formats.agents.opencode.rules import COVERED_BY_EDIT, VersionedRules, rules_at
from persona_tui.formats.settings.keys import Keys
from persona_tui.model.access import DELEGATE, OTHER_TOOL, SHELL, Access, Grant, only_commands
from persona_tui.model.access_rules import MAX_RIVALS, AccessRule, Effect, Rules, effect_on, winning_rule

_OUTSIDE_PROJECT = "external_directory"
_ANY_UNNAMED_TOOL = "another"
"""A made-up tool, to ask what the rules do with tools that they do not name."""
_ONLY_VERSION_2 = "this is for OpenCode 2; version 1 ignores `permissions`, and applies none of its rules"
_VERSIONS_DIFFER = "OpenCode 1 and 2 read different rules here, so it is shown with the wider access"


def opencode_access(keys: Keys, project_rules: Sequence[VersionedRules] = ()) -> Access:
    """The agent's own rules come after the project's, so they win."""
    groups = [*project_rules, rules_at(keys)]
    version_1: Rules = ()
    version_2: Rules = ()
    for group in groups:
        version_1 = group.version_1[::-1] + version_1
        version_2 = group.version_2[::-1] + version_2
    if any(group.needs_version_2 for group in groups):
        return replace(_access(keys, [version_2]), rules=version_2, notes=(_ONLY_VERSION_2,))

    # A subagent can call other agents only if a rule names `task`.
    has_no_task = keys.get("mode") == "subagent" and not any(rule.tool == "task" for rule in version_2)
    default = (AccessRule(Effect.DENY, "task"),) if has_no_task else ()
    if version_1 == version_2:
        access = _access(keys, [default + version_1])
    else:
        access = _access(keys, [default + version_1, default + version_2])
    access = replace(access, denied_by_default=tuple(rule.tool for rule in default))
    if version_1 == version_2:
        return replace(access, rules=version_1)
    return replace(access, rules=version_2, older_version_rules=version_1, notes=(_VERSIONS_DIFFER,))


def _access(keys: Keys, versions: list[Rules]) -> Access:
    grants = []
    denied = []
    held_back = []
    for tool in dict.fromkeys([*TOOLS, *_server_tools(versions)]):
        grant = _widest_grant(tool, versions)
        if grant is None:
            denied.append(tool)
            continue
        grants.append(grant)
        if grant.limit and grant.kind != OTHER_TOOL:
            held_back.append(grant.kind)
    if "edit" in denied and "task" not in denied:
        held_back.append(DELEGATE)  # The agent that it calls can edit.

    restrictions = []
    if all(_is_kept_in_project(rules) for rules in versions):
        restrictions.append(f"{_OUTSIDE_PROJECT}: {Effect.DENY}")
    for key in ("disable", "disabled"):
        if str(keys.get(key)).lower() == "true":
            restrictions.append(f"{key}: true")
    return Access(
        tuple(grants),
        has_every_tool=_widest_grant(_ANY_UNNAMED_TOOL, versions) is not None,
        denied=tuple(denied),
        held_back=tuple(held_back),
        restrictions=tuple(restrictions),
    )


def _is_kept_in_project(rules: Rules) -> bool:
    rule = winning_rule(rules, _OUTSIDE_PROJECT)
    return rule is not None and rule.tool == _OUTSIDE_PROJECT and rule.effect is Effect.DENY


def _widest_grant(tool: str, versions: list[Rules]) -> Grant | None:
    grants = []
    for rules in versions:
        if grant := _grant(tool, rules):
            grants.append(grant)
    return min(grants, key=lambda grant: bool(grant.limit), default=None)


def _grant(tool: str, rules: Rules) -> Grant | None:
    """Return how an agent has a tool, or None if it does not."""
    grant = Grant(TOOLS.get(tool, OTHER_TOOL), tool)
    general_rule = winning_rule(rules, tool)
    effect = effect_on(rules, tool)
    exceptions = _exceptions(tool, rules)
    if any(rule.effect is not effect for rule in exceptions):
        grant = replace(grant, source="only some uses")
        only_allows = all(rule.effect is Effect.ALLOW for rule in exceptions)
        if grant.kind == SHELL and effect is Effect.DENY and only_allows:
            return only_commands(grant, [rule.pattern for rule in exceptions])
        uses = [general_rule, *exceptions] if general_rule else exceptions
        return replace(grant, limit=", ".join(f"{rule.effect} {rule.pattern}" for rule in uses))
    if general_rule is None:
        return replace(grant, source="not denied")
    if effect is Effect.ASK:
        return replace(grant, source="asks first", limit="asks first")
    if effect is Effect.DENY:
        return None
    return grant


def _exceptions(tool: str, rules: Rules) -> list[AccessRule]:
    """Return the rules for some uses of a tool that can apply, in the order of the file."""
    exceptions: list[AccessRule] = []
    for rule in rules:
        if not rule.is_for(tool):
            continue
        if rule.is_for_every_use:
            break
        rivals = [stronger for stronger in exceptions[:MAX_RIVALS] if stronger.effect is not rule.effect]
        if not winning_rule(rivals, tool, rule.pattern):
            exceptions.append(rule)
    return exceptions[::-1]


def _server_tools(versions: list[Rules]) -> list[str]:
    """An MCP server's tools are called `server_tool`."""
    tools = []
    for rules in versions:
        for rule in reversed(rules):
            if "_" in rule.tool and rule.tool not in (*COVERED_BY_EDIT, _OUTSIDE_PROJECT, "doom_loop"):
                tools.append(rule.tool)
    return tools
