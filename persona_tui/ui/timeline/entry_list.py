"""The widget that lists the timeline's entries."""

from collections.abc import Sequence
from contextlib import suppress

from rich.cells import cell_len

from persona_tui.model.errors import PersonaError
from persona_tui.ui.timeline.entries import DraftEntry, ProposalEntry, RevisionEntry, TimelineEntry
from persona_tui.ui.widgets.cells import Piece
from persona_tui.ui.widgets.cursor_list import CursorList
from persona_tui.ui.widgets.workers import compute_in_thread
from persona_tui.ui.widgets.wrapping import clipped

_MIN_ONE_LINE_WIDTH = 54  # In a narrower list, an entry's summary goes on a second line.
_TAG_WIDTH = 6
_AGE_WIDTH = 8
_AUTHOR_WIDTH = 12
_TWO_LINE_AUTHOR_WIDTH = 20


class EntryList(CursorList[TimelineEntry], can_focus=True):
    def __init__(self) -> None:
        super().__init__("entries", "frame")
        self.marked: TimelineEntry | None = None
        self.empty_text = "Reading the history…"
        self._is_waiting_for_diff = True

    @property
    def item_height(self) -> int:
        return 1 if self.text_width >= _MIN_ONE_LINE_WIDTH else 2

    def show_entries(self, entries: Sequence[TimelineEntry], keep_cursor: bool) -> None:
        marked_index = _index_of(self.marked, entries)
        if marked_index is not None:
            self.marked = entries[marked_index]
        elif isinstance(self.marked, DraftEntry | ProposalEntry):
            self.marked = None  # A revision, by contrast, stays marked while a search hides it.
        cursor = 0
        if keep_cursor:
            cursor = _index_of(self.current, entries) or 0
        self._is_waiting_for_diff = True
        self.show(entries, cursor)

    def set_mark(self, entry: TimelineEntry | None) -> None:
        self.marked = entry
        self.move_to(self.cursor)  # Draws the list again, and has the diff updated.

    def load_flags(self) -> None:
        """Call this once the diff is shown. For a long persona, loading the flags first would delay it."""
        self._is_waiting_for_diff = False
        self._load_visible_flags()

    def is_marked(self, item: TimelineEntry) -> bool:
        return self.marked is not None and self.marked.key == item.key

    def item_line(self, item: TimelineEntry, line: int) -> Sequence[Piece]:
        if line == 1:
            return [("  ", ""), *item.summary()]
        if self.item_height == 1:
            return _leading_columns(item, _AUTHOR_WIDTH) + item.summary()
        return _leading_columns(item, _TWO_LINE_AUTHOR_WIDTH)

    def on_resize(self) -> None:
        self._load_visible_flags()

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self._load_visible_flags()

    def _load_visible_flags(self) -> None:
        """Finding a revision's flags means parsing it, so do that only for those on screen."""
        if self._is_waiting_for_diff:
            return
        top = self.scroll_offset.y // self.item_height
        unparsed = []
        for entry in self.items[top : top + self.size.height]:
            if isinstance(entry, RevisionEntry) and entry.index not in entry.timeline.changes:
                unparsed.append(entry)

        def load() -> None:
            with suppress(PersonaError):  # The diff reports what is wrong with the history.
                for revision_entry in unparsed:
                    revision_entry.flags()

        if unparsed:
            compute_in_thread(self, "flags", load, lambda _: self.repaint())


def _index_of(wanted: TimelineEntry | None, entries: Sequence[TimelineEntry]) -> int | None:
    if wanted is None:
        return None
    key = wanted.key
    for index, entry in enumerate(entries):
        if entry.key == key:
            return index
    return None


def _leading_columns(entry: TimelineEntry, max_author_width: int) -> list[Piece]:
    """Return the entry's tag, age and author, each padded to its column."""
    tag, tag_role = entry.tag
    author = clipped(entry.author, max_author_width)
    padding = " " * (_AUTHOR_WIDTH + 1 - cell_len(author))
    return [(tag.ljust(_TAG_WIDTH), tag_role), (entry.age.ljust(_AGE_WIDTH) + author + padding, "muted")]
