"""The form for a list of entries, such as a lorebook: the list, and below it the chosen entry's fields."""

from collections.abc import Collection, Sequence

from persona_tui.edits.draft import Draft
from persona_tui.model.fields import Field
from persona_tui.model.findings import Finding
from persona_tui.model.search import FieldMatch
from persona_tui.ui.edit.field_row import FieldRow
from persona_tui.ui.edit.form import Form
from persona_tui.ui.edit.messages import FieldEdited
from persona_tui.ui.edit.record_list import RecordList
from persona_tui.ui.problems import Risk
from persona_tui.ui.widgets.picker import Picker


class EntriesForm(Form):
    def __init__(self, field: Field, note: str | None) -> None:
        super().__init__(field.members, note)
        self.list = RecordList(field)
        self.member_rows = list(self.rows.values())
        self.rows = {field.name: FieldRow(field, self.list), **self.rows}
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
    def place(self) -> FieldMatch:
        return FieldMatch(self.list.field.name, 0, self.list.cursor, self.active.field.name)

    def go_to(self, match: FieldMatch) -> None:
        self.list.move_to(match.entry)
        self._show_entry()
        super().go_to(match)

    def on_picker_highlighted(self, event: Picker.Highlighted) -> None:
        event.stop()
        self._show_entry()

    def on_picker_selected(self, event: Picker.Selected) -> None:
        event.stop()
        if self.list.entry is None:
            members = self.list.field.members
            self.list.set_entry({member.name: True for member in members if member.default is True})
        self._show_entry()
        self.screen.set_focus(self.member_rows[0].editor)

    def on_field_edited(self, event: FieldEdited) -> None:
        """Turn an edit of one of the entry's fields into an edit of the whole list."""
        if event.field is self.list.field:
            return
        entry = self.list.entry
        if entry is not None:
            event.stop()
            value = event.field.default if event.value is None else event.value
            self.list.set_entry(entry | {event.field.name: event.field.plain(value)}, event.is_typing)

    def _show_entry(self) -> None:
        entry = self.list.entry
        if entry is None and any(row.editor.has_focus for row in self.member_rows):
            self.screen.set_focus(self.list)
        for row in self.member_rows:
            row.display = entry is not None
            if entry is not None:
                row.editor.show_value(row.field.value_in(entry))
