"""TODO."""

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from rich.cells import cell_len
from textual.geometry import Offset
from textual.widgets.text_area import DocumentBase, Location, WrappedDocument

from persona_tui.ui.widgets.cells import Cell, Piece
from persona_tui.ui.widgets.wrapping import wrap

_BULLET = re.compile(r"[ \t>]*(?:(?:[-+*]|\d{1,3}[.)]) +)?")


@dataclass(frozen=True, slots=True)
class LineMarks:
    """What is drawn beside a line, and the role of its whole text."""

    sign: Piece = (" ", "")
    bar: Piece = (" ", "")
    role: str = ""


@dataclass(slots=True)
class WrappedLine:
    breaks: Sequence[int] = ()
    """The columns at which its second and later rows start."""
    indent: int = 0
    marks: LineMarks = LineMarks()
    notes: Sequence[Cell] = ()
    note_rows: Sequence[tuple[Cell, tuple[int, int]]] = ()

    @property
    def height(self) -> int:
        return 1 + len(self.breaks) + len(self.note_rows)


class WrappedLines(WrappedDocument):
    """Stands in for Textual's class, whose public methods it replaces. A tab takes one column."""

    def __init__(self, document: DocumentBase) -> None:
        self.document = document
        self.width = 0
        self.wrapped_lines = [WrappedLine() for _ in document.lines]
        self._measure()

    @property
    def height(self) -> int:
        return self._tops[-1]

    def row_at(self, y: int) -> tuple[int, int]:
        """Return the index of the line at this height, and of the row within it."""
        line = min(bisect_right(self._tops, y), len(self.wrapped_lines)) - 1
        return line, y - self._tops[line]

    def span_of(self, line: int, row: int) -> tuple[int, int]:
        breaks = self.wrapped_lines[line].breaks
        return breaks[row - 1] if row else 0, breaks[row] if row < len(breaks) else len(self.document[line])

    def set_marks(self, marks: Mapping[int, LineMarks]) -> bool:
        """Return whether anything changed."""
        unmarked, old = LineMarks(), [line.marks for line in self.wrapped_lines]
        for index, line in enumerate(self.wrapped_lines):
            line.marks = marks.get(index, unmarked)
        return old != [line.marks for line in self.wrapped_lines]

    def set_notes(self, notes: Mapping[int, Sequence[Cell]]) -> None:
        for index, line in enumerate(self.wrapped_lines):
            if line.notes or index in notes:
                line.notes = notes.get(index, ())
                self._wrap_line(index)
        self._measure()

    # TextArea's interface

    def wrap(self, width: int, tab_width: int | None = None) -> None:
        if width != self.width or len(self.wrapped_lines) != self.document.line_count:
            self.width = width
            self.wrap_range((0, 0), (len(self.wrapped_lines) - 1, 0), self.document.end)

    def wrap_range(self, start: Location, old_end: Location, new_end: Location) -> None:
        lines, count = self.wrapped_lines, self.document.line_count
        growth = count - len(lines)
        first = min(start[0], old_end[0], new_end[0], count - 1, len(lines) - 1)
        last = min(max(start[0], new_end[0], old_end[0] + growth, first + growth, first), count - 1)
        old_height = lines[first].height
        # Lines keep their marks until the next analysis, so that the gutter does not flicker.
        kept = lines[first : last + 1 - growth]
        fresh = [WrappedLine() for _ in range(growth)]
        lines[first : last + 1 - growth] = [*kept, *fresh][: last + 1 - first]
        for index in range(first, last + 1):
            self._wrap_line(index)
        if growth or last > first or lines[first].height != old_height:
            self._measure()

    def get_offsets(self, line_index: int) -> list[int]:
        return list(self.wrapped_lines[line_index].breaks)

    def get_sections(self, line_index: int) -> list[str]:
        text = self.document[line_index].replace("\t", " ")
        return [text[start:end] for start, end in pairwise([0, *self.get_offsets(line_index), len(text)])]

    def location_to_offset(self, location: Location) -> Offset:
        line, column = min(location[0], len(self.wrapped_lines) - 1), location[1]
        row = bisect_right(self.wrapped_lines[line].breaks, column)
        before = self.document[line][self.span_of(line, row)[0] : column].replace("\t", " ")
        return Offset(
            cell_len(before) + (self.wrapped_lines[line].indent if row else 0), self._tops[line] + row
        )

    def offset_to_location(self, offset: Offset) -> Location:
        line, row = self.row_at(max(offset.y, 0))
        return line, self.get_target_document_column(line, offset.x, row)

    def get_target_document_column(self, line_index: int, x_offset: int, y_offset: int) -> int:
        wrapped = self.wrapped_lines[line_index]
        row = len(wrapped.breaks) if y_offset < 0 else min(y_offset, len(wrapped.breaks))
        start, end = self.span_of(line_index, row)
        widths = accumulate(map(cell_len, self.document[line_index][start:end].replace("\t", " ")))
        column = start + bisect_right(list(widths), x_offset - (wrapped.indent if row else 0))
        return min(column, end - 1) if row < len(wrapped.breaks) else column

    def _wrap_line(self, index: int) -> None:
        line, text = self.wrapped_lines[index], self.document[index]
        line.breaks, line.indent, line.note_rows = (), 0, ()
        if self.width and len(text) * 2 > self.width:
            bullet = _BULLET.match(text)
            line.indent = bullet.end() if bullet and bullet.end() < self.width // 2 else 0
            spans = wrap(text[line.indent :], self.width - line.indent)
            line.breaks = [line.indent + start for start, _ in spans[1:]]
        if self.width and line.notes:
            notes = (replace(note, gutter=[("  ", ""), *note.gutter]) for note in line.notes)
            line.note_rows = [
                (note, span) for note in notes for span in wrap(note.text, self.width + 2 - note.gutter_width)
            ]

    def _measure(self) -> None:
        self._tops = [0, *accumulate(line.height for line in self.wrapped_lines)]
