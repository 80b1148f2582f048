"""The diff widget: side by side where there is room, and unified where there is not."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, groupby
from typing import NamedTuple

from textual import events
from textual.strip import Strip

from persona_tui.review import diff
from persona_tui.review.sides import CHECKS, Side
from persona_tui.ui.widgets.cells import Cell, Mark
from persona_tui.ui.widgets.highlighting import Highlighter
from persona_tui.ui.widgets.painting import paint
from persona_tui.ui.widgets.rows import Row, Spans, height_of, text_row, wrap_rows
from persona_tui.ui.widgets.text_view import TextView
from persona_tui.ui.widgets.workers import compute_by_size

_SIDE_BY_SIDE_WIDTH = 68
_USUAL_CONTEXT = 2
_SEPARATE_CHANGE_DISTANCE = 200  # Changed words this far apart in one line are separate stops for `jump`.
_MAX_HANGING_INDENT = 8
_INLINE_SIZE_FACTOR = 8  # A diff is laid out once, not at each key, so a longer one can be done inline.
_DIVIDER = Cell(gutter=[("│", "faint")], wrap_gutter=[("│", "faint")], width=1)
_CHECK_ROLES = {"✓ ": "added", "✗ ": "removed"}  # A failing check is red even on the new side.
_OLD, _NEW = range(2)
_SIGNS = (("- ", "minus"), ("+ ", "plus"))
_KEPT = {"moved": (("↕ ", "key"), "moved"), "rewrapped": (("≈ ", "faint"), "")}
_LINE_ROLES = ("removed", "added")


@dataclass(frozen=True)
class Comparison:
    old_name: str
    new_name: str
    old: Side
    new: Side
    rows: Sequence[diff.Row] = field(compare=False)  # They follow from the sides.

    @classmethod
    def of(cls, old_name: str, old: Side, new_name: str, new: Side) -> "Comparison":
        return cls(old_name, new_name, old, new, diff.diff_rows(old.text, new.text))


class _Change(NamedTuple):
    row: int
    cell: int
    offset: int
    is_minor: bool
    rows: range
    """The run of the comparison's rows that it is in."""


