"""The diff with flags at their lines, and a cursor on one of them."""

from dataclasses import dataclass

from textual import events
from textual.message import Message
from textual.strip import Strip

from persona_tui.ui.widgets.cells import Cell
from persona_tui.ui.widgets.diff_layout import FOLD_MARKER, USUAL_CONTEXT
from persona_tui.ui.widgets.diff_view import DiffView
from persona_tui.ui.widgets.painting import paint
from persona_tui.ui.widgets.rows import Row

_ROWS_BELOW_FLAG = 2  # Its line, which takes two rows in a unified diff.


class FlaggedDiff(DiffView):
    selected: int | None = None
    """The `item` of the rows that have the cursor."""

    @dataclass
    class Clicked(Message):
        item: int

    def select(self, item: int | None) -> None:
        self.selected = item
        self.repaint()

    def scroll_to_start(self) -> None:
        """Bring the flag at the cursor into view, with its line."""
        indexes = [index for index, row in enumerate(self.rows) if row.item == self.selected]
        if self.selected is None or not indexes:
            return
        top = self.top_of(indexes[0])
        bottom = self.top_of(indexes[-1] + 1 + _ROWS_BELOW_FLAG)
        # The first line on the screen is covered by the heading.
        if self.scroll_offset.y < top and bottom <= self.scroll_offset.y + self.size.height:
            return
        y = 0 if bottom <= self.size.height else top - USUAL_CONTEXT - 1
        self.scroll_to(y=y, animate=False, force=True, immediate=True)

    def row_role(self, row: Row) -> str:
        if row.item is None or row.item == FOLD_MARKER:
            return ""
        return "cursor" if row.item == self.selected else "unfocused-cursor"

    def draw(self, line: int) -> Strip:
        strip = super().draw(line)
        row = self.row_at(line)
        if row is None or row.item is None or row.item != self.selected:
            return strip
        cursor = paint(self.app, Cell(gutter=[("▌", "key")]), (0, 0), 1, "cursor")
        return Strip.join([cursor, strip.crop(1)])

    def on_click(self, event: events.Click) -> None:
        row = self.row_at(self.line_at(event))
        if row and row.item is not None and row.item != FOLD_MARKER:
            self.post_message(self.Clicked(row.item))
