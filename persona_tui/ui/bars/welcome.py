"""The line that offers a new user some first steps."""

from textual.content import Content
from textual.widgets import Static

from persona_tui.ui.keymap import Keymap
from persona_tui.ui.widgets.labels import plain


class Welcome(Static):
    def __init__(self, keymap: Keymap) -> None:
        parts = [
            plain("New here?", "bold"),
            keymap.hint("app.tour", "take the tour"),
            keymap.hint("app.new", "new persona"),
            keymap.hint("app.open_folder", "open a folder"),
        ]
        super().__init__(Content("   ").join(parts), id="welcome")

    def show(self, is_wanted: bool) -> None:
        if self.display != is_wanted:
            self.display = is_wanted
