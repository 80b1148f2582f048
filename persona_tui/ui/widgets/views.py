"""Read-only views of any length, which draw only the visible lines.

`TextView` shows rows of wrapped cells, and `Picker` adds a cursor. `CursorList` is for long lists whose
items all have the same height. `LineView` is their base.
"""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Generic, TypeVar

from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.cache import LRUCache
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from persona_tui.model.sequences import shared_ends
from persona_tui.ui.widgets.text import MARGIN, Cell, Piece, clipped, joined, paint, prompt_line, wrap

Item = TypeVar("Item")
Spans = list[list[list[tuple[int, int]]]]  # Indexed by row, then cell, then wrapped line.


def priority_bindings(actions_by_key: Mapping[str, str]) -> list[BindingType]:
    """Priority bindings run in the app's own queue, which keeps a burst of keys in order."""
    return [Binding(keys, action, show=False, priority=True) for keys, action in actions_by_key.items()]


@dataclass(frozen=True, slots=True)
class Row:
    cells: Sequence[Cell]
    item: int | None = None  # The index that a click or the cursor selects, if any.


def text_row(text: str, role: str = "muted", gutter: Sequence[Piece] = ()) -> Row:
    return Row([Cell(text, role=role, gutter=gutter)])


def prompt_rows(text: str) -> list[Row]:
    return [Row([prompt_line(line, MARGIN)]) for line in text.split("\n")]


