"""A view of wrapped rows from which the user picks an item."""

from collections.abc import Sequence
from dataclasses import dataclass

from textual import events
from textual.message import Message
from textual.strip import Strip

from persona_tui.ui.widgets.bindings import priority_bindings
from persona_tui.ui.widgets.cells import Cell
from persona_tui.ui.widgets.painting import paint
from persona_tui.ui.widgets.rows import Row
from persona_tui.ui.widgets.text_view import TextView


class Picker(TextView):
    """A TextView with a cursor that moves over its items. Rows leave their first column free for it."""

    BINDINGS = priority_bindings({"up": "step(-1)", "down": "step(1)", "enter": "choose"})

    class Highlighted(Message):
        """The cursor moved."""

    @dataclass
    class Selected(Message):
        index: int

    def __init__(
        self,
        id: str | None = None,
        classes: str | None = None,
        single_click: bool = False,
        keeps_cursor: bool = False,
    ) -> None:
        """With `keeps_cursor`, the cursor stays visible while another widget has the focus."""
        super().__init__(id, classes)
        self.single_click = single_click
        self.keeps_cursor = keeps_cursor
        self.cursor = 0
        self.count = 0

    def show(self, rows: Sequence[Row]) -> None:
        self.count = max((row.item + 1 for row in rows if row.item is not None), default=0)
        old_cursor = self.cursor
        self.cursor = self._clamped(self.cursor)
        super().show(rows)
        if self.cursor != old_cursor:
            self.repaint()

    def move_to(self, item: int) -> None:
        self.cursor = self._clamped(item)
        item_rows = [index for index, row in enumerate(self.rows) if row.item == self.cursor]
        if item_rows:
            # For the first item, any heading above it is shown too.
            top = self.top_of(item_rows[0]) if self.cursor else 0
            bottom = self.top_of(item_rows[-1] + 1)
            self.scroll_to_lines(top, bottom - top)
        self.repaint()
        self.post_message(self.Highlighted())

    def _clamped(self, item: int) -> int:
        return max(0, min(item, self.count - 1))

    def action_step(self, step: int) -> None:
        """Move the cursor. Past the first or last item, scroll instead."""
        if 0 <= self.cursor + step < self.count:
            self.move_to(self.cursor + step)
        else:
            self.scroll_relative(y=step, animate=False)

    def action_first(self) -> None:
        super().action_first()
        self.move_to(0)

    def action_last(self) -> None:
        super().action_last()
        self.move_to(self.count)

    def action_choose(self) -> None:
        if self.count:
            self.post_message(self.Selected(self.cursor))

    def on_click(self, event: events.Click) -> None:
        row = self.row_at(self.line_at(event))
        if row and row.item is not None:
            self.cursor = row.item
            self.repaint()
            self.post_message(self.Highlighted())
            if self.click_selects(event):
                self.action_choose()

    def click_selects(self, event: events.Click) -> bool:
        return self.single_click or event.chain > 1

    def row_role(self, row: Row) -> str:
        if row.item != self.cursor:
            return ""
        if self.has_focus:
            return "cursor"
        return "unfocused-cursor" if self.keeps_cursor else ""

    def draw(self, line: int) -> Strip:
        strip = super().draw(line)
        row = self.row_at(line)
        if row is None or not self.row_role(row):
            return strip
        cursor = paint(self.app, Cell(gutter=[("▌", "key")]), (0, 0), 1, self.row_role(row))
        return Strip.join([cursor, strip.crop(1)])
