"""The form for one section of a persona, and an editor for each kind of field."""

import time
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, TypeAlias

from textual import events
from textual.app import ComposeResult
from textual.containers import Container, VerticalScroll
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from persona_tui.edits.draft import Draft
from persona_tui.model.brief import level_word
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Field, Kind, Value, clamped, items_in, items_of, modes_in
from persona_tui.model.findings import Finding
from persona_tui.model.search import FieldMatch
from persona_tui.model.sequences import differences, matches
from persona_tui.ui.actions import bindings
from persona_tui.ui.edit.messages import FieldEdited, FieldLeft
from persona_tui.ui.problems import Risk
from persona_tui.ui.widgets.bindings import priority_bindings
from persona_tui.ui.widgets.escaping import ESCAPED_NEWLINE, escape_controls, unescape_controls
from persona_tui.ui.widgets.labels import clickable, plain
from persona_tui.ui.widgets.text_box import TextBox

if TYPE_CHECKING:
    from persona_tui.ui.edit.record_list import RecordList

Editor: TypeAlias = "FieldBox | Dial | RecordList"
_SLIDER_STEP, _SLIDER_FINE_STEP = 0.05, 0.01
_SHORT_CHARACTERS = 120
_NUMBER_TYPING_SECONDS = 1.5
_READOUT_WIDTH = len(" 0.50 balanced")


# Text and lists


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
            is_opening = not self.text
            self.show_escaped(self.to_text(value))
            if is_opening and self.opens_at_start:
                self.move_cursor((0, 0))
        self.placeholder = self.empty_text(value)

    @property
    def opens_at_start(self) -> bool:
        return self.field.is_long or (not self.field.is_list and len(self.text) > _SHORT_CHARACTERS)

    def empty_text(self, value: Value) -> str:
        return "empty" if value is not None else str(self.field.default or self.field.unset)

    def to_text(self, value: Value) -> str:
        """Hide the final line end and any carriage returns. `from_text` puts them back."""
        text = str(value or "")
        self._final_line_end = next((end for end in ("\r\n", "\n") if text.endswith(end)), "")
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
        if from_below:
            self.move_cursor(self.document.end)
        else:
            self.move_cursor((0, 0 if self.field.kind is Kind.PROSE else len(self.document[0])))


def _restore_line_ends(text: str, original: list[str]) -> str:
    """Give each line the ending that it had in the original, and each new line the most common one."""
    *lines, last = new = text.split("\n")
    had_return = [line.endswith("\r") for line in original[:-1]]
    old = [line.removesuffix("\r") for line in original[:-1]] + original[-1:]
    old_index = {j: i for i, j in matches(old, new)}
    for removed, added in differences(old, new):
        old_index.update(zip(added, removed, strict=False))
    had_return.append(sum(had_return) * 2 >= len(had_return))  # For new lines, and the original's last.
    ends = ("\r\n" if had_return[old_index.get(index, -1)] else "\n" for index in range(len(lines)))
    return "".join(line + end for line, end in zip(lines, ends, strict=True)) + last