class LineView(ScrollView):
    """Draws lines on demand and caches the recent ones. Subclasses implement `draw`."""

    def __init__(self, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self._strips: LRUCache[tuple[int, int], Strip] = LRUCache(400)
        self._base_style: Style | None = None
        self._drawn_width = 0

    @property
    def text_width(self) -> int:
        return self.scrollable_content_region.width

    def draw(self, line: int) -> Strip:
        raise NotImplementedError

    def repaint(self, lines: range | None = None) -> None:
        """Redraw these lines, or all of them."""
        if lines is None or not self.size:  # A hidden view has no region to refresh.
            self._strips.clear()
            self.refresh()
            return
        for key in list(self._strips.keys()):
            if key[0] in lines:
                self._strips.discard(key)
        region = Region(0, lines.start - self.scroll_offset.y, self.size.width, len(lines))
        if visible_part := region.intersection(self.size.region):
            self.refresh(visible_part)

    def scroll_to_lines(self, line: int, height: int = 1) -> None:
        height = min(height, self.size.height)
        self.scroll_to_region(Region(0, line, 1, height), animate=False, force=True, immediate=True)

    def line_at(self, event: events.MouseEvent) -> int | None:
        offset = event.get_content_offset(self)
        return None if offset is None else offset.y + self.scroll_offset.y

    def notify_style_update(self) -> None:
        self._strips.clear()
        self._base_style = None
        super().notify_style_update()

    def render_lines(self, crop: Region) -> list[Strip]:
        self._drawn_width = self.text_width
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        line, width = y + self.scroll_offset.y, self._drawn_width
        if (strip := self._strips.get((line, width))) is None:
            self._base_style = self._base_style or self.rich_style
            strip = self.draw(line).adjust_cell_length(width).apply_style(self._base_style)
            self._strips[line, width] = strip
        return strip


class TextView(LineView, can_focus=True):
    def __init__(self, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id, classes)
        self.rows: Sequence[Row] = ()
        self._wrap_width = 0
        self._spans: Spans = []
        self._tops = [0]  # The first line of each row, followed by the total height.

    def show(self, rows: Sequence[Row]) -> None:
        """Wrap and redraw only the rows from the first to the last that changed."""
        old, self.rows = self.rows, rows
        head, tail = shared_ends(old, rows)
        if head == len(old) == len(rows):
            return
        if not self._wrap_width:
            self._rewrap(0)
            return
        old_height = self._tops[-1]
        self._spans[head : len(old) - tail] = wrap_rows(rows[head : len(rows) - tail], self._wrap_width)
        self._measure()
        if self._tops[-1] == old_height:
            self.repaint(range(self._tops[head], self._tops[len(rows) - tail]))
        else:
            self.repaint(range(self._tops[head], max(old_height, self._tops[-1])))

    def show_wrapped(self, rows: Sequence[Row], spans: Spans, width: int) -> None:
        """Show rows that `wrap_rows` has already wrapped, perhaps in a thread."""
        self.rows, self._spans, self._wrap_width = rows, spans, width
        self._measure()
        self.repaint()

    def top_of(self, row: int, cell: int = 0, offset: int = 0) -> int:
        """Return the line on which this offset of this cell is drawn."""
        if row >= len(self._spans):
            return self._tops[-1]
        lines_started = bisect_right(self._spans[row][cell], offset, key=lambda span: span[0])
        return self._tops[row] + max(0, lines_started - 1)

    def row_at(self, line: int | None) -> Row | None:
        if line is None or line >= self._tops[-1]:
            return None
        return self.rows[bisect_right(self._tops, line) - 1]

    def row_role(self, row: Row) -> str:
        """Return the role for the background of a whole row."""
        return ""

    def draw(self, line: int) -> Strip:
        if line >= self._tops[-1]:
            return Strip([])
        index = bisect_right(self._tops, line) - 1
        row, line_in_row = self.rows[index], line - self._tops[index]
        widths = _column_widths(row, self._wrap_width)
        widths[-1] = max(0, self._wrap_width - sum(widths[:-1]))  # The last cell pads the row.
        strips = []
        for cell, spans, width in zip(row.cells, self._spans[index], widths, strict=True):
            span = spans[line_in_row] if line_in_row < len(spans) else None
            strips.append(paint(self.app, cell, span, width, self.row_role(row)))
        return Strip.join(strips)

    def on_resize(self) -> None:
        if self.text_width != self._wrap_width:
            self._rewrap(self.text_width)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        width -= self.styles.scrollbar_size_vertical
        return self._tops[-1] if width == self._wrap_width else height_of(self.rows, width)

    def _rewrap(self, width: int) -> None:
        self.show_wrapped(self.rows, wrap_rows(self.rows, width) if width else [], width)
        if not width and self.display:
            self.refresh(layout=True)

    def _measure(self) -> None:
        self._tops = [0, *accumulate(max(map(len, spans)) for spans in self._spans)]
        size, height = Size(0, self._tops[-1]), self.styles.height
        fits = max(size.height, self.virtual_size.height) <= self.size.height and not (
            height and height.is_auto
        )
        if fits or not self.display:
            self.set_reactive(TextView.virtual_size, size)  # Assigning it would lay out the whole screen.
        else:
            self.virtual_size = size


def wrap_rows(rows: Sequence[Row], width: int) -> Spans:
    return [
        [
            wrap(cell.text, cell_width - cell.gutter_width)
            for cell, cell_width in zip(row.cells, _column_widths(row, width), strict=True)
        ]
        for row in rows
    ]


def height_of(rows: Sequence[Row], width: int) -> int:
    return sum(max(map(len, spans)) for spans in wrap_rows(rows, width))


def _column_widths(row: Row, total: int) -> list[int]:
    """Flexible cells get equal widths even in a row of odd width, so that the sides of a diff wrap alike."""
    flexible = sum(not cell.width for cell in row.cells)
    remaining = max(0, total - sum(cell.width for cell in row.cells))
    return [cell.width or remaining // flexible for cell in row.cells]


class Picker(TextView):
    """A TextView with a cursor that moves over its items. Rows leave their first column free for it."""

    BINDINGS = priority_bindings({"up": "step(-1)", "down": "step(1)", "enter": "choose"})

    class Highlighted(Message):
        """The cursor moved."""

    @dataclass
    class Selected(Message):
        index: int

    def __init__(self, id: str | None = None, classes: str | None = None, single_click: bool = False) -> None:
        super().__init__(id, classes)
        self.single_click = single_click
        self.cursor = 0
        self.count = 0

    def show(self, rows: Sequence[Row]) -> None:
        self.count = max((row.item + 1 for row in rows if row.item is not None), default=0)
        old_cursor, self.cursor = self.cursor, max(0, min(self.cursor, self.count - 1))
        super().show(rows)
        if self.cursor != old_cursor:
            self.repaint()

    def move_to(self, item: int) -> None:
        self.cursor = max(0, min(item, self.count - 1))
        if rows := [index for index, row in enumerate(self.rows) if row.item == self.cursor]:
            top = self.top_of(rows[0]) if self.cursor else 0
            self.scroll_to_lines(top, self.top_of(rows[-1] + 1) - top)
        self.repaint()
        self.post_message(self.Highlighted())

    def action_step(self, step: int) -> None:
        """Move the cursor. Past the first or last item, scroll instead."""
        if 0 <= self.cursor + step < self.count:
            self.move_to(self.cursor + step)
        else:
            self.scroll_relative(y=step, animate=False)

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
        return "cursor" if row.item == self.cursor and self.has_focus else ""

    def draw(self, line: int) -> Strip:
        strip, row = super().draw(line), self.row_at(line)
        if row is None or not self.row_role(row):
            return strip
        cursor = paint(self.app, Cell(gutter=[("▌", "key")]), (0, 0), 1, self.row_role(row))
        return Strip.join([cursor, strip.crop(1)])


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
            return self._paint([] if line else [(f" {self.empty_text}", "muted")])
        item, cursor, mark, row_role = self.items[index], " ", " ", ""
        if index == self.cursor:
            cursor = "▌"
            row_role = "cursor" if self.has_focus or not self.can_focus else "unfocused-cursor"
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
