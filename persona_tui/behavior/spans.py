"""Spans of a text, and the space around them."""

import re
from bisect import bisect_right
from collections.abc import Iterable

from persona_tui.model.patterns import lazy_pattern

Span = tuple[int, int]

LINE_END = lazy_pattern(r"\r\n?|\n")
_SPACE = lazy_pattern(r"\s*+")


class SpanSet:
    """Spans, merged and sorted for quick overlap tests."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self._starts: list[int] = []
        self._ends: list[int] = []
        for start, end in sorted(spans):
            if self._ends and start <= self._ends[-1]:
                self._ends[-1] = max(end, self._ends[-1])
            else:
                self._starts.append(start)
                self._ends.append(end)

    def overlaps(self, start: int, end: int) -> bool:
        index = bisect_right(self._ends, start)
        return index < len(self._starts) and self._starts[index] < end

    def splits(self, position: int) -> bool:
        """Whether a span has text on both sides of a position."""
        return self.overlaps(position, position)


def text_at(pattern: re.Pattern[str], text: str, start: int, limit: int) -> str:
    """Return what the pattern matches at `start`, or "" if it does not match."""
    match = pattern.match(text, start, limit)
    return match[0] if match else ""


def skip_space(text: str, position: int) -> int:
    return position + len(text_at(_SPACE, text, position, len(text)))


def skip_space_back(text: str, position: int) -> int:
    while position and text[position - 1].isspace():
        position -= 1
    return position
