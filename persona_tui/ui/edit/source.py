"""The file's source, in colour."""

from collections.abc import Callable

from persona_tui.formats.document import Document
from persona_tui.ui.widgets.syntax import Highlighter
from persona_tui.ui.widgets.text_box import TextBox


class SourceBox(TextBox):
    def __init__(self, on_edit: Callable[[], object], syntax: str) -> None:
        super().__init__(self._report, id="source", show_line_numbers=True)
        self.on_edit = on_edit
        self.syntax = syntax

    def show_raw(self, text: str) -> None:
        super().show_raw(text)
        self._colour()

    def go_to(self, line: int, column: int | None = None) -> None:
        row = min(line, self.document.line_count) - 1
        self.move_cursor((row, len(self.document[row]) if column is None else column - 1))
        self.call_after_refresh(self.scroll_cursor_visible, center=True)

    def go_to_field(self, document: Document, name: str) -> None:
        start, _ = ({} if document.error else document.parsed.spans).get(name, (0, 0))
        self.go_to(self.location_of(start)[0] + 1)

    def _report(self) -> None:
        self._colour()
        self.on_edit()

    def _colour(self) -> None:
        self.marks = Highlighter(self.text, self.syntax).marks
