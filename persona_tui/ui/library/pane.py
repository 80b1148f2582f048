"""Library: a list to search, beside the sheet of the persona under the cursor or a diff of two."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from pathlib import Path

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content

from persona_tui.formats.document import Document
from persona_tui.model.text import counted
from persona_tui.render.sheet import character_sheet
from persona_tui.review.diff import View, side
from persona_tui.store.kept_drafts import drafted_paths
from persona_tui.store.library import listing as library
from persona_tui.store.library.listing import LibraryEntry
from persona_tui.store.locations import abbreviated
from persona_tui.ui.actions import ACTION_WITH_ID, bindings
from persona_tui.ui.bars import key_hint
from persona_tui.ui.base import BaseApp, Pane
from persona_tui.ui.library import jobs
from persona_tui.ui.library.builder import Builder
from persona_tui.ui.library.persona_list import PersonaList
from persona_tui.ui.library.search import search
from persona_tui.ui.library.shelf import Shelf
from persona_tui.ui.widgets.background import derive, start
from persona_tui.ui.widgets.cells import Cell, switch, titled
from persona_tui.ui.widgets.diff_view import Comparison, DiffView
from persona_tui.ui.widgets.syntax import prompt_line
from persona_tui.ui.widgets.text_box import TextBox
from persona_tui.ui.widgets.text_view import Row, TextView, in_order, note

_VIEWS = (View.FIELDS, View.PROMPT, View.SOURCE)
_MARGIN = [(" ", "")]
_PATIENCE_SECONDS = 5


class Finder(Vertical):
    """The search box keeps the focus, and the arrows move in the list below it."""

    BINDINGS = in_order(**{"step(-1)": "up", "step(1)": "down", "page(-1)": "pageup", "page(1)": "pagedown"})

    def action_step(self, items: int) -> None:
        self.query_one(PersonaList).action_step(items)

    def action_page(self, pages: int) -> None:
        self.query_one(PersonaList).action_page(pages)


class LibraryPane(Pane):
    SCOPE = "library"
    BINDINGS = bindings(SCOPE)
    VIEWS = tuple(view.value for view in _VIEWS)

    def compose(self) -> ComposeResult:
        self.shelf, self.builder = Shelf(self.app), Builder(self.app)
        self.query_box = TextBox(
            self._searched, True, id="search", placeholder="Type to search", soft_wrap=False
        )
        self.list = PersonaList(self._show_beside, self.action_open)
        self.finder = titled(Finder(self.query_box, self.list, id="finder"), "Library")
        self.sheet, self.diff = TextView(), DiffView()
        self.beside = Vertical(self.sheet, self.diff, id="sheet", classes="frame")
        self.diff.display = False
        self._wanted: Path | None = None
        yield from (self.finder, self.beside)

    def enter(self) -> None:
        self.screen.set_focus(self.query_box)
        self.query_box.show("")
        if self.desk.colleagues:
            self.desk.colleagues.forget()  # Here they come and go.
        self._read(self.desk.current.file.real_path if self.desk.current else None)

    def set_view(self, view: int) -> None:
        self.view = view
        self._show_beside()

    def action_open(self, screen: str = "edit") -> None:
        async def run(app: BaseApp, listed: LibraryEntry) -> None:
            await app.open_persona(await jobs.file_of(app, listed), screen)

        self._with_current(run)

    def action_new(self) -> None:
        self.app.flow(self.builder.run)

    def action_duplicate(self) -> None:
        self._with_current(jobs.duplicate)

    def action_rename(self) -> None:
        self._with_current(jobs.rename)

    def action_archive(self) -> None:
        self._with_current(jobs.archive)

    def action_mark(self) -> None:
        current = self.list.current
        self.list.marked = None if current is None or self.list.is_marked(current) else current.listed
        self.list.move_to(self.list.cursor)

    async def action_back(self) -> None:
        if self.list.marked or self.query_box.value:
            self.list.marked = None
            self.query_box.show("")
            self._list(keep_cursor=True)
        elif self.desk.current:
            await self.screen.run_action("leave_library")

    def _with_current(self, job: Callable[[BaseApp, LibraryEntry], Awaitable[Path | None]]) -> None:
        """A job answers with the persona to put the cursor on, if it has changed the list."""

        async def run() -> None:
            # Fast keys get here before the list has the persona that they mean.
            end = time.monotonic() + _PATIENCE_SECONDS
            while self.shelf.is_reading and (self._wanted or not self.list.items) and time.monotonic() < end:
                await asyncio.sleep(0.01)
            if self.list.current is None:
                self.app.say("There is no persona under the cursor.", "warning")
            elif path := await job(self.app, self.list.current.listed):
                self.list.marked = None
                self.query_box.show("")
                self._read(path)

        self.app.flow(run)

    def _read(self, wanted: Path | None) -> None:
        async def read() -> None:
            drafts = await asyncio.to_thread(drafted_paths)
            sessions = {session.file.real_path: session.draft.dirty for session in self.desk.sessions}
            self.list.drafted = {path for path in drafts | sessions.keys() if sessions.get(path, True)}
            opened = (
                LibraryEntry(session.file.path.absolute(), "recent") for session in list(self.desk.sessions)
            )
            await self.shelf.fill(library.candidates(jobs.opened_folder(self.desk), opened), self._list)

        self._wanted, self.shelf.is_reading = wanted, True
        self._list()
        start(self, "read", read, replacing=True)

    def _searched(self) -> None:
        self._wanted = None
        self._list(keep_cursor=False)

    def _list(self, keep_cursor: bool = True) -> None:
        unwritten = (session for session in self.desk.sessions if not session.exists)
        items = {
            s.file.real_path: LibraryEntry(s.file.path, "recent", s.file, s.draft.saved) for s in unwritten
        }
        items |= self.shelf.items
        found = search(items.values(), self.query_box.value)
        target = items.get(self._wanted) if self._wanted else None
        self._wanted = None if target else self._wanted
        # On the first row it stays there, whatever comes in above.
        kept = target or (
            self.list.current.listed if keep_cursor and self.list.cursor and self.list.current else None
        )
        nothing = "Nothing matches." if items else "No personas yet."
        self.list.empty_text = "Looking…" if self.shelf.is_reading else nothing
        self.list.fill(
            found, next((n for n, one in enumerate(found) if kept and one.listed.path == kept.path), 0)
        )
        count = counted(len(items), "persona")
        shown = f"{len(found):,} of {count}" if self.query_box.value.strip() else count
        self.finder.border_subtitle = shown + " · reading…" * self.shelf.is_reading

    def _show_beside(self) -> None:
        listed, marked = self.list.current.listed if self.list.current else None, self.list.marked
        if listed and not listed.is_read:
            self.shelf.hurry(listed)
        old, new = (self._document(one) for one in (marked, listed))
        is_comparing = bool(marked and listed and marked.path != listed.path and old and new)
        if self.diff.display != is_comparing:
            self.sheet.display, self.diff.display = not is_comparing, is_comparing
        self.beside.border_title = switch(self.VIEWS, self.view) if is_comparing else "Character sheet"
        self.beside.border_subtitle = (
            key_hint(ACTION_WITH_ID["library.next_view"], "view") if is_comparing else Content()
        )
        if marked and listed and is_comparing:
            names, view = (f"{marked.label} ◆", listed.label), _VIEWS[self.view]
            derive(
                self,
                "diff",
                lambda: Comparison.of(names[0], side(old, view), names[1], side(new, view)),
                self.diff.compare,
            )
        else:
            self.sheet.show(self._sheet_rows(listed, new))

    def _document(self, listed: LibraryEntry | None) -> Document | None:
        """With its unsaved edits, if it is open."""
        session = self.desk.session_at(listed.file.real_path) if listed and listed.file else None
        if session and session.draft.dirty and not session.draft.document.error:
            return session.draft.document
        return listed.document if listed else None

    def _sheet_rows(self, listed: LibraryEntry | None, document: Document | None) -> list[Row]:
        if listed is None:
            return [
                Row(
                    [Cell(f"{ACTION_WITH_ID['library.new'].key} builds a new persona.", (), "muted", _MARGIN)]
                )
            ]
        rows = [note(" ◆ Marked. Move to another persona to compare the two.", "accent")] * bool(
            self.list.marked
        )
        if document and listed.file:
            sheet = character_sheet(document.format, document.values, listed.slug)
            rows += [Row([prompt_line(line, _MARGIN)]) for line in sheet.split("\n")]
        elif error := listed.error:
            place = f"Line {error.line}: " if error.line else ""
            rows.append(Row([Cell(place + error.message, (), "error", [(" ✗ ", "")])]))
        return [*rows, note(""), Row([Cell(abbreviated(listed.path), (), "faint", _MARGIN)])]
