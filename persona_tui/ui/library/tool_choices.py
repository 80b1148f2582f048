"""The tools that the library offers to add or remove, each with what it allows."""

from collections.abc import Sequence

from persona_tui.formats.base import tools_of
from persona_tui.formats.tools import ABILITY_PURPOSES, Tools
from persona_tui.library.entry import LibraryEntry


def addable_tools(entries: Sequence[LibraryEntry]) -> dict[str, str]:
    """Return the abilities, which suit every runtime, then the tools that all these runtimes have."""
    runtimes: list[Tools] = []
    for entry in entries:
        if entry.document and entry.document.format.tools:
            runtimes.append(entry.document.format.tools)
    if not runtimes:
        return {}
    choices = {ability: _ability_remark(ability) for ability in ABILITY_PURPOSES}
    for name in runtimes[0].kinds:
        if all(name in tools.kinds for tools in runtimes):
            choices.setdefault(name, runtimes[0].purpose_of(name))
    return choices


def removable_tools(entries: Sequence[LibraryEntry]) -> dict[str, str]:
    """Return the abilities, then the tools, that any of these personas has."""
    abilities = {}
    tools = {}
    for entry in entries:
        if not entry.document or not entry.access:
            continue
        for ability in entry.access.abilities:
            abilities[ability] = _ability_remark(ability)
        for name in entry.access.tools:
            tools[name] = tools_of(entry.document.format).purpose_of(name)
    return abilities | tools


def _ability_remark(ability: str) -> str:
    return f"the tools that {ABILITY_PURPOSES[ability]}"
