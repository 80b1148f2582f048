"""The sidebar's panel that lists the headings of the prose, with the size of each section."""

from collections.abc import Callable
from dataclasses import replace

from persona_tui.prose.reader import parse_prose
from persona_tui.ui.actions import bindings
from persona_tui.ui.edit.prose_analysis import OutlineEntry, ProseAnalysis, outline_of
from persona_tui.ui.edit.prose_box import ProseBox
from persona_tui.ui.edit.token_count import TokenCount, show_tokens
from persona_tui.ui.widgets.cells import Cell, joined
from persona_tui.ui.widgets.picker import Picker
from persona_tui.ui.widgets.rows import Row
from persona_tui.ui.widgets.wrapping import clipped

_PARTIAL_BLOCKS = ("", "▏", "▎", "▍", "▌", "▋", "▊", "▉")  # By eighths of a cell.
_LONG_BAR_CELLS = 6
_SHORT_BAR_CELLS = 2
_MIN_WIDTH_FOR_LONG_BARS = 31
_MIN_WIDTH_FOR_NUMBERS = 25
_MIN_TITLE_WIDTH = 4
_MAX_INDENT = 4


class Outline(Picker):
    """Its cursor follows the editor's. Moving or removing a section here does so in the editor."""

    SCOPE = "outline"
    BINDINGS = bindings(SCOPE)

    def __init__(self, box: ProseBox) -> None:
        super().__init__(classes="frame", single_click=True, keeps_cursor=True)
        self.box = box
        self.entries: list[OutlineEntry] = []
        self._tokens: TokenCount | None = None
        self.border_title = "Outline"

    def show_analysis(self, analysis: ProseAnalysis) -> None:
        self._tokens = analysis.tokens
        show_tokens(self, self._tokens)
        self._show_entries(analysis.outline)

    def follow_editor(self) -> None:
        cursor_line = self.box.cursor_location[0]
        headings_above = sum(entry.line <= cursor_line for entry in self.entries)
        index = max(headings_above - 1, 0)
        if index != self.cursor:
            self.move_to(index)

    def on_resize(self) -> None:
        show_tokens(self, self._tokens)
        self._show_rows()

    def on_picker_selected(self, event: Picker.Selected) -> None:
        event.stop()
        self.screen.set_focus(self.box)
        self.box.go_to(self.entries[event.index].line, rows_above=0)

    def action_move_up(self) -> None:
        self._run_at_heading(self.box.action_move_up)

    def action_move_down(self) -> None:
        self._run_at_heading(self.box.action_move_down)

    def action_remove_item(self) -> None:
        self._run_at_heading(self.box.action_remove_item)

    def _run_at_heading(self, editor_action: Callable[[], None]) -> None:
        if not self.entries:
            return
        if self.entries[self.cursor].is_opening:
            self.notify("The opening has no heading, so it is not a section. Change it in the text.")
            return
        self.box.go_to(self.entries[self.cursor].line, rows_above=0)
        editor_action()
        self.box.go_to(self.box.cursor_location[0], rows_above=0)
        # The next key may come before the analysis does.
        self._show_entries(outline_of(parse_prose(self.box.text)))

    def _show_entries(self, entries: list[OutlineEntry]) -> None:
        self.entries = entries
        self._show_rows()
        self.follow_editor()

    def _show_rows(self) -> None:
        largest = max((entry.tokens for entry in self.entries if not entry.is_title), default=1)
        width = self.text_width
        rows = []
        for index, entry in enumerate(self.entries):
            size = _size_cell(entry, largest, width)
            indent = " " * (1 + min(entry.depth, _MAX_INDENT))
            title = clipped(entry.title, max(width - size.width - len(indent), _MIN_TITLE_WIDTH))
            role = "" if entry.depth else "strong"
            rows.append(Row([Cell(title, role=role, gutter=[(indent, "")]), size], index))
        self.show(rows)


def _size_cell(entry: OutlineEntry, largest: int, panel_width: int) -> Cell:
    """Return a bar for the section's tokens beside the largest section's and, if it fits, the number."""
    if entry.is_title:
        return Cell(width=1)
    bar_cells = _LONG_BAR_CELLS if panel_width >= _MIN_WIDTH_FOR_LONG_BARS else _SHORT_BAR_CELLS
    eighths = max(1, round(8 * bar_cells * entry.tokens / max(largest, 1)))
    full_blocks, remainder = divmod(eighths, 8)
    bar = ("█" * full_blocks + _PARTIAL_BLOCKS[remainder]).ljust(bar_cells)
    number = ""
    if panel_width >= _MIN_WIDTH_FOR_NUMBERS:
        number = " " + f"{entry.tokens:,}".rjust(len(f"{largest:,}"))
    bar_role = "faint" if entry.depth else "key"
    cell = joined((f" {bar}", bar_role), (number, "muted"))
    return replace(cell, width=len(cell.text))
