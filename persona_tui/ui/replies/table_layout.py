"""Laying out a table of replies: each message is a line across the table, with its replies under it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import NamedTuple

from rich.cells import cell_len

from persona_tui.library.compared_versions import Heading
from persona_tui.library.reply_lookup import TrialReply
from persona_tui.library.trials import Trial
from persona_tui.store.kept_replies import KeptReply
from persona_tui.ui.replies.reply_lines import reply_lines
from persona_tui.ui.replies.reply_text import (
    EXAMPLE_ORIGIN,
    checks_piece,
    origin_line,
    reply_cells,
    trial_note,
)
from persona_tui.ui.widgets.cells import Cell, Piece, joined
from persona_tui.ui.widgets.rows import Row
from persona_tui.ui.widgets.wrapping import clipped, wrap

_MIN_COLUMN_WIDTH = 23  # Three columns in a terminal of 80, and five in one of 120.
_GUTTER_WIDTH = 2
_GAP_WIDTH = 1  # After each cell.
_MIN_REPLY_LINES = 3
_MAX_DETAIL_LINES = 2
_MAX_NOTE_WIDTH = 30
_MESSAGE_MARGINS = 6  # The sign before a message, and the gaps after it.


class Position(NamedTuple):
    row: int
    column: int


class CellText(NamedTuple):
    """What a cell shows. It is worked out once, because cleaning a reply is too slow for every key."""

    body: Sequence[Cell]
    checks: Piece = ("", "")
    received: KeptReply | None = None
    is_example: bool = False

    @classmethod
    def of(cls, reply: TrialReply) -> "CellText":
        return cls(reply_cells(reply), checks_piece(reply.outcomes), reply.received, bool(reply.example))


def columns_that_fit(width: int) -> int:
    return max(1, width // _MIN_COLUMN_WIDTH)


def share_lines(wanted_lines: Sequence[int], free_lines: int) -> list[int]:
    """Return how many lines each row's replies get. What a short row does not need goes to the others."""
    limits = [min(wanted, _MIN_REPLY_LINES) for wanted in wanted_lines]
    while sum(limits) < min(free_lines, sum(wanted_lines)):
        cut_rows = [row for row, wanted in enumerate(wanted_lines) if limits[row] < wanted]
        limits[min(cut_rows, key=limits.__getitem__)] += 1
    return limits


def first_lines(text: str, width: int, limit: int) -> str:
    """Cut a text to some wrapped lines, with an ellipsis if there is more."""
    start_of_text = text[: (width + 1) * (limit + 1)]
    spans = wrap(start_of_text, width)
    lines = [text[start:end] for start, end in spans[:limit]]
    if len(spans) > limit or len(start_of_text) < len(text):
        lines[-1] = clipped(f"{lines[-1]}…", width)
    return "\n".join(lines)