class ListBox(FieldBox):
    """A list, edited as text with one item on each line. Blank lines are not items."""

    SCOPE = "list"
    BINDINGS = bindings(SCOPE)

    def __init__(self, field: Field) -> None:
        super().__init__(field)
        self.show_line_numbers = True
        self._original_items: set[str] = set()

    def empty_text(self, value: Value) -> str:
        return f"   {'none' if value is not None else self.field.unset}; type to add one"

    def to_text(self, value: Value) -> str:
        self._original_items = set(items_of(value))
        return "\n".join(escape_controls(item).replace("\n", ESCAPED_NEWLINE) for item in items_of(value))

    def from_text(self) -> Value:
        items = (unescape_controls(line) for line in self.document.lines if line.strip())
        return tuple(item if item in self._original_items else item.strip() for item in items)

    def type_text(self, text: str) -> None:
        """Make each line of a paste an item of its own."""
        items = items_in(text.replace("\r", "\n"))
        if len(items) > 1:
            text = "\n".join(items)
            row, column = self.cursor_location
            if self.selection.is_empty and 0 < column == len(self.document[row]):
                text = "\n" + text
        super().type_text(text)

    def on_blur(self) -> None:
        if self.app.app_focus and not all(line.strip() for line in self.document.lines):
            self.show_escaped("\n".join(line for line in self.document.lines if line.strip()))

    def action_add_item(self) -> None:
        """Add an item below this one, or above it if the cursor is at its start. Never split one."""
        row, column = self.cursor_location
        if self.document[row].strip():
            index = row + 1 if column else row
            self._set_lines([*self.document.lines[:index], "", *self.document.lines[index:]], index)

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
        else:
            lines, row = list(self.document.lines), self.cursor_location[0]
            del lines[row]
            self._set_lines(lines, row)

    def action_move_up(self) -> None:
        self._swap_with(self.cursor_location[0] - 1)

    def action_move_down(self) -> None:
        self._swap_with(self.cursor_location[0] + 1)

    def _swap_with(self, other: int) -> None:
        lines, row = list(self.document.lines), self.cursor_location[0]
        if 0 <= other < len(lines):
            lines[row], lines[other] = lines[other], lines[row]
            self._set_lines(lines, other)

    def _set_lines(self, lines: list[str], cursor_row: int) -> None:
        self.replace_as_one_step("\n".join(lines))
        row = min(cursor_row, self.document.line_count - 1)
        self.move_cursor((row, len(self.document[row])))


class ModesBox(ListBox):
    def from_text(self) -> Value:
        return modes_in(self.value.split("\n"))


# Switches, choices and sliders


class Dial(Widget, can_focus=True):
    """A one-line editor whose value is stepped with the arrow keys."""

    SCOPE = "dial"
    BINDINGS = [*bindings(SCOPE), *priority_bindings({"up": "leave(-1)", "down,enter": "leave(1)"})]

    def __init__(self, field: Field) -> None:
        super().__init__()
        self.field = field
        self.field_value: Value = None  # None while the default applies.

    @property
    def value(self) -> Value:
        return self.field.default if self.field_value is None else self.field_value

    @property
    def value_style(self) -> str:
        return "$foreground 55%" if self.field_value is None else "$text-primary"

    def show_value(self, value: Value) -> None:
        if value != self.field_value:
            self.field_value = value
            self.refresh()

    def choose(self, value: Value, is_typing: bool = False) -> None:
        self.show_value(value)
        self.post_message(FieldEdited(self.field, value, is_typing))

    def step(self, direction: int) -> None:
        raise NotImplementedError

    def type_text(self, text: str) -> None:
        if text == " ":
            self.step(1)

    def on_click(self, event: events.Click) -> None:
        if "step" in event.style.meta:
            self.step(event.style.meta["step"])

    def action_less(self) -> None:
        self.step(-1)

    def action_more(self) -> None:
        self.step(1)

    def action_unset(self) -> None:
        self.choose(None)

    def action_leave(self, step: int) -> None:
        self.post_message(FieldLeft(self.field, step))


class Switch(Dial):
    def step(self, direction: int) -> None:
        self.choose(not self.value)

    def render(self) -> Content:
        return clickable(plain("[x] on" if self.value else "[ ] off", self.value_style), step=1)


class Choice(Dial):
    def step(self, direction: int) -> None:
        values: list[Value] = [None, *self.field.choices]
        index = values.index(self.field_value) if self.field_value in values else 0
        self.choose(values[(index + direction) % len(values)])

    def render(self) -> Content:
        text = plain(f" {self.value or self.field.unset} ", self.value_style)
        left, right = plain("‹", "$text-accent"), plain("›", "$text-accent")
        return clickable(left, step=-1) + clickable(text + right, step=1)


