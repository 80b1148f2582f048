"""Wrapped rows with a cursor that chooses among them."""

from collections.abc import Callable, Sequence

from textual import events
from textual.strip import Strip

from persona_tui.ui.widgets.cells import Cell, paint
from persona_tui.ui.widgets.text_view import Row, TextView, in_order


class Picker(TextView):
    """A TextView with a cursor that moves over its items."""

    BINDINGS = in_order(cursor_up="up", cursor_down="down", choose="enter")

    def __init__(
        self,
        on_choose: Callable[[int], object],
        id: str | None = None,
        classes: str | None = None,
        on_move: Callable[[], object] = lambda: None,
    ) -> None:
        super().__init__(id, classes)
        self.chosen, self.moved = on_choose, on_move
        self.cursor = 0
        self.count = 0

    def show(self, rows: Sequence[Row]) -> None:
        self.count = max((row.item + 1 for row in rows if row.item is not None), default=0)
        cursor, self.cursor = self.cursor, max(0, min(self.cursor, self.count - 1))
        super().show(rows)
        if cursor != self.cursor:
            self.repaint()

    def move_to(self, item: int) -> None:
        self.cursor = max(0, min(item, self.count - 1))
        if rows := [index for index, row in enumerate(self.rows) if row.item == self.cursor]:
            top = self.top_of(rows[0]) if self.cursor else 0
            self.reveal(top, self.top_of(rows[-1] + 1) - top)
        self.repaint()
        self.moved()

    def under(self, row: Row) -> str:
        return "cursor" if row.item == self.cursor and self.has_focus else ""

    def draw(self, line: int) -> Strip:
        """Rows leave their first column free for the cursor's sign."""
        strip, row = super().draw(line), self.row_at(line)
        if row is None or not self.under(row):
            return strip
        sign = paint(self.app, Cell(gutter=[("▌", "key")]), (0, 0), 1, self.under(row))
        return Strip.join([sign, strip.crop(1)])

    def action_cursor_up(self) -> None:
        self._step(-1)

    def action_cursor_down(self) -> None:
        self._step(1)

    def _step(self, step: int) -> None:
        """Past the first or the last item, the text scrolls."""
        if 0 <= self.cursor + step < self.count:
            self.move_to(self.cursor + step)
        else:
            self.scroll_relative(y=step, animate=False)

    def action_choose(self) -> None:
        if self.count:
            self.chosen(self.cursor)

    def is_shortcut(self, event: events.Click) -> bool:
        """Whether a click chooses, rather than only moving the cursor."""
        return event.chain > 1

    def on_click(self, event: events.Click) -> None:
        row = self.row_at(self.line_at(event))
        if row and row.item is not None:
            self.cursor = row.item
            self.repaint()
            self.moved()
            if self.is_shortcut(event):
                self.action_choose()


class Chooser(Picker):
    """A Picker on which one click chooses."""

    def is_shortcut(self, event: events.Click) -> bool:
        return True
