"""Modal dialogs: a question, a text input, a menu, a checklist and a page. Escape answers None."""

import asyncio
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from textual import on
from textual.app import ComposeResult
from textual.await_complete import AwaitComplete
from textual.binding import Binding
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Button, Static

from persona_tui.ui.keymap import key_label
from persona_tui.ui.widgets.bindings import priority_bindings
from persona_tui.ui.widgets.cells import Cell, joined
from persona_tui.ui.widgets.diff_view import Comparison, DiffView
from persona_tui.ui.widgets.labels import plain
from persona_tui.ui.widgets.picker import Picker
from persona_tui.ui.widgets.rows import Row
from persona_tui.ui.widgets.text_box import TextBox
from persona_tui.ui.widgets.text_view import TextView
from persona_tui.ui.widgets.workers import cancel_workers
from persona_tui.ui.widgets.wrapping import wrap

Answer = TypeVar("Answer")
_DIALOG_WIDTH = 72
_FRAME_ROWS = 6


class Modal(ModalScreen[None]):
    """The base of every screen that is pushed over the main one. Closing it twice is harmless."""

    def dismiss(self, result: None = None) -> AwaitComplete:
        # Textual pops whichever screen is on top, so a second dismiss would close another one or crash.
        if self.app.screen_stack[-1:] != [self]:
            return AwaitComplete()
        cancel_workers(self)
        return super().dismiss(result)


@dataclass(frozen=True)
class Option:
    """A button. In a dialog that opens by itself, give it no key, so that typing cannot press it."""

    label: str
    key: str = ""


