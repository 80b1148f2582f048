"""The form for a list of entries, such as a lorebook: the list, and below it the chosen entry's fields."""

import json
from collections.abc import Collection, Sequence
from typing import Any

from persona_tui.edits.draft import Draft
from persona_tui.model.fields import Field, Kind, Value, items_of, record_text
from persona_tui.model.findings import Finding
from persona_tui.model.search import Match
from persona_tui.ui.actions import bindings
from persona_tui.ui.edit.form import FieldEdited, FieldRow, Form
from persona_tui.ui.problems import Risk
from persona_tui.ui.widgets.cells import MARGIN, Cell, joined
from persona_tui.ui.widgets.picker import Picker
from persona_tui.ui.widgets.rows import Row
from persona_tui.ui.widgets.wrapping import clipped


class RecordList(Picker):
    """Its last row adds an entry."""

    SCOPE = "entries"
    BINDINGS = bindings(SCOPE)

    def __init__(self, field: Field) -> None:
        super().__init__(single_click=True)
        self.field = field
        self.field_value: Value = None
        self._show_rows()

    @property
    def items(self) -> tuple[str, ...]:
        return items_of(self.field_value)

    @property
    def entry(self) -> dict[str, Any] | None:
        return json.loads(self.items[self.cursor]) if self.cursor < len(self.items) else None

    def show_value(self, value: Value) -> None:
        if value != self.field_value:
            self.field_value = value
            self._show_rows()

    def set_entry(self, entry: dict[str, Any] | None, is_typing: bool = False) -> None:
        """Replace the entry at the cursor, or remove it. On the last row, add it."""
        items = list(self.items)
        items[self.cursor : self.cursor + 1] = [] if entry is None else [record_text(entry)]
        self.show_value(tuple(items) or None)
        # Textual stops a message at its sender, which would otherwise be the form.
        self.post_message(FieldEdited(self.field, self.field_value, is_typing).set_sender(self))

    def action_remove_item(self) -> None:
        if self.entry is not None:
            self.set_entry(None)

    def row_role(self, row: Row) -> str:
        """The cursor stays visible while its entry is edited below."""
        return super().row_role(row) or ("unfocused-cursor" if row.item == self.cursor else "")

    def on_resize(self) -> None:
        self._show_rows()

    def _show_rows(self) -> None:
        rows = [Row([self._summary(json.loads(item))], index) for index, item in enumerate(self.items)]
        self.show([*rows, Row([Cell("+ add an entry", role="number", gutter=MARGIN)], len(rows))])

    def _summary(self, entry: dict[str, Any]) -> Cell:
        """Return one line: any switch that is not at its default, then the first two members."""
        members = self.field.members
        changed = (one for one in members if one.kind is Kind.SWITCH and one.value_in(entry) != one.default)
        switches = "".join(f"[{'not ' if one.default else ''}{one.label.lower()}] " for one in changed)
        name, text = (" · ".join(items_of(member.value_in(entry))) for member in members[:2])
        cell = joined(
            (switches, "warning"), (f"{clipped(name, 30)}  " if name else "", "key"), (text, "muted")
        )
        return Cell(clipped(cell.text or "(empty)", max(self.text_width, 20) - 2), cell.marks, gutter=MARGIN)


class EntriesForm(Form):
    def __init__(self, field: Field, note: str | None) -> None:
        super().__init__(field.members, note)
        self.list = RecordList(field)
        self.members = list(self.rows.values())
        self.rows = {field.name: FieldRow(field, False, self.list), **self.rows}
        self.active = self.rows[field.name]

    def show_values(self, draft: Draft) -> None:
        self.list.show_value(draft.values[self.list.field.name])
        self._show_entry()

    def show_badges(
        self, draft: Draft, overrides: Collection[str], findings: Sequence[Finding | Risk]
    ) -> None:
        name = self.list.field.name
        has_problem = any(finding.field == name for finding in findings)
        self.rows[name].label.set_flags(changed=draft.is_changed(name), problem=has_problem)

    @property
    def place(self) -> Match:
        return Match(self.list.field.name, 0, self.list.cursor, self.active.field.name)

    def go_to(self, match: Match) -> None:
        self.list.move_to(match.entry)
        self._show_entry()
        super().go_to(match)

    def on_picker_highlighted(self, event: Picker.Highlighted) -> None:
        event.stop()
        self._show_entry()

    def on_picker_selected(self, event: Picker.Selected) -> None:
        event.stop()
        if self.list.entry is None:
            self.list.set_entry({})
        self._show_entry()
        self.screen.set_focus(self.members[0].editor)

    def on_field_edited(self, event: FieldEdited) -> None:
        """Turn an edit of the entry's own field into one of the whole list."""
        if event.field is not self.list.field and (entry := self.list.entry) is not None:
            event.stop()
            value = event.field.default if event.value is None else event.value
            self.list.set_entry(entry | {event.field.name: event.field.plain(value)}, event.is_typing)

    def _show_entry(self) -> None:
        entry = self.list.entry
        if entry is None and any(row.editor.has_focus for row in self.members):
            self.screen.set_focus(self.list)
        for row in self.members:
            row.display = entry is not None
            if entry is not None:
                row.editor.show_value(row.field.value_in(entry))
