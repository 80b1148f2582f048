"""The library's list."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import takewhile
from pathlib import Path

from rich.cells import cell_len
from textual import events

from persona_tui.store.library.listing import LibraryEntry
from persona_tui.ui.library.search import Found
from persona_tui.ui.widgets.cells import Piece, clipped
from persona_tui.ui.widgets.cursor_list import CursorList

_TAG_WIDTH = 10
_ORIGIN_WIDTH = 40


class PersonaList(CursorList[Found], can_focus=False):
    def __init__(self, on_move: Callable[[], object], on_open: Callable[[], object]) -> None:
        super().__init__(on_move, "personas")
        self.opened = on_open
        self.marked: LibraryEntry | None = None
        self.drafted: Collection[Path] = ()
        self._namesakes: dict[str, list[Path]] = {}

    def fill(self, items: Sequence[Found], cursor: int) -> None:
        self._namesakes = defaultdict(list)
        for item in items:
            self._namesakes[item.listed.label].append(item.listed.path)
        super().fill(items, cursor)

    def is_marked(self, item: Found) -> bool:
        return self.marked is not None and self.marked.path == item.listed.path

    def pieces(self, item: Found, line: int) -> Sequence[Piece]:
        listed = item.listed
        origin = f"{listed.origin:<8}" if self.text_width >= _ORIGIN_WIDTH else ""
        room = self.text_width - 3 - _TAG_WIDTH - len(origin)
        tag, role = self._tag(listed)
        place = _place(listed.path, self._namesakes[listed.label])
        if place and not origin and role == "muted" and not listed.is_archived:
            tag, room = "", room + _TAG_WIDTH  # In a narrow list, where it is matters more than its format.
        name = clipped(listed.label, room - min(cell_len(place) + bool(place), room // 2))
        # Backwards, to keep its end.
        place = " " + clipped(place[::-1], room - cell_len(name) - 1)[::-1] if place else ""
        look = "faint" if listed.is_archived else ""
        letters = [(letter, "accent" if n in item.letters else look) for n, letter in enumerate(name)]
        return [
            *letters,
            (place + " " * (room + 1 - cell_len(name + place)), "muted"),
            (tag and f"{tag:<{_TAG_WIDTH}}", role),
            (origin, "faint"),
        ]

    def _tag(self, listed: LibraryEntry) -> Piece:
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


def _place(path: Path, namesakes: Sequence[Path]) -> str:
    """The stretch of a path in which it differs from the others."""
    if len(namesakes) < 2:
        return ""
    head = _shared(one.parts for one in namesakes)
    tail = _shared(one.parts[head:][::-1] for one in namesakes)
    return "/".join(path.parts[head : len(path.parts) - tail]) or "."


def _shared(paths: Iterable[Sequence[str]]) -> int:
    """How many parts they all start with."""
    return len(list(takewhile(lambda parts: len(set(parts)) == 1, zip(*paths, strict=False))))
