"""Timeline: the list of entries, and a diff that follows its cursor."""

import asyncio
from collections.abc import Awaitable, Callable

from textual.app import ComposeResult
from textual.containers import Vertical

from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Field
from persona_tui.model.text import counted, quoted
from persona_tui.review.diff import View
from persona_tui.store.history.revisions import Revision
from persona_tui.store.history.timeline import Timeline
from persona_tui.ui.actions import ACTION_WITH_ID, bindings
from persona_tui.ui.bars import key_hint
from persona_tui.ui.base import BaseApp, Pane
from persona_tui.ui.flows import proposals, restoring
from persona_tui.ui.timeline.audit_page import audit_page
from persona_tui.ui.timeline.entry import ProposalEntry, RevisionEntry, listing
from persona_tui.ui.timeline.entry_list import EntryList
from persona_tui.ui.timeline.selection import Replay, Selection, Shown
from persona_tui.ui.widgets.background import derive, start
from persona_tui.ui.widgets.cells import Cell, plain, switch
from persona_tui.ui.widgets.dialogs import Menu, TextQuestion
from persona_tui.ui.widgets.diff_view import DiffView
from persona_tui.ui.widgets.text_view import TextView

_VIEWS = list(View)


class TimelinePane(Pane):
    SCOPE = "timeline"
    BINDINGS = bindings(SCOPE)
    IS_PERSONAL = True
    VIEWS = (*(view.value for view in _VIEWS), "Behaviour")

    def compose(self) -> ComposeResult:
        self.list = EntryList(self._show_diff)
        self.timeline = Timeline(self.session.file)
        self._why_empty = ""
        self.about, self.diff = TextView(id="about"), DiffView(id="diff")
        self.about.can_focus = False
        self.frame = Vertical(self.about, self.diff, id="comparison", classes="frame")
        self.search = ""
        self.field: Field | None = None
        self.swapped = False
        self._listed: object = None
        self._replayed: object = None
        yield from (self.list, self.frame)

    def enter(self) -> None:
        self.screen.set_focus(self.list)
        # Read afresh: there may be new commits, which no change to the file gives away.
        self.app.flow(self._load)

    def show(self) -> None:
        session, self.frame.border_title = self.session, switch(self.VIEWS, self.view)
        if self._listed is not None and self._listed != self._state():
            self._listed = self._state()
            start(self, "list", self._follow, replacing=True)
        if self._replayed != (state := (session.scenarios, session.scenarios_error, self.desk.routing_state)):
            self._replayed = state
            if self.view == len(_VIEWS):
                self._show_diff()

    def set_view(self, view: int) -> None:
        super().set_view(view)
        self._show_diff()

    async def go_to(self, key: str) -> None:
        """The newest entry whose key starts so."""
        await self._load()
        self.list.move_to(
            next((n for n, entry in enumerate(self.list.items) if entry.key.startswith(key)), 0)
        )

    def _state(self) -> object:
        return self.session.history_serial, self.session.draft

    async def _follow(self) -> None:
        """Only news moves the cursor."""
        before = [entry.key for entry in self.list.items]
        await self._load(keep_cursor=True)
        if before != [entry.key for entry in self.list.items]:
            self.list.move_to(0)

    async def _load(self, keep_cursor: bool = False) -> None:
        self._listed = self._state()
        file, draft, search, field = self.session.file, self.session.draft, self.search, self.field
        narrowed = [*([quoted(search, 14)] if search else []), *([field.label] if field else [])]
        clear = ACTION_WITH_ID["timeline.clear"].key
        hint = f"Press {clear} to see every revision again." if narrowed else "The first save makes one."
        empty = "Nothing matches." if narrowed else "No revisions yet.", hint
        try:
            self.timeline = await asyncio.to_thread(Timeline.read, file)
            entries = await asyncio.to_thread(
                listing, self.timeline, draft, search, field.name if field else None
            )
        except PersonaError as error:
            self.timeline, empty = Timeline(file), ("No history.", str(error))
            entries = listing(self.timeline, draft, "", None)
        self.list.empty_text, self._why_empty = empty
        self.list.border_title = plain(" · ".join(["Timeline", *narrowed]))
        self.list.show(entries, keep_cursor)

    def _show_diff(self) -> None:
        entry, marked = self.list.current, self.list.marked
        clear = key_hint(ACTION_WITH_ID["timeline.clear"], "clear")
        count = counted(len(self.timeline.revisions), "revision")
        self.list.border_subtitle = clear if self.search or self.field or marked else count
        error = self.session.scenarios_error if self.view == len(_VIEWS) else None
        if entry is None or error:
            self.workers.cancel_group(self, "diff")
            self._show(Shown([], None, str(error or self._why_empty)))
        else:
            selection = Selection(entry, marked, self.swapped)
            view = _VIEWS[self.view] if self.view < len(_VIEWS) else self._replay()
            derive(self, "diff", lambda: selection.shown(view), self._show)

    def _replay(self) -> Replay:
        from persona_tui.review.scenarios import Scenario
        from persona_tui.ui.scenarios.running import behaviour, stage_of

        stage, messages = stage_of(self.app), self.desk.conversation.messages
        scenarios = [
            *self.session.scenarios,
            *([Scenario("the playground", messages, None, ())] if messages else []),
        ]
        return lambda old, new: behaviour(stage(), scenarios, old, new)

    def _show(self, shown: Shown) -> None:
        self.about.show(shown.about)
        self.diff.search = self.search
        self.diff.compare(shown.comparison, shown.otherwise)
        self.frame.border_subtitle = ""
        if isinstance(entry := self.list.current, ProposalEntry):
            choice = "decline" if entry.is_stale else "apply or decline"
            self.frame.border_subtitle = key_hint(ACTION_WITH_ID["timeline.review"], choice)

    def action_mark(self) -> None:
        self.list.marked = None if self.list.marked is self.list.current else self.list.current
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
            fields = [field for field in self.session.file.format.fields if field.editable]
            items = [[Cell(field.full_label)] for field in fields]
            if (chosen := await self.app.ask(Menu("Only revisions that touched", "", items))) is not None:
                self.field = fields[chosen]
                await self._load()

        self.app.flow(ask)

    def action_name(self) -> None:
        async def ask(app: BaseApp, revision: Revision, _: Document) -> None:
            text = "The name works wherever a revision's number does. Leave it empty to remove it."
            old = self.timeline.names.get(revision.number, "")
            if (
                name := await app.ask(TextQuestion(f"Name r{revision.number}", text, "Name", old))
            ) is not None:
                await asyncio.to_thread(app.session.file.name_revision, revision.number, name)
                await self._load(keep_cursor=True)

        self._with_revision(ask)

    def action_restore(self) -> None:
        self._with_revision(restoring.restore)

    def action_restore_field(self) -> None:
        async def ask(app: BaseApp, revision: Revision, document: Document) -> None:
            index = self.timeline.revisions.index(revision) - 1
            before = (self.timeline.revisions[index], self.timeline.document(index)) if index >= 0 else None
            await restoring.restore_field(app, revision, document, before)

        self._with_revision(ask)

    def action_rollback(self) -> None:
        self.app.flow(lambda: restoring.rollback(self.app))

    def action_reset(self) -> None:
        self.app.flow(lambda: restoring.reset(self.app))

    def action_audit(self) -> None:
        async def read() -> None:
            await self.app.ask(audit_page(await asyncio.to_thread(self.session.file.audit_log)))

        self.app.flow(read)

    def action_review(self) -> None:
        if isinstance(entry := self.list.current, ProposalEntry):
            self.app.flow(lambda: proposals.review(self.app, entry.proposal))
        else:
            self.screen.set_focus(self.diff)

    def _with_revision(self, job: Callable[[BaseApp, Revision, Document], Awaitable[None]]) -> None:
        async def run() -> None:
            if isinstance(entry := self.list.current, RevisionEntry):
                await job(self.app, entry.revision, entry.timeline.document(entry.index))
            else:
                self.app.say("That works on a saved revision: move to one first.", "warning")

        self.app.flow(run)
