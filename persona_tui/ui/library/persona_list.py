"""The library's list."""

from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from rich.cells import cell_len
from textual import events

from persona_tui.store.library.listing import Listed
from persona_tui.ui.library.search import Found
from persona_tui.ui.widgets.cells import Piece, clipped
from persona_tui.ui.widgets.cursor_list import CursorList

_TAG_WIDTH = 10
_ORIGIN_WIDTH = 40


class PersonaList(CursorList[Found], can_focus=False):
    def __init__(self, on_move: Callable[[], object], on_open: Callable[[], object]) -> None:
        super().__init__(on_move, "personas")
        self.opened = on_open
        self.marked: Listed | None = None
        self.drafted: Collection[Path] = ()

    def is_marked(self, item: Found) -> bool:
        return self.marked is not None and self.marked.path == item.listed.path

    def pieces(self, item: Found, line: int) -> Sequence[Piece]:
        listed = item.listed
        origin = f"{listed.origin:<8}" if self.text_width >= _ORIGIN_WIDTH else ""
        room = self.text_width - 3 - _TAG_WIDTH - len(origin)
        name = clipped(listed.label, room)
        look = "faint" if listed.is_archived else ""
        letters = [(letter, "accent" if n in item.letters else look) for n, letter in enumerate(name)]
        tag, role = self._tag(listed)
        return [
            *letters,
            (" " * (room + 1 - cell_len(name)), ""),
            (f"{tag:<{_TAG_WIDTH}}", role),
            (origin, "faint"),
        ]

    def _tag(self, listed: Listed) -> Piece:
        if listed.error:
            return "✗ broken", "error"
        if listed.file is None:
            return "…", "faint"
        if listed.file.real_path in self.drafted:
            return "● unsaved", "warning"
        return "archived" if listed.is_archived else listed.file.format.name, "muted"

    def on_click(self, event: events.Click) -> None:
        if event.chain > 1:
            self.opened()
