"""The baseline for the benchmark: a Textual app with one text box."""

import os

os.environ.setdefault("TEXTUAL_FPS", "240")  # As the app does.

from textual.app import App, ComposeResult
from textual.widgets import TextArea


class Bare(App[None]):
    def compose(self) -> ComposeResult:
        yield TextArea("READY")

    def on_mount(self) -> None:
        self.query_one(TextArea).move_cursor((0, len("READY")))


if __name__ == "__main__":
    Bare().run()
