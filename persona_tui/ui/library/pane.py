"""The Library screen: a searchable table of personas, beside the sheet of one or a diff of two.

Editing, checking and git are imported only when they are needed, so that the list is shown sooner.
"""

import asyncio
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from textual import on
from textual.app import ComposeResult
from textual.containers import Vertical

from persona_tui.formats.document import Document
from persona_tui.library import discovery
from persona_tui.library.copies import copies_among
from persona_tui.library.entry import LibraryEntry
from persona_tui.library.origin import Origin
from persona_tui.library.search import Query
from persona_tui.library.skipped import describe_skipped, skipped_files
from persona_tui.model.progress import tracked
from persona_tui.model.text import counted
from persona_tui.review.diffs.sides import View, side
from persona_tui.store.kept_drafts import drafted_paths
from persona_tui.store.locations import abbreviated
from persona_tui.store.reader import PersonaReader
from persona_tui.ui.actions import bindings
from persona_tui.ui.availability import ONLY_PERSONA
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.library.columns import column_texts
from persona_tui.ui.library.copies import copy_rows, with_copies_together
from persona_tui.ui.library.folder import library_folder
from persona_tui.ui.library.loader import LibraryLoader
from persona_tui.ui.library.marking import marked_by_all
from persona_tui.ui.library.ranking import SearchHit, search
from persona_tui.ui.library.sessions import file_of
from persona_tui.ui.library.sheet import is_shown_as_sheet, matching_line, sheet_rows
from persona_tui.ui.library.table import Headings, PersonaTable
from persona_tui.ui.needs import Need
from persona_tui.ui.pane import Pane
from persona_tui.ui.progress import showing_progress
from persona_tui.ui.scopes import ScreenId
from persona_tui.ui.widgets.cursor_list import CursorList
from persona_tui.ui.widgets.diff_layout import Comparison
from persona_tui.ui.widgets.diff_view import DiffView
from persona_tui.ui.widgets.labels import framed, plain, view_tabs
from persona_tui.ui.widgets.rows import Row, text_row
from persona_tui.ui.widgets.text_box import TextBox
from persona_tui.ui.widgets.text_view import TextView
from persona_tui.ui.widgets.workers import compute_in_thread, start_worker, wait_until

if TYPE_CHECKING:
    from persona_tui.library.edit import Planned
    from persona_tui.ui.flows.builder import Builder
    from persona_tui.ui.library.persona_flows import PersonaFlow

_VIEWS = (View.FIELDS, View.PROMPT, View.SOURCE)
_MAX_LIST_WAIT_SECONDS = 5
_MAX_PAINT_WAIT_SECONDS = 0.1
_FEW_PERSONAS = 5  # With this many or fewer, the table gives its spare rows to the sheet.
_PLACEHOLDER = "Search all text, or tool:shell kind:skill is:changed"
_SHEET_TITLE = "Character sheet"
_NO_SELECTION = "There is no persona under the cursor."


class Finder(Vertical):
    """The search box and the table. The box keeps the focus, while the arrow keys move in the table."""

    BINDINGS = CursorList.BINDINGS

    def action_step(self, items: int) -> None:
        self.query_one(PersonaTable).action_step(items)

    def action_page(self, pages: int) -> None:
        self.query_one(PersonaTable).action_page(pages)


