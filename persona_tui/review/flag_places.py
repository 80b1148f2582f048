"""Finding the file and line that a flag is about."""

from pathlib import Path
from typing import NamedTuple

from persona_tui.model.fields import items_of
from persona_tui.review.flag_types import Flag
from persona_tui.review.report import FileChange


class FlagPlace(NamedTuple):
    path: Path
    line: int


def place_of_flag(change: FileChange, flag: Flag) -> FlagPlace:
    """Return its place after the change, or the first line if the flag has no field there."""
    document = change.new
    if not document or document.error or flag.field not in document.values:
        return FlagPlace(change.path, 1)
    field_lines = "\n".join(items_of(document.values[flag.field])).split("\n")
    lines_through_flag = field_lines[: (flag.line or 0) + 1]
    companion_name, line = document.place_of(document.line_within(flag.field, lines_through_flag))
    return FlagPlace(change.path.with_name(companion_name or change.path.name), line)
