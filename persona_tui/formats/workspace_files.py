"""The files that a runtime keeps around its personas, which each save brings up to date."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from persona_tui.formats.roster import Roster
from persona_tui.model.fields import Values

Generate = Callable[[bytes | None, str, Values], bytes | None]
"""Takes a file's old content, and a persona's slug and values. Returns new content, or None for no change."""


class WorkspaceFiles(NamedTuple):
    roster: type[Roster]
    """The list of personas at the root of the workspace."""
    generated: Mapping[str, Generate]
    """By name, the files beside each persona that are made from its values."""
