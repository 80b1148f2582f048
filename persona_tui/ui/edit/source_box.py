"""The editor for the text of the whole file."""

from collections import defaultdict
from collections.abc import Sequence

from persona_tui.formats.document import Document
from persona_tui.ui.problems import Risk, note_cell
from persona_tui.ui.widgets.cells import Mark
from persona_tui.ui.widgets.highlighting import Highlighter
from persona_tui.ui.widgets.text_box import TextBox


class SourceBox(TextBox):
    keeps_cursor = True

    def __init__(self, language: str) -> None:
        super().__init__(id="source", show_line_numbers=True)
        self._syntax = Highlighter("", language)

    def line_marks(self, line: int) -> Sequence[Mark]:
        if self._syntax.text != self.text:
            self._syntax = Highlighter(self.text, self._syntax.language)
        return self._syntax.marks(line)

    def show_risks(self, risks: Sequence[Risk]) -> None:
        notes = defaultdict(list)
        for risk in risks:
            notes[min(risk.source_line, self.document.line_count) - 1].append(note_cell(risk))
        self.show_notes(notes)

    def go_to(self, line: int, column: int | None = None) -> None:
        """Move the cursor. Lines and columns count from 1, and the default column is the line's end."""
        row = min(line, self.document.line_count) - 1
        if column is None:
            self.move_cursor((row, len(self.document[row])))
        else:
            self.move_cursor((row, column - 1))
        self.call_after_refresh(self.scroll_cursor_visible, center=True)

    def go_to_field(self, document: Document, name: str) -> None:
        """Move to a field's first line, or to the top if the file does not have the field."""
        start = 0
        if not document.error:
            start, _ = document.parsed.spans.get(name, (0, 0))
        row, _ = self.location_of(start)
        self.go_to(row + 1)
