"""Wrapping and painting marked text. Users' text gets to the screen as characters, never as markup."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, TypeVar

from rich.cells import cell_len
from rich.segment import Segment
from textual.app import App
from textual.content import Content
from textual.geometry import Region
from textual.strip import Strip
from textual.style import Style
from textual.widget import Widget

from persona_tui.model.text import visible
from persona_tui.ui.widgets.palette import Mark, style_of

AnyWidget = TypeVar("AnyWidget", bound=Widget)
Piece = tuple[str, str]
"""Some text and its role."""
_LAST_UNSPACED = re.compile(r".+[\u3041-\u9fff]")


@dataclass(frozen=True, slots=True)
class Cell:
    text: str = ""
    marks: Sequence[Mark] | Callable[[], Sequence[Mark]] = ()
    """A function is called only once the cell is on screen."""
    role: str = ""
    gutter: Sequence[Piece] = ()
    """Stands before the first line."""
    rail: Sequence[Piece] = ()
    """Stands before the other lines."""
    width: int = 0
    """Cells without one share what is left of the row."""

    @property
    def gutter_width(self) -> int:
        return sum(cell_len(text) for text, _ in self.gutter)


def joined(*pieces: Piece, **options: Any) -> Cell:
    marks, at = [], 0
    for text, role in pieces:
        marks.append((at, at := at + len(text), role))
    return Cell("".join(text for text, _ in pieces), marks, **options)


def plain(text: str, style: str = "") -> Content:
    """Users' text, for Textual's own widgets."""
    return Content.styled(visible(text), style) if style else Content(visible(text))


def clickable(content: Content, action: str) -> Content:
    return content.stylize(Style.from_meta({"@click": action}))


def switch(labels: Sequence[str], current: int) -> Content:
    """A border title whose words choose the screen's view."""
    looks = (
        plain(label, "bold underline $text-primary" if i == current else "not bold $foreground 72%")
        for i, label in enumerate(labels)
    )
    return plain(" · ").join(clickable(look, f"screen.view({i})") for i, look in enumerate(looks))


def titled(widget: AnyWidget, title: str) -> AnyWidget:
    widget.add_class("frame")
    widget.border_title = title
    return widget


def subtitle(widget: Widget, text: str | Content) -> None:
    """Textual's own setter redraws all that is in the frame, even for the same text."""
    content = (plain(text) if isinstance(text, str) else text) or None
    old = widget._border_subtitle
    if not (old and content and old.is_same(content)) and old is not content:
        widget._border_subtitle = content
        gutter = widget.gutter
        if not widget.size:
            widget.refresh()
        widget.refresh(
            Region(-gutter.left, widget.size.height + gutter.bottom - 1, widget.outer_size.width, 1)
        )


def clipped(text: str, width: int) -> str:
    text = visible(text[: max(width, 0) * 2 + 1]).replace("\n", " ")
    return text if cell_len(text) <= width else text[: _fitting(text, 0, width - 1)] + "…"


def wrap(text: str, width: int) -> list[tuple[int, int]]:
    """The span of each line, broken after spaces where possible, or within Chinese or Japanese."""
    text, width = _drawable(text), max(width, 2)
    lines, start = [], 0
    while True:
        end = _fitting(text, start, width)
        if (newline := text.find("\n", start, end + 1)) >= 0:
            lines.append((start, newline))
            start = newline + 1
        elif end >= len(text):
            return [*lines, (start, len(text))]
        else:
            space = text.rfind(" ", start + 2, end + 1)
            if unspaced := _LAST_UNSPACED.match(text, max(space, start) + 1, end + 1):
                space, end = -1, unspaced.end() - 1
            lines.append((start, space if space >= 0 else end))
            start = space + 1 if space >= 0 else end


def paint(app: App[Any], cell: Cell, span: tuple[int, int] | None, width: int, under: str = "") -> Strip:
    """One line of a cell, exactly `width` wide. `span` is None below the cell's last line."""
    start, end = span or (0, 0)
    lead = cell.gutter if span and start == 0 else cell.rail or [(" " * cell.gutter_width, "")]
    pieces = [(text, [role]) for text, role in lead]
    marks = [
        mark
        for mark in (cell.marks() if callable(cell.marks) else cell.marks)
        if mark[0] < end and mark[1] > start
    ]
    edges = sorted({start, end, *(edge for mark in marks for edge in mark[:2] if start < edge < end)})
    for left, right in pairwise(edges):
        pieces.append((cell.text[left:right], [role for a, b, role in marks if a <= left < b]))
    segments = [
        Segment(_drawable(text).replace("\n", " "), style_of(app, under, cell.role, *roles))
        for text, roles in pieces
    ]
    fill = style_of(app, under, cell.role).background_style
    return Strip(segments).adjust_cell_length(width, fill)


def _drawable(text: str) -> str:
    return visible(text).replace("\t", " ")


def _fitting(text: str, start: int, width: int) -> int:
    """The end of the longest stretch from `start` that is at most `width` cells wide."""
    piece = text[start : start + max(width, 0)]
    while not piece.isascii() and (excess := cell_len(piece) - width) > 0:
        piece = piece[: -((excess + 1) // 2)]
    return start + len(piece)
