"""The Library screen: a searchable table of personas, beside the sheet of one or a diff of two."""

import asyncio
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from textual import on
from textual.app import ComposeResult
from textual.containers import Vertical

from persona_tui.formats.document import Document
from persona_tui.library import branch, discovery
from persona_tui.library.edit import Planned
from persona_tui.library.entry import LibraryEntry
from persona_tui.library.search import Query
from persona_tui.library.skipped import describe_skipped, skipped_files
from persona_tui.model.fields import PROSE
from persona_tui.model.text import counted, shortened
from persona_tui.model.word_forms import unaccented
from persona_tui.render.sheet import character_sheet
from persona_tui.review.sides import View, side
from persona_tui.store.kept_drafts import drafted_paths
from persona_tui.store.locations import abbreviated
from persona_tui.ui.actions import bindings
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.flows.builder import Builder
from persona_tui.ui.library import flows
from persona_tui.ui.library.loader import LibraryLoader, library_folder
from persona_tui.ui.library.table import Headings, PersonaTable, columns_of, search
from persona_tui.ui.needs import Need
from persona_tui.ui.pane import Pane
from persona_tui.ui.scopes import ScreenId
from persona_tui.ui.widgets.cells import MARGIN, Cell
from persona_tui.ui.widgets.cursor_list import CursorList
from persona_tui.ui.widgets.dialogs import Page
from persona_tui.ui.widgets.diff_layout import Comparison
from persona_tui.ui.widgets.diff_view import DiffView
from persona_tui.ui.widgets.labels import framed, plain, view_tabs
from persona_tui.ui.widgets.rows import Row, prompt_rows, text_row
from persona_tui.ui.widgets.text_box import TextBox
from persona_tui.ui.widgets.text_view import TextView
from persona_tui.ui.widgets.workers import compute_in_thread, start_worker, wait_until

_VIEWS = (View.FIELDS, View.PROMPT, View.SOURCE)
_MAX_LIST_WAIT_SECONDS = 5
_MAX_FINDINGS = 3
_FEW_PERSONAS = 5  # With no more, the list leaves its spare rows to the sheet.
_MAX_DESCRIPTION_CHARACTERS = 300
_MAX_PROMPT_CHARACTERS = 20_000
_PLACEHOLDER = "Search all text, or tool:shell runtime:claude is:changed"


class Finder(Vertical):
    """The search box keeps the focus, and the arrow keys move in the list below it."""

    BINDINGS = CursorList.BINDINGS

    def action_step(self, items: int) -> None:
        self.query_one(PersonaTable).action_step(items)

    def action_page(self, pages: int) -> None:
        self.query_one(PersonaTable).action_page(pages)


