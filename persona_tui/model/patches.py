"""Working with offsets into a text: the spans to replace, and the lines that they are on."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple


class Patch(NamedTuple):
    """The text to put in place of a span."""

    start: int
    end: int
    text: str


def patched(text: str, patches: Iterable[Patch]) -> str:
    """Apply patches in order of position, skipping any that overlaps an earlier one."""
    pieces = []
    copied_until = 0
    for patch in sorted(patches, key=lambda patch: (patch.start, patch.end)):
        if patch.start >= copied_until:
            pieces += [text[copied_until : patch.start], patch.text]
            copied_until = patch.end
    return "".join(pieces) + text[copied_until:]


def line_start(text: str, offset: int) -> int:
    return text.rfind("\n", 0, offset) + 1


def line_end(text: str, offset: int) -> int:
    end = text.find("\n", offset)
    return len(text) if end < 0 else end


def column(text: str, offset: int) -> int:
    """Return the column of an offset, counted from 0."""
    return offset - line_start(text, offset)


class LineNumbers:
    """Finds the lines of many offsets in one text, which is scanned only once."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _starts(self) -> list[int]:
        return [0] + [newline.end() for newline in re.finditer("\n", self._text)]

    def at(self, offset: int) -> int:
        """Return the line of an offset, counted from 1."""
        return bisect_right(self._starts, offset)