class LibraryPane(Pane):
    SCOPE = "library"
    BINDINGS = bindings(SCOPE)

    def compose(self) -> ComposeResult:
        self.loader = LibraryLoader(self.state, every_kind=True)
        self._entries: dict[Path, LibraryEntry] = {}  # By real path.
        self._skip_reasons: dict[Path, str] = {}
        self._progress = ""
        self._undoable_batches: list[list[Planned]] = []
        self._select_when_listed: Path | None = None

        self.search_box = TextBox(one_line=True, id="search", placeholder=_PLACEHOLDER, soft_wrap=False)
        self.list = PersonaTable()
        self.headings = Headings(self.list)
        self.finder = framed(Finder(self.search_box, self.headings, self.list, id="finder"), "Library")
        self.sheet = TextView()
        self.diff = DiffView()
        self.diff.display = False
        self.detail = Vertical(self.sheet, self.diff, id="sheet", classes="frame")
        yield self.finder
        yield self.detail

    @cached_property
    def builder(self) -> "Builder":
        from persona_tui.ui.flows.builder import Builder

        return Builder(self.app)

    @property
    def views(self) -> Sequence[str]:
        return [view.value for view in _VIEWS]

    def why_unmet(self, need: Need) -> str:
        if need is Need.MARKED_PERSONA and len(self.list.marked) != 1:
            return "mark one persona, then move to another"
        if need is Need.LIBRARY_CHANGE and not self._undoable_batches:
            return "nothing has been changed here"
        if need is Need.SKIPPED_FILES and not self._skip_reasons:
            return "no file was skipped"
        if need in (Need.LISTED_FILE, Need.SELECTED_PERSONA) and self._is_empty:
            return "there are no personas yet"
        if need is Need.SELECTED_PERSONA and self.list.selected and not self.list.selected.is_persona:
            return ONLY_PERSONA
        if need is Need.WAY_BACK and not (self.list.marked or self.search_box.value or self.state.current):
            return "there is nothing to clear or go back to"
        return ""

    @property
    def _is_empty(self) -> bool:
        return not (self.loader.is_loading or self.loader.entries or self._entries)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """One escape too many needs no warning."""
        return action != "back" or not self.why_unmet(Need.WAY_BACK)

    def enter(self) -> None:
        self.screen.set_focus(self.search_box)
        if self.app.routing:
            self.app.routing.clear_pools()  # Personas are added and archived here.
        if len(self.list.items) < 2:
            self.search_box.show("")
        self.search_box.select_all()  # Typing starts a new search, and the arrows go on with the last one.
        if self.state.current:
            self._reload(select=self.state.current.file.real_path)
        else:
            self._reload()

    def set_view(self, view: int) -> None:
        self.view = view
        self._show_detail()

    def open_selected(self, screen: ScreenId) -> None:
        self.app.start_flow(self._run_on_selected, partial(self._open, screen=screen))

    def on_text_box_edited(self) -> None:
        self._select_when_listed = None
        self._show_list(keep_cursor=False)

    @on(PersonaTable.Opened)
    def action_open(self) -> None:
        self.open_selected(ScreenId.EDIT)

    def action_new(self) -> None:
        runtime_counts: Counter[str] = Counter()
        for entry in self._entries.values():
            if entry.origin is Origin.FOLDER and entry.is_persona and entry.runtime:
                runtime_counts[entry.runtime] += 1
        usual_runtimes = [runtime for runtime, _count in runtime_counts.most_common()]
        self.app.start_flow(self.builder.run, usual_runtimes)

    def action_duplicate(self) -> None:
        from persona_tui.ui.library.persona_flows import duplicate

        self.app.start_flow(self._run_on_selected, duplicate)

    def action_rename(self) -> None:
        from persona_tui.ui.library.persona_flows import rename

        self.app.start_flow(self._run_on_selected, rename)

    def action_archive(self) -> None:
        from persona_tui.ui.library.persona_flows import toggle_archived

        self.app.start_flow(self._run_on_selected, toggle_archived)

    def action_mark(self) -> None:
        if self.list.selected:
            self._toggle_marks([self.list.selected])

    def action_mark_all(self) -> None:
        self.app.start_flow(self._mark_all)

    def action_edit_many(self) -> None:
        self.app.start_flow(self._edit_many)

    def action_undo(self) -> None:
        self.app.start_flow(self._undo_batch)

    def action_skipped(self) -> None:
        from persona_tui.ui.widgets.dialogs import Page

        rows = [text_row(f"{abbreviated(path)}: {reason}", "") for path, reason in self._skip_reasons.items()]
        self.app.start_flow(self.app.ask, Page("Skipped files", rows))

    async def action_back(self) -> None:
        if self.list.marked or self.search_box.value:
            self._clear_marks_and_search()
            self._show_list()
        elif self.state.current:
            await self.app.show_screen(self.state.last_screen)

    def _clear_marks_and_search(self) -> None:
        self.list.marked = {}
        self.search_box.show("")

    def _toggle_marks(self, entries: Sequence[LibraryEntry]) -> None:
        """Mark these personas. If all of them are marked already, unmark them."""
        marked = self.list.marked
        were_all_marked = all(entry.path in marked for entry in entries)
        for entry in entries:
            if were_all_marked:
                marked.pop(entry.path, None)
            else:
                marked[entry.path] = entry
        self._show_list()

    async def _mark_all(self) -> None:
        # A persona that is not yet read may be a match.
        await wait_until(lambda: not self.loader.is_loading, self.loader.progressed)
        self._update_entries()
        matches = [hit.entry for hit in self.list.items]
        markable = marked_by_all(matches, Query.of(self.search_box.value))
        self._toggle_marks(markable.entries)
        if markable.note and self.list.marked.keys() >= {entry.path for entry in markable.entries}:
            self.app.notify(markable.note)

    async def _edit_many(self) -> None:
        from persona_tui.ui.library import batch_flows
        from persona_tui.ui.library.change_menu import BatchEdit, choose_change

        await self._wait_for_selection()
        if self.list.marked:
            entries = list(self.list.marked.values())
        elif self.list.selected:
            entries = [self.list.selected]
        else:
            self.app.notify(_NO_SELECTION, severity="warning")
            return
        with showing_progress(self, self._show_progress):
            entries = await asyncio.to_thread(_fully_read, entries)
        change = await choose_change(self.app, entries)
        if isinstance(change, BatchEdit):
            with showing_progress(self, self._show_progress):
                saved = await batch_flows.edit_many(self.app, entries, change)
            if saved:
                self._undoable_batches.append(saved)
                self._reload()
        elif change is not None:
            await self._run_persona_flow(change, entries[0])

    async def _undo_batch(self) -> None:
        from persona_tui.ui.library import batch_flows

        if not self._undoable_batches:
            return
        with showing_progress(self, self._show_progress):
            is_undone = await batch_flows.undo_many(self.app, self._undoable_batches[-1])
        if is_undone:
            self._undoable_batches.pop()
            self._reload()

    def _show_progress(self, text: str) -> None:
        self._progress = text
        self.finder.border_subtitle = self._list_subtitle()

    async def _open(self, app: BaseApp, entry: LibraryEntry, screen: ScreenId) -> None:
        match = matching_line(entry, self.search_box.value)
        await app.open_persona(await file_of(app, entry), screen)
        if match and screen == ScreenId.EDIT:
            await app.reveal_phrase(match.phrase, match.number or 0)

    async def _run_on_selected(self, flow: "PersonaFlow") -> None:
        await self._wait_for_selection()
        if self.list.selected is None:
            self.app.notify(_NO_SELECTION, severity="warning")
        else:
            await self._run_persona_flow(flow, self.list.selected)

    async def _run_persona_flow(self, flow: "PersonaFlow", entry: LibraryEntry) -> None:
        path_to_select = await flow(self.app, entry)
        if path_to_select:
            self._clear_marks_and_search()
            self._reload(select=path_to_select)

    async def _wait_for_selection(self) -> None:
        """A fast typist's key can arrive before the persona that it is meant for is listed."""

        def is_ready() -> bool:
            is_listed = bool(self.list.items) and not self._select_when_listed
            return is_listed or not self.loader.is_loading

        with suppress(TimeoutError):
            async with asyncio.timeout(_MAX_LIST_WAIT_SECONDS):
                await wait_until(is_ready, self.loader.progressed)
        if not self.loader.is_loading:
            self._update_entries()  # The loader would show its last batch only after a pause in the typing.

    def _reload(self, select: Path | None = None) -> None:
        self._select_when_listed = select
        self.loader.is_loading = True
        self._update_entries()
        start_worker(self, "read", self._load, exclusive=True)

    async def _load(self) -> None:
        self.list.unsaved = await self._unsaved_paths()
        opened = [
            LibraryEntry(session.file.path.absolute(), Origin.RECENT) for session in self.state.sessions
        ]
        folder_paths: list[Path] = []
        async for _ in self.loader.load(self._candidates(opened, folder_paths)):
            listed_entries = list(self._all_entries().values())
            columns = await asyncio.to_thread(column_texts, listed_entries)
            self.list.copies = await asyncio.to_thread(copies_among, listed_entries)
            self.list.set_columns(columns)
            self._update_entries()
            await self._painted()  # Reading on would compete with the drawing.

        entries = list(self.loader.entries.values())
        self._skip_reasons = await asyncio.to_thread(skipped_files, folder_paths, entries)
        if folder := library_folder(self.state):
            files = [entry.file for entry in entries if entry.file]
            self.list.git_status = await asyncio.to_thread(_git_status, folder, files)
        self._show_list()

    async def _painted(self) -> None:
        painted = asyncio.Event()
        self.call_after_refresh(painted.set)
        with suppress(TimeoutError):  # Nothing is drawn under a dialog.
            async with asyncio.timeout(_MAX_PAINT_WAIT_SECONDS):
                await painted.wait()

    async def _unsaved_paths(self) -> set[Path]:
        """An open persona's session says whether it is unsaved. For the others, an autosaved draft does."""
        paths = set(await asyncio.to_thread(drafted_paths))
        for session in self.state.sessions:
            if session.draft.dirty:
                paths.add(session.file.real_path)
            else:
                paths.discard(session.file.real_path)
        return paths

    def _candidates(self, opened: list[LibraryEntry], folder_paths: list[Path]) -> Iterator[LibraryEntry]:
        """Yield the files to list. Each one that is found in the folder is also added to `folder_paths`."""
        folder = library_folder(self.state)
        is_project = folder is not None and discovery.is_coding_project(folder)
        for entry in discovery.candidates(folder, opened):
            if entry.origin is Origin.FOLDER:
                folder_paths.append(entry.path)
            is_inside = folder is not None and entry.path.is_relative_to(folder)
            is_unsaved = entry in opened and entry.real_path in self.list.unsaved
            if self.state.folder is None or is_inside or is_unsaved or (is_project and entry.is_users):
                yield entry

    def _all_entries(self) -> dict[Path, LibraryEntry]:
        """Return the loaded personas, and the open ones that have no file yet."""
        entries = dict(self.loader.entries)
        for session in self.state.sessions:
            if not session.exists:
                file = session.file
                entries[file.real_path] = LibraryEntry(file.path, Origin.RECENT, file, session.draft.saved)
        return entries

    def _update_entries(self) -> None:
        self._entries = self._all_entries()
        self._show_list()

    def _show_list(self, keep_cursor: bool = True) -> None:
        changed_paths = {*self.list.unsaved, *self.list.git_status}
        hits = search(self._entries.values(), self.search_box.value, changed_paths)
        hits = with_copies_together(hits, self.list.copies)
        selected = None
        if self._select_when_listed in self._entries:
            selected = self._entries[self._select_when_listed]
            self._select_when_listed = None
        elif keep_cursor and self.list.cursor:  # A cursor on the first row stays there as personas arrive.
            selected = self.list.selected
        self.list.empty_text = self._empty_text()
        self.list.show(hits, _row_of(selected, hits))
        self.headings.refresh()
        self.finder.set_class(len(self._entries) <= _FEW_PERSONAS and not self.loader.is_loading, "-few")
        self.set_class(self._is_empty, "-empty")
        self.post_message(self.ActionsChanged())
        self.finder.border_title = self._list_title(changed_paths)
        self.finder.border_subtitle = self._list_subtitle()

    def _empty_text(self) -> str:
        if self.loader.is_loading:
            return "Looking…"
        if not self._entries:
            return f"No personas yet. {self.app.keymap.label('library.new')} makes a new persona."
        if problem := Query.of(self.search_box.value).problem:
            return f"{problem}."
        return "Nothing matches."

    def _list_title(self, changed_paths: set[Path]) -> str:
        title = self._count_text()
        if self.loader.is_loading:
            read_count = sum(entry.is_read for entry in self._entries.values())
            return f"{title} · reading… {read_count / max(len(self._entries), 1):.0%}"
        if changed_count := len(changed_paths & self._entries.keys()):
            return f"{title} · {changed_count:,} changed"
        return title

    def _count_text(self) -> str:
        total = len(self._entries)
        persona_count = sum(entry.is_persona for entry in self._entries.values())
        all_files = counted(total, "persona" if persona_count == total else "file")
        if self.search_box.value.strip():
            return f"{len(self.list.items):,} of {all_files}"
        if 0 < persona_count < total:
            return f"{counted(persona_count, 'persona')}, {counted(total - persona_count, 'other file')}"
        return all_files

    def _list_subtitle(self) -> str:
        if self._progress:
            return self._progress
        notes = []
        if self.list.marked:
            notes.append(f"{len(self.list.marked):,} marked")
        if self._skip_reasons:
            notes.append(describe_skipped(self._skip_reasons))
        return " · ".join(notes)

    @on(PersonaTable.Highlighted)
    def _show_detail(self) -> None:
        """Show the selected persona's sheet, or its diff with the marked one."""
        selected = self.list.selected
        if selected and not selected.is_read:
            self.loader.read_next(selected)
        marked = self._marked_to_compare_with(selected)
        is_comparing = marked is not None
        if self.diff.display != is_comparing:
            self.sheet.display = not is_comparing
            self.diff.display = is_comparing
        if selected is None:
            self._show_empty_sheet()
        elif marked is None:
            self._show_sheet(selected)
        else:
            self._show_diff(marked, selected)

    def _marked_to_compare_with(self, selected: LibraryEntry | None) -> LibraryEntry | None:
        """Return the only marked persona, if it is not the selected one and both can be read."""
        if selected is None or len(self.list.marked) != 1:
            return None
        [marked] = self.list.marked.values()
        if marked.path != selected.path and self._document_of(marked) and self._document_of(selected):
            return marked
        return None

    def _show_diff(self, marked: LibraryEntry, selected: LibraryEntry) -> None:
        self.detail.border_title = view_tabs(self.views, self.view)
        self.detail.border_subtitle = self.app.keymap.hint("library.next_view", "view")
        view = _VIEWS[self.view]
        old = self._document_of(marked)
        new = self._document_of(selected)

        def compare() -> Comparison:
            return Comparison.of(f"{marked.label} ✓", side(old, view), selected.label, side(new, view))

        compute_in_thread(self, "diff", compare, self.diff.show_comparison)

    def _show_empty_sheet(self) -> None:
        self.detail.border_title = ""
        self.detail.border_subtitle = ""
        self.sheet.show([])

    def _show_sheet(self, entry: LibraryEntry) -> None:
        document = self._document_of(entry)
        measurement = self.list.measurement_of(entry)
        title = entry.label if document and not is_shown_as_sheet(document) else _SHEET_TITLE
        self.detail.border_title = plain(title)
        self.detail.border_subtitle = f"≈{measurement.tokens:,} tokens" if measurement else ""
        rows = []
        if self.list.marked:
            rows.append(self._marks_hint())
        findings = measurement.findings if measurement else ()
        rows += copy_rows(self.list.copies.get(entry.real_path, ()))
        rows += sheet_rows(entry, document, findings, self.search_box.value)
        self.sheet.show(rows)

    def _marks_hint(self) -> Row:
        text = f"{self.app.keymap.label('library.edit_many')} changes the marked."
        if len(self.list.marked) == 1:
            text += " Move to another persona to compare the two."
        return text_row(text, "accent", [(" ✓ ", "accent")])

    def _document_of(self, entry: LibraryEntry) -> Document | None:
        """Return the draft if the persona is open with valid unsaved edits, and otherwise the file."""
        if entry.file:
            session = self.state.session_at(entry.file.real_path)
            if session and session.draft.dirty and not session.draft.document.error:
                return session.draft.document
        return self._entries.get(entry.real_path, entry).document


def _git_status(folder: Path, files: Sequence[PersonaReader]) -> dict[Path, str]:
    from persona_tui.library.branch.uncommitted import uncommitted

    return uncommitted(folder, files)


def _row_of(entry: LibraryEntry | None, hits: Sequence[SearchHit]) -> int:
    """Return the persona's row, or the first row if it is not listed."""
    if entry is not None:
        for row, hit in enumerate(hits):
            if hit.entry.path == entry.path:
                return row
    return 0


def _fully_read(entries: Sequence[LibraryEntry]) -> list[LibraryEntry]:
    """Read those that the loader has not reached, which would otherwise count as broken."""
    read_entries = []
    for entry in tracked(entries, "Reading"):
        if entry.is_read:
            read_entries.append(entry)
        else:
            read_entries.append(entry.read(every_kind=True) or entry)
    return read_entries
