"""The editor for a page of prose. It has a gutter, and can move or remove a whole instruction."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from textual.geometry import Offset, Region
from textual.message import Message
from textual.widgets.text_area import Selection

from persona_tui.model.errors import PersonaError
from persona_tui.model.findings import Finding
from persona_tui.model.text import quoted
from persona_tui.prose.editing import EditedText, unit_at, without
from persona_tui.prose.instructions import Instruction, Prose, Section
from persona_tui.prose.list_markers import next_item_marker
from persona_tui.prose.moving import moved
from persona_tui.prose.reader import parse_prose
from persona_tui.prose.selection_moves import moved_selection
from persona_tui.prose.sentences import Span
from persona_tui.ui.actions import bindings
from persona_tui.ui.edit.field_box import FieldBox
from persona_tui.ui.edit.prose_analysis import CODE_ROLE, CUT_SIGN
from persona_tui.ui.problems import Risk, note_cell
from persona_tui.ui.widgets.cells import MARGIN, Mark, Piece
from persona_tui.ui.widgets.highlighting import markdown_marks
from persona_tui.ui.widgets.wrapped_lines import LineMarks

_PROBLEM_SIGN = ("⚠", "warning")
# White space, or else a bullet, an item's number or a heading's hashes, followed by a space.
_LINE_START = re.compile(r"\s|(?:[-+*]|\d{1,3}[.)]|#+) ")


class _OfferedMarker(NamedTuple):
    """The bullet or number that Enter put at the start of a new line."""

    row: int
    text: str


class ProseBox(FieldBox):
    SCOPE = "prose"
    BINDINGS = bindings(SCOPE)
    _offered_marker: _OfferedMarker | None = None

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
        if old.end[0] != new.end[0]:
            self.post_message(self.LineChanged().set_sender(self))

    def go_to(self, line: int) -> None:
        """Move to the start of a line, counted from 0, and scroll it to the top."""
        self.move_cursor((min(line, self.document.line_count - 1), 0))
        self.scroll_to(y=self.wrapped_document.location_to_offset(self.cursor_location).y, animate=False)

    def action_enter(self) -> None:
        """At the end of a list item, start the next. Without a bullet, the new line would join this item."""
        row, column = self.cursor_location
        is_code = self.wrapped_document.wrapped_lines[row].marks.role == CODE_ROLE
        is_at_end = self.selection.is_empty and column == len(self.document[row])
        marker = next_item_marker(self.document.lines, row)
        if is_code or self._has_only_offered_marker(row) or not is_at_end or not marker:
            self.type_text("\n")
            return
        self.type_text(f"\n{marker}")
        self._offered_marker = _OfferedMarker(row + 1, marker)

    def type_text(self, text: str) -> None:
        """Drop the offered marker if the user starts the line another way, or leaves it blank."""
        offered = self._offered_marker
        row, column = self.cursor_location
        if offered and offered.row == row and self.selection.is_empty:
            line = self.document[row]
            typed = line.removeprefix(offered.text) + text
            if line.startswith(offered.text) and column == len(line) and _LINE_START.match(typed):
                self._select_offered_line(row)
                text = typed
        super().type_text(text)

    def action_delete_left(self) -> None:
        """Backspace deletes the whole of an offered marker."""
        row, column = self.cursor_location
        if self._has_only_offered_marker(row) and self.selection.is_empty and column:
            self._select_offered_line(row)
        super().action_delete_left()

    def _has_only_offered_marker(self, row: int) -> bool:
        return self._offered_marker == _OfferedMarker(row, self.document[row])

    def _select_offered_line(self, row: int) -> None:
        """Select the line, so that the edit that follows replaces the marker."""
        self._offered_marker = None
        self.selection = Selection((row, 0), (row, len(self.document[row])))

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
            self.notify(f"Removed {quoted(removed.text)}. Undo brings it back.")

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
