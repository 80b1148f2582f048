"""The form for one section of a persona."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Static

from persona_tui.edits.draft import Draft
from persona_tui.model.fields import Field, Kind
from persona_tui.model.findings import Finding
from persona_tui.model.search import FieldMatch
from persona_tui.ui.edit.field_box import FieldBox
from persona_tui.ui.edit.field_row import FieldRow
from persona_tui.ui.edit.messages import FieldEdited, FieldLeft
from persona_tui.ui.problems import Risk, note_cell
from persona_tui.ui.widgets.labels import plain
from persona_tui.ui.widgets.text_box import TextBox

if TYPE_CHECKING:
    from persona_tui.ui.edit.prose_box import ProseBox


class Form(VerticalScroll, can_focus=False, inherit_bindings=False):
    prose_box: "ProseBox | None" = None  # Only a `ProseForm` has one.

    def __init__(self, fields: Sequence[Field], note: str | None) -> None:
        super().__init__()
        has_sliders = any(field.clamps and field.kind is Kind.LEVEL for field in fields)
        self.set_class(has_sliders, "-sliders")
        self.in_prompt = any(field.in_prompt for field in fields)
        self.note = note
        if not note and not self.in_prompt:
            self.note = "None of this is in the prompt."  # One note replaces a badge on every field.
        self.rows = {field.name: self.new_row(field) for field in fields}
        self.active = self.rows[fields[0].name]  # The row that has the focus, or had it last.

    def new_row(self, field: Field) -> FieldRow:
        return FieldRow(field, not_in_prompt=self.in_prompt and not field.in_prompt)

    def compose(self) -> ComposeResult:
        group = ""
        if self.note:
            yield Static(plain(self.note), classes="section-note")
        for row in self.rows.values():
            if row.field.group != group:
                group = row.field.group
                yield Static(plain(group), classes="group" if group else "group -end")
            yield row

    def show_values(self, draft: Draft) -> None:
        values = draft.values
        for name, row in self.rows.items():
            row.editor.show_value(values[name])

    @property
    def place(self) -> FieldMatch:
        return FieldMatch(self.active.field.name, 0)

    def go_to(self, match: FieldMatch) -> None:
        self.active = self.rows[match.member or match.field]
        self.call_after_refresh(self.active.scroll_visible, animate=False)

    def show_badges(
        self, draft: Draft, overrides: Collection[str], findings: Sequence[Finding | Risk]
    ) -> None:
        fields_with_problems = {finding.field for finding in findings}
        for name, row in self.rows.items():
            has_default = draft.source.format.has_defaults and not row.field.is_optional
            row.label.set_flags(
                has_items=bool(row.editor.field_value),
                changed=draft.is_changed(name),
                override=name in overrides,
                default=has_default and draft.is_default(name),
                problem=name in fields_with_problems,
            )

    def show_risks(self, risks: Sequence[Risk]) -> None:
        """Show each risk under its field's text. The prose shows its own, with the findings."""
        for name, row in self.rows.items():
            box = row.editor
            if isinstance(box, TextBox) and box is not self.prose_box:
                cells = [note_cell(risk) for risk in risks if risk.field == name]
                box.show_notes({box.document.line_count - 1: cells} if cells else {})

    def show_focus(self) -> None:
        for row in self.rows.values():
            is_focused = self.screen.focused is row.editor
            row.label.set_flags(focused=is_focused)
            if is_focused:
                self.active = row
                self.call_after_refresh(row.keep_in_view)

    def on_resize(self) -> None:
        self.active.keep_in_view()

    def on_field_edited(self, event: FieldEdited) -> None:
        if event.value != self.rows[event.field.name].editor.field_value:
            event.stop()  # A newer edit is queued. Applying this one would put older text back in the editor.

    def on_field_left(self, event: FieldLeft) -> None:
        index = list(self.rows).index(event.field.name) + event.step
        if 0 <= index < len(self.rows):
            editor = list(self.rows.values())[index].editor
            if isinstance(editor, FieldBox):
                editor.place_cursor(from_below=event.step < 0)
            self.screen.set_focus(editor)
