"""Laying out a comparison as rows of cells."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from persona_tui.review.diffs import diff
from persona_tui.review.diffs.sides import CHECKS, Side
from persona_tui.ui.widgets.cells import Cell, Mark, Piece
from persona_tui.ui.widgets.highlighting import Highlighter
from persona_tui.ui.widgets.rows import Row, height_of, text_row

USUAL_CONTEXT = 2
"""How many unchanged lines are shown around a change."""
ABOVE_ALL = -1
FOLD_MARKER = -1
"""The `item` of a row that stands for folded lines. An annotation may use any other."""

_SEPARATE_CHANGE_DISTANCE = 200  # Changed words this far apart in one line count as separate changes.
_MAX_HANGING_INDENT = 8
_DIVIDER = Cell(gutter=[("│", "faint")], wrap_gutter=[("│", "faint")], width=1)
_RIGHT_CELL = 2  # Side by side, a row is the old cell, the divider and the new cell.
_CHECK_ROLES = {"✓ ": "added", "✗ ": "removed"}  # A failing check is red even on the new side.


class _LineStyle(NamedTuple):
    sign: Piece
    role: str


_UNCHANGED = _LineStyle(("  ", ""), "")
_REMOVED = _LineStyle(("- ", "minus"), "removed")
_ADDED = _LineStyle(("+ ", "plus"), "added")
_KEPT_STYLES = {
    diff.Kept.MOVED: _LineStyle(("↕ ", "key"), "moved"),
    diff.Kept.REWRAPPED: _LineStyle(("≈ ", "faint"), ""),
}


class _Column(NamedTuple):
    """How the old or the new side is drawn."""

    syntax: Highlighter
    changed_line: _LineStyle
    changed_word_role: str


@dataclass(frozen=True)
class Comparison:
    old_name: str
    new_name: str
    old: Side
    new: Side
    rows: Sequence[diff.Row] = field(compare=False)  # They follow from the sides.
    annotations: Mapping[int, Sequence[Row]] = field(default_factory=dict)
    """Rows to draw across the diff, by the index of the row that they go above, or by `ABOVE_ALL`."""

    @classmethod
    def of(cls, old_name: str, old: Side, new_name: str, new: Side) -> "Comparison":
        return cls(old_name, new_name, old, new, diff.diff_rows(old.text, new.text))


class ChangePlace(NamedTuple):
    """A place in the laid-out rows that the user can jump to."""

    row: int
    cell: int
    offset: int
    is_minor: bool
    """Whether only numbers changed, or lines only moved or were rewrapped."""
    rows: range
    """The run of the comparison's rows that it is in."""


