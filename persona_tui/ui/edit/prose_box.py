"""The editor for a page of prose. It has a gutter, and can move or remove a whole instruction."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from textual import getters
from textual.geometry import Offset, Region
from textual.message import Message
from textual.widgets.text_area import Selection

from persona_tui.library.refusal import as_sentence
from persona_tui.model.errors import PersonaError
from persona_tui.model.findings import Finding
from persona_tui.model.text import quoted
from persona_tui.prose.editing import EditedText, unit_at, without
from persona_tui.prose.instructions import Instruction, Prose, Section
from persona_tui.prose.list_editing import (
    indented,
    outdented,
    selected_items,
    with_item_split,
    with_next_item,
    without_renumbered_end,
)
from persona_tui.prose.list_items import list_items
from persona_tui.prose.moving import moved
from persona_tui.prose.reader import parse_prose
from persona_tui.prose.selection_moves import moved_selection
from persona_tui.prose.sentences import Span
from persona_tui.ui.actions import bindings
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.edit.field_box import FieldBox
from persona_tui.ui.edit.prose_analysis import CUT_SIGN
from persona_tui.ui.problems import Risk, note_cell
from persona_tui.ui.widgets.cells import MARGIN, Mark, Piece
from persona_tui.ui.widgets.highlighting import markdown_marks
from persona_tui.ui.widgets.wrapped_lines import LineMarks

_CONTEXT_ROWS = 5
_FOCUS_KEYS = ("tab", "shift+tab")
_PROBLEM_SIGN = ("⚠", "warning")
# White space, or else a bullet, an item's number or a heading's hashes, followed by a space.
_LINE_START = re.compile(r"\s|(?:[-+*]|\d{1,3}[.)]|#+) ")


class _OfferedMarker(NamedTuple):
    """The bullet or number that Enter put at the start of a new line."""

    row: int
    text: str
    old_lines_below: Sequence[str]
    lines_below: Sequence[str]  # As they were renumbered to make room for it.
    rest: str  # The text that was after the cursor, and now follows the marker.
    gap: str  # The spaces that were dropped where the line was cut.


class ProseBox(FieldBox):
    app = getters.app(BaseApp)
    SCOPE = "prose"
    BINDINGS = bindings(SCOPE)
    _offered_marker: _OfferedMarker | None = None
    _is_tabbed_into = False  # Until the cursor moves, tab goes on to the next pane and indents nothing.

    class LineChanged(Message):
        """The cursor moved to another line."""

    @property
    def gutter_width(self) -> int:
        return 2

    def gutter_of(self, line: int, row: int) -> list[Piece]:
        """Return a sign and a bar. Only the sign for cut text repeats on each row of a wrapped line."""
        wrapped = self.wrapped_document.wrapped_lines[line]
        sign = _PROBLEM_SIGN if wrapped.notes else wrapped.marks.sign
        if row > 0 and sign != CUT_SIGN:
            sign = MARGIN[0]
        return [sign, wrapped.marks.bar]

    def line_marks(self, line: int) -> Sequence[Mark]:
        return markdown_marks(self.document[line])

    def show_line_marks(self, marks: dict[int, LineMarks]) -> None:
        if self.wrapped_document.set_marks(marks):
            self.refresh()

    def show_findings(self, findings: Sequence[Finding | Risk]) -> None:
        """Show each finding as a note under its line."""
        notes = defaultdict(list)
        for finding in findings:
            if finding.field == self.field.name and finding.field_line is not None:
                notes[finding.field_line].append(note_cell(finding))
        self.show_notes(notes)
        if self.cursor_location[0] in notes:
            self.call_after_refresh(self.scroll_cursor_visible)

    def scroll_cursor_visible(self, center: bool = False, animate: bool = False) -> Offset:
        """Keep the notes under the cursor's line in view too, if they fit."""
        row = min(self.cursor_location[0], self.document.line_count - 1)
        line = self.wrapped_document.wrapped_lines[row]
        if self.has_focus and line.notes and line.height < self.size.height:
            top = self.wrapped_document.location_to_offset((row, 0)).y
            self.scroll_to_region(Region(0, top, 1, line.height), animate=False, immediate=True)
        return super().scroll_cursor_visible(center, animate)

    def watch_selection(self, old: Selection, new: Selection) -> None:
        self._is_tabbed_into = False
        if old.end[0] != new.end[0]:
            self.post_message(self.LineChanged().set_sender(self))

    def go_to(self, line: int, rows_above: int = _CONTEXT_ROWS) -> None:
        """Move to the start of a line, counted from 0, and scroll it to `rows_above` from the top."""
        self.move_cursor((min(line, self.document.line_count - 1), 0))
        row = self.wrapped_document.location_to_offset(self.cursor_location).y
        self.scroll_to(y=max(row - rows_above, 0), animate=False)

    def end_of_change(self, old_text: str, text: str) -> int:
        """The numbers that changed further down are a side effect, and not where the user was."""
        old_lines, lines = without_renumbered_end(old_text.split("\n"), text.split("\n"))
        text = "\n".join(lines)
        if len(lines) == len(old_lines) and _is_reindented_item(old_lines[-1], lines[-1]):
            return len(text)
        return super().end_of_change("\n".join(old_lines), text)

    def action_enter(self) -> None:
        """In a list item, start the next. Without a bullet, the new line would join this item."""
        row, column = self.cursor_location
        old_lines = list(self.document.lines)
        after_cursor = old_lines[row][column:]
        rest = after_cursor.lstrip()
        if not self.selection.is_empty or self._untouched_marker():
            lines = None
        elif rest:
            lines = with_item_split(old_lines, row, column)
        else:
            lines = with_next_item(old_lines, row)
        if lines is None:
            self.type_text("\n")
            return
        marker = lines[row + 1].removesuffix(rest)
        gap = old_lines[row].removeprefix(lines[row]).removesuffix(rest)
        offered = _OfferedMarker(row + 1, marker, old_lines[row + 1 :], lines[row + 2 :], rest, gap)
        if not after_cursor and offered.lines_below == offered.old_lines_below:
            self.type_text(f"\n{marker}")
        else:
            self.replace_as_one_step("\n".join(lines))
            self.move_cursor((offered.row, len(marker)))
        self._offered_marker = offered

    def type_text(self, text: str) -> None:
        """Drop the offered marker if the user starts the line another way, or leaves it blank."""
        offered = self._offered_marker
        row, column = self.cursor_location
        if offered and offered.row == row and self.selection.is_empty:
            before, after = self.document[row][:column], self.document[row][column:]
            typed = before.removeprefix(offered.text) + text
            if before.startswith(offered.text) and after == offered.rest and _LINE_START.match(typed):
                if not typed[0].isdigit():
                    self._restore_numbers_below()
                self._select_line_start(row, column)
                text = typed
        super().type_text(text)

    def action_delete_left(self) -> None:
        """Backspace deletes the whole of an offered marker, which leaves a plain line break."""
        offered = self._untouched_marker()
        if offered is None:
            super().action_delete_left()
            return
        self._restore_numbers_below()
        self._select_line_start(offered.row, len(offered.text))
        self.type_text(offered.gap)
        self.move_cursor((offered.row, 0))

    def _untouched_marker(self) -> _OfferedMarker | None:
        """Return the offered marker if the cursor is just after it, and its line is as Enter left it."""
        offered = self._offered_marker
        if offered is None or self.selection != Selection.cursor((offered.row, len(offered.text))):
            return None
        return offered if self.document[offered.row] == offered.text + offered.rest else None

    def _restore_numbers_below(self) -> None:
        """Take back the renumbering for an item that is not wanted after all."""
        offered = self._offered_marker
        if offered is None or offered.lines_below == offered.old_lines_below:
            return
        lines = self.document.lines
        if lines[offered.row + 1 :] == offered.lines_below:
            self.replace_all("\n".join([*lines[: offered.row + 1], *offered.old_lines_below]))

    def _select_line_start(self, row: int, column: int) -> None:
        """Select up to the column, so that the edit that follows replaces the marker."""
        self._offered_marker = None
        self.selection = Selection((row, 0), (row, column))

    def on_focus(self) -> None:
        self._is_tabbed_into = self.app.last_key in _FOCUS_KEYS

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Outside a list, tab and shift+tab move the focus as they do everywhere."""
        if action not in ("indent", "outdent") or self.app.last_key not in _FOCUS_KEYS:
            return True
        return not self._is_tabbed_into and bool(selected_items(self.document.lines, self._selected_rows()))

    def action_indent(self) -> None:
        self._change_level(indented)

    def action_outdent(self) -> None:
        self._change_level(outdented)

    async def action_leave(self) -> None:
        await self.screen.run_action("next_pane")

    def _change_level(self, change: Callable[[Sequence[str], range], list[str]]) -> None:
        old_lines = list(self.document.lines)
        try:
            lines = change(old_lines, self._selected_rows())
        except PersonaError as error:
            self.notify(f"{error.message}. {self.app.keymap.label('prose.leave')} leaves the editor.")
            return
        ends = []
        for row, column in self.selection:
            shift = len(lines[row]) - len(old_lines[row])
            if column == 0 and not self.selection.is_empty:
                shift = 0  # A selection of whole lines stays one.
            ends.append((row, max(0, column + shift)))
        offered = self._untouched_marker()
        self.replace_as_one_step("\n".join(lines))
        self.selection = Selection(*ends)
        if offered:
            marker = lines[offered.row].removesuffix(offered.rest)
            offered = offered._replace(text=marker, old_lines_below=(), lines_below=())
        self._offered_marker = offered

    def _selected_rows(self) -> range:
        (first_row, _), (last_row, last_column) = sorted(self.selection)
        if last_row > first_row and last_column == 0:
            last_row -= 1
        return range(first_row, last_row + 1)

    def action_move_up(self) -> None:
        self._move(-1)

    def action_move_down(self) -> None:
        self._move(1)

    def _move(self, step: int) -> None:
        if self.selection.is_empty:
            self._edit_unit(lambda prose, unit: moved(prose, unit, step))
            return
        try:
            text, (start, end) = moved_selection(parse_prose(self.text), self._selected_span(), step)
        except PersonaError as error:
            self.notify(f"{error.message}.")
            return
        self.replace_as_one_step(text)
        self.selection = Selection(self.location_of(start), self.location_of(end))

    def action_remove_item(self) -> None:
        if not self.selection.is_empty:
            start, end = self._selected_span()
            self.replace_as_one_step(self.text[:start] + self.text[end:])
            return
        removed = self._edit_unit(without)
        if isinstance(removed, Section):
            self.notify(f"Removed the section {quoted(removed.title)}. Undo brings it back.")
        elif removed:
            self.notify(as_sentence(f"Removed {quoted(removed.text)}") + " Undo brings it back.")

    def _selected_span(self) -> Span:
        start, end = sorted(self.selection)
        return Span(self.offset_of(start), self.offset_of(end))

    def _edit_unit(
        self, edit: Callable[[Prose, Instruction | Section], EditedText]
    ) -> Instruction | Section | None:
        """Change the instruction at the cursor or, on a heading, the section."""
        prose = parse_prose(self.text)
        try:
            unit = unit_at(prose, self.offset_of(self.cursor_location))
            text, cursor = edit(prose, unit)
        except PersonaError as error:
            self.notify(f"{error.message}.")
            return None
        self.replace_as_one_step(text)
        self.move_cursor(self.location_of(cursor))
        return unit


def _is_reindented_item(old_line: str, line: str) -> bool:
    old_text, text = old_line.lstrip(), line.lstrip()
    has_other_indent = old_line.removesuffix(old_text) != line.removesuffix(text)
    return has_other_indent and len(list_items([old_text, text])) == 2
