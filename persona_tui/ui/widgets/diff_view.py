"""A diff: side by side where there is room, unified where there is not."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

from textual import events
from textual.strip import Strip

from persona_tui.review import diff
from persona_tui.review.diff import CHECKS, Side
from persona_tui.ui.widgets.background import follow
from persona_tui.ui.widgets.cells import Cell
from persona_tui.ui.widgets.palette import Mark
from persona_tui.ui.widgets.syntax import Highlighter
from persona_tui.ui.widgets.text_view import Row, Spans, TextView, note, spans_of

SIDE_BY_SIDE_WIDTH = 68
_CONTEXT = 2
_ALL = 1 << 30
_FAR_APART = 200
_DEEPEST_HANG = 8
_CHEAPER_THAN_A_KEY = 8
"""A diff is laid out once, not at each key, so it can be this many times longer and still not wait."""
_DIVIDER = Cell(gutter=[("│", "faint")], rail=[("│", "faint")], width=1)
_VERDICTS = {"✓ ": "added", "✗ ": "removed"}
"""A check that began to fail is red, though it is the new line."""
_SIGNS = (("-", "minus", "removed"), ("+", "plus", "added"))


@dataclass(frozen=True)
class Comparison:
    old_name: str
    new_name: str
    old: Side
    new: Side
    rows: Sequence[diff.Row]

    @classmethod
    def of(cls, old_name: str, old: Side, new_name: str, new: Side) -> "Comparison":
        return cls(old_name, new_name, old, new, diff.diff_rows(old.text, new.text))


class _Change(NamedTuple):
    row: int
    cell: int
    offset: int
    is_count: bool
    """Whether only numbers changed."""


class DiffView(TextView):
    def __init__(self, comparison: Comparison | None = None, id: str | None = None) -> None:
        super().__init__(id)
        self.comparison = comparison
        self.folded: bool | None = None
        """None folds only what would not fit."""
        self.search = ""
        self._changes: list[_Change] = []
        self._current = -1

    def compare(self, comparison: Comparison | None, otherwise: str = "") -> None:
        self.comparison = comparison
        if comparison is None:
            self.workers.cancel_group(self, "layout")
            self._changes = []
            self.show([note(otherwise)])
        self._arrange()

    def on_resize(self) -> None:
        self.call_after_refresh(self._arrange)

    def render_line(self, y: int) -> Strip:
        """The names of the sides stay at the top."""
        return super().render_line(-self.scroll_offset.y if y == 0 and self.comparison else y)

    def on_click(self, event: events.Click) -> None:
        if (row := self.row_at(self.line_at(event))) and row.item is not None:
            self.toggle_fold()

    def toggle_fold(self) -> None:
        self.folded = all(row.item is None for row in self.rows)
        self._arrange()

    def jump(self, step: int) -> str:
        """Go to the next or the previous change, and say which it is."""
        if not self._changes:
            return "no changes"
        self._current = (self._current + step) % len(self._changes)
        self.scroll_to(y=self._line_of(self._changes[self._current]) - _CONTEXT, animate=False, force=True)
        self.repaint()
        return f"change {self._current + 1} of {len(self._changes)}"

    def _arrange(self) -> None:
        if self.comparison is None or not self.text_width:
            return
        comparison, width, room = self.comparison, self.text_width, self.size.height

        def lay_out() -> tuple[_Layout, list[Row], Spans]:
            layout = _Layout(
                comparison, width >= SIDE_BY_SIDE_WIDTH and bool(comparison.old.text), self.search
            )
            unfolded = _CONTEXT if self.folded else _ALL
            rows = layout.rows(
                self._fitting_context(layout, width, room) if self.folded is None else unfolded
            )
            return layout, rows, spans_of(rows, width)

        size = (len(comparison.old.text) + len(comparison.new.text)) // _CHEAPER_THAN_A_KEY
        follow(self, "layout", lay_out, lambda result: self._show(*result, width), size, pause=0)

    def _show(self, layout: "_Layout", rows: list[Row], spans: Spans, width: int) -> None:
        self.show_wrapped(rows, spans, width)
        self._changes, self._current = layout.changes, -1
        # A counter that every save bumps is not what the reader came for.
        first = next((change for change in self._changes if not change.is_count), None)
        line = self._line_of(first) if first else 0
        self.scroll_to(y=0 if line < self.size.height - 1 else line - _CONTEXT, animate=False, force=True)

    def _line_of(self, change: _Change) -> int:
        return self.top_of(change.row, change.cell, change.offset)

    def _fitting_context(self, layout: "_Layout", width: int, room: int) -> int:
        """As many unchanged lines round each change as the pane has room for."""

        def overflows(context: int) -> bool:
            rows = layout.rows(context)
            return len(rows) > room or self.height_of(rows, width) > room

        if overflows(_CONTEXT):
            return _CONTEXT
        return bisect_left(range(room + 1), True, lo=_CONTEXT, key=overflows) - 1


class _Layout:
    def __init__(self, comparison: Comparison, side_by_side: bool, search: str) -> None:
        self.comparison = comparison
        self.side_by_side = side_by_side
        self.search = re.compile(re.escape(search), re.IGNORECASE) if search else None
        self.syntax = [Highlighter(side.text, side.language) for side in (comparison.old, comparison.new)]
        self.digits = len(str(max(side.text.count("\n") + 1 for side in (comparison.old, comparison.new))))
        self.changes: list[_Change] = []

    def rows(self, context: int) -> list[Row]:
        self.changes = []
        rows = [self._heading()]
        runs = [
            (changed, list(run)) for changed, run in groupby(self.comparison.rows, lambda row: row.changed)
        ]
        for index, (changed, run) in enumerate(runs):
            if changed:
                rows += self._changed(run, len(rows))
            else:
                before = context if index else 0
                after = context if index < len(runs) - 1 else 0
                rows += self._unchanged(run, before, after if len(runs) > 1 else len(run))
        return rows

    def _heading(self) -> Row:
        names = (self.comparison.old_name, self.comparison.new_name)
        same = "" if any(row.changed for row in self.comparison.rows) else " (no differences)"
        if not self.side_by_side:
            return Row([Cell(f"- {names[0]}   + {names[1]}{same}", role="heading")])
        pad = [(" " * (self.digits + 3), "")]
        return Row([Cell(names[0], (), "heading", pad), _DIVIDER, Cell(names[1] + same, (), "heading", pad)])

    def _unchanged(self, run: list[diff.Row], before: int, after: int) -> Iterator[Row]:
        def is_hidden(index: int) -> bool:
            line = run[index].new
            is_match = bool(self.search and line and self.search.search(line.text))
            return before <= index < len(run) - after and not is_match

        for hidden, group in groupby(range(len(run)), is_hidden):
            indexes = list(group)
            if hidden and len(indexes) > 1:
                yield Row(
                    [Cell(f"{'⋯':>{self.digits}}   {len(indexes):,} unchanged lines", role="muted")], item=0
                )
            else:
                yield from (self._row(run[index]) for index in indexes)

    def _changed(self, run: list[diff.Row], top: int) -> list[Row]:
        if not self.side_by_side:
            old = [diff.Row(row.old, None, True) for row in run if row.old]
            run = old + [diff.Row(None, row.new, True) for row in run if row.new]
        lines = [line for row in run for line in (row.old, row.new) if line]
        words = (line.text[start:end] for line in lines for start, end in line.highlights or [(0, None)])
        is_count = all(word.isdigit() for word in words)
        for index, row in enumerate(run):
            line = row.new if row.new and (row.new.highlights or not row.old) else row.old
            assert line
            cell = 2 if self.side_by_side and line is row.new else 0
            last = None if index == 0 else 0
            # In one long paragraph, each distant word counts as a change of its own.
            for start, _ in line.highlights or [(0, 0)]:
                if last is None or start - last > _FAR_APART:
                    self.changes.append(_Change(top + index, cell, start, is_count))
                    last = start
        return [self._row(row) for row in run]

    def _row(self, row: diff.Row) -> Row:
        if self.side_by_side:
            return Row([self._cell(row.old, 0, row.changed), _DIVIDER, self._cell(row.new, 1, row.changed)])
        return Row([self._cell(row.new, 1, row.changed) if row.new else self._cell(row.old, 0, True)])

    def _cell(self, line: diff.Line | None, side: int, changed: bool) -> Cell:
        if line is None:
            return Cell(role="absent")
        sign, sign_role, role = _SIGNS[side] if changed else (" ", "", "")
        if changed and self.comparison.new.language == CHECKS and line.text[:2] in _VERDICTS:
            role, line = _VERDICTS[line.text[:2]], replace(line, highlights=())
        gutter = [(f"{line.number:>{self.digits}} ", "faint"), (f"{sign} ", sign_role)]
        # The indent goes in the gutter, so that wrapped lines hang from it.
        indent = min(len(line.text) - len(line.text.lstrip(" ")), _DEEPEST_HANG)

        def marks() -> list[Mark]:
            return [(start - indent, end - indent, role) for start, end, role in self._marks(line, side)]

        return Cell(line.text[indent:], marks, role, [*gutter, (" " * indent, "")])

    def _marks(self, line: diff.Line, side: int) -> list[Mark]:
        found = self.search.finditer(line.text) if self.search else ()
        return [
            *self.syntax[side].marks(line.number - 1),
            *((start, end, f"{_SIGNS[side][2]}-word") for start, end in line.highlights),
            *((*match.span(), "match") for match in found),
        ]