class LibraryPane(Pane):
    SCOPE = "library"
    BINDINGS = bindings(SCOPE)

    def compose(self) -> ComposeResult:
        self.loader, self.builder = LibraryLoader(self.state), Builder(self.app)
        self.search_box = TextBox(one_line=True, id="search", placeholder=_PLACEHOLDER, soft_wrap=False)
        self.list = PersonaTable()
        self.headings = Headings(self.list)
        self.finder = framed(Finder(self.search_box, self.headings, self.list, id="finder"), "Library")
        self.sheet, self.diff = TextView(), DiffView()
        self.detail = Vertical(self.sheet, self.diff, id="sheet", classes="frame")
        self.diff.display = False
        self._entries: dict[Path, LibraryEntry] = {}
        self._skipped: dict[Path, str] = {}
        self._batches: list[list[Planned]] = []
        self._select_when_listed: Path | None = None
        yield from (self.finder, self.detail)

    @property
    def views(self) -> Sequence[str]:
        return [view.value for view in _VIEWS]

    def why_unmet(self, need: Need) -> str:
        if need is Need.MARKED_PERSONA and len(self.list.marked) != 1:
            return "mark one persona, then move to another"
        if need is Need.LIBRARY_CHANGE and not self._batches:
            return "nothing has been changed here"
        if need is Need.SKIPPED_FILES and not self._skipped:
            return "no file was skipped"
        return ""

    def enter(self) -> None:
        self.screen.set_focus(self.search_box)
        if self.app.routing:
            self.app.routing.clear_pools()  # Personas are added and archived here.
        if len(self.list.items) < 2:
            self.search_box.show("")
        self.search_box.select_all()  # Typing starts a new search, and the arrows go on with the last one.
        self._reload(self.state.current.file.real_path if self.state.current else None)

    def set_view(self, view: int) -> None:
        self.view = view
        self._show_detail()

    def open_selected(self, screen: ScreenId) -> None:
        self.app.start_flow(self._run_on_selected, partial(self._open, screen=screen))

    def on_text_box_edited(self) -> None:
        self._select_when_listed = None
        self._show_list(keep_cursor=False)

    # Actions

    @on(PersonaTable.Opened)
    def action_open(self) -> None:
        self.open_selected(ScreenId.EDIT)

    def action_new(self) -> None:
        runtimes = Counter(one.runtime for one in self._entries.values() if one.origin == "folder")
        self.app.start_flow(self.builder.run, [name for name, _ in runtimes.most_common() if name])

    def action_duplicate(self) -> None:
        self.app.start_flow(self._run_on_selected, flows.duplicate)

    def action_rename(self) -> None:
        self.app.start_flow(self._run_on_selected, flows.rename)

    def action_archive(self) -> None:
        self.app.start_flow(self._run_on_selected, flows.toggle_archived)

    def action_mark(self) -> None:
        self._toggle_marks([self.list.selected] if self.list.selected else [])

    def action_mark_all(self) -> None:
        self.app.start_flow(self._mark_all)

    def action_edit_many(self) -> None:
        self.app.start_flow(self._edit_many)

    def action_undo(self) -> None:
        self.app.start_flow(self._undo_batch)

    def action_skipped(self) -> None:
        rows = [text_row(f"{abbreviated(path)}: {why}", "") for path, why in self._skipped.items()]
        self.app.start_flow(self.app.ask, Page("Skipped files", rows))

    async def action_back(self) -> None:
        if self.list.marked or self.search_box.value:
            self.list.marked = {}
            self.search_box.show("")
            self._show_list()
        elif self.state.current:
            await self.app.show_screen(self.state.last_screen)

    def _toggle_marks(self, entries: list[LibraryEntry]) -> None:
        marked, these = self.list.marked, {entry.path: entry for entry in entries}
        if these.keys() <= marked.keys():
            self.list.marked = {path: entry for path, entry in marked.items() if path not in these}
        else:
            self.list.marked = marked | these
        self._show_list()

    async def _mark_all(self) -> None:
        # A persona that is not yet read may be a match.
        await wait_until(lambda: not self.loader.is_loading, self.loader.progressed)
        self._update_entries()
        entries = (hit.entry for hit in self.list.items)
        self._toggle_marks([entry for entry in entries if entry.document and not entry.is_archived])

    async def _edit_many(self) -> None:
        await self._wait_for_selection()
        entries = list(self.list.marked.values()) or ([self.list.selected] if self.list.selected else [])
        if not entries:
            self.app.notify("There is no persona under the cursor.", severity="warning")
            return
        change = await flows.choose_change(self.app, entries)
        if change is None:
            return
        if not isinstance(change, flows.BatchEdit):
            self._show_moved(await change(self.app, entries[0]))
        elif saved := await flows.edit_many(self.app, entries, change):
            self._batches.append(saved)
            self._reload(None)

    async def _undo_batch(self) -> None:
        if self._batches and await flows.undo_many(self.app, self._batches[-1]):
            self._batches.pop()
            self._reload(None)

    async def _open(self, app: BaseApp, entry: LibraryEntry, screen: ScreenId) -> None:
        match = self._matching_line(entry)
        await app.open_persona(await flows.file_of(app, entry), screen)
        if match and screen == ScreenId.EDIT:
            line, _, phrase = match
            await app.reveal_phrase(phrase, line or 0)

    async def _run_on_selected(self, flow: flows.SingleFlow) -> None:
        """A flow that changes the list returns the path of the persona to select afterwards."""
        await self._wait_for_selection()
        if self.list.selected is None:
            self.app.notify("There is no persona under the cursor.", severity="warning")
        else:
            self._show_moved(await flow(self.app, self.list.selected))

    async def _wait_for_selection(self) -> None:
        """Fast keys arrive before the persona that they mean is listed."""

        def is_ready() -> bool:
            is_listed = bool(self.list.items) and not self._select_when_listed
            return is_listed or not self.loader.is_loading

        with suppress(TimeoutError):
            async with asyncio.timeout(_MAX_LIST_WAIT_SECONDS):
                await wait_until(is_ready, self.loader.progressed)
        if not self.loader.is_loading:
            self._update_entries()  # The last of them are shown only after a pause in the typing.

    def _show_moved(self, path: Path | None) -> None:
        if path:
            self.list.marked = {}
            self.search_box.show("")
            self._reload(path)

    # The table

    def _reload(self, select: Path | None) -> None:
        self._select_when_listed, self.loader.is_loading = select, True
        self._update_entries()
        start_worker(self, "read", self._load, exclusive=True)

    def _candidates(self, opened: list[LibraryEntry], seen: list[Path]) -> Iterator[LibraryEntry]:
        folder = library_folder(self.state)
        for entry in discovery.candidates(folder, opened):
            if entry.origin == "folder":
                seen.append(entry.path)
            is_inside = folder is not None and entry.path.is_relative_to(folder)
            is_unsaved = entry in opened and entry.real_path in self.list.unsaved
            if self.state.folder is None or is_inside or is_unsaved:
                yield entry

    async def _load(self) -> None:
        autosaved, sessions = await asyncio.to_thread(drafted_paths), self.state.sessions
        clean = {session.file.real_path for session in sessions if not session.draft.dirty}
        self.list.unsaved = (autosaved | {session.file.real_path for session in sessions}) - clean
        opened = [LibraryEntry(session.file.path.absolute(), "recent") for session in sessions]
        seen: list[Path] = []
        async for _ in self.loader.load(self._candidates(opened, seen)):
            self.list.set_columns(await asyncio.to_thread(columns_of, list(self._all_entries().values())))
            self._update_entries()
        entries = list(self.loader.entries.values())
        self._skipped = await asyncio.to_thread(skipped_files, seen, entries)
        if folder := library_folder(self.state):
            files = [entry.file for entry in entries if entry.file]
            self.list.git_status = await asyncio.to_thread(branch.uncommitted, folder, files)
        self._show_list()

    def _all_entries(self) -> dict[Path, LibraryEntry]:
        unwritten = [(one.file, one.draft.saved) for one in self.state.sessions if not one.exists]
        new = {file.real_path: LibraryEntry(file.path, "recent", file, saved) for file, saved in unwritten}
        return self.loader.entries | new

    def _update_entries(self) -> None:
        self._entries = self._all_entries()
        self._show_list()

    def _show_list(self, keep_cursor: bool = True) -> None:
        entries, text = self._entries, self.search_box.value
        changed = {*self.list.unsaved, *self.list.git_status}
        hits = search(entries.values(), text, changed)
        selected = None
        if self._select_when_listed in entries:
            selected, self._select_when_listed = entries[self._select_when_listed], None
        elif keep_cursor and self.list.cursor:  # A cursor on the first row stays there as personas arrive.
            selected = self.list.selected
        matches = (index for index, hit in enumerate(hits) if selected and hit.entry.path == selected.path)
        title = (f"{len(hits):,} of " if text.strip() else "") + counted(len(entries), "persona")
        if self.loader.is_loading:
            self.list.empty_text = "Looking…"
            title += " · reading…"
        else:
            nothing = Query.of(text).problem or "Nothing matches"
            self.list.empty_text = f"{nothing}." if entries else "No personas yet."
            title += f" · {count:,} changed" if (count := len(changed & entries.keys())) else ""
        self.list.show(hits, next(matches, 0))
        self.headings.refresh()
        self.finder.set_class(len(entries) <= _FEW_PERSONAS and not self.loader.is_loading, "-few")
        notes = [f"{len(self.list.marked):,} marked"] if self.list.marked else []
        notes += [describe_skipped(self._skipped)] if self._skipped else []
        self.finder.border_title, self.finder.border_subtitle = title, " · ".join(notes)

    # The sheet, or the diff

    @on(PersonaTable.Highlighted)
    def _show_detail(self) -> None:
        selected, all_marked = self.list.selected, list(self.list.marked.values())
        marked = all_marked[0] if len(all_marked) == 1 else None
        if selected and not selected.is_read:
            self.loader.read_next(selected)
        old, new = self._document_of(marked), self._document_of(selected)
        is_comparing = bool(marked and selected and marked.path != selected.path and old and new)
        if self.diff.display != is_comparing:
            self.sheet.display, self.diff.display = not is_comparing, is_comparing
        if marked and selected and is_comparing:
            self.detail.border_title = view_tabs(self.views, self.view)
            self.detail.border_subtitle = self.app.keymap.hint("library.next_view", "view")
            view = _VIEWS[self.view]

            def compare() -> Comparison:
                return Comparison.of(f"{marked.label} ✓", side(old, view), selected.label, side(new, view))

            compute_in_thread(self, "diff", compare, self.diff.show_comparison)
        else:
            measurement = self.list.measurement_of(selected) if selected else None
            is_agent = bool(new and new.format.agent)
            self.detail.border_title = plain(selected.label if is_agent and selected else "Character sheet")
            self.detail.border_subtitle = f"≈{measurement.tokens:,} tokens" if measurement else ""
            self.sheet.show(list(self._sheet_rows(selected, new)))

    def _document_of(self, entry: LibraryEntry | None) -> Document | None:
        """Return the draft if the persona is open with valid unsaved edits, and otherwise the file."""
        if entry is None:
            return None
        session = self.state.session_at(entry.file.real_path) if entry.file else None
        if session and session.draft.dirty and not session.draft.document.error:
            return session.draft.document
        return self._entries.get(entry.real_path, entry).document

    def _matching_line(self, entry: LibraryEntry) -> tuple[int | None, str, str] | None:
        """A word of its name asks for the persona, and not for a place in it."""
        query = Query.of(self.search_box.value)
        words = tuple(word for word in query.words if word not in entry.folded_names)
        return replace(query, words=words).matching_line(entry)

    def _sheet_rows(self, entry: LibraryEntry | None, document: Document | None) -> Iterator[Row]:
        keymap = self.app.keymap
        if entry is None:
            yield text_row(f"{keymap.label('library.new')} makes a new persona.", gutter=MARGIN)
            return
        if count := len(self.list.marked):
            text = f"{keymap.label('library.edit_many')} changes the marked."
            text += " Move to another persona to compare the two." if count == 1 else ""
            yield text_row(text, "accent", [(" ✓ ", "accent")])
        if match := self._matching_line(entry):
            number, line, phrase = match
            start = max(0, unaccented(line).find(unaccented(phrase)))
            marks = [(start, start + len(phrase), "match")]
            yield Row([Cell(line, marks, gutter=[(f" {number or '›'} ", "accent")])])
        measurement = self.list.measurement_of(entry)
        findings = measurement.findings if measurement else ()
        for finding in findings[:_MAX_FINDINGS]:
            sign = " ✗ " if finding.is_error else " ⚠ "
            yield text_row(finding.message, finding.severity, [(sign, finding.severity)])
        if document and document.format.agent:
            yield from _agent_rows(entry, document)
            return
        if document and entry.file:
            yield from prompt_rows(character_sheet(document, entry.slug))
        elif error := entry.error:
            line = f"Line {error.line}: " if error.line else ""
            yield text_row(line + error.message, "error", [(" ✗ ", "")])
        yield from (text_row(""), text_row(abbreviated(entry.path), "faint", MARGIN))


def _agent_rows(entry: LibraryEntry, document: Document) -> Iterator[Row]:
    """For a coding agent, what matters is when it is called, what it can do, and its prompt."""
    description = shortened(str(document.values.get("description") or ""), _MAX_DESCRIPTION_CHARACTERS)
    yield text_row(description or "It has no description.", "", MARGIN)
    sheet = character_sheet(document, entry.slug).split("\n")
    yield from (text_row(line[2:], "number", MARGIN) for line in sheet if line.startswith("- Can: "))
    yield text_row(abbreviated(entry.path), "faint", MARGIN)
    yield from prompt_rows(f"\n{document.values[PROSE] or ''}"[:_MAX_PROMPT_CHARACTERS])
