"""A list of any length with a cursor. It draws only the items that are in view."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from textual import events
from textual.geometry import Size
from textual.strip import Strip

from persona_tui.ui.widgets.cells import Cell, Piece, clipped, joined, paint
from persona_tui.ui.widgets.text_view import LineView

Item = TypeVar("Item")


class CursorList(LineView, Generic[Item]):
    def __init__(self, on_move: Callable[[], object], id: str, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self.moved = on_move
        self.items: Sequence[Item] = ()
        self.cursor = 0
        self.empty_text = ""

    @property
    def current(self) -> Item | None:
        return self.items[self.cursor] if self.items else None

    @property
    def lines_each(self) -> int:
        return 1

    def pieces(self, item: Item, line: int) -> Sequence[Piece]:
        raise NotImplementedError

    def is_marked(self, item: Item) -> bool:
        return False

    def fill(self, items: Sequence[Item], cursor: int) -> None:
        self.items = items
        self.on_resize()
        self.move_to(cursor)

    def move_to(self, cursor: int) -> None:
        self.cursor = max(0, min(cursor, len(self.items) - 1))
        self.reveal(self.cursor * self.lines_each, self.lines_each)
        self.repaint()
        self.moved()

    def on_resize(self) -> None:
        self.virtual_size = Size(0, max(1, len(self.items) * self.lines_each))
        self.repaint()

    def on_click(self, event: events.Click) -> None:
        if (line := self.line_at(event)) is not None and line // self.lines_each < len(self.items):
            self.move_to(line // self.lines_each)

    def action_step(self, items: int) -> None:
        self.move_to(self.cursor + items)

    def action_page(self, pages: int) -> None:
        self.action_step(pages * (self.size.height // self.lines_each))

    def draw(self, line: int) -> Strip:
        place, depth = divmod(line, self.lines_each)
        if place >= len(self.items):
            return self._line([] if line else [(f" {self.empty_text}", "muted")], "")
        item, is_current = self.items[place], place == self.cursor
        is_marked = self.is_marked(item) and not depth
        signs = [("▌" if is_current else " ", "key"), ("◆" if is_marked else " ", "accent")]
        under = "cursor" if self.has_focus or not self.can_focus else "resting-cursor"
        return self._line([*signs, *self.pieces(item, depth)], under * is_current)

    def _line(self, pieces: Sequence[Piece], under: str) -> Strip:
        cell = joined(*pieces)
        text = clipped(cell.text, self.text_width)
        return paint(self.app, Cell(text, cell.marks), (0, len(text)), self.text_width, under)