class DiffView(TextView):
    def __init__(self, comparison: Comparison | None = None, id: str | None = None) -> None:
        super().__init__(id)
        self.comparison = comparison
        self.folded: bool | None = None  # None folds only as much as is needed to fit.
        self.search = ""
        self.has_cursor = False
        self._changes: list[_Change] = []
        self._current = -1
        self._layout_inputs: object = None

    def show_comparison(self, comparison: Comparison | None, empty_text: str = "") -> None:
        self.comparison = comparison
        if comparison is None:
            self.workers.cancel_group(self, "layout")
            self._changes, self._current, self._layout_inputs = [], -1, None
            self.show([text_row(empty_text)])
        self._start_layout()

    @property
    def current_rows(self) -> range:
        """The comparison's rows for the change that has the cursor."""
        return self._cursor.rows if self._cursor else range(0)

    @property
    def _cursor(self) -> _Change | None:
        """Until a jump, it is on the first real change: not the version number that every save increments."""
        if self._current >= 0:
            return self._changes[self._current]
        return min(self._changes, key=lambda change: change.is_minor, default=None)

    def draw(self, line: int) -> Strip:
        strip, cursor = super().draw(line), self._cursor
        if not (self.has_cursor and cursor and line == self._line_of(cursor)):
            return strip
        return Strip.join([paint(self.app, Cell(gutter=[("▸", "accent")]), (0, 0), 1), strip.crop(1)])

    def toggle_fold(self) -> None:
        self.folded = all(row.item is None for row in self.rows)  # Only fold markers have an item.
        self._start_layout()

    def jump(self, step: int) -> str:
        """Scroll to the next or previous change, and return a label for it."""
        if not self._changes:
            return "no changes"
        at = self._changes.index(self._cursor) if self.has_cursor and self._cursor else self._current
        self._current = (at + step) % len(self._changes)
        line = self._line_of(self._changes[self._current])
        self.scroll_to(y=line - _USUAL_CONTEXT, animate=False, force=True)
        self.repaint()
        return f"change {self._current + 1} of {len(self._changes)}"

    def on_resize(self) -> None:
        self.call_after_refresh(self._start_layout)

    def on_click(self, event: events.Click) -> None:
        row = self.row_at(self.line_at(event))
        if row and row.item is not None:
            self.toggle_fold()
        elif row and self._changes:
            line = self.line_at(event) or 0
            self._current = max(0, sum(self._line_of(change) <= line for change in self._changes) - 1)
            self.repaint()

    def render_line(self, y: int) -> Strip:
        if y == 0 and self.comparison:
            y = -self.scroll_offset.y  # The heading stays at the top.
        return super().render_line(y)

    def _start_layout(self) -> None:
        if self.comparison is None or not self.text_width:
            return
        comparison, width, height = self.comparison, self.text_width, self.size.height
        # Folding cannot make a long diff fit, so its layout does not depend on the height.
        is_long = sum(row.changed for row in comparison.rows) > self.app.size.height
        inputs = comparison, width, 0 if is_long else height, self.search, self.folded
        if inputs == self._layout_inputs:
            return
        self._layout_inputs = inputs
        side_by_side = width >= _SIDE_BY_SIDE_WIDTH and bool(comparison.old.text)

        def lay_out() -> tuple[list[Row], Spans, list[_Change]]:
            layout = _Layout(comparison, side_by_side, self.search)
            if self.folded is None:
                rows = layout.rows(layout.largest_context(width, height))
            else:
                rows = layout.rows(_USUAL_CONTEXT if self.folded else len(comparison.rows))
            return rows, wrap_rows(rows, width), layout.changes

        size = (len(comparison.old.text) + len(comparison.new.text)) // _INLINE_SIZE_FACTOR
        compute_by_size(self, "layout", lay_out, lambda done: self._show(*done, width), size, debounce=False)

    def _show(self, rows: list[Row], spans: Spans, changes: list[_Change], width: int) -> None:
        self.show_wrapped(rows, spans, width)
        self._changes, self._current = changes, -1
        line = self._line_of(self._cursor) if self._cursor else 0
        self.scroll_to(
            y=0 if line < self.size.height - 1 else line - _USUAL_CONTEXT, animate=False, force=True
        )

    def _line_of(self, change: _Change) -> int:
        return self.top_of(change.row, change.cell, change.offset)


