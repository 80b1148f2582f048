"""The editor for a field that holds text."""

from persona_tui.model.fields import Field, Kind, Value
from persona_tui.model.sequences import differences, matches
from persona_tui.ui.edit.messages import FieldEdited, FieldLeft
from persona_tui.ui.widgets.escaping import escape_controls
from persona_tui.ui.widgets.text_box import TextBox

_SHORT_TEXT_CHARACTERS = 120


class FieldBox(TextBox):
    keeps_cursor = True

    def __init__(self, field: Field) -> None:
        super().__init__(one_line=field.kind is Kind.LINE)
        self.field = field
        self.field_value: Value = None
        self._final_line_end = ""
        self._crlf_lines: list[str] = []  # The original lines, if any of them ends in a carriage return.

    def show_value(self, value: Value) -> None:
        if value != self.field_value:
            self.field_value = value
            was_empty = not self.text
            self.show_escaped(self.to_text(value))
            if was_empty and self._opens_at_start():
                self.move_cursor((0, 0))
        self.placeholder = self.placeholder_for(value)

    def _opens_at_start(self) -> bool:
        """Long text is read from the top. In short text and in lists, the cursor starts at the end."""
        return self.field.is_long or (not self.field.is_list and len(self.text) > _SHORT_TEXT_CHARACTERS)

    def placeholder_for(self, value: Value) -> str:
        if value is None:
            return str(self.field.default or self.field.unset)
        return "empty"

    def to_text(self, value: Value) -> str:
        """Hide the final line end and any carriage returns. `from_text` puts them back."""
        text = str(value or "")
        self._final_line_end = _final_line_end(text)
        text = text.removesuffix(self._final_line_end)
        self._crlf_lines = text.split("\n") if "\r\n" in text else []
        return escape_controls(text.replace("\r\n", "\n"))

    def from_text(self) -> Value:
        text = self.value
        if not text:
            return None if self.field.is_optional else ""
        if self._crlf_lines:
            text = _restore_line_ends(text, self._crlf_lines)
        return text + self._final_line_end

    def post_edit(self) -> None:
        self.field_value = self.from_text()
        self.post_message(FieldEdited(self.field, self.field_value, self.is_typing).set_sender(self))

    def action_cursor_up(self, select: bool = False) -> None:
        if not select and self.navigator.is_first_wrapped_line(self.cursor_location):
            self.post_message(FieldLeft(self.field, -1))
        else:
            super().action_cursor_up(select)

    def action_cursor_down(self, select: bool = False) -> None:
        if not select and self.navigator.is_last_wrapped_line(self.cursor_location):
            self.post_message(FieldLeft(self.field, 1))
        else:
            super().action_cursor_down(select)

    def place_cursor(self, from_below: bool) -> None:
        """Place the cursor when an arrow key brings it here from another field."""
        if from_below:
            self.move_cursor(self.document.end)
        elif self.field.kind is Kind.PROSE:
            self.move_cursor((0, 0))
        else:
            self.move_cursor((0, len(self.document[0])))


def _final_line_end(text: str) -> str:
    for line_end in ("\r\n", "\n"):
        if text.endswith(line_end):
            return line_end
    return ""


def _restore_line_ends(text: str, original_lines: list[str]) -> str:
    """Give each line the ending that it had in the original, and each new line the most common one."""
    ended_lines = original_lines[:-1]  # The last line has no ending.
    had_return = [line.endswith("\r") for line in ended_lines]
    most_had_return = sum(had_return) * 2 >= len(had_return)
    had_return.append(most_had_return)  # For the original's last line and, at index -1, for new lines.

    old_lines = [line.removesuffix("\r") for line in ended_lines] + original_lines[-1:]
    new_lines = text.split("\n")
    old_index_of = {new_index: old_index for old_index, new_index in matches(old_lines, new_lines)}
    for removed, added in differences(old_lines, new_lines):
        old_index_of.update(zip(added, removed, strict=False))

    restored = []
    for index, line in enumerate(new_lines[:-1]):
        line_end = "\r\n" if had_return[old_index_of.get(index, -1)] else "\n"
        restored.append(line + line_end)
    return "".join(restored) + new_lines[-1]
