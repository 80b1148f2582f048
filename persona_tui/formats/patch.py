"""Replacing spans of a text."""

from collections.abc import Iterable
from typing import NamedTuple


class Patch(NamedTuple):
    start: int
    end: int
    text: str


def patched(text: str, patches: Iterable[Patch]) -> str:
    """Apply patches in order of position, skipping any that overlaps an earlier one."""
    pieces, done = [], 0
    for patch in sorted(patches, key=lambda patch: (patch.start, patch.end)):
        if patch.start >= done:
            pieces += [text[done : patch.start], patch.text]
            done = patch.end
    return "".join(pieces) + text[done:]


def line_start(text: str, offset: int) -> int:
    return text.rfind("\n", 0, offset) + 1


def line_end(text: str, offset: int) -> int:
    end = text.find("\n", offset)
    return len(text) if end < 0 else end


def column(text: str, offset: int) -> int:
    return offset - line_start(text, offset)
