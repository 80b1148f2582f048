"""The Library screen: a searchable list of personas, beside the sheet of one or a diff of two."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Collection, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from rich.cells import cell_len
from textual import events, on
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.fuzzy import FuzzySearch
from textual.message import Message

from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.model.sequences import shared_ends
from persona_tui.model.text import counted, unaccented
from persona_tui.render.sheet import character_sheet
from persona_tui.review.diff import View, side
from persona_tui.store.kept_drafts import drafted_paths
from persona_tui.store.library import archive, create, listing
from persona_tui.store.library.listing import LibraryEntry
from persona_tui.store.locations import abbreviated
from persona_tui.store.persona_file import RENAME, PersonaFile
from persona_tui.store.save import Change
from persona_tui.ui.actions import bindings
from persona_tui.ui.base import BaseApp, Pane
from persona_tui.ui.flows.builder import Builder
from persona_tui.ui.loaders import LibraryLoader, library_folder
from persona_tui.ui.widgets.dialogs import Option, Question, TextQuestion
from persona_tui.ui.widgets.diff_view import Comparison, DiffView
from persona_tui.ui.widgets.text import MARGIN, Piece, clipped, framed, view_tabs
from persona_tui.ui.widgets.text_box import TextBox
from persona_tui.ui.widgets.views import CursorList, Row, TextView, prompt_rows, text_row
from persona_tui.ui.widgets.workers import compute_in_thread, start_worker

_VIEWS = (View.FIELDS, View.PROMPT, View.SOURCE)
_ORIGIN_ORDER = {"folder": -2, "library": -1, "recent": 1, "draft": 2}  # A runtime's home file has 0.
_MAX_LIST_WAIT_SECONDS = 5
_TAG_WIDTH = 10
_MIN_WIDTH_FOR_ORIGIN = 40
_MAX_FUZZY_CHARACTERS = 32  # The matcher tries every placement of the letters, which is slow in a long name.


# Search


class SearchHit(NamedTuple):
    entry: LibraryEntry
    score: float
    offsets: Sequence[int]  # Of the matched letters in its name.


def search(entries: Iterable[LibraryEntry], query: str) -> list[SearchHit]:
    """Sort by score, then origin, then name. Archived personas come last."""
    words, matcher = unaccented(query).split(), FuzzySearch()

    def order(hit: SearchHit) -> tuple[bool, float, int, str]:
        entry = hit.entry
        return entry.is_archived, -hit.score, _ORIGIN_ORDER.get(entry.origin, 0), unaccented(entry.name)

    return sorted((hit for entry in entries if (hit := _match(entry, words, matcher))), key=order)


def _match(entry: LibraryEntry, words: Sequence[str], matcher: FuzzySearch) -> SearchHit | None:
    """Each word must match the name loosely, or else occur in the description, domains or keywords."""
    name, total, all_offsets = unaccented(entry.name), 0.0, list[int]()
    for word in words:
        score, offsets = matcher.match(word, name if word in name else name[:_MAX_FUZZY_CHARACTERS])
        if not score and word not in entry.words:
            return None
        total += score
        all_offsets += offsets
    return SearchHit(entry, total, all_offsets)


# The list


class PersonaList(CursorList[SearchHit], can_focus=False):
    class Opened(Message):
        """The persona under the cursor was double-clicked."""

    def __init__(self) -> None:
        super().__init__("personas")
        self.marked: LibraryEntry | None = None
        self.unsaved: Collection[Path] = ()
        self._paths_by_label: dict[str, list[Path]] = {}

    @property
    def selected(self) -> LibraryEntry | None:
        return self.current.entry if self.current else None

    def show(self, items: Sequence[SearchHit], cursor: int) -> None:
        self._paths_by_label = defaultdict(list)
        for hit in items:
            self._paths_by_label[hit.entry.label].append(hit.entry.path)
        super().show(items, cursor)

    def is_marked(self, item: SearchHit) -> bool:
        return self.marked is not None and self.marked.path == item.entry.path

    def item_line(self, item: SearchHit, line: int) -> Sequence[Piece]:
        entry = item.entry
        origin = f"{entry.origin:<8}" if self.text_width >= _MIN_WIDTH_FOR_ORIGIN else ""
        tag, tag_role = self._tag(entry)
        tag = tag.ljust(_TAG_WIDTH)
        location = _distinguishing_part(entry.path, self._paths_by_label[entry.label])
        if location and not origin and tag_role == "muted" and not entry.is_archived:
            tag = ""  # In a narrow list, the location matters more than the format.
        room = self.text_width - 3 - len(tag) - len(origin)
        name = clipped(entry.label, room - min(cell_len(location) + 1, room // 2) if location else room)
        if location:  # It is clipped backwards, to keep its end.
            location = " " + clipped(location[::-1], room - cell_len(name) - 1)[::-1]
        role = "faint" if entry.is_archived else ""
        letters = [(letter, "accent" if index in item.offsets else role) for index, letter in enumerate(name)]
        padding = " " * (room + 1 - cell_len(name + location))
        return [*letters, (location + padding, "muted"), (tag, tag_role), (origin, "faint")]

    def _tag(self, entry: LibraryEntry) -> Piece:
        if entry.origin == "draft" and entry.error:
            return "● no file", "warning"
        if entry.error:
            return "✗ broken", "error"
        if entry.file is None:
            return "…", "faint"
        if entry.file.real_path in self.unsaved:
            return "● unsaved", "warning"
        return "archived" if entry.is_archived else entry.file.format.name, "muted"

    def on_click(self, event: events.Click) -> None:
        if event.chain > 1:
            self.post_message(self.Opened())


def _distinguishing_part(path: Path, all_paths: Sequence[Path]) -> str:
    """Return the path without the start and the end that all the paths share."""
    if len(all_paths) < 2:
        return ""
    head = _common_prefix_length([other.parts for other in all_paths])
    tail = _common_prefix_length([other.parts[head:][::-1] for other in all_paths])
    return "/".join(path.parts[head : len(path.parts) - tail]) or "."


def _common_prefix_length(sequences: Sequence[tuple[str, ...]]) -> int:
    head, _ = shared_ends(min(sequences), max(sequences))  # The others sort between these two.
    return head


class Finder(Vertical):
    """The search box keeps the focus, and the arrow keys move in the list below it."""

    BINDINGS = CursorList.BINDINGS

    def action_step(self, items: int) -> None:
        self.query_one(PersonaList).action_step(items)

    def action_page(self, pages: int) -> None:
        self.query_one(PersonaList).action_page(pages)


# The screen


class LibraryPane(Pane):
    SCOPE = "library"
    BINDINGS = bindings(SCOPE)
    VIEWS = tuple(view.value for view in _VIEWS)

    def compose(self) -> ComposeResult:
        self.loader, self.builder = LibraryLoader(self.state), Builder(self.app)
        self.search_box = TextBox(one_line=True, id="search", placeholder="Type to search", soft_wrap=False)
        self.list = PersonaList()
        self.finder = framed(Finder(self.search_box, self.list, id="finder"), "Library")
        self.sheet, self.diff = TextView(), DiffView()
        self.detail = Vertical(self.sheet, self.diff, id="sheet", classes="frame")
        self.diff.display = False
        self._select_when_listed: Path | None = None
        yield from (self.finder, self.detail)

    def enter(self) -> None:
        self.screen.set_focus(self.search_box)
        if self.app.routing:
            self.app.routing.clear_pools()  # Personas are added and archived here.
        self._reload(self.state.current.file.real_path if self.state.current else None)

    def set_view(self, view: int) -> None:
        self.view = view
        self._show_detail()

    def open_selected(self, screen: str) -> None:
        self.app.start_flow(self._run_on_selected, partial(_open, screen=screen))

    def on_text_box_edited(self) -> None:
        self._select_when_listed = None
        self._show_list(keep_cursor=False)

    @on(PersonaList.Opened)
    def action_open(self) -> None:
        self.open_selected("edit")

    def action_new(self) -> None:
        self.app.start_flow(self.builder.run)

    def action_duplicate(self) -> None:
        self.app.start_flow(self._run_on_selected, _duplicate)

    def action_rename(self) -> None:
        self.app.start_flow(self._run_on_selected, _rename)

    def action_archive(self) -> None:
        self.app.start_flow(self._run_on_selected, _toggle_archived)

    def action_mark(self) -> None:
        current = self.list.current
        self.list.marked = None if current is None or self.list.is_marked(current) else current.entry
        self.list.move_to(self.list.cursor)

    async def action_back(self) -> None:
        if self.list.marked or self.search_box.value:
            self.list.marked = None
            self.search_box.show("")
            self._show_list()
        elif self.state.current:
            await self.app.show_screen(self.state.last_screen)

    async def _run_on_selected(self, flow: Callable[[BaseApp, LibraryEntry], Awaitable[Path | None]]) -> None:
        """A flow that changes the list returns the path of the persona to select afterwards."""
        deadline = time.monotonic() + _MAX_LIST_WAIT_SECONDS
        while self.loader.is_loading and time.monotonic() < deadline:
            if self.list.items and not self._select_when_listed:
                break
            await asyncio.sleep(0.01)  # Fast keys arrive before the persona that they mean is listed.
        if self.list.selected is None:
            self.app.notify("There is no persona under the cursor.", severity="warning")
        elif path := await flow(self.app, self.list.selected):
            self.list.marked = None
            self._reload(path)

    def _reload(self, select: Path | None) -> None:
        self._select_when_listed, self.loader.is_loading = select, True
        self.search_box.show("")
        self._show_list()
        start_worker(self, "read", self._load, exclusive=True)

    async def _load(self) -> None:
        autosaved, sessions = await asyncio.to_thread(drafted_paths), self.state.sessions
        clean = {session.file.real_path for session in sessions if not session.draft.dirty}
        self.list.unsaved = (autosaved | {session.file.real_path for session in sessions}) - clean
        opened = [LibraryEntry(session.file.path.absolute(), "recent") for session in sessions]
        async for _ in self.loader.load(listing.candidates(library_folder(self.state), opened)):
            self._show_list()

    def _show_list(self, keep_cursor: bool = True) -> None:
        unwritten = [(one.file, one.draft.saved) for one in self.state.sessions if not one.exists]
        new = {file.real_path: LibraryEntry(file.path, "recent", file, saved) for file, saved in unwritten}
        entries = self.loader.entries | new
        hits = search(entries.values(), self.search_box.value)
        selected = None
        if self._select_when_listed in entries:
            selected, self._select_when_listed = entries[self._select_when_listed], None
        elif keep_cursor and self.list.cursor:  # A cursor on the first row stays there as personas arrive.
            selected = self.list.selected
        matches = (index for index, hit in enumerate(hits) if selected and hit.entry.path == selected.path)
        status = counted(len(entries), "persona")
        if self.search_box.value.strip():
            status = f"{len(hits):,} of {status}"
        if self.loader.is_loading:
            self.list.empty_text = "Looking…"
            status += " · reading…"
        else:
            self.list.empty_text = "Nothing matches." if entries else "No personas yet."
        self.list.show(hits, next(matches, 0))
        self.finder.border_subtitle = status

    @on(PersonaList.Highlighted)
    def _show_detail(self) -> None:
        selected, marked = self.list.selected, self.list.marked
        if selected and not selected.is_read:
            self.loader.read_next(selected)
        old, new = self._document_of(marked), self._document_of(selected)
        is_comparing = bool(marked and selected and marked.path != selected.path and old and new)
        if self.diff.display != is_comparing:
            self.sheet.display, self.diff.display = not is_comparing, is_comparing
        if marked and selected and is_comparing:
            self.detail.border_title = view_tabs(self.VIEWS, self.view)
            self.detail.border_subtitle = self.app.keymap.hint("library.next_view", "view")
            view = _VIEWS[self.view]

            def compare() -> Comparison:
                return Comparison.of(f"{marked.label} ◆", side(old, view), selected.label, side(new, view))

            compute_in_thread(self, "diff", compare, self.diff.show_comparison)
        else:
            self.detail.border_title, self.detail.border_subtitle = "Character sheet", ""
            self.sheet.show(self._sheet_rows(selected, new))

    def _document_of(self, entry: LibraryEntry | None) -> Document | None:
        """Return the draft if the persona is open with valid unsaved edits, and otherwise the file."""
        if entry is None:
            return None
        session = self.state.session_at(entry.file.real_path) if entry.file else None
        if session and session.draft.dirty and not session.draft.document.error:
            return session.draft.document
        return entry.document

    def _sheet_rows(self, entry: LibraryEntry | None, document: Document | None) -> list[Row]:
        if entry is None:
            return [text_row(f"{self.app.keymap.label('library.new')} builds a new persona.", gutter=MARGIN)]
        rows = []
        if self.list.marked:
            rows.append(text_row(" ◆ Marked. Move to another persona to compare the two.", "accent"))
        if document and entry.file:
            rows += prompt_rows(character_sheet(document, entry.slug))
        elif error := entry.error:
            line = f"Line {error.line}: " if error.line else ""
            rows.append(text_row(line + error.message, "error", [(" ✗ ", "")]))
        return [*rows, text_row(""), text_row(abbreviated(entry.path), "faint", MARGIN)]


# Flows on one persona


async def _open(app: BaseApp, entry: LibraryEntry, screen: str) -> None:
    await app.open_persona(await _file_of(app, entry), screen)


async def _duplicate(app: BaseApp, entry: LibraryEntry) -> Path | None:
    file = await _file_of(app, entry)
    document = await asyncio.to_thread(file.load)
    text = "The copy is of the saved file, and starts a history of its own."
    name = await _ask_name(app, "Duplicate", entry, text, f"{entry.name} copy")
    if name is None:
        return None
    created = await asyncio.to_thread(create.duplicate, file, document, name)
    app.notify_done(f"Made {abbreviated(created.file.path)}.", *created.notices, *created.saved.warnings)
    return created.file.real_path


async def _rename(app: BaseApp, entry: LibraryEntry) -> Path | None:
    file = await _file_of(app, entry)
    if "name" not in (await asyncio.to_thread(file.load)).values:
        raise PersonaError(f"This is {file.format.title}, which holds no name", "rename its file instead")
    text = "This is saved as a revision."
    if file.owns_folder:
        text += " Its folder moves, and its history follows."
    name = await _ask_name(app, "Rename", entry, text, entry.name)
    if name is None:
        return None

    def plan(current: Document, _: object) -> Change | None:
        renamed = current.with_values({"name": name})
        return None if renamed == current else Change(renamed, RENAME)

    saved = await asyncio.to_thread(file.save, plan)
    app.notify_done(f"Renamed to {name}.", *saved.warnings)
    await _update_session(app, file)
    return file.real_path


async def _toggle_archived(app: BaseApp, entry: LibraryEntry) -> Path | None:
    file = await _file_of(app, entry)
    text = f"It moves to {abbreviated(archive.destination(file).parent)}, with its history and any draft."
    if archive.is_archived(file):
        verb, outcome = "Bring back", "back"
    else:
        verb, outcome = "Archive", "archived"
        text += " It stays at the end of this list, where the same key brings it back."
    if await app.ask(Question(f"{verb} {entry.label}?", text, [Option(verb, "y")])) is None:
        return None
    warnings = await asyncio.to_thread(archive.toggle, file)
    app.notify_done(f"{entry.label} is {outcome}.", *warnings)
    await _update_session(app, file)
    return file.real_path


async def _file_of(app: BaseApp, entry: LibraryEntry) -> PersonaFile:
    """For an open persona, return its session's file, so that the session follows a move."""
    file = await asyncio.to_thread(PersonaFile, entry.path, entry.file.format if entry.file else None)
    if session := app.state.session_at(file.real_path):
        return session.file
    if not file.exists and entry.origin != "draft":
        raise PersonaError("it is no longer there", "open the library again", path=file.path)
    return file


async def _ask_name(app: BaseApp, verb: str, entry: LibraryEntry, text: str, suggestion: str) -> str | None:
    name = await app.ask(TextQuestion(f"{verb} {entry.label}", text, verb, suggestion))
    if name is not None and not name.strip():
        raise PersonaError("A persona needs a name", "type one")
    return name and name.strip()


async def _update_session(app: BaseApp, file: PersonaFile) -> None:
    """If the persona is open, apply the change to its draft, so that it is not taken for an outside edit."""
    session = app.state.session_at(file.real_path)
    if session and (on_disk := await asyncio.to_thread(file.read)):
        if not session.draft.conflicts_with(on_disk):
            session.set_draft(session.draft.onto(on_disk, lambda _: "mine"))
        session.history_changed()