class DiffLayout:
    """Turns a comparison into rows, and records where its changes are."""

    def __init__(self, comparison: Comparison, side_by_side: bool, search: str) -> None:
        self.comparison = comparison
        self.side_by_side = side_by_side
        self.search = re.compile(re.escape(search), re.IGNORECASE) if search else None
        old = comparison.old
        new = comparison.new
        self._old_column = _Column(Highlighter(old.text, old.language), _REMOVED, "removed-word")
        self._new_column = _Column(Highlighter(new.text, new.language), _ADDED, "added-word")
        line_count = max(old.text.count("\n"), new.text.count("\n")) + 1
        self._number_width = 1 + len(str(line_count))  # The extra column is for the cursor.
        self.changes: list[ChangePlace] = []

    def largest_context(self, width: int, height: int) -> int:
        """Return the most unchanged lines around each change that still fit."""

        def overflows(context: int) -> bool:
            rows = self.rows(context)
            return len(rows) > height or height_of(rows, width) > height

        if overflows(0):
            return USUAL_CONTEXT  # It must be scrolled anyway.
        first_too_large = bisect_left(range(height + 1), True, lo=1, key=overflows)
        return first_too_large - 1

    def rows(self, context: int) -> list[Row]:
        """Return the rows, with `context` unchanged lines around each change. This also sets `changes`."""
        self.changes = []
        rows = [self._heading(), *self._annotation(ABOVE_ALL)]
        runs = [list(run) for _, run in groupby(self.comparison.rows, lambda row: row.changed)]
        for run, end in zip(runs, accumulate(map(len, runs)), strict=True):
            source = range(end - len(run), end)
            if run[0].changed:
                rows += self._changed_rows(run, len(rows), source)
            elif len(runs) == 1:
                rows += self._folded_rows(run, source, head=len(run), tail=0)
            else:
                head = 0 if run is runs[0] else context
                tail = 0 if run is runs[-1] else context
                rows += self._folded_rows(run, source, head, tail)
        return rows

    def _annotation(self, index: int) -> Sequence[Row]:
        return self.comparison.annotations.get(index, ())

    def _heading(self) -> Row:
        old = self.comparison.old_name
        new = self.comparison.new_name
        if not any(row.changed for row in self.comparison.rows):
            new += " (no differences)"
        if not self.side_by_side:
            return text_row(f"- {old}   + {new}", "heading")
        gutter = [(" " * (self._number_width + 3), "")]
        return Row(
            [Cell(old, role="heading", gutter=gutter), _DIVIDER, Cell(new, role="heading", gutter=gutter)]
        )

    def _folded_rows(self, run: list[diff.Row], source: range, head: int, tail: int) -> Iterator[Row]:
        """Fold unchanged lines, except the first `head`, the last `tail`, matches and annotated ones."""

        def is_hidden(index: int) -> bool:
            line = run[index].new
            is_match = bool(self.search and line and self.search.search(line.text))
            return head <= index < len(run) - tail and not is_match and not self._annotation(source[index])

        for hidden, group in groupby(range(len(run)), is_hidden):
            indexes = list(group)
            if hidden and len(indexes) > 1:
                label = f"{'⋯':>{self._number_width}}   {len(indexes):,} unchanged lines"
                yield Row([Cell(label, role="muted")], item=FOLD_MARKER)
            else:
                for index in indexes:
                    yield from self._annotation(source[index])
                    yield self._row(run[index])

    def _changed_rows(self, run: list[diff.Row], first_row: int, source: range) -> list[Row]:
        """Each annotation starts a new block, so that it stays above both sides of its row when unified."""
        starts = [index for index in source if index == source.start or self._annotation(index)]
        rows: list[Row] = []
        for start, end in pairwise([*starts, source.stop]):
            block = run[start - source.start : end - source.start]
            if not self.side_by_side:
                removed = [diff.Row(row.old, None, True) for row in block if row.old]
                added = [diff.Row(None, row.new, True) for row in block if row.new]
                block = removed + added
            rows += self._annotation(start)
            self._record_changes(block, first_row + len(rows), source)
            rows += map(self._row, block)
        return rows

    def _record_changes(self, run: list[diff.Row], first_row: int, source: range) -> None:
        """Record the run's first change, and each later one that is far along its line."""
        is_minor = _is_minor(run)
        for index, row in enumerate(run):
            line = _line_with_change(row)
            cell = 0
            if self.side_by_side and line is row.new:
                cell = _RIGHT_CELL
            last_offset = None if index == 0 else 0
            for offset, _ in line.highlights or [(0, 0)]:
                if last_offset is None or offset - last_offset > _SEPARATE_CHANGE_DISTANCE:
                    self.changes.append(ChangePlace(first_row + index, cell, offset, is_minor, source))
                    last_offset = offset

    def _row(self, row: diff.Row) -> Row:
        old = self._cell(row.old, self._old_column, row.changed)
        new = self._cell(row.new, self._new_column, row.changed)
        if self.side_by_side:
            return Row([old, _DIVIDER, new])
        if row.new:
            return Row([new])
        return Row([old])

    def _cell(self, line: diff.Line | None, column: _Column, changed: bool) -> Cell:
        if line is None:
            return Cell(role="absent")
        sign, role = _UNCHANGED
        if changed:
            sign, role = _KEPT_STYLES[line.kept] if line.kept else column.changed_line
            if self.comparison.new.language == CHECKS and line.text[:2] in _CHECK_ROLES:
                role = _CHECK_ROLES[line.text[:2]]
                line = replace(line, highlights=())
        # The indent goes in the gutter, so that wrapped lines keep it.
        indent = min(len(line.text) - len(line.text.lstrip(" ")), _MAX_HANGING_INDENT)
        gutter = [(f"{line.number:>{self._number_width}} ", "faint"), sign, (" " * indent, "")]
        return Cell(line.text[indent:], lambda: self._marks(line, column, indent), role, gutter)

    def _marks(self, line: diff.Line, column: _Column, indent: int) -> list[Mark]:
        marks = list(column.syntax.marks(line.number - 1))
        for start, end in line.highlights:
            marks.append((start, end, column.changed_word_role))
        if self.search:
            for match in self.search.finditer(line.text):
                marks.append((match.start(), match.end(), "match"))
        return [(start - indent, end - indent, role) for start, end, role in marks]


def _line_with_change(row: diff.Row) -> diff.Line:
    """Return the new line if it has changed words or is the only one, and otherwise the old line."""
    if row.new and (row.new.highlights or not row.old):
        return row.new
    assert row.old
    return row.old


def _is_minor(run: list[diff.Row]) -> bool:
    lines = [row.old for row in run if row.old] + [row.new for row in run if row.new]
    if all(line.kept or not line.text.strip() for line in lines):
        return True
    return all(_changes_only_numbers(line) for line in lines)


def _changes_only_numbers(line: diff.Line) -> bool:
    if not line.highlights:
        return line.text.isdigit()
    return all(line.text[start:end].isdigit() for start, end in line.highlights)
