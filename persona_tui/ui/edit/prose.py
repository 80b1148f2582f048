"""The form for a page of prose: its editor, with a gutter and whole-instruction edits, and its outline."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from textual.geometry import Offset, Region
from textual.message import Message
from textual.widgets.text_area import Selection

from persona_tui.edits.draft import Draft
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Field
from persona_tui.model.findings import Finding
from persona_tui.model.prompt import estimated_tokens
from persona_tui.model.sequences import differences
from persona_tui.model.text import quoted
from persona_tui.prose.editing import Edited, unit_at, without
from persona_tui.prose.instructions import Instruction, Prose, Section
from persona_tui.prose.list_markers import next_item_marker
from persona_tui.prose.moving import moved
from persona_tui.prose.reader import parse_prose
from persona_tui.prose.selection_moves import moved_selection
from persona_tui.prose.sentences import Span
from persona_tui.render.prompt import system_prompt
from persona_tui.ui.actions import bindings
from persona_tui.ui.edit.form import FieldBox, FieldRow, Form
from persona_tui.ui.problems import Risk, finding_cell
from persona_tui.ui.widgets.cells import MARGIN, Cell, Mark, Piece, joined
from persona_tui.ui.widgets.highlighting import markdown_marks
from persona_tui.ui.widgets.labels import set_subtitle
from persona_tui.ui.widgets.picker import Picker
from persona_tui.ui.widgets.rows import Row
from persona_tui.ui.widgets.wrapped_lines import LineMarks
from persona_tui.ui.widgets.wrapping import clipped

BOUNDARY, CHANGED, CUT = ("◆", "number"), ("▌", "warning"), ("✂", "warning")
_PROBLEM, _REMOVED_ABOVE = ("⚠", "warning"), ("▔", "error")
_INERT_ROLES = {"code": "code-block", "comment": "comment"}
_OWN_LINE_START = re.compile(r"\s|(?:[-+*]|\d{1,3}[.)]|#+) ")
_EIGHTHS = " ▏▎▍▌▋▊▉"


class OutlineEntry(NamedTuple):
    title: str
    depth: int
    line: int
    tokens: int
    is_title: bool


class Analysis(NamedTuple):
    marks: dict[int, LineMarks]
    outline: list[OutlineEntry]
    tokens: int


def analyse(draft: Draft, name: str) -> Analysis:
    text = str(draft.values[name] or "")
    prose = parse_prose(text)
    marks: dict[int, LineMarks] = defaultdict(LineMarks)
    for kind, (start, end) in prose.inert:
        lines = range(prose.line_of(start), prose.line_of(end) + 1)
        if kind in _INERT_ROLES and not text[prose.line_starts[lines[0]] : start].strip():
            marks |= dict.fromkeys(lines, LineMarks(role=_INERT_ROLES[kind]))
    for boundary in prose.boundaries:
        marks[prose.line_of(boundary.start)] = LineMarks(BOUNDARY)
    marks |= dict.fromkeys(system_prompt(draft).cut_lines_of(name, text), LineMarks(CUT, role="cut"))
    saved = text if draft.saved.error else str(draft.saved.values[name] or "")
    for _, added in differences(saved.split("\n"), text.split("\n")):
        for line in added or [min(added.start, len(prose.line_starts) - 1)]:
            marks[line] = replace(marks[line], bar=CHANGED if added else _REMOVED_ABOVE)
    return Analysis(dict(marks), [_entry(prose, one) for one in prose.sections], estimated_tokens(text))


def _entry(prose: Prose, section: Section) -> OutlineEntry:
    depth = sum(not one.is_title for one in section.path[:-1])
    tokens = estimated_tokens(prose.text[section.start : section.end])
    return OutlineEntry(section.title, depth, prose.line_of(section.start), tokens, section.is_title)


class ProseBox(FieldBox):
    SCOPE = "prose"
    BINDINGS = bindings(SCOPE)
    _offered_marker: tuple[int, str] | None = None  # The line that enter began with a bullet, and the bullet.

    class LineChanged(Message):
        """The cursor moved to another line."""

    @property
    def gutter_width(self) -> int:
        return 2

    def gutter_of(self, line: int, row: int) -> list[Piece]:
        wrapped = self.wrapped_document.wrapped_lines[line]
        sign = _PROBLEM if wrapped.notes else wrapped.marks.sign
        return [sign if row == 0 or sign == CUT else MARGIN[0], wrapped.marks.bar]

    def line_marks(self, line: int) -> Sequence[Mark]:
        return markdown_marks(self.document[line])

    def show_line_marks(self, marks: dict[int, LineMarks]) -> None:
        if self.wrapped_document.set_marks(marks):
            self.refresh()

    def show_findings(self, findings: Sequence[Finding | Risk]) -> None:
        """Show each finding under its line."""
        notes = defaultdict(list)
        for finding in findings:
            if finding.field == self.field.name and finding.field_line is not None:
                notes[finding.field_line].append(replace(finding_cell(finding, False), gutter=[("↳ ", "")]))
        self.wrapped_document.set_notes(notes)
        self.virtual_size = self.virtual_size.with_height(self.wrapped_document.height)
        self.refresh()
        if self.cursor_location[0] in notes:
            self.call_after_refresh(self.scroll_cursor_visible)

    def scroll_cursor_visible(self, center: bool = False, animate: bool = False) -> Offset:
        """Keep the notes under the cursor's line in view too, if they fit."""
        lines, row = self.wrapped_document, min(self.cursor_location[0], self.document.line_count - 1)
        line = lines.wrapped_lines[row]
        if self.has_focus and line.notes and line.height < self.size.height:
            region = Region(0, lines.location_to_offset((row, 0)).y, 1, line.height)
            self.scroll_to_region(region, animate=False, immediate=True)
        return super().scroll_cursor_visible(center, animate)

    def watch_selection(self, old: Selection, new: Selection) -> None:
        if old.end[0] != new.end[0]:
            self.post_message(self.LineChanged().set_sender(self))

    def go_to(self, line: int) -> None:
        self.move_cursor((min(line, self.document.line_count - 1), 0))
        self.scroll_to(y=self.wrapped_document.location_to_offset(self.cursor_location).y, animate=False)

    def action_enter(self) -> None:
        """At the end of a list item, start the next. Without a bullet, the new line would join this item."""
        row, column = self.cursor_location
        is_code = self.wrapped_document.wrapped_lines[row].marks.role == _INERT_ROLES["code"]
        is_at_end = self.selection.is_empty and column == len(self.document[row])
        is_left_blank = self._offered_marker == (row, self.document[row])
        marker = next_item_marker(self.document.lines, row)
        if is_code or is_left_blank or not is_at_end or not marker:
            self.type_text("\n")
            return
        self.type_text(f"\n{marker}")
        self._offered_marker = row + 1, marker

    def type_text(self, text: str) -> None:
        """Drop the bullet that enter offered if the user starts the line another way, or leaves it blank."""
        (row, column), (offered_row, marker) = self.cursor_location, self._offered_marker or (-1, "")
        line = self.document[row]
        typed = line.removeprefix(marker) + text
        is_after_offer = row == offered_row and line.startswith(marker) and column == len(line)
        if is_after_offer and self.selection.is_empty and _OWN_LINE_START.match(typed):
            self._offered_marker, self.selection = None, Selection((row, 0), (row, column))
            text = typed
        super().type_text(text)

    def action_delete_left(self) -> None:
        """Backspace takes away the whole of a bullet that enter offered."""
        row, column = self.cursor_location
        if self._offered_marker == (row, self.document[row]) and self.selection.is_empty and column:
            self._offered_marker, self.selection = None, Selection((row, 0), (row, len(self.document[row])))
        super().action_delete_left()

    def action_move_up(self) -> None:
        self._move(-1)

    def action_move_down(self) -> None:
        self._move(1)

    def _move(self, step: int) -> None:
        if self.selection.is_empty:
            self._edit_unit(lambda prose, unit: moved(prose, unit, step))
            return
        selected = Span(*sorted(map(self.offset_of, self.selection)))
        try:
            text, (start, end) = moved_selection(parse_prose(self.text), selected, step)
        except PersonaError as error:
            self.notify(f"{error.message}.")
            return
        self.replace_as_one_step(text)
        self.selection = Selection(self.location_of(start), self.location_of(end))

    def action_remove_item(self) -> None:
        if not self.selection.is_empty:
            start, end = sorted(map(self.offset_of, self.selection))
            self.replace_as_one_step(self.text[:start] + self.text[end:])
        elif unit := self._edit_unit(without):
            name = f"the section {quoted(unit.title)}" if isinstance(unit, Section) else quoted(unit.text)
            self.notify(f"Removed {name}. Undo brings it back.")

    def _edit_unit(
        self, edit: Callable[[Prose, Instruction | Section], Edited]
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


class ProseForm(Form):
    """The prose fills it. The section's other fields, such as a description, each get a row above."""

    def __init__(self, fields: Sequence[Field], note: str | None) -> None:
        self.box = ProseBox(next(field for field in fields if field.is_long))
        super().__init__(sorted(fields, key=lambda field: field.is_long), note)
        self.active = self.rows[self.box.field.name]
        self.active.add_class("-prose-row")
        self.active.set_class(len(fields) > 1, "-ruled")

    def new_row(self, field: Field) -> FieldRow:
        return FieldRow(field, False, self.box if field.is_long else None, is_inline=not field.is_long)


class Outline(Picker):
    """Its cursor follows the editor's. Moving or removing a section here does so in the editor."""

    SCOPE = "outline"
    BINDINGS = bindings(SCOPE)

    def __init__(self, box: ProseBox) -> None:
        super().__init__(classes="frame", single_click=True)
        self.box = box
        self.entries: list[OutlineEntry] = []
        self.border_title = "Outline"

    def show_analysis(self, analysis: Analysis) -> None:
        set_subtitle(self, f"≈{analysis.tokens:,} tokens")
        self.entries = analysis.outline
        self._show_rows()
        self.follow_editor()

    def follow_editor(self) -> None:
        above = sum(entry.line <= self.box.cursor_location[0] for entry in self.entries)
        if max(above - 1, 0) != self.cursor:
            self.move_to(above - 1)

    def row_role(self, row: Row) -> str:
        return super().row_role(row) or ("unfocused-cursor" if row.item == self.cursor else "")

    def on_resize(self) -> None:
        self._show_rows()

    def on_picker_selected(self, event: Picker.Selected) -> None:
        event.stop()
        self.screen.set_focus(self.box)
        self.box.go_to(self.entries[event.index].line)

    def action_move_up(self) -> None:
        self._in_editor(self.box.action_move_up)

    def action_move_down(self) -> None:
        self._in_editor(self.box.action_move_down)

    def action_remove_item(self) -> None:
        self._in_editor(self.box.action_remove_item)

    def _in_editor(self, action: Callable[[], None]) -> None:
        if not self.entries:
            return
        self.box.go_to(self.entries[self.cursor].line)
        action()
        self.box.go_to(self.box.cursor_location[0])
        prose = parse_prose(self.box.text)  # The next key may come before the analysis does.
        self.entries = [_entry(prose, one) for one in prose.sections]
        self._show_rows()
        self.follow_editor()

    def _show_rows(self) -> None:
        largest = max((entry.tokens for entry in self.entries if not entry.is_title), default=1)
        bar_width, number_width = 6 if self.text_width > 30 else 2, len(f"{largest:,}")
        rows = []
        for index, entry in enumerate(self.entries):
            size = Cell(width=1)
            if not entry.is_title:
                whole, part = divmod(max(1, round(8 * bar_width * entry.tokens / max(largest, 1))), 8)
                bar = ("█" * whole + _EIGHTHS[part].strip()).ljust(bar_width)
                number = f" {entry.tokens:>{number_width},}" if self.text_width > 24 else ""
                size = joined((f" {bar}", "faint" if entry.depth else "key"), (number, "muted"))
                size = replace(size, width=len(size.text))
            indent = " " * (1 + min(entry.depth, 4))
            title = clipped(entry.title, max(self.text_width - size.width - len(indent), 4))
            rows.append(Row([Cell(title, (), "" if entry.depth else "strong", [(indent, "")]), size], index))
        self.show(rows)
