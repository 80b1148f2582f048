"""One row of a form: a field's label with its editor."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from textual import events
from textual.app import ComposeResult
from textual.content import Content
from textual.widget import Widget

from persona_tui.model.fields import Field, Kind
from persona_tui.ui.edit.dials import Choice, Dial, Slider, Switch
from persona_tui.ui.edit.field_box import FieldBox
from persona_tui.ui.edit.list_box import ListBox, ModesBox
from persona_tui.ui.widgets.labels import clickable, plain
from persona_tui.ui.widgets.layout_box import LayoutBox

if TYPE_CHECKING:
    from persona_tui.ui.edit.record_list import RecordList

Editor: TypeAlias = "FieldBox | Dial | RecordList"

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


class _ListButton(NamedTuple):
    label: str
    press: Callable[[ListBox], None]


class _Badge(NamedTuple):
    symbol: str
    words: str  # They follow the symbol where there is room.
    style: str
    click_action: str = ""


_LIST_BUTTONS = {
    "up": _ListButton("↑", ListBox.action_move_up),
    "down": _ListButton("↓", ListBox.action_move_down),
    "remove": _ListButton("✕", ListBox.action_remove_item),
    "add": _ListButton("+ add", ListBox.action_append_item),
}
_BADGES = {
    "changed": _Badge("●", "changed", "$text-warning"),
    "override": _Badge("◆", "override", "$text-accent", "edit.revert_override"),
    "default": _Badge("", "(default)", "$foreground 72%"),
    "not_in_prompt": _Badge("", "(not in the prompt)", "$foreground 72%"),
    "problem": _Badge("⚠", "", "$text-warning", "app.problems"),
}


class FieldLabel(Widget):
    """A field's name and badges and, for a list, its buttons."""

    def __init__(self, editor: "Editor", is_inline: bool) -> None:
        super().__init__()
        self.editor = editor
        self.is_inline = is_inline
        self.flags: dict[str, bool] = {}  # "focused", "has_items", and the names of the badges.

    def set_flags(self, **flags: bool) -> None:
        updated = self.flags | flags
        if updated != self.flags:
            self.flags = updated
            self.refresh()

    def render(self) -> Content:
        is_focused = self.flags.get("focused", False)
        pointer = "▸" if is_focused else " "
        style = "bold $text-primary"
        if self.is_inline and not is_focused:
            style = "$text-primary"
        name = plain(pointer + self.editor.field.label, style)
        buttons = self._buttons(is_focused)
        room = self.size.width - buttons.cell_length
        label = name + self._badges(with_words=not self.is_inline)
        if label.cell_length > room:
            label = name + self._badges(with_words=False)
        return label + buttons.pad_left(max(0, room - label.cell_length))

    def _buttons(self, is_focused: bool) -> Content:
        buttons = Content()
        if not isinstance(self.editor, ListBox):
            return buttons
        guard = self.editor.field.guard
        if is_focused and self.flags.get("has_items"):
            names = list(_LIST_BUTTONS)
        elif is_focused and guard and guard.unset:
            names = ["remove", "add"]  # It switches between empty and not set, which are opposites here.
        else:
            names = ["add"]
        style = "$text-accent" if is_focused else "$foreground 55%"
        for name in names:
            buttons += clickable(plain(f" {_LIST_BUTTONS[name].label} ", style), button=name)
        return buttons

    def _badges(self, with_words: bool) -> Content:
        badges = Content()
        for name, badge in _BADGES.items():
            text = badge.symbol
            if with_words:
                text = f"{badge.symbol} {badge.words}".strip()
            if not text or not self.flags.get(name):
                continue
            if with_words or not badges:
                badges += " "
            content = plain(text, badge.style)
            if badge.click_action:
                content = clickable(content, action=badge.click_action)
            badges += content
        return badges

    def on_mouse_down(self) -> None:
        self.screen.set_focus(self.editor, scroll_visible=False)

    def on_click(self, event: events.Click) -> None:
        if "button" in event.style.meta and isinstance(self.editor, ListBox):
            _LIST_BUTTONS[event.style.meta["button"]].press(self.editor)


class FieldRow(LayoutBox):
    """An inline row has its label and its editor on one line."""

    def __init__(
        self,
        field: Field,
        editor: "Editor | None" = None,
        *,
        not_in_prompt: bool = False,
        is_inline: bool = False,
    ) -> None:
        takes_one_line = not field.is_list and field.kind is not Kind.PROSE
        if field.is_optional and takes_one_line and not not_in_prompt:
            is_inline = True  # There are many optional fields, so this saves much room.
        super().__init__(classes=f"-inline -{field.kind.name.lower()}" if is_inline else "")
        self.field = field
        self.editor = editor or _EDITORS[field.kind](field)
        self.label = FieldLabel(self.editor, is_inline)
        self.label.flags["not_in_prompt"] = not_in_prompt

    def compose(self) -> ComposeResult:
        yield self.label
        yield self.editor

    def on_resize(self) -> None:
        self.keep_in_view()

    def keep_in_view(self) -> None:
        if self.screen.focused is self.editor:
            self.scroll_visible(animate=False)