class Dialog(Modal, Generic[Answer]):
    """A title, some text, a body and a row of buttons. Subclasses implement `body` and `result`."""

    AUTO_FOCUS = ""
    FIRST_FOCUS = "TextBox, Picker, Button"
    BINDINGS = [
        *priority_bindings({"escape": "cancel", "tab": "next", "shift+tab": "previous", "enter": "accept"}),
        *priority_bindings({"pageup": "scroll_text(0, -1)", "pagedown": "scroll_text(0, 1)"}),
        Binding("right", "next"),
        Binding("left", "previous"),
        Binding("up", "scroll_text(-1)"),
        Binding("down", "scroll_text(1)"),
    ]

    def __init__(
        self, title: str, text: str = "", options: Sequence[Option] = (), cancel: str = "Cancel"
    ) -> None:
        super().__init__()
        self.heading = title
        self.text = text
        self.options = options
        self.cancel_label = cancel
        self.answer: asyncio.Future[Answer | None] = asyncio.get_running_loop().create_future()
        self.pressed: Option | None = None  # The option that closed the dialog.

    def body(self) -> Iterable[Widget]:
        return ()

    def result(self, option: int) -> Answer | None:
        return None

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as frame:
            frame.border_title = plain(self.heading)
            if self.text:
                yield VerticalScroll(Static(plain(self.text)), classes="dialog-text", can_focus=False)
            yield from self.body()
            with Horizontal(classes="buttons"):
                for index, option in enumerate([*self.options, Option(self.cancel_label, "esc")]):
                    key = plain(f" ({key_label(option.key)})", "not bold") if option.key else ""
                    yield Button(plain(option.label) + key, name=str(index), compact=True)

    def on_mount(self) -> None:
        self.set_focus(self.query(self.FIRST_FOCUS).first())

    def on_resize(self) -> None:
        for view in self.query(TextView).exclude(".-sized"):
            view.styles.max_height = self.max_body_height()

    def max_body_height(self) -> int:
        """Return the rows that the frame, the text and the buttons leave free."""
        text_rows = len(wrap(self.text, min(self.size.width, _DIALOG_WIDTH) - 4)) + 1 if self.text else 0
        return max(3, self.size.height - min(text_rows, self.size.height // 2 + 1) - _FRAME_ROWS)

    def close(self, answer: Answer | None) -> None:
        if not self.answer.done():
            self.answer.set_result(answer)
        self.dismiss()

    def press(self, option: int) -> None:
        if option < len(self.options):
            self.pressed = self.options[option]
            self.close(self.result(option))
        else:
            self.close(None)

    def handle_shortcut(self, key: str) -> bool:
        """Press the option that has this key, and return whether there is one."""
        for index, option in enumerate(self.options):
            if option.key == key and key != "enter":  # Enter presses whichever button has the focus.
                self.press(index)
                return True
        return False

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.press(int(event.button.name or 0))

    def action_accept(self) -> None:
        self.press(int(self.focused.name or 0) if isinstance(self.focused, Button) else 0)

    def action_cancel(self) -> None:
        self.close(None)

    def action_next(self) -> None:
        self.focus_next()

    def action_previous(self) -> None:
        self.focus_previous()

    def action_scroll_text(self, lines: int, pages: int = 0) -> None:
        for view in self.query("TextView, VerticalScroll"):
            view.scroll_relative(y=lines + pages * (view.size.height - 1), animate=False, immediate=True)


class Question(Dialog[int]):
    """Answers with the index of an option. It can show a diff of what would change."""

    def __init__(
        self,
        title: str,
        text: str,
        options: Sequence[Option],
        comparison: Comparison | None = None,
        cancel: str = "Cancel",
    ) -> None:
        super().__init__(title, text, options, cancel)
        self.comparison = comparison
        self.set_class(comparison is not None, "-large")

    def body(self) -> Iterable[Widget]:
        return [DiffView(self.comparison)] if self.comparison else []

    def result(self, option: int) -> int:
        return option


class TextQuestion(Dialog[str]):
    """Answers with a line of text. With `select`, typing replaces the initial value."""

    def __init__(
        self, title: str, text: str, verb: str, value: str = "", select: bool = True, *extra: Option
    ) -> None:
        super().__init__(title, text, [Option(verb, "enter"), *extra])
        self.box = TextBox(one_line=True)
        self.initial_value = value
        self.select_initial_value = select

    def body(self) -> Iterable[Widget]:
        return [self.box]

    def on_mount(self) -> None:
        self.box.show(self.initial_value)
        if self.select_initial_value:
            self.box.select_all()

    def result(self, option: int) -> str:
        return self.box.value


class Menu(Dialog[int]):
    """Answers with the index of an item. Each item is one or more cells, one above the other."""

    def __init__(self, title: str, text: str, items: Sequence[Sequence[Cell]], verb: str = "Choose") -> None:
        super().__init__(title, text, [Option(verb, "enter")])
        self.picker = Picker(single_click=True)
        self.picker.show(menu_rows(items))

    def body(self) -> Iterable[Widget]:
        return [self.picker]

    def on_picker_selected(self, event: Picker.Selected) -> None:
        self.close(event.index)

    def result(self, option: int) -> int:
        return self.picker.cursor


def labelled_menu(title: str, items: Sequence[tuple[str, str]], text: str = "") -> Menu:
    """Return a menu whose items are each a name and a short description."""
    width = max(len(name) for name, _ in items) + 1 if items else 0
    cells = [
        [joined((f"{name:<{max(width, 14)}} ", "strong"), (description, "muted"))]
        for name, description in items
    ]
    return Menu(title, text, cells)


def menu_rows(items: Iterable[Sequence[Cell]]) -> list[Row]:
    return [Row([Cell(width=2), cell], index) for index, cells in enumerate(items) for cell in cells]


class Checklist(Dialog[tuple[str, ...]]):
    """Answers with the ticked names. Each item is a name and a remark."""

    BINDINGS = priority_bindings({"space": "tick"})

    def __init__(
        self, title: str, text: str, items: Sequence[tuple[str, str]], ticked: Collection[str], back: Option
    ) -> None:
        super().__init__(title, text, [Option("Next", "enter"), back])
        self.items, self.ticked = items, set(ticked)
        self.picker = Picker(single_click=True)
        self._show_items()

    def body(self) -> Iterable[Widget]:
        return [self.picker] if self.items else []

    def result(self, option: int) -> tuple[str, ...]:
        return tuple(name for name, _ in self.items if name in self.ticked)

    @on(Picker.Selected)
    def action_tick(self) -> None:
        if self.items:
            name, _ = self.items[self.picker.cursor]
            self.ticked ^= {name}
            self._show_items()

    def _show_items(self) -> None:
        cells = []
        for name, remark in self.items:
            box = "[x] " if name in self.ticked else "[ ] "
            cells.append([joined((box, "accent"), (name, ""), (f"  {remark}", "muted"))])
        self.picker.show(menu_rows(cells))


class Page(Dialog[int]):
    """Scrolling text to read. Answers with the index of an option, if it has any."""

    FIRST_FOCUS = "Button:last-child"

    def __init__(
        self, title: str, rows: Sequence[Row], options: Sequence[Option] = (), cancel: str = "Close"
    ) -> None:
        super().__init__(title, options=options, cancel=cancel)
        self.view = TextView()
        self.view.show(rows)
        self.add_class("-large")

    def body(self) -> Iterable[Widget]:
        return [self.view]

    def result(self, option: int) -> int:
        return option

    def handle_shortcut(self, key: str) -> bool:
        if key in ("f1", "q"):
            self.close(None)
            return True
        return super().handle_shortcut(key)
