"""The list of a field's entries, such as those of a lorebook."""

import json
from typing import Any

from persona_tui.model.fields import Field, Kind, Value, items_of, record_text
from persona_tui.ui.actions import bindings
from persona_tui.ui.edit.messages import FieldEdited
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
