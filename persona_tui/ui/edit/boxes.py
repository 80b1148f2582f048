"""The editors for the kinds of field."""

from collections.abc import Callable

from textual.widget import Widget

from persona_tui.model.fields import Field, Kind, Value, items_in, items_of, modes_in
from persona_tui.model.sequences import differences, matches
from persona_tui.ui.actions import bindings
from persona_tui.ui.widgets.syntax import markdown_marks
from persona_tui.ui.widgets.text_box import LINE_BREAK, TextBox, with_stand_ins, without_stand_ins

OnEdit = Callable[[Field, Value, bool], object]
"""Told the field, its new value, and whether that came from typing."""


def step_field(editor: Widget, step: int) -> None:
    """Focus the field above or below."""
    editors = [widget for widget in editor.screen.focus_chain if hasattr(widget, "field")]
    if editor in editors and 0 <= (index := editors.index(editor) + step) < len(editors):
        if isinstance(target := editors[index], FieldBox):
            target.arrive(step)
        editor.screen.set_focus(target)


def _with_line_ends(text: str, given: list[str]) -> str:
    """A line that was there ends as it did, and a new one as most do."""
    lines, returns = text.split("\n"), [line.endswith("\r") for line in given[:-1]]
    old = [line.removesuffix("\r") for line in given[:-1]] + given[-1:]
    origins = {j: i for i, j in matches(old, lines)}
    origins |= {j: i for gone, added in differences(old, lines) for i, j in zip(gone, added, strict=False)}
    ends = [*returns, sum(returns) * 2 >= len(returns)]
    return "\n".join(
        [*(line + "\r" * ends[origins.get(j, -1)] for j, line in enumerate(lines[:-1])), lines[-1]]
    )


class FieldBox(TextBox):
    """Up and down go on to the next field, so the form reads as one page."""

    def __init__(self, field: Field, on_edit: OnEdit) -> None:
        super().__init__(self._report, field.kind is Kind.LINE)
        self.field = field
        self.on_edit = on_edit
        self.is_typing = True
        self._shown: Value = None
        self._ending = ""
        self._lines: list[str] = []
        """As given, if any ends in a carriage return, which is not shown."""

    def show_value(self, value: Value) -> None:
        if value != self._shown:
            self._shown = value
            self.show_raw(self.to_text(value))
        self.placeholder = self.emptiness(value)

    def emptiness(self, value: Value) -> str:
        return "empty" if value is not None else str(self.field.default or self.field.unset)

    def to_text(self, value: Value) -> str:
        # The line end that closes a `|` block is not for the author to step over.
        text = str(value or "")
        self._ending = next((end for end in ("\r\n", "\n") if text.endswith(end)), "")
        text = text.removesuffix(self._ending)
        self._lines = text.split("\n") if "\r\n" in text else []
        return with_stand_ins(text.replace("\r\n", "\n"))

    def from_text(self) -> Value:
        if self.value:
            return (_with_line_ends(self.value, self._lines) if self._lines else self.value) + self._ending
        return None if self.field.is_optional else ""

    def _report(self) -> None:
        self._shown = self.from_text()
        self.on_edit(self.field, self._shown, self.is_typing)

    def action_cursor_up(self, select: bool = False) -> None:
        if not select and self.navigator.is_first_wrapped_line(self.cursor_location):
            step_field(self, -1)
        else:
            super().action_cursor_up(select)

    def action_cursor_down(self, select: bool = False) -> None:
        if not select and self.navigator.is_last_wrapped_line(self.cursor_location):
            step_field(self, 1)
        else:
            super().action_cursor_down(select)

    def arrive(self, step: int) -> None:
        if step < 0:
            self.move_cursor(self.document.end)
        else:
            self.move_cursor((0, 0 if self.field.kind is Kind.PROSE else len(self.document[0])))


class DocumentBox(FieldBox):
    """Prose that is a whole document, in colour."""

    def __init__(self, field: Field, on_edit: OnEdit) -> None:
        super().__init__(field, on_edit)
        self.marks = lambda line: markdown_marks(self.document[line])

    def show_raw(self, text: str) -> None:
        is_first = not self.text
        super().show_raw(text)
        if is_first:
            self.move_cursor((0, 0))

    def go_to(self, line: int) -> None:
        self.move_cursor((min(line, self.document.line_count - 1), 0))
        self.scroll_to(y=self.wrapped_document.location_to_offset(self.cursor_location).y, animate=False)


class ListBox(FieldBox):
    """A list, edited as text with an item a line. Blank lines are not items."""

    SCOPE = "list"
    BINDINGS = bindings(SCOPE)

    def __init__(self, field: Field, on_edit: OnEdit) -> None:
        super().__init__(field, on_edit)
        self.show_line_numbers = True
        self._given: set[str] = set()

    def emptiness(self, value: Value) -> str:
        return f"   {'none' if value is not None else self.field.unset}; type to add one"

    def to_text(self, value: Value) -> str:
        self._given = set(items_of(value))
        return "\n".join(with_stand_ins(item).replace("\n", LINE_BREAK) for item in items_of(value))

    def from_text(self) -> Value:
        items = (without_stand_ins(line) for line in self.document.lines if line.strip())
        return tuple(item if item in self._given else item.strip() for item in items)

    def type_in(self, text: str) -> None:
        """Several pasted lines are items of their own."""
        if len(items := items_in(text.replace("\r", "\n"))) > 1:
            row, column = self.cursor_location
            is_after_item = self.selection.is_empty and 0 < column == len(self.document[row])
            text = "\n" * is_after_item + "\n".join(items)
        super().type_in(text)

    def on_blur(self) -> None:
        if self.app.app_focus and not all(line.strip() for line in self.document.lines):
            self.show_raw("\n".join(line for line in self.document.lines if line.strip()))

    def action_add_item(self) -> None:
        """Below this one, or above it from its very start. An item is never split by accident."""
        row, column = self.cursor_location
        if self.document[row].strip():
            at = row + bool(column)
            self._set_lines([*self.document.lines[:at], "", *self.document.lines[at:]], at)

    def action_new_line(self) -> None:
        if self.field.kind is Kind.SENTENCES:
            self.replace(LINE_BREAK, *self.selection, maintain_selection_offset=False)

    def action_append_item(self) -> None:
        self.move_cursor(self.document.end)
        self.action_add_item()

    def action_remove_item(self) -> None:
        if self.field.is_optional and not self.text:
            # An optional list can be empty or not set, and the two can mean opposite things.
            self.on_edit(self.field, () if self._shown is None else None, False)
            return
        row = self.cursor_location[0]
        self._set_lines([line for index, line in enumerate(self.document.lines) if index != row] or [""], row)

    def action_move_up(self) -> None:
        self._swap_with(self.cursor_location[0] - 1)

    def action_move_down(self) -> None:
        self._swap_with(self.cursor_location[0] + 1)

    def _swap_with(self, other: int) -> None:
        lines, row = list(self.document.lines), self.cursor_location[0]
        if 0 <= other < len(lines):
            lines[row], lines[other] = lines[other], lines[row]
            self._set_lines(lines, other)

    def _set_lines(self, lines: list[str], row: int) -> None:
        self.is_typing = False
        self.replace_all("\n".join(lines))
        self.is_typing = True
        row = min(row, self.document.line_count - 1)
        self.move_cursor((row, len(self.document[row])))


class ModesBox(ListBox):
    def from_text(self) -> Value:
        return modes_in(self.value.split("\n"))
