"""The list of the timeline."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from rich.cells import cell_len

from persona_tui.model.errors import PersonaError
from persona_tui.ui.timeline.entry import Entry, RevisionEntry
from persona_tui.ui.widgets.background import derive
from persona_tui.ui.widgets.cells import Piece, clipped
from persona_tui.ui.widgets.cursor_list import CursorList
from persona_tui.ui.widgets.text_view import in_order

_ONE_LINE_WIDTH = 54


class EntryList(CursorList[Entry], can_focus=True):
    BINDINGS = in_order(
        **{"step(-1)": "up,k", "step(1)": "down,j", "page(-1)": "pageup", "page(1)": "pagedown"},
        newest="home",
        oldest="end",
    )

    def __init__(self, on_move: Callable[[], object]) -> None:
        super().__init__(on_move, "entries", "frame")
        self.marked: Entry | None = None
        self.empty_text = "Reading the history…"

    @property
    def lines_each(self) -> int:
        return 1 if self.text_width >= _ONE_LINE_WIDTH else 2

    def show(self, entries: Sequence[Entry], keep_cursor: bool) -> None:
        def place_of(wanted: Entry | None) -> int | None:
            return (
                next((n for n, entry in enumerate(entries) if entry.key == wanted.key), None)
                if wanted
                else None
            )

        # A marked revision stays marked while a search hides it. A marked draft goes with the draft.
        if (marked := place_of(self.marked)) is not None:
            self.marked = entries[marked]
        elif not isinstance(self.marked, RevisionEntry):
            self.marked = None
        self.fill(entries, place_of(self.current if keep_cursor else None) or 0)

    def is_marked(self, item: Entry) -> bool:
        return self.marked is not None and self.marked.key == item.key

    def pieces(self, item: Entry, line: int) -> Sequence[Piece]:
        (tag, role), (when, who) = item.tag, item.byline
        who = clipped(who, 12 if self.lines_each == 1 else 20)
        head = [(f"{tag:<6}", role), (f"{when:<8}{who}{' ' * (13 - cell_len(who))}", "muted")]
        if self.lines_each == 1:
            return head + item.summary()
        return [("  ", ""), *item.summary()] if line else head

    def on_resize(self) -> None:
        super().on_resize()
        self._find_flags()

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self._find_flags()

    def action_newest(self) -> None:
        self.move_to(0)

    def action_oldest(self) -> None:
        self.move_to(len(self.items))

    def _find_flags(self) -> None:
        """For the entries on screen only, as it takes parsing."""
        top = self.scroll_offset.y // self.lines_each
        shown = (e for e in self.items[top : top + self.size.height] if isinstance(e, RevisionEntry))
        wanted = [entry for entry in shown if entry.index not in entry.timeline.flags]

        def look() -> None:
            with suppress(PersonaError):  # The diff says what is wrong with the history.
                for entry in wanted:
                    entry.timeline.touched(entry.index)

        if wanted:
            derive(self, "flags", look, lambda _: self.repaint(), delay=0.02)
