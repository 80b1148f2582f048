"""The Timeline screen: a list of entries, and a diff that follows its cursor."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import NamedTuple

from textual import on
from textual.app import ComposeResult
from textual.containers import Vertical

from persona_tui.edits.revert import require_whole_moves
from persona_tui.formats.document import Document
from persona_tui.library.branch import usual_base
from persona_tui.library.proposals import Proposal, proposals
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Field
from persona_tui.model.text import counted, quoted
from persona_tui.review.diff import without_change
from persona_tui.review.flag_types import Flag
from persona_tui.review.flags import flags_between
from persona_tui.review.secrets import masked_document
from persona_tui.review.sides import Side, View, side
from persona_tui.store.history.filling import with_keys
from persona_tui.store.history.timeline import Timeline
from persona_tui.ui.actions import bindings
from persona_tui.ui.flows import revisions
from persona_tui.ui.needs import Need
from persona_tui.ui.pane import Pane
from persona_tui.ui.timeline.entries import (
    Entry,
    EntryList,
    Filter,
    NamedDocument,
    ProposalEntry,
    ReferenceEntry,
    RevisionEntry,
    audit_rows,
    flag_rows,
    flag_summary,
    list_entries,
)
from persona_tui.ui.widgets.cells import Cell, joined
from persona_tui.ui.widgets.dialogs import Menu, MenuItem, Page, TextQuestion
from persona_tui.ui.widgets.diff_layout import Comparison
from persona_tui.ui.widgets.diff_view import DiffView
from persona_tui.ui.widgets.labels import plain, set_subtitle, view_tabs
from persona_tui.ui.widgets.rows import Row, text_row
from persona_tui.ui.widgets.text_view import TextView
from persona_tui.ui.widgets.workers import compute_in_thread, start_worker, wait_for_workers

# Replays the scenarios on two documents, and returns the sides of the Behaviour view and its warnings.
_Replay = Callable[[Document, Document], tuple[Side, Side, list[str]]]
_LONG_CHARACTERS = 15_000
_TEXT_VIEWS = list(View)
_BEHAVIOUR_VIEW = len(_TEXT_VIEWS)


class _Detail(NamedTuple):
    description: Sequence[Row]
    comparison: Comparison | None
    empty_text: str = ""
    flags: Sequence[Flag] = ()
    slow_flags: Callable[[], Sequence[Flag]] | None = None
    """For a long persona, the flags are found after the diff is shown."""


class TimelinePane(Pane):
    SCOPE = "timeline"
    BINDINGS = bindings(SCOPE)
    PER_PERSONA = True

    def compose(self) -> ComposeResult:
        self.timeline = Timeline(self.session.file)
        self.list = EntryList()
        self.about, self.diff = TextView(id="about"), DiffView(id="diff")
        self.about.can_focus, self.diff.has_cursor = False, True
        self.frame = Vertical(self.about, self.diff, id="comparison", classes="frame")
        self.search = ""
        self.field: Field | None = None
        self.swapped = self.shows_unchanged = self._is_loaded = False
        self._detail = _Detail([], None)
        self._empty_hint = ""
        self._load_lock = asyncio.Lock()  # So that a slow load cannot overwrite a later one.
        self._list_inputs: object = None
        self._replay_inputs: object = None
        yield from (self.list, self.frame)

    @property
    def views(self) -> Sequence[str]:
        session = self.session
        can_replay = session.scenarios or session.scenarios_error or self.state.conversation.messages
        titles = [view.value for view in _TEXT_VIEWS]
        return [*titles, "Behaviour"] if can_replay else titles

    def why_unmet(self, need: Need) -> str:
        if not self._is_loaded:
            return ""
        if need is Need.REVISION and not isinstance(self.list.current, RevisionEntry):
            return (
                "move to a saved revision first" if self.timeline.revisions else "there are no revisions yet"
            )
        if need is Need.FOLDED_COMMITS and not self.timeline.folded():
            return "every revision here changes something"
        if need is Need.GIT and not self.timeline.is_in_git:
            return self.timeline.git_problem or "this file is not in a git repository"
        return ""

    # The list and the diff

    def enter(self) -> None:
        self.screen.set_focus(self.list)
        self.app.start_flow(self._load)  # There may be new git commits, even if the file has not changed.

    def show(self) -> None:
        session = self.session
        if self.view >= len(self.views):
            self.set_view(0)
        self.frame.border_title = view_tabs(self.views, self.view)
        list_inputs = session.history_serial, session.draft
        if self._list_inputs not in (None, list_inputs):
            self._list_inputs = list_inputs
            start_worker(self, "list", partial(self._load, keep_cursor=True, go_to_new=True), exclusive=True)
        replay_inputs = session.scenarios, session.scenarios_error, self.app.routing_status
        if replay_inputs != self._replay_inputs:
            self._replay_inputs = replay_inputs
            if self.view == _BEHAVIOUR_VIEW:
                self._update_detail()

    def set_view(self, view: int) -> None:
        super().set_view(view)
        self._update_detail()

    async def go_to(self, key_prefix: str) -> None:
        """Select the newest entry whose key has this prefix."""
        await self._load()
        matches = (index for index, entry in enumerate(self.list.items) if entry.key.startswith(key_prefix))
        self.list.move_to(next(matches, 0))

    async def _load(self, keep_cursor: bool = False, go_to_new: bool = False) -> None:
        """Read the history again. With `go_to_new`, the cursor is kept only if the entries are the same."""
        async with self._load_lock:
            self._list_inputs = self.session.history_serial, self.session.draft
            entries = await self._read_entries()
            if go_to_new and [entry.key for entry in entries] != [entry.key for entry in self.list.items]:
                keep_cursor = False
            self.list.show_entries(entries, keep_cursor)
            self._is_loaded = True

    async def _read_entries(self) -> Sequence[Entry]:
        file, draft, keymap = self.session.file, self.session.draft, self.app.keymap
        review_key, wanted = (
            keymap.label("timeline.review"),
            Filter(self.search, self.field, self.shows_unchanged),
        )

        def read() -> tuple[Timeline, Sequence[Proposal]]:
            with file.history() as history:
                return Timeline(file, history), proposals(file, history, open_only=True)

        title = "Timeline"
        if self.search:
            title += f" · {quoted(self.search, 14)}"
        if self.field:
            title += f" · {self.field.label}"
        empty = "No revisions yet.", "The first save makes one."
        if self.search or self.field:
            empty = "Nothing matches.", f"Press {keymap.label('timeline.clear')} to see every revision again."
        try:
            self.timeline, pending = await asyncio.to_thread(read)
            entries = await asyncio.to_thread(list_entries, self.timeline, pending, draft, wanted, review_key)
        except PersonaError as error:
            self.timeline, empty = Timeline(file), ("No history.", str(error))
            entries = list_entries(self.timeline, (), draft, Filter(), review_key)
        self.list.border_title = plain(title)
        self.list.empty_text, self._empty_hint = empty
        return entries

    @on(EntryList.Highlighted)
    def _update_detail(self) -> None:
        entry, marked = self.list.current, self.list.marked
        self.post_message(self.ActionsChanged())
        hint = self.app.keymap.hint
        if self.search or self.field or marked:
            set_subtitle(self.list, hint("timeline.clear", "clear"))
        elif (folded := len(self.timeline.folded())) and not self.shows_unchanged:
            set_subtitle(self.list, hint("timeline.unchanged", f"{folded} more change nothing"))
        else:
            set_subtitle(self.list, counted(len(self.timeline.revisions), "revision"))
        error = self.session.scenarios_error if self.view == _BEHAVIOUR_VIEW else None
        if entry is None or error:
            self.workers.cancel_group(self, "diff")
            self._show_detail(_Detail([], None, str(error or self._empty_hint)))
            return
        view = self._replay() if self.view == _BEHAVIOUR_VIEW else _TEXT_VIEWS[self.view]
        compare = partial(_compare, entry, marked, self.swapped, view)
        # A thread cannot be stopped, and a second one beside it would delay the drawing of this key.
        is_busy = any(one.group == "diff" and one.is_running for one in self.workers)
        compute_in_thread(self, "diff", compare, self._show_detail, debounce=is_busy and bool(marked))

    def _replay(self) -> _Replay:
        from persona_tui.scenarios.scenario import Scenario
        from persona_tui.ui.scenarios.pane import compare_behaviour, runner_factory

        new_runner, scenarios = runner_factory(self.app), list(self.session.scenarios)
        if messages := self.state.conversation.messages:
            scenarios.append(Scenario("the playground", messages, None, ()))
        return lambda old, new: compare_behaviour(new_runner(), scenarios, old, new)

    def _show_detail(self, detail: _Detail) -> None:
        self.diff.search = self.search
        self.diff.show_comparison(detail.comparison, detail.empty_text)
        self._show_about(detail)
        if detail.slow_flags:

            def show(flags: Sequence[Flag]) -> None:
                self._show_about(detail._replace(flags=flags))
                self.list.load_flags()

            compute_in_thread(self, "diff", detail.slow_flags, show, debounce=True)
        else:
            self.list.load_flags()

    def on_resize(self) -> None:
        """The flags are clipped to the frame, which has no width until it is laid out."""
        self.call_after_refresh(lambda: self._show_about(self._detail))

    def _show_about(self, detail: _Detail) -> None:
        problem = self.timeline.git_problem
        warnings = [text_row(problem, "warning", [("⚠ ", "")])] if problem else []
        self._detail, room = detail, self.app.size.with_width(self.frame.size.width - 1)
        self.about.show([*detail.description, *warnings, *flag_summary(detail.flags, room)])
        entry, hint = self.list.current, self.app.keymap.hint
        if isinstance(entry, ProposalEntry):
            choice = "decline" if entry.is_stale else "apply or decline"
            set_subtitle(self.frame, hint("timeline.review", choice))
        elif detail.flags or (isinstance(entry, RevisionEntry) and "\n" in entry.revision.note):
            set_subtitle(self.frame, hint("timeline.details", "details"))
        else:
            set_subtitle(self.frame, "")

    # Actions

    def action_mark(self) -> None:
        self.list.marked = None if self.list.marked is self.list.current else self.list.current
        self.list.move_to(self.list.cursor)

    def action_swap(self) -> None:
        self.swapped = not self.swapped
        self._update_detail()

    def action_next_change(self) -> None:
        self.frame.border_subtitle = self.diff.jump(1)

    def action_previous_change(self) -> None:
        self.frame.border_subtitle = self.diff.jump(-1)

    def action_fold(self) -> None:
        self.diff.toggle_fold()

    def action_clear(self) -> None:
        self.search, self.field, self.list.marked, self.swapped = "", None, None, False
        self.app.start_flow(partial(self._load, keep_cursor=True))

    def action_search(self) -> None:
        self.app.start_flow(self._ask_search)

    def action_filter(self) -> None:
        self.app.start_flow(self._ask_filter)

    def action_name(self) -> None:
        self._start_on_revision(self._ask_name)

    def action_restore(self) -> None:
        self._start_on_revision(
            lambda entry: revisions.restore(self.app, entry.revision, self._whole(entry.document))
        )

    def action_restore_field(self) -> None:
        self._start_on_revision(self._restore_field)

    def action_revert(self) -> None:
        self._start_on_revision(partial(self._revert, is_whole=True))

    def action_revert_change(self) -> None:
        self._start_on_revision(partial(self._revert, is_whole=False))

    def action_line_history(self) -> None:
        self.app.start_flow(self._show_line_history)

    def action_details(self) -> None:
        self.app.start_flow(self._show_details)

    def action_reference(self) -> None:
        self.app.start_flow(self._ask_reference)

    def action_unchanged(self) -> None:
        self.shows_unchanged = not self.shows_unchanged
        self.app.start_flow(partial(self._load, keep_cursor=True))

    def action_rollback(self) -> None:
        self.app.start_flow(revisions.rollback, self.app)

    def action_reset(self) -> None:
        self.app.start_flow(revisions.reset, self.app)

    def action_audit(self) -> None:
        self.app.start_flow(self._show_audit_log)

    def action_review(self) -> None:
        if isinstance(entry := self.list.current, ProposalEntry):
            self.app.start_flow(revisions.review_proposal, self.app, entry.proposal)
        else:
            self.screen.set_focus(self.diff)

    def _start_on_revision(self, flow: Callable[[RevisionEntry], Awaitable[None]]) -> None:
        if isinstance(entry := self.list.current, RevisionEntry):
            self.app.start_flow(lambda: flow(entry))

    async def _ask_search(self) -> None:
        text = "Lists the revisions whose note, name, author or text has these words, or that took them out."
        search = await self.app.ask(TextQuestion("Search", text, "Search", self.search))
        if search is not None:
            self.search = search.strip()
            await self._load()

    async def _ask_filter(self) -> None:
        fields = [field for field in self.session.file.format.fields if field.editable]
        items = [MenuItem([Cell(field.full_label)], field) for field in fields]
        chosen = await self.app.ask(Menu("Only revisions that touched", "", items))
        if chosen is not None:
            self.field = chosen
            await self._load()

    async def _ask_name(self, entry: RevisionEntry) -> None:
        text = "The name works wherever a revision's number does. Leave it empty to remove it."
        number = entry.revision.number
        old_name = self.timeline.names.get(number, "")
        name = await self.app.ask(TextQuestion(f"Name r{number}", text, "Name", old_name))
        if name is not None:
            await asyncio.to_thread(self.session.file.name_revision, number, name)
            await self._load(keep_cursor=True)

    async def _restore_field(self, entry: RevisionEntry) -> None:
        previous = (entry.previous.revision, self._whole(entry.previous.document)) if entry.previous else None
        await revisions.restore_field(self.app, entry.revision, self._whole(entry.document), previous)

    def _whole(self, document: Document) -> Document:
        """The timeline's documents are masked, and would differ from the file wherever it has a key."""
        return with_keys(document, self.session.draft.saved)

    async def _revert(self, entry: RevisionEntry, is_whole: bool) -> None:
        parents = self.timeline.valid_parents(entry.index)
        if not parents or entry.after()[1] is None:
            raise PersonaError(f"{entry.key} changed no earlier text", "restore a revision instead")
        before, after, what = self.timeline.document(parents[0]), entry.document, entry.key
        if not is_whole:
            comparison, rows = await self._current_change()
            if self.list.marked or self.swapped:
                raise PersonaError("The diff is not this revision's own", "clear the mark first")
            text = without_change(comparison.rows, rows) + (
                "\n" if comparison.new.text.endswith("\n") else ""
            )
            require_whole_moves(before, after.with_text(text), after)
            before, what = after.with_text(text), f"one change of {entry.key}"
        await revisions.revert(self.app, what, self._whole(before), self._whole(after))

    async def _current_change(self) -> tuple[Comparison, range]:
        # After a quick step, the diff on screen may still be that of the entry before.
        await wait_for_workers(self, lambda worker: worker.group in ("diff", "layout"))
        comparison, rows = self.diff.comparison, self.diff.current_rows
        if self.view != _TEXT_VIEWS.index(View.SOURCE):
            raise PersonaError(
                "That works in the Source view", f"{self.app.keymap.label('timeline.next_view')} leads there"
            )
        if comparison is None or not rows:
            raise PersonaError("There is no change here", "move to a revision that has one")
        return comparison, rows

    async def _show_line_history(self) -> None:
        from persona_tui.ui.timeline.line_history import show_line_history

        entry = self.list.current
        if entry is None:
            return
        comparison, rows = await self._current_change()
        older, newer = _documents_to_compare(entry, self.list.marked)
        (_, old), (_, new) = (newer, older) if self.swapped else (older, newer)
        changed = [comparison.rows[index] for index in rows]
        for document, lines in ((new, [row.new for row in changed]), (old, [row.old for row in changed])):
            numbers = [line.number for line in lines if line and line.kept != "rewrapped"]
            if document and await show_line_history(self.app, document, numbers):
                return
        self.app.notify("This change is to no instruction. Go to another change first.")

    async def _show_details(self) -> None:
        if (entry := self.list.current) is None:
            return
        rows = [Row([joined(*entry.description())])]
        if isinstance(entry, RevisionEntry):
            rows = [Row([joined(entry.description()[0])]), text_row(entry.revision.note, "")]
        await self.app.ask(Page(entry.key, [*rows, text_row(""), *flag_rows(self._detail.flags)]))

    async def _ask_reference(self) -> None:
        file = self.session.file

        def find(name: str) -> ReferenceEntry:
            with file.history() as history:
                return ReferenceEntry(*file.find(history, name)[:2])

        text = "A branch, a tag or a commit. The diff then compares it with the entry under the cursor."
        base = await asyncio.to_thread(usual_base, file.real_path.parent)
        if found := await self.app.ask_until_valid(
            "Compare with a git reference", text, "Compare", base, find
        ):
            self.list.marked = found
            self.list.move_to(self.list.cursor)

    async def _show_audit_log(self) -> None:
        log = await asyncio.to_thread(self.session.file.audit_log)
        rows = [row for entry in reversed(log) for row in audit_rows(entry)]
        rows = rows or [text_row("Nothing is logged yet. Each save adds an entry.")]
        await self.app.ask(Page("Audit log, newest first", rows))


