"""The list of the timeline. It draws only the entries that are in view."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from rich.cells import cell_len
from textual import events
from textual.geometry import Size
from textual.strip import Strip

from persona_tui.model.errors import PersonaError
from persona_tui.ui.timeline.entry import Entry, RevisionEntry
from persona_tui.ui.widgets.background import derive
from persona_tui.ui.widgets.cells import Cell, Piece, clipped, joined, paint
from persona_tui.ui.widgets.text_view import LineView, in_order

_ONE_LINE_WIDTH = 54


class EntryList(LineView, can_focus=True):
    BINDINGS = [
        *in_order(newer="up,k", older="down,j", newest="home", oldest="end"),
        *in_order(page_newer="pageup", page_older="pagedown"),
    ]

    def __init__(self, on_move: Callable[[], object]) -> None:
        super().__init__(id="entries", classes="frame")
        self.moved = on_move
        self.entries: Sequence[Entry] = ()
        self.cursor = 0
        self.marked: Entry | None = None
        self.empty_text = "Reading the history…"

    @property
    def current(self) -> Entry | None:
        return self.entries[self.cursor] if self.entries else None

    @property
    def lines_each(self) -> int:
        return 1 if self.text_width >= _ONE_LINE_WIDTH else 2

    def show(self, entries: Sequence[Entry], keep_cursor: bool) -> None:
        places = {entry.key: place for place, entry in enumerate(entries)}
        kept = places.get(self.current.key, 0) if keep_cursor and self.current else 0
        # A marked revision stays marked while a search hides it. A marked draft goes with the draft.
        if self.marked and self.marked.key in places:
            self.marked = entries[places[self.marked.key]]
        elif not isinstance(self.marked, RevisionEntry):
            self.marked = None
        self.entries = entries
        self.on_resize()
        self.move_to(kept)

    def move_to(self, cursor: int) -> None:
        self.cursor = max(0, min(cursor, len(self.entries) - 1))
        self.reveal(self.cursor * self.lines_each, self.lines_each)
        self.repaint()
        self.moved()

    def on_resize(self) -> None:
        self.virtual_size = Size(0, max(1, len(self.entries) * self.lines_each))
        self.repaint()
        self._find_flags()

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self._find_flags()

    def on_click(self, event: events.Click) -> None:
        if (line := self.line_at(event)) is not None and line // self.lines_each < len(self.entries):
            self.move_to(line // self.lines_each)

    def action_newer(self) -> None:
        self.move_to(self.cursor - 1)

    def action_older(self) -> None:
        self.move_to(self.cursor + 1)

    def action_newest(self) -> None:
        self.move_to(0)

    def action_oldest(self) -> None:
        self.move_to(len(self.entries))

    def action_page_newer(self) -> None:
        self.move_to(self.cursor - self.size.height // self.lines_each)

    def action_page_older(self) -> None:
        self.move_to(self.cursor + self.size.height // self.lines_each)

    def draw(self, line: int) -> Strip:
        place, half = divmod(line, self.lines_each)
        if place >= len(self.entries):
            return self._line([] if line else [(f" {self.empty_text}", "muted")], "")
        entry, is_current = self.entries[place], place == self.cursor
        is_marked = self.marked is not None and self.marked.key == entry.key and not half
        signs = [("▌" if is_current else " ", "key"), ("◆" if is_marked else " ", "accent")]
        (tag, role), (when, who) = entry.tag, entry.byline
        who = clipped(who, 12 if self.lines_each == 1 else 20)
        head = [(f"{tag:<6}", role), (f"{when:<8}{who}{' ' * (13 - cell_len(who))}", "muted")]
        pieces = (
            head + entry.summary()
            if self.lines_each == 1
            else [("  ", ""), *entry.summary()]
            if half
            else head
        )
        return self._line(signs + pieces, ("cursor" if self.has_focus else "resting-cursor") * is_current)

    def _line(self, pieces: Sequence[Piece], under: str) -> Strip:
        cell = joined(*pieces)
        text = clipped(cell.text, self.text_width)
        return paint(self.app, Cell(text, cell.marks), (0, len(text)), self.text_width, under)

    def _find_flags(self) -> None:
        """For the entries on screen only, as it takes parsing."""
        top = self.scroll_offset.y // self.lines_each
        shown = (e for e in self.entries[top : top + self.size.height] if isinstance(e, RevisionEntry))
        wanted = [entry for entry in shown if entry.index not in entry.timeline.flags]

        def look() -> None:
            with suppress(PersonaError):  # The diff says what is wrong with the history.
                for entry in wanted:
                    entry.timeline.touched(entry.index)

        if wanted:
            derive(self, "flags", look, lambda _: self.repaint(), delay=0.02)
