"""All that the checks on prose need to know of an agent's access."""

from typing import NamedTuple

from persona_tui.formats.document import Document
from persona_tui.model.access import ABILITIES, EDIT, HOOK, SHELL, Access, with_sources


class ToolFacts(NamedTuple):
    editing_tools: str = ""
    """Worded for a message, as the shells are."""
    unlimited_shells: str = ""
    missing_tools: tuple[str, ...] = ()
    """The runtime's tools that the agent lacks."""
    withheld_tools: tuple[str, ...] = ()
    """Those that a subagent is never given."""


def tool_facts(document: Document) -> ToolFacts:
    access = document.access_in_project()
    tools = document.format.tools
    if not access or not tools:
        return ToolFacts()
    offered_tools = {name for name, kind in tools.kinds.items() if kind in ABILITIES}
    return ToolFacts(
        editing_tools=with_sources([(grant.name, grant.source) for grant in access.of_kind(EDIT)]),
        unlimited_shells=_unlimited_shells(access),
        missing_tools=tuple(sorted(offered_tools - set(access.tools))),
        withheld_tools=tuple(tools.withheld),
    )


def _unlimited_shells(access: Access) -> str:
    """Name the shells that can run any command. A blocking hook or a restricted mode counts as a limit."""
    if access.restrictions or any(hook.limit for hook in access.of_kind(HOOK)):
        return ""
    shells = []
    for grant in access.of_kind(SHELL):
        if not grant.limit and not grant.commands:
            shells.append((grant.name, grant.source))
    return with_sources(shells)
