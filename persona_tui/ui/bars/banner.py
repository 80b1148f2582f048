"""The line above the footer that shows the newest notice, and counts the others."""

from collections.abc import Sequence

from textual.widgets import Static

from persona_tui.ui.keymap import Keymap
from persona_tui.ui.state import Notice
from persona_tui.ui.widgets.labels import plain


class Banner(Static):
    def __init__(self, keymap: Keymap) -> None:
        super().__init__()
        self.keymap = keymap
        self.display = False
        self._notices: Sequence[Notice] = []

    def show(self, notices: Sequence[Notice]) -> None:
        if notices == self._notices:
            return
        self._notices = notices
        self.display = bool(notices)
        if not notices:
            return
        newest, *others = notices
        label = newest.fix_label or "details"
        label = label[0].lower() + label[1:]
        if others:
            label += f" (+{len(others)} more)"
        self.update(plain(f"⚠ {newest.text}  ") + self.keymap.hint("app.problems", label))
