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

_MAX_NAME_WIDTH = 30
_MIN_SUMMARY_WIDTH = 18
_MARGINS_WIDTH = 2


class RecordList(Picker):
    """Its last row adds an entry."""

    SCOPE = "entries"
    BINDINGS = bindings(SCOPE)

    def __init__(self, field: Field) -> None:
        super().__init__(single_click=True, keeps_cursor=True)
        self.field = field
        self.field_value: Value = None
        self._show_rows()

    @property
    def items(self) -> tuple[str, ...]:
        return items_of(self.field_value)

    @property
    def entry(self) -> dict[str, Any] | None:
        """The entry at the cursor, or None on the last row."""
        if self.cursor >= len(self.items):
            return None
        entry: dict[str, Any] = json.loads(self.items[self.cursor])
        return entry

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

    def on_resize(self) -> None:
        self._show_rows()

    def _show_rows(self) -> None:
        rows = [Row([self._summary(json.loads(item))], index) for index, item in enumerate(self.items)]
        rows.append(Row([Cell("+ add an entry", role="number", gutter=MARGIN)], len(rows)))
        self.show(rows)

    def _summary(self, entry: dict[str, Any]) -> Cell:
        """Return one line: any switch that is not at its default, then the first two members."""
        switches = ""
        for member in self.field.members:
            if member.kind is Kind.SWITCH and member.value_in(entry) != member.default:
                negation = "not " if member.default else ""
                switches += f"[{negation}{member.label.lower()}] "
        name = _member_text(self.field.members[0], entry)
        if name:
            name = f"{clipped(name, _MAX_NAME_WIDTH)}  "
        text = _member_text(self.field.members[1], entry)
        cell = joined((switches, "warning"), (name, "key"), (text, "muted"))
        width = max(self.text_width - _MARGINS_WIDTH, _MIN_SUMMARY_WIDTH)
        return Cell(clipped(cell.text or "(empty)", width), cell.marks, gutter=MARGIN)


def _member_text(member: Field, entry: dict[str, Any]) -> str:
    return " · ".join(items_of(member.value_in(entry)))
