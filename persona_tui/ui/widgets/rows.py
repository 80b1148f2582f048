"""Rows of cells, which are what a `TextView` shows."""

from collections.abc import Sequence
from dataclasses import dataclass

from persona_tui.ui.widgets.cells import MARGIN, Cell, Piece
from persona_tui.ui.widgets.highlighting import prompt_line
from persona_tui.ui.widgets.wrapping import wrap

RowSpans = list[list[tuple[int, int]]]
"""For each cell of a row, the span of each of its wrapped lines."""
Spans = list[RowSpans]


@dataclass(frozen=True, slots=True)
class Row:
    cells: Sequence[Cell]
    item: int | None = None  # The index that a click or the cursor selects, if any.


def text_row(text: str, role: str = "muted", gutter: Sequence[Piece] = ()) -> Row:
    return Row([Cell(text, role=role, gutter=gutter)])


def prompt_rows(text: str) -> list[Row]:
    return [Row([prompt_line(line, MARGIN)]) for line in text.split("\n")]


def wrap_rows(rows: Sequence[Row], width: int) -> Spans:
    return [_wrap_row(row, width) for row in rows]


def _wrap_row(row: Row, width: int) -> RowSpans:
    row_spans = []
    for cell, cell_width in zip(row.cells, column_widths(row, width), strict=True):
        row_spans.append(wrap(cell.text, cell_width - cell.gutter_width))
    return row_spans


def row_height(row_spans: RowSpans) -> int:
    """A row is as tall as its tallest cell."""
    return max(map(len, row_spans))


def height_of(rows: Sequence[Row], width: int) -> int:
    return sum(row_height(row_spans) for row_spans in wrap_rows(rows, width))


def column_widths(row: Row, total: int) -> list[int]:
    """Flexible cells get equal widths even in a row of odd width, so that the sides of a diff wrap alike."""
    flexible = sum(not cell.width for cell in row.cells)
    remaining = max(0, total - sum(cell.width for cell in row.cells))
    return [cell.width or remaining // flexible for cell in row.cells]
