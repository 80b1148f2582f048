"""The diff widget: side by side where there is room, and unified where there is not."""

from typing import NamedTuple

from textual import events
from textual.strip import Strip

from persona_tui.ui.widgets.cells import Cell
from persona_tui.ui.widgets.diff_layout import FOLD_MARKER, USUAL_CONTEXT, ChangePlace, Comparison, DiffLayout
from persona_tui.ui.widgets.painting import paint
from persona_tui.ui.widgets.rows import Row, Spans, text_row, wrap_rows
from persona_tui.ui.widgets.text_view import TextView
from persona_tui.ui.widgets.workers import compute_by_size

_SIDE_BY_SIDE_WIDTH = 68
_INLINE_SIZE_FACTOR = 8  # A diff is laid out once, not at each key, so a longer one can be done inline.


class _FinishedLayout(NamedTuple):
    rows: list[Row]
    spans: Spans
    width: int
    changes: list[ChangePlace]


class DiffView(TextView):
    def __init__(self, comparison: Comparison | None = None, id: str | None = None) -> None:
        super().__init__(id)
        self.comparison = comparison
        self.folded: bool | None = None  # None folds only as much as is needed to fit.
        self.search = ""
        self.has_cursor = False
        self._changes: list[ChangePlace] = []
        self._current = -1  # An index into the changes, or -1 until the user chooses one.
        self._layout_inputs: object = None

    def show_comparison(self, comparison: Comparison | None, empty_text: str = "") -> None:
        self.comparison = comparison
        if comparison is None:
            self.workers.cancel_group(self, "layout")
            self._changes = []
            self._current = -1
            self._layout_inputs = None
            self.show([text_row(empty_text)])
        self._start_layout()

    @property
    def current_rows(self) -> range:
        """The comparison's rows for the change that has the cursor."""
        return self._cursor.rows if self._cursor else range(0)

    @property
    def _cursor(self) -> ChangePlace | None:
        """Until a jump, the cursor skips minor changes, such as the version that every save increments."""
        if self._current >= 0:
            return self._changes[self._current]
        return min(self._changes, key=lambda change: change.is_minor, default=None)

    def draw(self, line: int) -> Strip:
        strip = super().draw(line)
        cursor = self._cursor
        if not (self.has_cursor and cursor and line == self._line_of(cursor)):
            return strip
        pointer = paint(self.app, Cell(gutter=[("▸", "accent")]), (0, 0), 1)
        return Strip.join([pointer, strip.crop(1)])

    def toggle_fold(self) -> None:
        self.folded = all(row.item != FOLD_MARKER for row in self.rows)
        self._start_layout()

    def jump(self, step: int) -> str:
        """Scroll to the next or previous change, and return a label for it."""
        if not self._changes:
            return "no changes"
        if self.has_cursor and self._cursor:
            self._current = self._changes.index(self._cursor)
        self._current = (self._current + step) % len(self._changes)
        line = self._line_of(self._changes[self._current])
        self.scroll_to(y=line - USUAL_CONTEXT, animate=False, force=True)
        self.repaint()
        return f"change {self._current + 1} of {len(self._changes)}"

    def on_resize(self) -> None:
        self.call_after_refresh(self._start_layout)

    def on_click(self, event: events.Click) -> None:
        row = self.row_at(self.line_at(event))
        if row and row.item == FOLD_MARKER:
            self.toggle_fold()
        elif row and self._changes:
            line = self.line_at(event) or 0
            changes_above = sum(self._line_of(change) <= line for change in self._changes)
            self._current = max(0, changes_above - 1)
            self.repaint()

    def render_line(self, y: int) -> Strip:
        if y == 0 and self.comparison:
            y = -self.scroll_offset.y  # The heading stays at the top.
        return super().render_line(y)

    def _start_layout(self) -> None:
        if self.comparison is None or not self.text_width:
            return
        comparison = self.comparison
        width = self.text_width
        height = self.size.height
        # Folding cannot make a long diff fit, so its layout does not depend on the height.
        is_long = sum(row.changed for row in comparison.rows) > self.app.size.height
        relevant_height = 0 if is_long else height
        inputs = (comparison, width, relevant_height, self.search, self.folded)
        if inputs == self._layout_inputs:
            return
        self._layout_inputs = inputs
        side_by_side = width >= _SIDE_BY_SIDE_WIDTH and bool(comparison.old.text)

        def lay_out() -> _FinishedLayout:
            layout = DiffLayout(comparison, side_by_side, self.search)
            if self.folded is None:
                context = layout.largest_context(width, height)
            elif self.folded:
                context = USUAL_CONTEXT
            else:
                context = len(comparison.rows)
            rows = layout.rows(context)
            return _FinishedLayout(rows, wrap_rows(rows, width), width, layout.changes)

        size = (len(comparison.old.text) + len(comparison.new.text)) // _INLINE_SIZE_FACTOR
        compute_by_size(self, "layout", lay_out, self._show, size, debounce=False)

    def _show(self, layout: _FinishedLayout) -> None:
        self.show_wrapped(layout.rows, layout.spans, layout.width)
        self._changes = layout.changes
        self._current = -1
        self.scroll_to_start()

    def scroll_to_start(self) -> None:
        """Scroll to where a newly laid out diff is read from."""
        line = self._line_of(self._cursor) if self._cursor else 0
        is_on_first_page = line < self.size.height - 1
        top = 0 if is_on_first_page else line - USUAL_CONTEXT
        self.scroll_to(y=top, animate=False, force=True)

    def _line_of(self, change: ChangePlace) -> int:
        return self.top_of(change.row, change.cell, change.offset)
