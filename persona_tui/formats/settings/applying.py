"""Applying a project's settings to the access that an agent's own keys give."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from persona_tui.formats.settings.kinds import SettingsKind
from persona_tui.formats.settings.reading import SettingsFiles, read_settings
from persona_tui.model.access import ABILITIES, MCP_SERVER, OTHER_TOOL, Access, Grant
from persona_tui.model.access_rules import AccessRule, Effect, Rules, winning_rule


def with_settings(access: Access, project: SettingsFiles) -> Access:
    """Add the project's hooks, commands and notes, and those of its servers that the agent can use."""
    has_every_server = access.has_every_tool or access.inherits_other_tools
    named_servers = access.names(MCP_SERVER)
    grants = list(access.grants)
    notes = list(access.notes)
    for settings in project.applied:
        notes += settings.notes
        for grant in settings.grants:
            if grant.kind != MCP_SERVER or has_every_server or grant.name in named_servers:
                grants.append(grant)
    return replace(access, grants=tuple(grants), notes=tuple(notes), settings_files=project.statuses)


def in_project(access: Access, root: Path | None, kinds: Sequence[SettingsKind]) -> Access:
    """Apply the settings of a runtime in which the strictest rule wins."""
    project = read_settings(root, kinds)
    return with_rules(with_settings(access, project), strictest_first(project))


def strictest_first(project: SettingsFiles, own_rules: Rules = ()) -> Rules:
    """Order the rules for a runtime in which a deny beats an ask, and an ask an allow, wherever they are."""
    rules = list(own_rules)
    for settings in project.applied:
        rules += settings.rules
    order = (Effect.DENY, Effect.ASK, Effect.ALLOW)
    return tuple(sorted(rules, key=lambda rule: order.index(rule.effect)))


def with_rules(access: Access, rules: Rules) -> Access:
    """Take away each tool that the rules deny as a whole, and mark each that they always ask about."""
    limits = []
    for rule in rules:
        if rule.effect is not Effect.ALLOW and rule.is_for_every_use:
            limits.append(rule)
    grants = []
    denied = list(access.denied)
    for grant in access.grants:
        winner = _rule_for(grant, limits)
        if winner is None:
            grants.append(grant)
        elif winner.effect is Effect.DENY:
            denied.append(grant.name)
        else:
            grants.append(replace(grant, source="asks first", limit=grant.limit or "asks first"))
    return replace(access, grants=tuple(grants), denied=tuple(denied), rules=rules)


def _rule_for(grant: Grant, rules: list[AccessRule]) -> AccessRule | None:
    if grant.kind not in (*ABILITIES, OTHER_TOOL):
        return None
    return winning_rule(rules, grant.name)
