"""A dialog that offers known names, narrows them as the user types, and takes any other name too."""

from collections.abc import Iterable, Mapping
from typing import Any

from textual.widget import Widget

from persona_tui.ui.widgets.bindings import priority_bindings
from persona_tui.ui.widgets.cells import Cell, joined
from persona_tui.ui.widgets.dialogs import Dialog, Option, menu_rows
from persona_tui.ui.widgets.picker import Picker
from persona_tui.ui.widgets.text_box import TextBox

_BOX_ROWS = 2
_MAX_NAME_WIDTH = 30


class SearchMenu(Dialog[str]):
    """Answers with a name. `remarks` has every known name, with the remark shown beside it."""

    BINDINGS = priority_bindings({"up": "step(-1)", "down": "step(1)"})

    def __init__(self, title: str, text: str, remarks: Mapping[str, str], verb: str, typed: str = "") -> None:
        super().__init__(title, text, [Option(verb, None, key="enter")])
        self.remarks = remarks
        self.box = TextBox(one_line=True)
        self.picker = Picker(single_click=True, keeps_cursor=True)
        self._typed = typed.strip()
        self._names: list[str] = []
        self._show_matches()

    def body(self) -> Iterable[Widget]:
        return [self.box, self.picker]

    def on_mount(self) -> None:
        self.box.show(self._typed)

    def max_body_height(self) -> int:
        return super().max_body_height() - _BOX_ROWS

    def result(self, option: Option[Any]) -> str | None:
        self.on_text_box_edited()  # Enter may come before the message about the last key.
        return self._names[self.picker.cursor] if self._names else None

    def action_step(self, step: int) -> None:
        self.on_text_box_edited()
        self.picker.action_step(step)

    def on_picker_selected(self, event: Picker.Selected) -> None:
        self.close(self._names[event.index])

    def on_text_box_edited(self) -> None:
        if self.box.value.strip() != self._typed:
            self._typed = self.box.value.strip()
            self._show_matches()
            self.picker.move_to(0)

    def _show_matches(self) -> None:
        """An exact match comes first, and a name that is not known comes last."""
        wanted = self._typed.casefold()
        names = [name for name in self.remarks if wanted in name.casefold()]
        names.sort(key=lambda name: (name != self._typed, name.casefold() != wanted))
        if self._typed and self._typed not in self.remarks:
            names.append(self._typed)
        self._names = names
        width = min(max(map(len, names), default=0), _MAX_NAME_WIDTH) + 2
        items = []
        for name in names:
            items.append([_named_cell(name, self.remarks.get(name, "as typed"), width)])
        self.picker.show(menu_rows(items))


def _named_cell(name: str, remark: str, name_width: int) -> Cell:
    return joined((name.ljust(name_width - 1) + " ", "strong"), (remark, "muted"))
