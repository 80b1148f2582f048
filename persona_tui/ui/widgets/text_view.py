"""Read-only text of any length: rows of wrapped cells, of which only the visible lines are drawn."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.cache import LRUCache
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from persona_tui.model.sequences import shared_ends
from persona_tui.ui.widgets.cells import Cell, paint, wrap

Spans = list[list[list[tuple[int, int]]]]
"""For each row and each of its cells, the span of each line."""


def in_order(**actions: str) -> list[BindingType]:
    """Bindings that act at once, and so in the order in which a burst of keys was typed."""
    return [Binding(keys, action, show=False, priority=True) for action, keys in actions.items()]


@dataclass(frozen=True, slots=True)
class Row:
    cells: Sequence[Cell]
    item: int | None = None
    """What the row stands for, if a click or the cursor can choose it."""


def note(text: str, role: str = "muted") -> Row:
    return Row([Cell(text, role=role)])


class LineView(ScrollView):
    """Draws lines on demand and keeps the recent ones."""

    def __init__(self, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self._strips: LRUCache[tuple[int, int], Strip] = LRUCache(400)
        self._ground: Style | None = None
        self._drawn_width = 0

    @property
    def text_width(self) -> int:
        return self.scrollable_content_region.width

    def draw(self, line: int) -> Strip:
        raise NotImplementedError

    def repaint(self, lines: range | None = None) -> None:
        """Just these lines, or all."""
        if lines is None or not self.size:  # While hidden it has no region, yet keeps what it drew.
            self._strips.clear()
            self.refresh()
            return
        for key in [key for key in self._strips.keys() if key[0] in lines]:  # noqa: SIM118 - it is no dict.
            self._strips.discard(key)
        top = self.scroll_offset.y
        if region := Region(0, lines.start - top, self.size.width, len(lines)).intersection(self.size.region):
            self.refresh(region)

    def notify_style_update(self) -> None:
        self._strips.clear()
        self._ground = None
        super().notify_style_update()

    def render_lines(self, crop: Region) -> list[Strip]:
        self._drawn_width = self.text_width
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        line, width = y + self.scroll_offset.y, self._drawn_width
        if (strip := self._strips.get((line, width))) is None:
            self._ground = self._ground or self.rich_style
            strip = self.draw(line).adjust_cell_length(width).apply_style(self._ground)
            self._strips[line, width] = strip
        return strip

    def reveal(self, line: int, height: int = 1) -> None:
        height = min(height, self.size.height)
        self.scroll_to_region(Region(0, line, 1, height), animate=False, force=True, immediate=True)

    def line_at(self, event: events.MouseEvent) -> int | None:
        offset = event.get_content_offset(self)
        return None if offset is None else offset.y + self.scroll_offset.y


class TextView(LineView, can_focus=True):
    def __init__(self, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id, classes)
        self.rows: Sequence[Row] = ()
        self._wrapped_at = 0
        self._spans: Spans = []
        self._tops = [0]

    def show(self, rows: Sequence[Row]) -> None:
        """Only the rows between the first and the last that differ are wrapped and drawn again."""
        old, self.rows, width = self.rows, rows, self._wrapped_at
        head, tail = shared_ends(old, rows)
        if head == len(old) == len(rows):
            return None
        if not width:
            return self._lay_out(width)
        height = self._tops[-1]
        self._spans[head : len(old) - tail] = spans_of(rows[head : len(rows) - tail], width)
        self._stack()
        end = self._tops[len(rows) - tail] if self._tops[-1] == height else max(height, self._tops[-1])
        return self.repaint(range(self._tops[head], end))

    def show_wrapped(self, rows: Sequence[Row], spans: Spans, width: int) -> None:
        """Rows that `spans_of` has wrapped already, perhaps in a thread."""
        self.rows, self._spans, self._wrapped_at = rows, spans, width
        self._stack()
        self.repaint()

    def on_resize(self) -> None:
        if self.text_width != self._wrapped_at:
            self._lay_out(self.text_width)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        width -= self.styles.scrollbar_size_vertical
        return self._tops[-1] if width == self._wrapped_at else self.height_of(self.rows, width)

    def height_of(self, rows: Sequence[Row], width: int) -> int:
        return sum(max(map(len, _wrapped(row, width))) for row in rows)

    def top_of(self, row: int, cell: int = 0, offset: int = 0) -> int:
        """The line on which an offset of a cell is drawn."""
        if row >= len(self._spans):
            return self._tops[-1]
        return self._tops[row] + max(0, bisect_right(self._spans[row][cell], (offset, 1 << 60)) - 1)

    def row_at(self, line: int | None) -> Row | None:
        return (
            None if line is None or line >= self._tops[-1] else self.rows[bisect_right(self._tops, line) - 1]
        )

    def under(self, row: Row) -> str:
        return ""

    def draw(self, line: int) -> Strip:
        if line >= self._tops[-1]:
            return Strip([])
        index = bisect_right(self._tops, line) - 1
        row, depth = self.rows[index], line - self._tops[index]
        return Strip.join(
            paint(self.app, cell, spans[depth] if depth < len(spans) else None, width, self.under(row))
            for cell, spans, width in zip(
                row.cells, self._spans[index], _widths(row, self._wrapped_at), strict=True
            )
        )

    def _lay_out(self, width: int) -> None:
        self._wrapped_at = width
        self._spans = spans_of(self.rows, width) if width else []
        self._stack()
        self.repaint()
        if not width:
            self.refresh(layout=True)

    def _stack(self) -> None:
        self._tops = [0, *accumulate(max(map(len, spans)) for spans in self._spans)]
        self.virtual_size = Size(0, self._tops[-1])


def spans_of(rows: Sequence[Row], width: int) -> Spans:
    return [_wrapped(row, width) for row in rows]


def _widths(row: Row, total: int) -> list[int]:
    shared = sum(not cell.width for cell in row.cells)
    left = max(0, total - sum(cell.width for cell in row.cells))
    widths = [cell.width or left // shared for cell in row.cells]
    return [*widths[:-1], max(0, total - sum(widths[:-1]))]


def _wrapped(row: Row, total: int) -> list[list[tuple[int, int]]]:
    shared = sum(not cell.width for cell in row.cells) or 1
    # Equal cells wrap alike even when the row's width is odd, so that the sides of a diff stay level.
    share = (total - sum(cell.width for cell in row.cells)) // shared
    return [wrap(cell.text, (cell.width or share) - cell.gutter_width) for cell in row.cells]