@dataclass(frozen=True)
class TableLayout:
    width: int
    columns: range
    """The indexes of the columns that are in view."""
    cursor: Position | None

    @property
    def column_width(self) -> int:
        return self.width // max(1, len(self.columns))

    @property
    def _text_width(self) -> int:
        return self.column_width - _GUTTER_WIDTH - _GAP_WIDTH

    def heading_rows(self, headings: Sequence[Heading]) -> list[Row]:
        titles = []
        details = []
        for column in self.columns:
            heading = headings[column]
            title = f"● {heading.title}" if heading.is_draft else heading.title
            detail = first_lines(heading.detail, self._text_width, _MAX_DETAIL_LINES)
            is_current = self.cursor is not None and self.cursor.column == column
            title_role = "accent" if heading.is_draft else "heading"
            titles.append(self._cell((clipped(title, self._text_width), title_role), column, is_current))
            details.append(self._cell((detail, "muted"), column, is_current))
        if not titles:
            return []
        if any(cell.text for cell in details):
            return [_spaced_row(titles), _spaced_row(details)]
        return [_spaced_row(titles)]

    def body_rows(
        self, trials: Sequence[Trial], texts: Sequence[Sequence[CellText]], height: int | None
    ) -> list[Row]:
        """With a height, long replies are cut so that the rows fit it. Each `Row.item` is a trial's index."""
        limits = [] if height is None else self._line_limits(texts, height)
        rows = []
        for index, trial in enumerate(trials):
            rows.append(Row([self._message_cell(trial)], index))
            rows += self._reply_rows(index, texts[index], limits[index] if limits else None)
        return rows

    def _line_limits(self, texts: Sequence[Sequence[CellText]], height: int) -> list[int]:
        free_lines = height - len(texts)
        if free_lines <= len(texts):
            return [_MIN_REPLY_LINES] * len(texts)
        wanted_lines = []
        for row_texts in texts:
            shown = [row_texts[column] for column in self.columns]
            free_lines -= any(text.checks[0] for text in shown)
            free_lines -= any(text.received or text.is_example for text in shown)
            wanted_lines.append(max((self._line_count(text, height) for text in shown), default=0))
        return share_lines(wanted_lines, free_lines)

    def _line_count(self, text: CellText, limit: int) -> int:
        return len(reply_lines(text.body, self._text_width, limit + 1))

    def _message_cell(self, trial: Trial) -> Cell:
        note = clipped(trial_note(trial), _MAX_NOTE_WIDTH)
        message = clipped(trial.message, self.width - cell_len(note) - _MESSAGE_MARGINS)
        rule = "─" * (self.width - cell_len(message + note) - _MESSAGE_MARGINS + 1)
        if note:
            ending = f" {rule} {note}"
        else:
            ending = f" {rule}─"
        return joined((" › ", "accent"), (message, "strong"), (ending, "faint"))

    def _reply_rows(self, index: int, texts: Sequence[CellText], limit: int | None) -> list[Row]:
        bodies = []
        checks = []
        origins = []
        for column in self.columns:
            text = texts[column]
            is_current = self.cursor == (index, column)
            summary, summary_role = text.checks
            bodies.append(reply_lines(text.body, self._text_width, limit))
            checks.append(self._cell((clipped(summary, self._text_width), summary_role), column, is_current))
            origins.append(self._cell(self._origin(text), column, is_current))
        rows = []
        for lines in zip_longest(*bodies, fillvalue=Cell()):
            cells = []
            for column, line in zip(self.columns, lines, strict=True):
                cells.append(self._in_column(line, column, self.cursor == (index, column)))
            rows.append(_spaced_row(cells, index))
        for cells in (checks, origins):
            if any(cell.text for cell in cells):
                rows.append(_spaced_row(cells, index))
        return rows

    def _origin(self, text: CellText) -> Piece:
        if text.is_example:
            return EXAMPLE_ORIGIN, "warning"
        if text.received:
            return origin_line(text.received, self._text_width), "muted"
        return "", ""

    def _cell(self, piece: Piece, column: int, is_current: bool) -> Cell:
        return self._in_column(joined(piece), column, is_current)

    def _in_column(self, cell: Cell, column: int, is_current: bool) -> Cell:
        if is_current:
            gutter = [("▌ ", "key")]
        elif column == self.columns.start:
            gutter = [("  ", "")]
        else:
            gutter = [("│ ", "faint")]
        width = self.column_width - _GAP_WIDTH
        role = "cursor" if is_current else ""
        return replace(cell, role=role, gutter=[*gutter, *cell.gutter], wrap_gutter=gutter, width=width)


def _spaced_row(cells: Sequence[Cell], item: int | None = None) -> Row:
    spaced = []
    for cell in cells:
        spaced += [cell, Cell(role=cell.role, width=_GAP_WIDTH)]
    return Row([*spaced, Cell(width=_GAP_WIDTH)], item)  # The last cell is stretched, and must stay plain.