class Slider(Dial):
    BINDINGS = [
        *priority_bindings({"shift+left": "nudge(-1)", "shift+right": "nudge(1)", "backspace": "erase"}),
        *priority_bindings({"home": "slide_to(0)", "end": "slide_to(1)"}),
    ]

    def __init__(self, field: Field) -> None:
        super().__init__(field)
        self._typed, self._typed_at = "", 0.0
        self._value_before_typing: Value = None

    @property
    def level(self) -> float:
        return float(str(self.value))

    @property
    def _track_steps(self) -> int:
        """20 or 10 where they fit, so that each cell of the track is a round number."""
        room = self.size.width - _READOUT_WIDTH - 1
        return next((steps for steps in (20, 10) if room >= steps), max(room, 2))

    def render(self) -> Content:
        knob = round(clamped(self.level) * self._track_steps)
        line = plain("━" * knob + "●", self.value_style)
        line += plain("─" * (self._track_steps - knob), "$foreground 30%")
        line += plain(f" {self.level:.2f} ", "$foreground 72%" if self.field_value is None else "bold")
        if self.field.in_prompt:
            line += plain(level_word(self.field.name, self.level), "$text-accent")
        return line

    def step(self, direction: int) -> None:
        self.action_slide_to(self.level + direction * _SLIDER_STEP)

    def type_text(self, text: str) -> None:
        if not self._typed or time.monotonic() - self._typed_at > _NUMBER_TYPING_SECONDS:
            self._typed, self._value_before_typing = "", self.field_value
        self._typed += text
        self._typed_at = time.monotonic()
        if self._typed in (".", ",", "-"):
            return
        try:
            self.choose(self.field.parse(self._typed), is_typing=True)
        except PersonaError as error:
            self.choose(self._value_before_typing, is_typing=True)  # A refused 1.5 must not leave a 1.
            self.notify(error.message, severity="warning")

    def action_erase(self) -> None:
        self._typed = self._typed[:-1]
        if self._typed:
            with suppress(PersonaError):
                self.choose(self.field.parse(self._typed), is_typing=True)

    def action_nudge(self, direction: int) -> None:
        self.action_slide_to(self.level + direction * _SLIDER_FINE_STEP)

    def action_slide_to(self, level: float) -> None:
        self._typed = ""
        self.choose(clamped(level), is_typing=True)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.x <= self._track_steps:
            self.capture_mouse()
            self.action_slide_to(event.x / self._track_steps)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self.app.mouse_captured is self:
            self.action_slide_to(event.x / self._track_steps)

    def on_mouse_up(self) -> None:
        self.release_mouse()


# The form

_EDITORS: dict[Kind, type[FieldBox] | type[Dial]] = {
    Kind.LINE: FieldBox,
    Kind.PROSE: FieldBox,
    Kind.WORDS: ListBox,
    Kind.SENTENCES: ListBox,
    Kind.MODES: ModesBox,
    Kind.LEVEL: Slider,
    Kind.SWITCH: Switch,
    Kind.CHOICE: Choice,
}
_LIST_BUTTONS = {
    "↑": ListBox.action_move_up,
    "↓": ListBox.action_move_down,
    "✕": ListBox.action_remove_item,
    "+ add": ListBox.action_append_item,
}
# A symbol, the words that follow it where there is room, its style, and the action that a click runs.
_BADGES = {
    "changed": ("●", "changed", "$text-warning", ""),
    "override": ("◆", "override", "$text-accent", "edit.revert_override"),
    "default": ("", "(default)", "$foreground 72%", ""),
    "not_in_prompt": ("", "(not in the prompt)", "$foreground 72%", ""),
    "problem": ("⚠", "", "$text-warning", "app.problems"),
}


