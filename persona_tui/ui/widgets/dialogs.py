"""Modal dialogs: a question, a text input, a menu, a checklist and a page.

An option or a menu item carries the value that choosing it answers with. Escape answers None.
"""

import asyncio
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Generic, TypeVar

from textual import on
from textual.app import ComposeResult
from textual.await_complete import AwaitComplete
from textual.binding import Binding
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Button, Static

from persona_tui.ui.keymap import key_label
from persona_tui.ui.terminal_keys import keys_kept_here
from persona_tui.ui.widgets.bindings import priority_bindings
from persona_tui.ui.widgets.cells import Cell, joined
from persona_tui.ui.widgets.diff_layout import Comparison
from persona_tui.ui.widgets.diff_view import DiffView
from persona_tui.ui.widgets.labels import plain
from persona_tui.ui.widgets.picker import Picker
from persona_tui.ui.widgets.rows import Row
from persona_tui.ui.widgets.text_box import TextBox
from persona_tui.ui.widgets.text_view import TextView
from persona_tui.ui.widgets.workers import cancel_workers
from persona_tui.ui.widgets.wrapping import wrap

Answer = TypeVar("Answer")
Value_co = TypeVar("Value_co", covariant=True)

_DIALOG_WIDTH = 72
_FRAME_COLUMNS = 4
_FRAME_ROWS = 6
_MIN_BODY_ROWS = 3
_MIN_NAME_WIDTH = 14
_MAX_ALIGNED_NAME_WIDTH = 24
_CURSOR_WIDTH = 2
_BUTTON_MARGINS = 3  # A space on each side of the label, and one before the button.


@dataclass(frozen=True)
class Option(Generic[Value_co]):
    """A button. In a dialog that opens by itself, give it no key, so that typing cannot press it."""

    label: str
    value: Value_co
    _: KW_ONLY
    key: str = ""


@dataclass(frozen=True)
class MenuItem(Generic[Value_co]):
    """An item of a `Menu`. Its cells are shown one above the other."""

    cells: Sequence[Cell]
    value: Value_co


@dataclass(frozen=True)
class LabelledItem(Generic[Value_co]):
    """An item of a `labelled_menu`."""

    name: str
    description: str
    value: Value_co


class Modal(ModalScreen[None]):
    """The base of every screen that is pushed over the main one. Closing it twice is harmless."""

    def dismiss(self, result: None = None) -> AwaitComplete:
        # Textual pops whichever screen is on top, so a second dismiss would close another one or crash.
        if self.app.screen_stack[-1:] != [self]:
            return AwaitComplete()
        cancel_workers(self)
        return super().dismiss(result)


class OptionButton(Button):
    def __init__(self, option: Option[Any]) -> None:
        label = plain(option.label)
        if option.key and option.key not in keys_kept_here():
            label += plain(f" ({key_label(option.key)})", "not bold")
        super().__init__(label, compact=True)
        self.option = option
        self.label_width = label.cell_length