def _compare(entry: Entry, marked: Entry | None, swapped: bool, view: View | _Replay) -> _Detail:
    """Compare an entry with the marked one, or else with what came before it. Runs in a thread."""
    try:
        older, newer = _documents_to_compare(entry, marked)
    except PersonaError as error:
        return _Detail([], None, str(error))
    (old_name, old), (new_name, new) = (newer, older) if swapped else (older, newer)
    old, new = old and masked_document(old), new and masked_document(new)
    is_own_change = (marked is None or marked.key == entry.key) and not swapped
    find_flags = entry.flags if is_own_change else partial(flags_between, old, new)
    is_long = any(len(one.text) > _LONG_CHARACTERS for one in (old, new) if one)
    flags: Sequence[Flag] = () if is_long else _or_none(find_flags)
    warnings: list[str] = []
    comparison, empty_text = None, ""
    if isinstance(view, View):
        comparison = Comparison.of(old_name, side(old, view), new_name, side(new, view))
    elif old and new and not old.error and not new.error:
        old_side, new_side, warnings = view(old, new)
        if new_side.text:
            comparison = Comparison.of(old_name, old_side, new_name, new_side)
    else:
        empty_text = "There is no valid revision before this one to replay the scenarios on."
    rows = [text_row(warning, "warning", [("⚠ ", "")]) for warning in warnings]
    if marked and marked.key == entry.key:
        rows.append(text_row("✓ Marked. Move to any other entry to compare the two.", "accent"))
    elif marked:
        rows.append(text_row(f"All changes from {old_name} to {new_name}", "accent"))
    else:
        rows.append(Row([joined(*entry.description())]))
    return _Detail(rows, comparison, empty_text, flags, partial(_or_none, find_flags) if is_long else None)


def _or_none(find_flags: Callable[[], list[Flag]]) -> list[Flag]:
    try:
        return find_flags()
    except PersonaError:  # An earlier revision cannot be read. Its own diff says why.
        return []


def _documents_to_compare(entry: Entry, marked: Entry | None) -> tuple[NamedDocument, NamedDocument]:
    """Return the older one first."""
    if marked is None or marked.key == entry.key:
        return entry.before(), entry.after()
    name, document = marked.after()
    if marked.order < entry.order:
        return (f"{name} ✓", document), entry.after()
    return entry.after(), (f"{name} ✓", document)