class FieldLabel(Widget):
    """A field's name and badges and, for a list, its buttons."""

    def __init__(self, editor: "Editor", is_inline: bool) -> None:
        super().__init__()
        self.editor = editor
        self.is_inline = is_inline
        self.flags: dict[str, bool] = {}  # "focused", "has_items", and the names of the badges.

    def set_flags(self, **flags: bool) -> None:
        if self.flags | flags != self.flags:
            self.flags |= flags
            self.refresh()

    def render(self) -> Content:
        is_focused = self.flags.get("focused", False)
        style = "$text-primary" if self.is_inline and not is_focused else "bold $text-primary"
        name = plain(f"{'▸' if is_focused else ' '}{self.editor.field.label}", style)
        buttons = self._buttons(is_focused)
        room = self.size.width - buttons.cell_length
        label = name + self._badges(with_words=not self.is_inline)
        if label.cell_length > room:
            label = name + self._badges(with_words=False)
        return label + buttons.pad_left(max(0, room - label.cell_length))

    def _buttons(self, is_focused: bool) -> Content:
        if not isinstance(self.editor, ListBox):
            return Content()
        labels = ["+ add"]
        if is_focused and self.flags.get("has_items"):
            labels = list(_LIST_BUTTONS)
        elif is_focused and self.editor.field.is_optional:
            labels.insert(0, "✕")  # It switches between empty and not set.
        style = "$text-accent" if is_focused else "$foreground 55%"
        return Content().join(clickable(plain(f" {label} ", style), button=label) for label in labels)

    def _badges(self, with_words: bool) -> Content:
        badges = Content()
        for name, (symbol, words, style, action) in _BADGES.items():
            text = f"{symbol} {words}".strip() if with_words else symbol
            if text and self.flags.get(name):
                if with_words or not badges:
                    badges += " "
                badges += clickable(plain(text, style), action=action) if action else plain(text, style)
        return badges

    def on_mouse_down(self) -> None:
        self.screen.set_focus(self.editor, scroll_visible=False)

    def on_click(self, event: events.Click) -> None:
        if "button" in event.style.meta and isinstance(self.editor, ListBox):
            _LIST_BUTTONS[event.style.meta["button"]](self.editor)


class FieldRow(Container):
    def __init__(
        self, field: Field, not_in_prompt: bool, editor: "Editor | None" = None, is_inline: bool = False
    ) -> None:
        # There are many optional fields, so the one-line ones share a line with their labels.
        is_inline |= field.is_optional and not (field.is_list or field.kind is Kind.PROSE or not_in_prompt)
        super().__init__(classes=f"-inline -{field.kind.name.lower()}" if is_inline else "")
        self.field = field
        self.editor = editor or _EDITORS[field.kind](field)
        self.label = FieldLabel(self.editor, is_inline)
        self.label.flags["not_in_prompt"] = not_in_prompt

    def compose(self) -> ComposeResult:
        yield from (self.label, self.editor)

    def on_resize(self) -> None:
        self.keep_in_view()

    def keep_in_view(self) -> None:
        if self.screen.focused is self.editor:
            self.scroll_visible(animate=False)


class Form(VerticalScroll, can_focus=False, inherit_bindings=False):
    def __init__(self, fields: Sequence[Field], note: str | None) -> None:
        super().__init__()
        self.set_class(any(field.clamps and field.kind is Kind.LEVEL for field in fields), "-sliders")
        # If no field is in the prompt, one note says so, in place of a badge on each.
        self.in_prompt = any(field.in_prompt for field in fields)
        self.note = note or ("" if self.in_prompt else "None of this is in the prompt.")
        self.rows = {field.name: self.new_row(field) for field in fields}
        self.active = self.rows[fields[0].name]

    def new_row(self, field: Field) -> FieldRow:
        return FieldRow(field, self.in_prompt and not field.in_prompt)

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
        with_problems = {finding.field for finding in findings}
        for name, row in self.rows.items():
            has_default = draft.source.format.has_defaults and not row.field.is_optional
            row.label.set_flags(has_items=bool(row.editor.field_value))
            row.label.set_flags(changed=draft.is_changed(name), override=name in overrides)
            row.label.set_flags(default=has_default and draft.is_default(name), problem=name in with_problems)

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
