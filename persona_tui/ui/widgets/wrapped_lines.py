"""Line wrapping for the text box.

Unlike Textual's, it indents the rows under a bullet, has room for notes below a line, and stays fast on a
long text. A line is what lies between two line breaks, and it is drawn as one or more rows.
"""

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from typing import NamedTuple

from rich.cells import cell_len
from textual.geometry import Offset
from textual.widgets.text_area import DocumentBase, Location, WrappedDocument

from persona_tui.ui.widgets.cells import Cell, Piece
from persona_tui.ui.widgets.graphemes import grapheme_end
from persona_tui.ui.widgets.wrapping import wrap

_NOTE_INDENT = 2
_BULLET = re.compile(r"[ \t>]*(?:(?:[-+*]|\d{1,3}[.)]) +)?")


@dataclass(frozen=True, slots=True)
class LineMarks:
    """What is drawn beside a line, and the role of its whole text."""

    sign: Piece = (" ", "")
    bar: Piece = (" ", "")
    role: str = ""


class NoteRow(NamedTuple):
    """One row of a note: `start:end` of its text."""

    note: Cell
    start: int
    end: int


@dataclass(slots=True)
class WrappedLine:
    breaks: Sequence[int] = ()
    """The columns at which its second and later rows start."""
    indent: int = 0
    marks: LineMarks = LineMarks()
    notes: Sequence[Cell] = ()
    note_rows: Sequence[NoteRow] = ()

    def indent_of(self, row: int) -> int:
        return self.indent if row else 0

    @property
    def height(self) -> int:
        return 1 + len(self.breaks) + len(self.note_rows)


class WrappedLines(WrappedDocument):
    """Replaces the public methods of Textual's class. A tab takes one column."""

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
        """Return the columns of the line that this row holds."""
        breaks = self.wrapped_lines[line].breaks
        start = breaks[row - 1] if row else 0
        if row < len(breaks):
            return start, breaks[row]
        return start, len(self.document[line])

    def set_marks(self, marks: Mapping[int, LineMarks]) -> bool:
        """Return whether anything changed."""
        unmarked = LineMarks()
        old_marks = [line.marks for line in self.wrapped_lines]
        for index, line in enumerate(self.wrapped_lines):
            line.marks = marks.get(index, unmarked)
        return old_marks != [line.marks for line in self.wrapped_lines]

    def set_notes(self, notes: Mapping[int, Sequence[Cell]]) -> None:
        for index, line in enumerate(self.wrapped_lines):
            if line.notes or index in notes:
                line.notes = notes.get(index, ())
                self._wrap_line(index)
        self._measure()

    def wrap(self, width: int, tab_width: int | None = None) -> None:
        if width != self.width or len(self.wrapped_lines) != self.document.line_count:
            self.width = width
            self.wrap_range((0, 0), (len(self.wrapped_lines) - 1, 0), self.document.end)

    def wrap_range(self, start: Location, old_end: Location, new_end: Location) -> None:
        """Wrap the lines that an edit touched."""
        lines = self.wrapped_lines
        count = self.document.line_count
        growth = count - len(lines)  # Negative if lines were removed.
        first = min(start[0], old_end[0], new_end[0], count - 1, len(lines) - 1)
        last = max(start[0], new_end[0], old_end[0] + growth, first + growth, first)
        last = min(last, count - 1)
        old_last = last - growth
        old_height = lines[first].height
        # Lines keep their marks until the next analysis, so that the gutter does not flicker.
        edited = lines[first : old_last + 1] + [WrappedLine() for _ in range(growth)]
        lines[first : old_last + 1] = edited[: last + 1 - first]
        for index in range(first, last + 1):
            self._wrap_line(index)
        if growth or last > first or lines[first].height != old_height:
            self._measure()

    def get_offsets(self, line_index: int) -> list[int]:
        return list(self.wrapped_lines[line_index].breaks)

    def get_sections(self, line_index: int) -> list[str]:
        text = self.document[line_index].replace("\t", " ")
        edges = [0, *self.get_offsets(line_index), len(text)]
        return [text[start:end] for start, end in pairwise(edges)]

    def location_to_offset(self, location: Location) -> Offset:
        line, column = location
        line = min(line, len(self.wrapped_lines) - 1)
        wrapped = self.wrapped_lines[line]
        row = bisect_right(wrapped.breaks, column)
        row_start, _ = self.span_of(line, row)
        before = self.document[line][row_start:column].replace("\t", " ")
        return Offset(wrapped.indent_of(row) + cell_len(before), self._tops[line] + row)

    def offset_to_location(self, offset: Offset) -> Location:
        line, row = self.row_at(max(offset.y, 0))
        return line, self.get_target_document_column(line, offset.x, row)

    def get_target_document_column(self, line_index: int, x_offset: int, y_offset: int) -> int:
        """Return the column at this position in a line. A negative `y_offset` means its last row."""
        wrapped = self.wrapped_lines[line_index]
        last_row = len(wrapped.breaks)
        row = last_row if y_offset < 0 else min(y_offset, last_row)
        start, end = self.span_of(line_index, row)
        text = self.document[line_index][start:end].replace("\t", " ")
        column = start + _index_at_width(text, x_offset - wrapped.indent_of(row))
        if row < last_row:
            return min(column, end - 1)  # The column at `end` is drawn on the next row.
        return column

    def _wrap_line(self, index: int) -> None:
        line = self.wrapped_lines[index]
        text = self.document[index]
        line.breaks = ()
        line.indent = 0
        line.note_rows = ()
        if not self.width:
            return
        if len(text) * 2 > self.width:  # A shorter line fits even if every character is wide.
            bullet = _BULLET.match(text)
            if bullet and bullet.end() < self.width // 2:
                line.indent = bullet.end()
            spans = wrap(text[line.indent :], self.width - line.indent)
            line.breaks = [line.indent + start for start, _ in spans[1:]]
        if line.notes:
            line.note_rows = self._wrap_notes(line.notes)

    def _wrap_notes(self, notes: Sequence[Cell]) -> list[NoteRow]:
        rows = []
        for note in notes:
            # The indent lies under the box's gutter, so it takes nothing from the width.
            indented = replace(note, gutter=[(" " * _NOTE_INDENT, ""), *note.gutter])
            for start, end in wrap(note.text, self.width - note.gutter_width):
                rows.append(NoteRow(indented, start, end))
        return rows

    def _measure(self) -> None:
        """Record the y at which each line starts, followed by the total height."""
        heights = (line.height for line in self.wrapped_lines)
        self._tops = list(accumulate(heights, initial=0))


def _index_at_width(text: str, width: int) -> int:
    """Return the index of the character that is drawn this many cells from the left."""
    index = 0
    while index < len(text):
        end = grapheme_end(text, index + 1)
        width -= cell_len(text[index:end])
        if width < 0:
            break
        index = end
    return index
