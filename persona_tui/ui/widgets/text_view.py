"""A read-only view of rows of wrapped cells."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from textual.geometry import Size
from textual.strip import Strip

from persona_tui.model.sequences import shared_ends
from persona_tui.ui.widgets.line_view import LineView
from persona_tui.ui.widgets.painting import paint
from persona_tui.ui.widgets.rows import Row, Spans, column_widths, height_of, row_height, wrap_rows


class TextView(LineView, can_focus=True):
    def __init__(self, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id, classes)
        self.rows: Sequence[Row] = ()
        self._wrap_width = 0
        self._spans: Spans = []
        self._tops = [0]  # The first line of each row, followed by the total height.
        self._height_step = 1

    def show(self, rows: Sequence[Row]) -> None:
        """Wrap and redraw only the rows from the first to the last that changed."""
        old = self.rows
        self.rows = rows
        head, tail = shared_ends(old, rows)
        if head == len(old) == len(rows):
            return
        if not self._wrap_width:
            self._rewrap(0)
            return
        old_height = self._tops[-1]
        self._spans[head : len(old) - tail] = wrap_rows(rows[head : len(rows) - tail], self._wrap_width)
        self._measure()
        if self._tops[-1] == old_height:
            self.repaint(range(self._tops[head], self._tops[len(rows) - tail]))
        else:
            self.repaint(range(self._tops[head], max(old_height, self._tops[-1])))

    def show_wrapped(self, rows: Sequence[Row], spans: Spans, width: int) -> None:
        """Show rows that `wrap_rows` has already wrapped, perhaps in a thread."""
        self.rows = rows
        self._spans = spans
        self._wrap_width = width
        self._measure()
        self.repaint()

    def grow_in_steps(self, lines: int) -> None:
        """Round the height up to a multiple of `lines`. Each change of height lays out the whole screen."""
        if lines != self._height_step:
            self._height_step = lines
            self._measure()

    def top_of(self, row: int, cell: int = 0, offset: int = 0) -> int:
        """Return the line on which this offset of this cell is drawn."""
        if row >= len(self._spans):
            return self._tops[-1]
        lines_started = bisect_right(self._spans[row][cell], offset, key=lambda span: span[0])
        return self._tops[row] + max(0, lines_started - 1)

    def row_at(self, line: int | None) -> Row | None:
        if line is None or line >= self._tops[-1]:
            return None
        return self.rows[bisect_right(self._tops, line) - 1]

    def row_role(self, row: Row) -> str:
        """Return the role for the background of a whole row."""
        return ""

    def draw(self, line: int) -> Strip:
        if line >= self._tops[-1]:
            return Strip([])
        index = bisect_right(self._tops, line) - 1
        row = self.rows[index]
        line_in_row = line - self._tops[index]
        widths = column_widths(row, self._wrap_width)
        widths[-1] = max(0, self._wrap_width - sum(widths[:-1]))  # The last cell pads the row.
        strips = []
        for cell, spans, width in zip(row.cells, self._spans[index], widths, strict=True):
            span = spans[line_in_row] if line_in_row < len(spans) else None
            strips.append(paint(self.app, cell, span, width, self.row_role(row)))
        return Strip.join(strips)

    def on_resize(self) -> None:
        if self.text_width != self._wrap_width:
            self._rewrap(self.text_width)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        width -= self.styles.scrollbar_size_vertical
        if width == self._wrap_width:
            return self._tops[-1]
        return height_of(self.rows, width)

    def _rewrap(self, width: int) -> None:
        """A width of 0 means that the view has not been laid out yet."""
        spans = wrap_rows(self.rows, width) if width else []
        self.show_wrapped(self.rows, spans, width)
        if not width and self.display:
            self.refresh(layout=True)

    def _measure(self) -> None:
        self._tops = list(accumulate(map(row_height, self._spans), initial=0))
        size = Size(0, math.ceil(self._tops[-1] / self._height_step) * self._height_step)
        grows_with_content = self.styles.height is not None and self.styles.height.is_auto
        needs_scrolling = max(size.height, self.virtual_size.height) > self.size.height
        if self.display and (grows_with_content or needs_scrolling):
            self.virtual_size = size
        else:
            self.set_reactive(TextView.virtual_size, size)  # Assigning it would lay out the whole screen.
