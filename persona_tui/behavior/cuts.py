"""Widens fillers into cuts that leave the space around them tidy, and finds surplus blank lines."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from persona_tui.behavior.builtin import BLANK_LINES
from persona_tui.behavior.fillers import Match
from persona_tui.behavior.layout import LINE_END, Layout, Spans
from persona_tui.behavior.placement import runs

_BLANK_LINES = re.compile(r"(?:\r\n?+|\n)[ \t]*+(?:\r\n?+|\n)((?:[ \t]*+(?:\r\n?+|\n))++)")
_SPACE = re.compile(r"\s*+")


class Cut(NamedTuple):
    start: int
    end: int
    rule: str
    capital: int | None = None


def blank_line_cuts(text: str, layout: Layout) -> list[Cut]:
    verbatim = Spans(layout.verbatim)
    spans = (match.span(1) for match in _BLANK_LINES.finditer(text))
    return [Cut(start, end, BLANK_LINES) for start, end in spans if not verbatim.touch(start, end)]


def filler_cuts(text: str, layout: Layout, matches: list[Match]) -> Iterator[Cut]:
    marked = {block.start: block for block in layout.prose if not block.is_plain}
    for run in runs(text, matches):
        start, end = run[0].start, run[-1].end
        if (block := marked.get(start)) and end >= block.end:
            start = block.line_start  # An emptied list item or heading loses its marker too.
        start, end = _with_space(text, start, end)
        edges = [start, *(match.start for match in run[1:]), end]
        for index, match in enumerate(run):
            capital = match.capital if match is run[-1] else None
            yield Cut(edges[index], edges[index + 1], match.filler.name, capital)


def _with_space(text: str, start: int, end: int) -> tuple[int, int]:
    """Take the space on one side of a span, leaving the side that separates more strongly."""
    left = start
    while left and text[left - 1].isspace():
        left -= 1
    space = _SPACE.match(text, end)
    right = space.end() if space else end
    before, after = (list(LINE_END.finditer(text, *span)) for span in ((left, start), (end, right)))
    # The next line keeps its indent and the last its trailing spaces: either may be code.
    forward = after[-1].end() if after else right
    if left == 0:
        return 0, forward
    if right == len(text) or min(len(after), 2) > min(len(before), 2):
        return (before[0].start() if before else left), end
    return (before[-1].end() if before and after else start), forward
