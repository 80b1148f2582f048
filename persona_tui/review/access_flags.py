"""Flags for changes to what an agent can use: its tools, servers, paths, hooks and model."""

from collections.abc import Iterator

from persona_tui.formats.document import Document
from persona_tui.model.access import (
    ABILITIES,
    HOOK,
    MCP_SERVER,
    MCP_SERVERS,
    NO_TOOL_LIST,
    PATH_FIELDS,
    Access,
    with_sources,
)
from persona_tui.model.access_rules import loosened_uses
from persona_tui.model.fields import BOUNDARIES, MODEL, TOOLSET, items_of
from persona_tui.model.secrets import masked
from persona_tui.review.changes import FieldChange, changes_between
from persona_tui.review.flag_types import Flag, FlagKind, FlagSeverity


def access_flags(old: Document, new: Document) -> Iterator[Flag]:
    flagged_fields = set()
    for change in changes_between(old, new):
        yield from _field_flags(change)
        if change.alerts:
            flagged_fields.add(change.field.name)

    before = old.format.access(old)
    after = new.format.access(new)
    if before is None or after is None:
        return
    yield from hook_flags(before, after)

    # The rest is access that no flag on a field has reported.
    gained = _implicit_gains(before, after)
    if not gained and not flagged_fields:
        gained = _gained_abilities(before, after)
    if not gained and (before.rules or after.rules):
        gained = _loosened_rules(before, after) or _loosened_in_project(old, new)
    if gained and TOOLSET not in flagged_fields:
        yield Flag(FlagKind.ACCESS, "wider access", gained, new=gained)
    servers = _new_servers(before, after)
    if servers and flagged_fields.isdisjoint((TOOLSET, MCP_SERVERS)):
        yield Flag(FlagKind.ACCESS, "new MCP server", servers, new=servers)
    for runner in after.new_commands(before):
        if runner.kind != MCP_SERVER or runner.name in before.names(MCP_SERVER):
            commands = masked("; ".join(runner.runs))
            yield Flag(FlagKind.ACCESS, "new command", f"{runner.name}: {commands}", new=commands)


def hook_flags(before: Access, after: Access) -> Iterator[Flag]:
    """Every change to a hook is a risk: a hook runs commands, and a removed one may have blocked a tool."""
    old_hooks = {hook.name: hook.settings for hook in before.of_kind(HOOK)}
    new_hooks = {hook.name: hook.settings for hook in after.of_kind(HOOK)}
    for event in old_hooks | new_hooks:
        if old_hooks.get(event) == new_hooks.get(event):
            continue
        if event not in new_hooks:
            title = "hook removed"
        elif event in old_hooks:
            title = "hook changed"
        else:
            title = "new hook"
        yield Flag(FlagKind.HOOK, title, event, old=old_hooks.get(event), new=new_hooks.get(event))


def _field_flags(change: FieldChange) -> Iterator[Flag]:
    name = change.field.name
    if name == BOUNDARIES:
        return  # Boundaries are compared as instructions.
    old_text = ", ".join(items_of(change.old)) or None
    new_text = ", ".join(items_of(change.new)) or None
    if name == MODEL:
        detail = f"{old_text or 'not set'} → {new_text or 'not set'}"
        yield Flag(
            FlagKind.MODEL, "model changed", detail, FlagSeverity.NOTE, old=old_text, new=new_text, field=name
        )
    for alert in change.alerts:
        yield Flag(
            FlagKind.ACCESS, alert.title, ", ".join(alert.items), old=old_text, new=new_text, field=name
        )


def _implicit_gains(before: Access, after: Access) -> str:
    """Describe the access that an edit gives without listing it, as when a default starts to apply."""
    if after.has_every_tool and not before.has_every_tool:
        return f"every tool ({NO_TOOL_LIST})"
    gains = []
    for grant in after.gains_over(before):
        if grant.source:
            label = f"{grant.kind} {grant.name}" if grant.kind in PATH_FIELDS else grant.name
            gains.append((label, grant.source))
    return with_sources(gains)


def _gained_abilities(before: Access, after: Access) -> str:
    """Describe what a change of permissions allows, where there is no list of tools to show it."""
    gained = [grant.name for grant in after.gains_over(before) if grant.kind in ABILITIES]
    for ability in before.held_back:
        if ability in after.abilities and ability not in after.held_back:
            gained.append(f"{ability} in full")
    return ", ".join(dict.fromkeys(gained))


def _loosened_rules(before: Access, after: Access) -> str:
    loosened = loosened_uses(before.rules, after.rules)
    if before.older_version_rules or after.older_version_rules:
        old_rules = before.older_version_rules or before.rules
        loosened += loosened_uses(old_rules, after.older_version_rules or after.rules)
    return ", ".join(dict.fromkeys(map(str, loosened)))


def _loosened_in_project(old: Document, new: Document) -> str:
    """An agent's rule can undo one of its project's. Both states are judged by today's settings."""
    if type(old.format) is not type(new.format):
        return ""
    before = new.format.access_in_project(old)
    after = new.format.access_in_project(new)
    if before is None or after is None:
        return ""
    return _loosened_rules(before, after)


def _new_servers(before: Access, after: Access) -> str:
    names = []
    for grant in after.gains_over(before):
        if grant.kind == MCP_SERVER and not grant.source:
            names.append(grant.name)
    return ", ".join(names)
