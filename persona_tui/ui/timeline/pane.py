"""Timeline: the list of entries, and a diff that follows its cursor."""

import asyncio
from collections.abc import Awaitable, Callable

from textual.app import ComposeResult
from textual.containers import Vertical

from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Field
from persona_tui.model.wording import counted, quoted
from persona_tui.review.changes import changes_between, describe, flags
from persona_tui.review.views import View
from persona_tui.store.history import Revision
from persona_tui.store.timeline import Timeline, searchable
from persona_tui.ui.actions import ACTION_WITH_ID, bindings
from persona_tui.ui.bars import key_hint
from persona_tui.ui.base import BaseApp, Pane
from persona_tui.ui.flows import restoring
from persona_tui.ui.timeline.audit_page import audit_page
from persona_tui.ui.timeline.entries import EntryList
from persona_tui.ui.timeline.selection import Selection, Shown
from persona_tui.ui.widgets.background import derive, start
from persona_tui.ui.widgets.cells import Cell, plain, switch
from persona_tui.ui.widgets.dialogs import Menu, TextQuestion
from persona_tui.ui.widgets.diff_view import DiffView
from persona_tui.ui.widgets.text_view import TextView

_VIEWS = list(View)


class TimelinePane(Pane):
    SCOPE = "timeline"
    BINDINGS = bindings(SCOPE)
    VIEWS = tuple(view.value for view in _VIEWS)

    def compose(self) -> ComposeResult:
        self.list = EntryList(Timeline(self.session.file), self._show_diff)
        self.list.add_class("frame")
        self.about, self.diff = TextView(id="about"), DiffView(id="diff")
        self.about.can_focus = False
        self.frame = Vertical(self.about, self.diff, id="comparison", classes="frame")
        self.search = ""
        self.field: Field | None = None
        self.swapped = False
        self._listed: object = None
        yield from (self.list, self.frame)

    def enter(self) -> None:
        self.screen.set_focus(self.list)
        # Read afresh: there may be new commits, which no change to the file gives away.
        self.app.flow(self._load)

    def show(self) -> None:
        self.frame.border_title = switch(self.VIEWS, self.view)
        if self._listed is not None and self._listed != self._state():
            self._listed = self._state()
            start(self, "list", self._load, replacing=True)

    def set_view(self, view: int) -> None:
        super().set_view(view)
        self._show_diff()

    def _state(self) -> object:
        return self.session.history_serial, self.session.draft

    async def _load(self, keep_cursor: bool = False) -> None:
        self._listed = self._state()
        draft, old, search, field = self.session.draft, self.list.timeline, self.search, self.field
        trouble = ""
        try:
            timeline = await asyncio.to_thread(Timeline.read, self.session.file)
            found = await asyncio.to_thread(timeline.matching, search, field.name if field else None)
        except PersonaError as error:
            timeline, found, trouble = Timeline(self.session.file), [], str(error)
        changes = changes_between(draft.saved, draft.document)
        is_wanted = searchable(search) in searchable(draft.document.text) and field in (
            None,
            *(c.field for c in changes),
        )
        entries = ([len(timeline.revisions)] if draft.dirty and is_wanted else []) + found[::-1]
        self.list.timeline = timeline
        self.list.marked = _same_entry(self.list.marked, old, timeline, draft.dirty)
        self.list.draft_note, self.list.draft_flags = describe(draft.saved, draft.document), flags(changes)
        narrowed = [*([quoted(search, 14)] if search else []), *([field.label] if field else [])]
        self.list.empty_text = (
            "No history." if trouble else "Nothing matches." if narrowed else "No revisions yet."
        )
        self._why_empty = trouble or (
            "Escape shows every revision again." if narrowed else "The first save makes one."
        )
        self.list.border_title = plain(" · ".join(["Timeline", *narrowed]))
        self.list.show(
            entries, _same_entry(self.list.current, old, timeline, draft.dirty) if keep_cursor else None
        )

    def _show_diff(self) -> None:
        entry, marked = self.list.current, self.list.marked
        count = len(self.list.timeline.revisions)
        is_narrowed = self.search or self.field or marked is not None
        clear = key_hint(ACTION_WITH_ID["timeline.clear"], "clear")
        self.list.border_subtitle = clear if is_narrowed else counted(count, "revision")
        if entry is None:
            self._show(Shown([], None, self._why_empty if self._listed else ""))
        else:
            selection = Selection(self.list.timeline, self.session.draft, entry, marked, self.swapped)
            view = _VIEWS[self.view]
            derive(self, "diff", lambda: selection.shown(view), self._show)

    def _show(self, shown: Shown) -> None:
        self.about.show(shown.about)
        self.diff.search = self.search
        self.diff.compare(shown.comparison, shown.otherwise)
        self.frame.border_subtitle = ""

    def action_mark(self) -> None:
        self.list.marked = None if self.list.marked == self.list.current else self.list.current
        self.list.move_to(self.list.cursor)

    def action_swap(self) -> None:
        self.swapped = not self.swapped
        self._show_diff()

    def action_next_change(self) -> None:
        self.frame.border_subtitle = self.diff.jump(1)

    def action_previous_change(self) -> None:
        self.frame.border_subtitle = self.diff.jump(-1)

    def action_fold(self) -> None:
        self.diff.toggle_fold()

    def action_clear(self) -> None:
        self.search, self.field, self.list.marked, self.swapped = "", None, None, False
        self.app.flow(lambda: self._load(keep_cursor=True))

    def action_search(self) -> None:
        async def ask() -> None:
            text = (
                "Lists the revisions whose note, name, author or text has these words, or that took them out."
            )
            if (
                search := await self.app.ask(TextQuestion("Search", text, "Search", self.search))
            ) is not None:
                self.search = search.strip()
                await self._load()

        self.app.flow(ask)

    def action_filter(self) -> None:
        async def ask() -> None:
            fields = [*(field for field in self.session.file.format.fields if field.editable), None]
            items = [[Cell(field.label if field else "Any field")] for field in fields]
            if (chosen := await self.app.ask(Menu("Only revisions that touched", "", items))) is not None:
                self.field = fields[chosen]
                await self._load()

        self.app.flow(ask)

    def action_name(self) -> None:
        async def ask(app: BaseApp, revision: Revision, _: Document) -> None:
            text = "The name works wherever a revision's number does. Leave it empty to remove it."
            old = self.list.timeline.names.get(revision.number, "")
            if (
                name := await app.ask(TextQuestion(f"Name r{revision.number}", text, "Name", old))
            ) is not None:
                await asyncio.to_thread(app.session.file.name_revision, revision.number, name)
                await self._load(keep_cursor=True)

        self._with_revision(ask)

    def action_restore(self) -> None:
        self._with_revision(restoring.restore)

    def action_restore_field(self) -> None:
        self._with_revision(restoring.restore_field)

    def action_rollback(self) -> None:
        self.app.flow(lambda: restoring.rollback(self.app))

    def action_reset(self) -> None:
        self.app.flow(lambda: restoring.reset(self.app))

    def action_audit(self) -> None:
        async def read() -> None:
            await self.app.ask(audit_page(await asyncio.to_thread(self.session.file.audit_log)))

        self.app.flow(read)

    def _with_revision(self, job: Callable[[BaseApp, Revision, Document], Awaitable[None]]) -> None:
        async def run() -> None:
            entry, timeline = self.list.current, self.list.timeline
            if entry is None or entry == len(timeline.revisions):
                return self.app.say("That works on a saved revision: move to one first.", "warning")
            return await job(self.app, timeline.revisions[entry], timeline.document(entry))

        self.app.flow(run)


def _same_entry(entry: int | None, old: Timeline, new: Timeline, has_draft: bool) -> int | None:
    """An entry's place in a timeline that was read again."""
    if entry is None or entry >= len(old.revisions):
        return len(new.revisions) if entry is not None and has_draft else None
    return next((i for i, revision in enumerate(new.revisions) if revision == old.revisions[entry]), None)
