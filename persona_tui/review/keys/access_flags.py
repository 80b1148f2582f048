"""Flags for access that no single key shows: a default that starts to apply, or another runtime's."""

from dataclasses import replace

from persona_tui.formats.document import Document
from persona_tui.model.access import (
    MCP_SERVER,
    NO_TOOL_LIST,
    OTHER_TOOL,
    PATH_FIELDS,
    Access,
    listed_access,
    with_sources,
)
from persona_tui.model.access_rules import loosened_uses
from persona_tui.review.flag import Flag, FlagKind, FlagSeverity, Stakes

_EVERY_TOOL = f"every tool ({NO_TOOL_LIST})"


def implied_gains(old: Document, new: Document) -> str:
    """Describe what an agent gains, in one runtime, by its defaults or against its project's rules."""
    before = old.format.access(old)
    after = new.format.access(new)
    if before is None or after is None:
        return ""
    if before.rules or after.rules:
        return _loosened_in_project(old, new)
    return _implicit_gains(before, after)


def moved_access_flags(old: Document, new: Document) -> list[Flag]:
    """Compare an agent in two runtimes, by abilities, as their tools have other names."""
    before = old.format.access(old) or listed_access(old.values, {})
    after = new.format.access(new)
    if after is None:
        return []
    if after.has_every_tool and not before.has_every_tool:
        return _wider(f"every tool, as {new.format.title}")
    gained = []
    for ability in after.abilities:
        if before.has_every_tool and not before.abilities:
            break  # Its runtime was not known, and it had no list.
        if ability not in before.abilities:
            gained.append(ability)
        elif _limits(before, ability) and _limits(before, ability) != _limits(after, ability):
            gained.append(f"{ability} without its limit")
    if not before.has_every_tool:
        gained += [grant.name for grant in after.gains_over(before) if grant.kind in (OTHER_TOOL, MCP_SERVER)]
    elif after.has_every_tool:
        gained += [tool for tool in before.denied if tool not in (*after.denied, *before.denied_by_default)]
    if not gained:
        return []
    return _wider(f"{', '.join(dict.fromkeys(gained))}, as {new.format.title}")


def new_agent_notes(new: Document) -> list[Flag]:
    """Say what a new agent can do."""
    access = new.format.access(new)
    if access is None or not new.format.is_persona:
        return []
    words = access.abilities + access.names(OTHER_TOOL, MCP_SERVER)
    if access.has_every_tool:
        exceptions = f" but {', '.join(access.denied)}" if access.denied else ""
        words = [f"every tool{exceptions}"]
    can_use = ", ".join(dict.fromkeys(words)) or "no tools"
    note = Flag(FlagKind.ACCESS, "new agent", f"has {can_use}", FlagSeverity.NOTE, new=can_use)
    return [replace(note, stakes=Stakes.ACCESS)]


def _wider(gained: str) -> list[Flag]:
    return [Flag(FlagKind.ACCESS, "wider access", gained, new=gained, stakes=Stakes.ACCESS)]


def _limits(access: Access, ability: str) -> set[str]:
    """Return the limits on an ability. There are none if any of its tools has none."""
    limits = {grant.limit for grant in access.of_kind(ability)}
    return set() if "" in limits else limits


def _implicit_gains(before: Access, after: Access) -> str:
    """Describe the access that an edit gives without listing it, as when a default starts to apply."""
    if after.has_every_tool and not before.has_every_tool:
        return _EVERY_TOOL
    gains = []
    for grant in after.gains_over(before):
        if grant.source:
            label = f"{grant.kind} {grant.name}" if grant.kind in PATH_FIELDS else grant.name
            gains.append((label, grant.source))
    return with_sources(gains)


def _loosened_in_project(old: Document, new: Document) -> str:
    """An agent's rule can undo one of its project's. Both states are judged by today's settings."""
    before = new.format.access_in_project(old)
    after = new.format.access_in_project(new)
    if before is None or after is None:
        return ""
    loosened = loosened_uses(before.rules, after.rules)
    if before.older_version_rules or after.older_version_rules:
        old_rules = before.older_version_rules or before.rules
        loosened += loosened_uses(old_rules, after.older_version_rules or after.rules)
    return ", ".join(dict.fromkeys(map(str, loosened)))
