"""Dialogs. Escape closes any of them with None."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Button, Static

from persona_tui.ui.actions import key_name
from persona_tui.ui.widgets.cells import Cell, joined, plain, wrap
from persona_tui.ui.widgets.diff_view import Comparison, DiffView
from persona_tui.ui.widgets.picker import Chooser
from persona_tui.ui.widgets.text_box import TextBox
from persona_tui.ui.widgets.text_view import Row, TextView, in_order

Answer = TypeVar("Answer")
_NARROWEST = 72
_FRAME_ROWS = 6


@dataclass(frozen=True)
class Option:
    label: str
    keys: str = ""
    """Left out for a dialog that comes unasked, so that typing cannot answer it."""


class Dialog(ModalScreen[None], Generic[Answer]):
    AUTO_FOCUS = ""
    FIRST_FOCUS = "TextBox, Picker, Button"
    BINDINGS = [
        *in_order(cancel="escape", next="tab", previous="shift+tab", accept="enter"),
        *in_order(page_up="pageup", page_down="pagedown"),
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
        self.cancel = cancel
        self.answer: asyncio.Future[Answer | None] = asyncio.get_running_loop().create_future()
        self.answered: Callable[[], object] = lambda: None
        self.pressed = 0
        """The option that closed it."""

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
                for index, option in enumerate([*self.options, Option(self.cancel, "esc")]):
                    key = plain(f" ({key_name(option.keys)})", "not bold") if option.keys else ""
                    yield Button(plain(option.label) + key, name=str(index), compact=True)

    def on_mount(self) -> None:
        self.set_focus(self.query(self.FIRST_FOCUS).first())

    def on_resize(self) -> None:
        for view in self.query(TextView):
            view.styles.max_height = self.rows_for_text()

    def rows_for_text(self) -> int:
        """What scrolls gets the rows that the frame, the text and the buttons leave."""
        text_rows = len(wrap(self.text, min(self.size.width, _NARROWEST) - 4)) + 1 if self.text else 0
        return max(3, self.size.height - min(text_rows, self.size.height // 2 + 1) - _FRAME_ROWS)

    def close(self, answer: Answer | None) -> None:
        if not self.answer.done():
            self.answer.set_result(answer)
            self.answered()
            self.app.pop_screen()

    def press(self, option: int) -> None:
        self.pressed = option
        self.close(self.result(option) if option < len(self.options) else None)

    def typed(self, key: str) -> bool:
        """Answer with the option that has this key, if one has."""
        for index, option in enumerate(self.options):
            if option.keys == key != "enter":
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

    def action_page_up(self) -> None:
        self.action_scroll_text(0, -1)

    def action_page_down(self) -> None:
        self.action_scroll_text(0, 1)


class Question(Dialog[int]):
    """Answers with the index of an option. It can show what would change."""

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
    def __init__(self, title: str, text: str, verb: str, value: str = "", is_suggestion: bool = True) -> None:
        super().__init__(title, text, [Option(verb, "enter")])
        self.box = TextBox(one_line=True)
        self.is_suggestion = is_suggestion
        self.value = value

    def body(self) -> Iterable[Widget]:
        return [self.box]

    def on_mount(self) -> None:
        self.box.show(self.value)
        if self.is_suggestion:
            self.box.select_all()  # So that typing replaces it.

    def result(self, option: int) -> str:
        return self.box.value


class Menu(Dialog[int]):
    """Answers with the index of an item. Each item is one or more cells, one above the other."""

    def __init__(self, title: str, text: str, items: Sequence[Sequence[Cell]], verb: str = "Choose") -> None:
        super().__init__(title, text, [Option(verb, "enter")])
        self.picker = Chooser(self.close)
        self.picker.show([Row([Cell(width=2), cell], n) for n, cells in enumerate(items) for cell in cells])

    def body(self) -> Iterable[Widget]:
        return [self.picker]

    def result(self, option: int) -> int:
        return self.picker.cursor


def labelled_menu(title: str, items: Sequence[tuple[str, str]], text: str = "") -> Menu:
    """Each item is a name and a few words about it."""
    return Menu(
        title, text, [[joined((f"{name:<14} ", "strong"), (about, "muted"))] for name, about in items]
    )


class Page(Dialog[int]):
    """Something to read. Answers with the index of an option, if it has any."""

    FIRST_FOCUS = "Button:last-child"

    def __init__(self, title: str, rows: Sequence[Row], options: Sequence[Option] = ()) -> None:
        super().__init__(title, options=options, cancel="Close")
        self.view = TextView()
        self.view.show(rows)
        self.add_class("-large")

    def body(self) -> Iterable[Widget]:
        return [self.view]

    def result(self, option: int) -> int:
        return option

    def typed(self, key: str) -> bool:
        if key in ("f1", "q"):
            self.close(None)
        return self.answer.done() or super().typed(key)
