"""The list of the timeline: the draft, then the revisions, newest first."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from textual import events
from textual.geometry import Size
from textual.strip import Strip

from persona_tui.model.errors import PersonaError
from persona_tui.store.timeline import Timeline
from persona_tui.ui.widgets.background import derive
from persona_tui.ui.widgets.cells import Cell, Piece, clipped, joined, paint
from persona_tui.ui.widgets.text_view import LineView, in_order

_UNITS = ((365 * 86400, "y"), (30 * 86400, "mo"), (86400, "d"), (3600, "h"), (60, "min"))
_ONE_LINE_WIDTH = 54


def ago(when: float) -> str:
    seconds = time.time() - when
    return next((f"{int(seconds // size)} {unit}" for size, unit in _UNITS if seconds >= size), "now")


class EntryList(LineView, can_focus=True):
    """An entry is an index into the timeline; the one past its end is the draft."""

    BINDINGS = [
        *in_order(newer="up,k", older="down,j", newest="home", oldest="end"),
        *in_order(page_newer="pageup", page_older="pagedown"),
    ]

    def __init__(self, timeline: Timeline, on_move: Callable[[], object]) -> None:
        super().__init__(id="entries")
        self.timeline = timeline
        self.moved = on_move
        self.entries: Sequence[int] = ()
        self.cursor = 0
        self.marked: int | None = None
        self.draft_note = ""
        self.draft_flags: Sequence[str] = ()
        self.empty_text = "Reading the history…"

    @property
    def current(self) -> int | None:
        return self.entries[self.cursor] if self.entries else None

    @property
    def lines_each(self) -> int:
        return 1 if self.text_width >= _ONE_LINE_WIDTH else 2

    def show(self, entries: Sequence[int], keep: int | None) -> None:
        self.entries = entries
        self.on_resize()
        self.move_to(entries.index(keep) if keep is not None and keep in entries else 0)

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
        head, tail = self._pieces(entry)
        sign = (
            ("▌" if is_current else " ", "key"),
            ("◆" if entry == self.marked and not half else " ", "accent"),
        )
        pieces = [*head, (" ", ""), *tail] if self.lines_each == 1 else [("  ", ""), *tail] if half else head
        return self._line([*sign, *pieces], ("cursor" if self.has_focus else "resting-cursor") * is_current)

    def _pieces(self, entry: int) -> tuple[list[Piece], list[Piece]]:
        """Who and when, then what."""
        revisions = self.timeline.revisions
        width = max(5, len(str(len(revisions))) + 1)
        if entry == len(revisions):
            warnings = [(f"⚠ {flag} ", "warning") for flag in self.draft_flags]
            return [("draft".ljust(width), "accent"), (" unsaved".ljust(20), "muted")], [
                *warnings,
                (self.draft_note, ""),
            ]
        revision = revisions[entry]
        author = clipped(revision.author, 12 if self.lines_each == 1 else 20)
        head = [
            (f"r{revision.number}".ljust(width), "heading"),
            (f" {ago(revision.time):<7}{author:<12}", "muted"),
        ]
        tail = [(f"⚠ {flag} ", "warning") for flag in self.timeline.flags.get(entry, ())]
        if name := self.timeline.names.get(revision.number):
            tail.insert(0, (f"[{name}] ", "accent"))
        return head, [*tail, (revision.note.partition("\n")[0], "")]

    def _line(self, pieces: Sequence[Piece], under: str) -> Strip:
        cell = joined(*pieces)
        text = clipped(cell.text, self.text_width)
        return paint(self.app, Cell(text, cell.marks), (0, len(text)), self.text_width, under)

    def _find_flags(self) -> None:
        """For the entries on screen only, as it takes parsing."""
        timeline, top = self.timeline, self.scroll_offset.y // self.lines_each
        shown = self.entries[top : top + self.size.height]
        wanted = [entry for entry in shown if entry < len(timeline.revisions) and entry not in timeline.flags]

        def look() -> None:
            with suppress(PersonaError):  # The diff says what is wrong with the history.
                for entry in wanted:
                    timeline.touched(entry)

        if wanted:
            derive(self, "flags", look, lambda _: self.repaint(), delay=0.02)
