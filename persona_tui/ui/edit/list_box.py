"""The editor for a field that holds a list."""

from persona_tui.model.fields import Field, Kind, Value, items_in, items_of, modes_in
from persona_tui.ui.actions import bindings
from persona_tui.ui.edit.field_box import FieldBox
from persona_tui.ui.edit.messages import FieldEdited
from persona_tui.ui.widgets.escaping import ESCAPED_NEWLINE, escape_controls, unescape_controls


class ListBox(FieldBox):
    """A list, edited as text with one item on each line. Blank lines are not items."""

    SCOPE = "list"
    BINDINGS = bindings(SCOPE)

    def __init__(self, field: Field) -> None:
        super().__init__(field)
        self.show_line_numbers = True
        self._original_items: set[str] = set()

    def placeholder_for(self, value: Value) -> str:
        state = self.field.unset if value is None else "none"
        return f"   {state}; type to add one"

    def to_text(self, value: Value) -> str:
        items = items_of(value)
        self._original_items = set(items)
        return "\n".join(escape_controls(item).replace("\n", ESCAPED_NEWLINE) for item in items)

    def from_text(self) -> Value:
        """Strip the spaces around an item only if it was edited."""
        items = []
        for line in self._filled_lines():
            item = unescape_controls(line)
            if item not in self._original_items:
                item = item.strip()
            items.append(item)
        return tuple(items)

    def type_text(self, text: str) -> None:
        """Make each line of a paste an item of its own."""
        items = items_in(text.replace("\r", "\n"))
        if len(items) > 1:
            text = "\n".join(items)
            row, column = self.cursor_location
            is_after_item = 0 < column == len(self.document[row])
            if self.selection.is_empty and is_after_item:
                text = "\n" + text
        super().type_text(text)

    def on_blur(self) -> None:
        """Drop blank lines, unless it is the terminal that has lost the focus."""
        lines = self._filled_lines()
        if self.app.app_focus and len(lines) < self.document.line_count:
            self.show_escaped("\n".join(lines))

    def action_add_item(self) -> None:
        """Add an item below this one, or above it if the cursor is at its start. Never split one."""
        row, column = self.cursor_location
        if self.document[row].strip():
            new_row = row + 1 if column else row
            lines = list(self.document.lines)
            lines.insert(new_row, "")
            self._set_lines(lines, new_row)

    def action_append_item(self) -> None:
        self.move_cursor(self.document.end)
        self.action_add_item()

    def action_new_line(self) -> None:
        if self.field.kind is Kind.SENTENCES:
            self.replace(ESCAPED_NEWLINE, *self.selection, maintain_selection_offset=False)

    def action_remove_item(self) -> None:
        if self.field.is_optional and not self.text:
            # Toggle between empty and not set, which can mean opposite things.
            self.show_value(() if self.field_value is None else None)
            self.post_message(FieldEdited(self.field, self.field_value, is_typing=False))
            return
        row = self.cursor_location[0]
        lines = list(self.document.lines)
        del lines[row]
        self._set_lines(lines, row)

    def action_move_up(self) -> None:
        self._move_item(-1)

    def action_move_down(self) -> None:
        self._move_item(1)

    def _move_item(self, step: int) -> None:
        row = self.cursor_location[0]
        lines = list(self.document.lines)
        if 0 <= row + step < len(lines):
            lines.insert(row + step, lines.pop(row))
            self._set_lines(lines, row + step)

    def _filled_lines(self) -> list[str]:
        return [line for line in self.document.lines if line.strip()]

    def _set_lines(self, lines: list[str], cursor_row: int) -> None:
        self.replace_as_one_step("\n".join(lines))
        row = min(cursor_row, self.document.line_count - 1)
        self.move_cursor((row, len(self.document[row])))


class ModesBox(ListBox):
    def from_text(self) -> Value:
        return modes_in(self.value.split("\n"))
