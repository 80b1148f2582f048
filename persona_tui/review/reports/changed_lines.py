"""The lines that a change removes and adds, as the short reports list them."""

from collections.abc import Iterator
from typing import NamedTuple

from persona_tui.model.sequences import differences, shared_ends
from persona_tui.review.diffs.diff import lines_of
from persona_tui.review.result import FileChange

_MAX_LINE_CHARACTERS = 600
_CHARACTERS_BEFORE_DIFFERENCE = 60


class ChangedLine(NamedTuple):
    sign: str
    number: int
    """On the old side for "-", and on the new side for "+"."""
    text: str


def changed_lines(change: FileChange) -> list[ChangedLine]:
    """Return them with secrets masked. Blank lines are left out, unless nothing else changed."""
    old_side, new_side = change.sides
    old = lines_of(old_side.text)
    new = lines_of(new_side.text)
    lines: list[ChangedLine] = []
    for removed, added in differences(old, new):
        old_lines = old[removed.start : removed.stop]
        new_lines = new[added.start : added.stop]
        lines += _signed("-", removed.start + 1, old_lines, new_lines)
        lines += _signed("+", added.start + 1, new_lines, old_lines)
    return [line for line in lines if line.text.strip()] or lines


def around_difference(text: str, other: str, limit: int) -> str:
    """Cut a long text to the part where it starts to differ from `other`."""
    if len(text) <= limit:
        return text
    shared_start, _ = shared_ends(text, other)
    start = max(0, shared_start - _CHARACTERS_BEFORE_DIFFERENCE)
    start = min(start, len(text) - limit)
    part = text[start : start + limit]
    if start:
        part = f"…{part}"
    if start + limit < len(text):
        part += "…"
    return part


def _signed(sign: str, first_number: int, lines: list[str], other_side: list[str]) -> Iterator[ChangedLine]:
    for index, text in enumerate(lines):
        counterpart = other_side[index] if index < len(other_side) else ""
        shown = around_difference(text, counterpart, _MAX_LINE_CHARACTERS)
        yield ChangedLine(sign, first_number + index, shown)