class Dialog(Modal, Generic[Answer]):
    """A title, some text, a body and a row of buttons. Subclasses override `body`, and perhaps `result`."""

    AUTO_FOCUS = ""
    FIRST_FOCUS = "TextBox, Picker, Button"
    BINDINGS = [
        *priority_bindings({"escape": "cancel", "tab": "next", "shift+tab": "previous", "enter": "accept"}),
        *priority_bindings({"pageup": "scroll_text(0, -1)", "pagedown": "scroll_text(0, 1)"}),
        Binding("right", "next"),
        Binding("left", "previous"),
        Binding("up", "scroll_text(-1)"),
        Binding("down", "scroll_text(1)"),
        Binding("home", "scroll_text_to_end(False)"),
        Binding("end", "scroll_text_to_end(True)"),
    ]

    def __init__(
        self, title: str, text: str = "", options: Sequence[Option[Any]] = (), cancel: str = "Cancel"
    ) -> None:
        super().__init__()
        self.heading = title
        self.text = text
        self.options = options
        self.cancel_option = Option(cancel, None, key="esc")
        self.answer: asyncio.Future[Answer | None] = asyncio.get_running_loop().create_future()
        self.pressed: Option[Any] | None = None  # The option that closed the dialog.

    def body(self) -> Iterable[Widget]:
        return ()

    def result(self, option: Option[Any]) -> Answer | None:
        """Return the answer that pressing an option gives. By default it is the option's value."""
        value: Answer | None = option.value
        return value

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as frame:
            frame.border_title = plain(self.heading)
            if self.text:
                yield VerticalScroll(Static(plain(self.text)), classes="dialog-text", can_focus=False)
            yield from self.body()
            with Horizontal(classes="buttons"):
                for option in self.options:
                    yield OptionButton(option)
                yield OptionButton(self.cancel_option)

    def on_mount(self) -> None:
        self.set_focus(self.query(self.FIRST_FOCUS).first())

    def on_resize(self) -> None:
        self._fit_buttons()
        for view in self.query(TextView):
            view.styles.max_height = self.max_body_height()

    def _fit_buttons(self) -> None:
        """Widen the frame for its buttons. If the terminal is too narrow for that, stack them."""
        for row in self.query(".dialog > .buttons"):
            widths = [button.label_width + _BUTTON_MARGINS for button in row.query(OptionButton)]
            needed = sum(widths) + _FRAME_COLUMNS
            row.set_class(needed > self.size.width, "-stacked")
            if _DIALOG_WIDTH < needed <= self.size.width:
                self.query_one(".dialog").styles.min_width = needed
            else:
                self.query_one(".dialog").styles.min_width = None

    def max_body_height(self) -> int:
        """Return the rows that the frame, the text and the buttons leave free."""
        text_rows = 0
        if self.text:
            text_width = min(self.size.width, _DIALOG_WIDTH) - _FRAME_COLUMNS
            lines = len(wrap(self.text, text_width))
            text_rows = min(lines, self.size.height // 2) + 1  # Longer text scrolls. A blank row follows.
        extra_button_rows = len(self.options) if self.query(".buttons.-stacked") else 0
        return max(_MIN_BODY_ROWS, self.size.height - text_rows - extra_button_rows - _FRAME_ROWS)

    def close(self, answer: Answer | None) -> None:
        if not self.answer.done():
            self.answer.set_result(answer)
        self.dismiss()

    def press(self, option: Option[Any]) -> None:
        if option is self.cancel_option:
            self.close(None)
        else:
            self.pressed = option
            self.close(self.result(option))

    def focus_option(self, option: Option[Any]) -> None:
        for button in self.query(OptionButton):
            if button.option is option:
                self.set_focus(button)

    def handle_shortcut(self, key: str) -> bool:
        """Press the option that has this key, and return whether there is one."""
        if key == "enter":  # Enter presses whichever button has the focus.
            return False
        for option in self.options:
            if option.key == key:
                self.press(option)
                return True
        return False

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if isinstance(event.button, OptionButton):
            self.press(event.button.option)

    def action_accept(self) -> None:
        if isinstance(self.focused, OptionButton):
            self.press(self.focused.option)
        elif self.options:
            self.press(self.options[0])
        else:
            self.press(self.cancel_option)

    def action_cancel(self) -> None:
        self.close(None)

    def action_next(self) -> None:
        self.focus_next()

    def action_previous(self) -> None:
        self.focus_previous()

    def action_scroll_text(self, lines: int, pages: int = 0) -> None:
        for view in self.query("TextView, VerticalScroll"):
            page_height = view.size.height - 1
            view.scroll_relative(y=lines + pages * page_height, animate=False, immediate=True)

    def action_scroll_text_to_end(self, is_bottom: bool) -> None:
        for view in self.query("TextView, VerticalScroll"):
            view.scroll_to(y=view.max_scroll_y if is_bottom else 0, animate=False, immediate=True)


class Question(Dialog[Answer]):
    """Answers with the value of an option. It can show a diff of what would change."""

    def __init__(
        self,
        title: str,
        text: str,
        options: Sequence[Option[Answer]],
        comparison: Comparison | None = None,
        cancel: str = "Cancel",
    ) -> None:
        super().__init__(title, text, options, cancel)
        self.comparison = comparison
        self.set_class(comparison is not None, "-large")

    def body(self) -> Iterable[Widget]:
        return [DiffView(self.comparison)] if self.comparison else []


class TextQuestion(Dialog[str]):
    """Answers with a line of text. With `select`, typing replaces the initial value.

    The extra options answer with the text too. `pressed` tells them apart.
    """

    def __init__(
        self, title: str, text: str, verb: str, value: str = "", select: bool = True, *extra: Option[Any]
    ) -> None:
        super().__init__(title, text, [Option(verb, None, key="enter"), *extra])
        self.box = TextBox(one_line=True)
        self.initial_value = value
        self.select_initial_value = select

    def body(self) -> Iterable[Widget]:
        return [self.box]

    def on_mount(self) -> None:
        self.box.show(self.initial_value)
        if self.select_initial_value:
            self.box.select_all()

    def result(self, option: Option[Any]) -> str:
        return self.box.value


class Menu(Dialog[Answer]):
    """Answers with the value of an item."""

    def __init__(
        self,
        title: str,
        text: str,
        items: Sequence[MenuItem[Answer]],
        verb: str = "Choose",
        cancel: str = "Cancel",
    ) -> None:
        super().__init__(title, text, [Option(verb, None, key="enter")], cancel)
        self.start_at = 0  # The item that the cursor starts on.
        self.items = items
        self.picker = Picker(single_click=True)
        self.picker.show(menu_rows(item.cells for item in items))

    def body(self) -> Iterable[Widget]:
        return [self.picker]

    def on_mount(self) -> None:
        if self.start_at:
            self.picker.move_to(self.start_at)
            self.call_after_refresh(lambda: self.picker.move_to(self.picker.cursor))  # Now it can scroll.

    def on_picker_selected(self, event: Picker.Selected) -> None:
        self.close(self.items[event.index].value)

    def result(self, option: Option[Any]) -> Answer | None:
        return self.items[self.picker.cursor].value if self.items else None


def labelled_menu(title: str, items: Sequence[LabelledItem[Answer]], text: str = "") -> Menu[Answer]:
    """Return a menu with a column of names and a column of short descriptions."""
    longest_name = max((len(item.name) for item in items if item.description), default=0)
    width = max(longest_name + 1, _MIN_NAME_WIDTH)
    menu_items = []
    for item in items:
        cell = joined((f"{item.name:<{width}} ", "strong"), (item.description, "muted"))
        menu_items.append(MenuItem([cell], item.value))
    return Menu(title, text, menu_items)


def menu_rows(items: Iterable[Sequence[Cell]]) -> list[Row]:
    """Return the rows for a `Picker`. Each item is one or more cells, and each cell gets a row."""
    rows = []
    for index, cells in enumerate(items):
        for cell in cells:
            rows.append(Row([Cell(width=_CURSOR_WIDTH), cell], index))
    return rows


class Checklist(Dialog[tuple[str, ...]]):
    """Answers with the ticked names. `remarks` has every name, with the remark shown beside it."""

    BINDINGS = priority_bindings({"space": "tick"})

    def __init__(
        self,
        title: str,
        text: str,
        remarks: Mapping[str, str],
        ticked: Collection[str],
        options: Sequence[Option[Any]],
    ) -> None:
        super().__init__(title, text, options)
        self.remarks = remarks
        self.ticked = set(ticked)
        self.picker = Picker(single_click=True)
        self._show_items()

    def body(self) -> Iterable[Widget]:
        return [self.picker] if self.remarks else []

    def result(self, option: Option[Any]) -> tuple[str, ...]:
        return tuple(name for name in self.remarks if name in self.ticked)

    @on(Picker.Selected)
    def action_tick(self) -> None:
        if self.remarks:
            name = list(self.remarks)[self.picker.cursor]
            self.ticked ^= {name}
            self._show_items()

    def _show_items(self) -> None:
        items = []
        width = min(max(map(len, self.remarks), default=0), _MAX_ALIGNED_NAME_WIDTH)
        for name, remark in self.remarks.items():
            box = "[x] " if name in self.ticked else "[ ] "
            items.append([joined((box, "accent"), (name.ljust(width), ""), (f"  {remark}", "muted"))])
        self.picker.show(menu_rows(items))


class Page(Dialog[Answer]):
    """Scrolling text to read. Answers with the value of an option, if it has any."""

    FIRST_FOCUS = "Button:last-child"

    def __init__(
        self, title: str, rows: Sequence[Row], options: Sequence[Option[Answer]] = (), cancel: str = "Close"
    ) -> None:
        super().__init__(title, options=options, cancel=cancel)
        self.view = TextView()
        self.view.show(rows)
        self.add_class("-large")

    def body(self) -> Iterable[Widget]:
        return [self.view]

    def handle_shortcut(self, key: str) -> bool:
        if key in ("f1", "q"):
            self.close(None)
            return True
        return super().handle_shortcut(key)
