"""The base of the read-only views, which can be of any length because they draw only the visible lines."""

from rich.style import Style
from textual import events
from textual.actions import SkipAction
from textual.cache import LRUCache
from textual.geometry import Region
from textual.scroll_view import ScrollView
from textual.strip import Strip

from persona_tui.ui.widgets.bindings import priority_bindings

_CACHED_LINES = 400


class LineView(ScrollView):
    """Draws lines on demand and caches the recent ones. Subclasses implement `draw`."""

    BINDINGS = priority_bindings({"home": "first", "end": "last"})

    def __init__(self, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self._strips: LRUCache[tuple[int, int], Strip] = LRUCache(_CACHED_LINES)  # By line and width.
        self._base_style: Style | None = None
        self._drawn_width = 0

    @property
    def text_width(self) -> int:
        return self.scrollable_content_region.width

    def draw(self, line: int) -> Strip:
        raise NotImplementedError

    def action_first(self) -> None:
        self.scroll_home(animate=False, immediate=True)

    def action_last(self) -> None:
        self.scroll_end(animate=False, immediate=True)

    def action_scroll_up(self) -> None:
        self._scroll_at_once(-1)

    def action_scroll_down(self) -> None:
        self._scroll_at_once(1)

    def _scroll_at_once(self, lines: int) -> None:
        """Textual waits for the next refresh, and so loses some keys of a burst."""
        if not self.allow_vertical_scroll:
            raise SkipAction
        self.scroll_to(y=self.scroll_target_y + lines, animate=False, immediate=True)

    def repaint(self, lines: range | None = None) -> None:
        """Redraw these lines, or all of them."""
        if lines is None or not self.size:  # A hidden view has no region to refresh.
            self._strips.clear()
            self.refresh()
            return
        for line, width in list(self._strips.keys()):
            if line in lines:
                self._strips.discard((line, width))
        region = Region(0, lines.start - self.scroll_offset.y, self.size.width, len(lines))
        if visible_part := region.intersection(self.size.region):
            self.refresh(visible_part)

    def scroll_to_lines(self, line: int, height: int = 1) -> None:
        height = min(height, self.size.height)
        self.scroll_to_region(Region(0, line, 1, height), animate=False, force=True, immediate=True)

    def line_at(self, event: events.MouseEvent) -> int | None:
        offset = event.get_content_offset(self)
        if offset is None:
            return None
        return offset.y + self.scroll_offset.y

    def notify_style_update(self) -> None:
        self._strips.clear()
        self._base_style = None
        super().notify_style_update()

    def render_lines(self, crop: Region) -> list[Strip]:
        self._drawn_width = self.text_width
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        line = y + self.scroll_offset.y
        width = self._drawn_width
        strip = self._strips.get((line, width))
        if strip is None:
            self._base_style = self._base_style or self.rich_style
            strip = self.draw(line).adjust_cell_length(width).apply_style(self._base_style)
            self._strips[line, width] = strip
        return strip
