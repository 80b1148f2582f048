"""The headings of a long text, beside its editor."""

import re
from collections.abc import Callable

from persona_tui.ui.actions import bindings
from persona_tui.ui.widgets.cells import Cell
from persona_tui.ui.widgets.picker import Chooser
from persona_tui.ui.widgets.text_view import Row

_FENCE = re.compile(r" {0,3}(`{3,}|~{3,})")
_HEADING = re.compile(r" {0,3}(#{1,6}) +(\S.*)")
Heading = tuple[int, int, str]
"""Its line, its level and its words."""


def headings(text: str) -> list[Heading]:
    found, fence = [], ""
    for number, line in enumerate(text.split("\n")):
        if (mark := _FENCE.match(line)) and (not fence or mark[1].startswith(fence)):
            fence = "" if fence else mark[1]
        elif not fence and (heading := _HEADING.match(line)):
            found.append((number, len(heading[1]), heading[2][:80].rstrip("# \r")))
    return found


class Outline(Chooser):
    SCOPE = "outline"
    BINDINGS = bindings(SCOPE)

    def __init__(self, go_to: Callable[[int], object]) -> None:
        super().__init__(lambda index: go_to(self._headings[index][0]), classes="frame")
        self._headings: list[Heading] = []
        self.border_title = "Outline"
        self.display = False

    def show_headings(self, found: list[Heading]) -> None:
        self._headings, top = found, min((level for _, level, _ in found), default=1)
        cells = (
            Cell(words, role="" if level > top else "heading", gutter=[(" " * (1 + level - top), "")])
            for _, level, words in found
        )
        self.show([Row([cell], index) for index, cell in enumerate(cells)])
        if self.display != bool(found):
            self.display = bool(found)
