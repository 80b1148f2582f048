"""A list with a cursor, which stays fast at any length because its items all have the same height."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from textual import events
from textual.geometry import Size
from textual.message import Message
from textual.strip import Strip

from persona_tui.ui.widgets.bindings import priority_bindings
from persona_tui.ui.widgets.cells import Cell, Piece, joined
from persona_tui.ui.widgets.line_view import LineView
from persona_tui.ui.widgets.painting import paint
from persona_tui.ui.widgets.wrapping import clipped

Item = TypeVar("Item")


class CursorList(LineView, Generic[Item]):
    """Subclasses implement `item_line` and `is_marked`."""

    BINDINGS = priority_bindings(
        {"up": "step(-1)", "down": "step(1)", "pageup": "page(-1)", "pagedown": "page(1)"}
    )

    class Highlighted(Message):
        """The cursor moved, or the items changed."""

    def __init__(self, id: str, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self.items: Sequence[Item] = ()
        self.cursor = 0
        self.empty_text = ""
        self._height = 0

    @property
    def current(self) -> Item | None:
        return self.items[self.cursor] if self.items else None

    @property
    def item_height(self) -> int:
        return 1

    def item_line(self, item: Item, line: int) -> Sequence[Piece]:
        raise NotImplementedError

    def is_marked(self, item: Item) -> bool:
        raise NotImplementedError

    def show(self, items: Sequence[Item], cursor: int) -> None:
        self.items = items
        self._measure()
        self.move_to(cursor)

    def move_to(self, cursor: int) -> None:
        self.cursor = max(0, min(cursor, len(self.items) - 1))
        self._scroll_to_cursor()
        self.repaint()
        self.post_message(self.Highlighted())

    def action_step(self, items: int) -> None:
        self.move_to(self.cursor + items)

    def action_first(self) -> None:
        self.move_to(0)

    def action_last(self) -> None:
        self.move_to(len(self.items))

    def action_page(self, pages: int) -> None:
        self.action_step(pages * (self.size.height // self.item_height))

    def on_click(self, event: events.Click) -> None:
        line = self.line_at(event)
        if line is not None and line // self.item_height < len(self.items):
            self.move_to(line // self.item_height)

    def on_resize(self) -> None:
        self._measure()
        if self.size.height != self._height:
            # A key that comes before the list has grown to fit its items scrolls it too far.
            self._height = self.size.height
            self.scroll_home(animate=False, immediate=True)
            self._scroll_to_cursor()
        self.repaint()

    def draw(self, line: int) -> Strip:
        index, line_in_item = divmod(line, self.item_height)
        if index >= len(self.items):
            if line == 0:
                return self._paint([(f" {self.empty_text}", "muted")])
            return self._paint([])
        item = self.items[index]
        cursor = " "
        row_role = ""
        if index == self.cursor:
            cursor = "▌"
            is_active = self.has_focus or not self.can_focus
            row_role = "cursor" if is_active else "unfocused-cursor"
        mark = " "
        if line_in_item == 0 and self.is_marked(item):
            mark = "✓"
        return self._paint([(cursor, "key"), (mark, "accent"), *self.item_line(item, line_in_item)], row_role)

    def _measure(self) -> None:
        self.virtual_size = Size(0, max(1, len(self.items) * self.item_height))

    def _scroll_to_cursor(self) -> None:
        self.scroll_to_lines(self.cursor * self.item_height, self.item_height)

    def _paint(self, pieces: Sequence[Piece], row_role: str = "") -> Strip:
        cell = joined(*pieces)
        text = clipped(cell.text, self.text_width)
        return paint(self.app, Cell(text, cell.marks), (0, len(text)), self.text_width, row_role)