class _Layout:
    """Turns a comparison into rows, and records where its changes are."""

    def __init__(self, comparison: Comparison, side_by_side: bool, search: str) -> None:
        self.comparison = comparison
        self.side_by_side = side_by_side
        self.search = re.compile(re.escape(search), re.IGNORECASE) if search else None
        self.syntax = [Highlighter(side.text, side.language) for side in (comparison.old, comparison.new)]
        # The first column is for the cursor.
        self.digits = 1 + len(
            str(max(side.text.count("\n") + 1 for side in (comparison.old, comparison.new)))
        )
        self.changes: list[_Change] = []

    def largest_context(self, width: int, height: int) -> int:
        """Return the most unchanged lines around each change that still fit."""

        def overflows(context: int) -> bool:
            rows = self.rows(context)
            return len(rows) > height or height_of(rows, width) > height

        if overflows(0):
            return _USUAL_CONTEXT  # It must be scrolled anyway.
        return bisect_left(range(height + 1), True, lo=1, key=overflows) - 1

    def rows(self, context: int) -> list[Row]:
        self.changes = []
        rows = [self._heading()]
        runs = [list(run) for _, run in groupby(self.comparison.rows, lambda row: row.changed)]
        for run, end in zip(runs, accumulate(map(len, runs)), strict=True):
            if run[0].changed:
                rows += self._changed_rows(run, len(rows), range(end - len(run), end))
            elif len(runs) == 1:
                rows += map(self._row, run)
            else:
                head = 0 if run is runs[0] else context
                tail = 0 if run is runs[-1] else context
                rows += self._folded_rows(run, head, tail)
        return rows

    def _heading(self) -> Row:
        old, new = self.comparison.old_name, self.comparison.new_name
        if not any(row.changed for row in self.comparison.rows):
            new += " (no differences)"
        if not self.side_by_side:
            return text_row(f"- {old}   + {new}", "heading")
        gutter = [(" " * (self.digits + 3), "")]
        return Row([Cell(old, (), "heading", gutter), _DIVIDER, Cell(new, (), "heading", gutter)])

    def _folded_rows(self, run: list[diff.Row], head: int, tail: int) -> Iterator[Row]:
        """Fold unchanged lines, except the first `head`, the last `tail` and those that match the search."""

        def is_hidden(index: int) -> bool:
            line = run[index].new
            is_match = bool(self.search and line and self.search.search(line.text))
            return head <= index < len(run) - tail and not is_match

        for hidden, group in groupby(range(len(run)), is_hidden):
            indexes = list(group)
            if hidden and len(indexes) > 1:
                label = f"{'⋯':>{self.digits}}   {len(indexes):,} unchanged lines"
                yield Row([Cell(label, role="muted")], item=0)
            else:
                yield from (self._row(run[index]) for index in indexes)

    def _changed_rows(self, run: list[diff.Row], first_row: int, source: range) -> list[Row]:
        if not self.side_by_side:
            removed = [diff.Row(row.old, None, True) for row in run if row.old]
            run = removed + [diff.Row(None, row.new, True) for row in run if row.new]
        lines = [line for row in run for line in (row.old, row.new) if line]
        words = (line.text[start:end] for line in lines for start, end in line.highlights or [(0, None)])
        keeps_its_words = all(line.kept or not line.text.strip() for line in lines)
        is_minor = keeps_its_words or all(word.isdigit() for word in words)
        for index, row in enumerate(run):
            line = row.new if row.new and (row.new.highlights or not row.old) else row.old
            assert line
            cell = 2 if self.side_by_side and line is row.new else 0
            last_stop = None if index == 0 else 0
            for start, _ in line.highlights or [(0, 0)]:
                if last_stop is None or start - last_stop > _SEPARATE_CHANGE_DISTANCE:
                    self.changes.append(_Change(first_row + index, cell, start, is_minor, source))
                    last_stop = start
        return [self._row(row) for row in run]

    def _row(self, row: diff.Row) -> Row:
        old, new = self._cell(row.old, _OLD, row.changed), self._cell(row.new, _NEW, row.changed)
        if self.side_by_side:
            return Row([old, _DIVIDER, new])
        return Row([new if row.new else old])

    def _cell(self, line: diff.Line | None, side: int, changed: bool) -> Cell:
        if line is None:
            return Cell(role="absent")
        sign, role = ("  ", ""), ""
        if changed:
            sign, role = _SIGNS[side], _LINE_ROLES[side]
            if line.kept:
                sign, role = _KEPT[line.kept]
            if self.comparison.new.language == CHECKS and line.text[:2] in _CHECK_ROLES:
                role, line = _CHECK_ROLES[line.text[:2]], replace(line, highlights=())
        # The indent goes in the gutter, so that wrapped lines keep it.
        indent = min(len(line.text) - len(line.text.lstrip(" ")), _MAX_HANGING_INDENT)
        gutter = [(f"{line.number:>{self.digits}} ", "faint"), sign, (" " * indent, "")]
        return Cell(line.text[indent:], lambda: self._marks(line, side, indent), role, gutter)

    def _marks(self, line: diff.Line, side: int, indent: int) -> list[Mark]:
        marks = list(self.syntax[side].marks(line.number - 1))
        marks += [(start, end, f"{_LINE_ROLES[side]}-word") for start, end in line.highlights]
        if self.search:
            marks += [(*match.span(), "match") for match in self.search.finditer(line.text)]
        return [(start - indent, end - indent, role) for start, end, role in marks]
