"""The Timeline screen: a list of entries, and a diff that follows its cursor."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from textual import on
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content

from persona_tui.library.branch.bases import usual_base
from persona_tui.library.proposals import proposals
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Field
from persona_tui.model.text import counted, quoted
from persona_tui.review.diffs.diff import Kept
from persona_tui.review.diffs.sides import View
from persona_tui.review.flag import Flag
from persona_tui.store.history.timeline import Timeline
from persona_tui.ui.actions import bindings
from persona_tui.ui.flag_rows import flag_rows, flag_summary, warning_row
from persona_tui.ui.flows import revisions
from persona_tui.ui.needs import Need
from persona_tui.ui.pane import Pane
from persona_tui.ui.timeline import restoring
from persona_tui.ui.timeline.audit_log import show_audit_log
from persona_tui.ui.timeline.detail import Detail, DiffChoice, Replay, build_detail, scenario_replay
from persona_tui.ui.timeline.entries import ProposalEntry, ReferenceEntry, RevisionEntry, TimelineEntry
from persona_tui.ui.timeline.entry_list import EntryList
from persona_tui.ui.timeline.listing import EntryFilter, list_entries
from persona_tui.ui.timeline.views import MessageView, timeline_views
from persona_tui.ui.widgets.cells import Cell, joined
from persona_tui.ui.widgets.dialogs import Menu, MenuItem, Page, TextQuestion
from persona_tui.ui.widgets.diff_layout import Comparison
from persona_tui.ui.widgets.diff_view import DiffView
from persona_tui.ui.widgets.labels import plain, set_subtitle, view_tabs
from persona_tui.ui.widgets.rows import Row, text_row
from persona_tui.ui.widgets.text_view import TextView
from persona_tui.ui.widgets.workers import compute_in_thread, start_worker, wait_for_workers

if TYPE_CHECKING:  # It is imported on first use, so that it does not delay the timeline.
    from persona_tui.ui.timeline.replies_view import RepliesView

_MAX_TITLE_SEARCH_CHARACTERS = 14
_REVISION_NEEDS = (Need.REVISION, Need.RESTORABLE, Need.REVERTIBLE)
_ONE_STATE = "there is no other revision yet"


class TimelinePane(Pane):
    SCOPE = "timeline"
    BINDINGS = bindings(SCOPE)
    PER_PERSONA = True

    def compose(self) -> ComposeResult:
        self.timeline = Timeline(self.session.file)
        self.search = ""
        self.field: Field | None = None
        self.shows_unchanged = False
        self.is_swapped = False
        self._current_view: View | MessageView = View.SOURCE
        self._is_loaded = False
        self._detail = Detail()
        self._empty_hint = ""  # Shown in place of the diff while the list is empty.
        self._load_lock = asyncio.Lock()  # So that a slow load cannot overwrite a later one.
        # What the list and the Behaviour view were made from. `show` updates each when that changes.
        self._list_inputs: object = None
        self._replay_inputs: object = None

        self._replies: RepliesView | None = None
        self.list = EntryList()
        self.about = TextView(id="about")
        self.about.can_focus = False
        self.diff = DiffView(id="diff")
        self.diff.has_cursor = True
        self.frame = Vertical(self.about, self.diff, id="comparison", classes="frame")
        yield self.list
        yield self.frame

    @property
    def views(self) -> Sequence[str]:
        return [view.value for view in self._available_views]

    @property
    def _available_views(self) -> list[View | MessageView]:
        session = self.session
        has_scenarios = bool(session.scenarios or session.scenarios_error)
        has_messages = bool(self.state.conversation.messages or self.state.added_messages)
        return timeline_views(session.file.format, has_scenarios, has_messages, self._has_history)

    @property
    def _has_history(self) -> bool:
        """Whether there is more than one state: a revision, the draft, a proposal or a git reference."""
        if isinstance(self.list.marked, ReferenceEntry) or self.search or self.field:
            return True
        return len(self.timeline.revisions) > 1 or len(self.list.items) > 1

    def why_unmet(self, need: Need) -> str:
        if not self._is_loaded:
            return ""
        if need in _REVISION_NEEDS:
            return self._why_not_on_revision(need)
        if need in (Need.HISTORY, Need.FIELD_HISTORY) and not self._has_history:
            return _ONE_STATE
        if need is Need.FIELD_HISTORY and len(self._editable_fields) < 2:
            return "this file has only one field"
        if need is Need.FOLDED_COMMITS and not self.timeline.folded():
            return "every revision here changes something"
        if need is Need.GIT and not self.timeline.is_in_git:
            return self.timeline.git_problem or "this file is not in a git repository"
        return ""

    def _why_not_on_revision(self, need: Need) -> str:
        entry = self.list.current
        if not isinstance(entry, RevisionEntry):
            if self.timeline.revisions:
                return "move to a saved revision first"
            return "there are no revisions yet"
        if need is Need.RESTORABLE and not self._has_history and self.session.file.exists:
            return _ONE_STATE
        if need is Need.REVERTIBLE and entry.previous is None:
            return f"{entry.key} changed no earlier text"
        return ""

    @property
    def _editable_fields(self) -> list[Field]:
        return [field for field in self.session.file.format.fields if field.editable]

    def enter(self) -> None:
        self.screen.set_focus(self.list)
        self.app.start_flow(self._load)  # There may be new git commits, even if the file has not changed.

    def show(self) -> None:
        session = self.session
        self._show_tabs()

        list_inputs = (session.history_serial, session.draft)
        if self._list_inputs is not None and self._list_inputs != list_inputs:
            self._list_inputs = list_inputs
            start_worker(self, "list", partial(self._load, keep_cursor=True, go_to_new=True), exclusive=True)

        replay_inputs: object = (session.scenarios, session.scenarios_error, self.app.routing_status)
        if self._replies and self._current_view is MessageView.REPLIES:
            replay_inputs = self._replies.asker.inputs()
        if replay_inputs != self._replay_inputs:
            self._replay_inputs = replay_inputs
            if isinstance(self._current_view, MessageView):
                self._update_detail()

    def _show_tabs(self) -> None:
        if self._current_view not in self._available_views:
            self.set_view(0)
        self.view = self._available_views.index(self._current_view)
        self.frame.border_title = view_tabs(self.views, self.view)

    def set_view(self, view: int) -> None:
        self._switch_to(self._available_views[view])

    def _switch_to(self, view: View | MessageView) -> None:
        if view is MessageView.REPLIES and self._replies is None:
            self.app.start_flow(self._open_replies)
            return
        self._current_view = view
        self.show()
        self._update_detail()

    async def _build_replies(self) -> "RepliesView":
        from persona_tui.ui.timeline.replies_view import RepliesView

        if self._replies is None:
            replies = RepliesView(self.app, self._label_frame)
            replies.table.display = False
            await self.frame.mount(replies.table)
            self._replies = replies
        return self._replies

    async def _open_replies(self) -> None:
        await self._build_replies()
        self._switch_to(MessageView.REPLIES)

    async def go_to(self, key_prefix: str) -> None:
        """Select the newest entry whose key has this prefix, or else the first entry."""
        await self._load()
        for index, entry in enumerate(self.list.items):
            if entry.key.startswith(key_prefix):
                self.list.move_to(index)
                return

    async def _load(self, keep_cursor: bool = False, go_to_new: bool = False) -> None:
        """Read the history again. With `go_to_new`, the cursor is kept only if the entries are the same."""
        async with self._load_lock:
            self._list_inputs = (self.session.history_serial, self.session.draft)
            entries = await self._read_entries()
            if go_to_new and _keys(entries) != _keys(self.list.items):
                keep_cursor = False
            self.list.show_entries(entries, keep_cursor)
            self._is_loaded = True

    async def _read_entries(self) -> Sequence[TimelineEntry]:
        file = self.session.file
        draft = self.session.draft
        review_key = self.app.keymap.label("timeline.review")
        wanted = EntryFilter(self.search, self.field, self.shows_unchanged)

        def read() -> tuple[Timeline, Sequence[TimelineEntry]]:
            with file.history() as history:
                timeline = Timeline(file, history)
                open_proposals = proposals(file, history, open_only=True)
            return timeline, list_entries(timeline, open_proposals, draft, wanted, review_key)

        try:
            self.timeline, entries = await asyncio.to_thread(read)
        except PersonaError as error:
            self.timeline = Timeline(file)
            entries = list_entries(self.timeline, (), draft, EntryFilter(), review_key)
            self._label_list(wanted, error)
        else:
            self._label_list(wanted, None)
        return entries

    def _label_list(self, wanted: EntryFilter, error: PersonaError | None) -> None:
        """Set the list's title, and the texts that explain an empty list."""
        title = "Timeline"
        if wanted.search:
            title += f" · {quoted(wanted.search, _MAX_TITLE_SEARCH_CHARACTERS)}"
        if wanted.field:
            title += f" · {wanted.field.label}"
        self.list.border_title = plain(title)

        if error:
            self.list.empty_text = "No history."
            self._empty_hint = str(error)
        elif wanted.search or wanted.field:
            self.list.empty_text = "Nothing matches."
            self._empty_hint = f"Press {self.app.keymap.label('timeline.clear')} to see every revision again."
        else:
            self.list.empty_text = "No revisions yet."
            self._empty_hint = "The first save makes one."

    def _list_subtitle(self) -> Content | str:
        if self.search or self.field or self.list.marked:
            return self.app.keymap.hint("timeline.clear", "clear")
        folded_count = len(self.timeline.folded())
        if folded_count and not self.shows_unchanged:
            return self.app.keymap.hint("timeline.unchanged", f"{folded_count} more change nothing")
        return counted(len(self.timeline.revisions), "revision")

    @on(EntryList.Highlighted)
    def _update_detail(self) -> None:
        self.post_message(self.ActionsChanged())
        self._show_tabs()
        subtitle = self._list_subtitle()
        if self._has_history:
            subtitle = self.app.keymap.hint("timeline.mark", "mark") + plain("  ") + subtitle
        set_subtitle(self.list, subtitle)
        entry = self.list.current
        is_behaviour_view = self._current_view is MessageView.BEHAVIOUR
        error = self.session.scenarios_error if is_behaviour_view else None
        self._swap_diff_and_replies(
            shows_replies=self._current_view is MessageView.REPLIES and entry is not None
        )
        if entry is None or error:
            self.workers.cancel_group(self, "diff")
            self._show_detail(Detail(empty_text=str(error or self._empty_hint)))
            return
        choice = DiffChoice(entry, self.list.marked, self.is_swapped)
        view: View | Replay | None = None
        if self._replies and self._current_view is MessageView.REPLIES:
            self._replies.show(choice)
        elif is_behaviour_view:
            view = scenario_replay(self.app)
        elif isinstance(self._current_view, View):
            view = self._current_view
        # A running thread cannot be stopped, and a second one would delay drawing the cursor's move.
        debounce = choice.marked is not None and self._is_comparing()
        compute_in_thread(self, "diff", partial(build_detail, choice, view), self._show_detail, debounce)

    def _swap_diff_and_replies(self, shows_replies: bool) -> None:
        if self._replies is None or self._replies.table.display == shows_replies:
            return
        if self.screen.focused in (self.diff, self._replies.table.body):
            self.screen.set_focus(self.list)
        self._replies.table.display = shows_replies
        self.diff.display = not shows_replies

    def _is_comparing(self) -> bool:
        return any(worker.group == "diff" and worker.is_running for worker in self.workers)

    def _show_detail(self, detail: Detail) -> None:
        self.diff.search = self.search
        self.diff.show_comparison(detail.comparison, detail.empty_text)
        self._show_about(detail)

        def show_flags(flags: Sequence[Flag]) -> None:
            self._show_about(detail._replace(flags=flags))
            self.list.load_flags()

        if detail.find_flags_later:
            compute_in_thread(self, "diff", detail.find_flags_later, show_flags, debounce=True)
        else:
            self.list.load_flags()

    def on_resize(self) -> None:
        """The flags are clipped to the frame, which has no width until it is laid out."""
        self.call_after_refresh(lambda: self._show_about(self._detail))

    def _show_about(self, detail: Detail) -> None:
        """Show the description and the flags above the diff."""
        self._detail = detail
        rows = list(detail.description)
        if self.timeline.git_problem:
            rows.append(warning_row(self.timeline.git_problem))
        rows += flag_summary(detail.flags, self.app.size.with_width(self.frame.size.width - 1))
        self.about.show(rows)
        self._label_frame()

    def _label_frame(self) -> None:
        set_subtitle(self.frame, self._frame_subtitle())

    def _frame_subtitle(self) -> Content | str:
        if self._replies and (self._current_view is MessageView.REPLIES or self._replies.table.run):
            status = self._replies.asker.status()
            if status:
                return status
        entry = self.list.current
        if isinstance(entry, ProposalEntry):
            choices = "decline" if entry.is_stale else "apply or decline"
            return self.app.keymap.hint("timeline.review", choices)
        hints = []
        if entry and self.session.file.format.is_persona and self._current_view is not MessageView.REPLIES:
            hints.append(self.app.keymap.hint("timeline.ask", "replies"))
        if self._detail.flags or (isinstance(entry, RevisionEntry) and entry.has_long_note):
            hints.append(self.app.keymap.hint("timeline.details", "details"))
        return Content("  ").join(hints)

    def action_mark(self) -> None:
        if self.list.marked is self.list.current:
            self.list.set_mark(None)
        else:
            self.list.set_mark(self.list.current)

    def action_swap(self) -> None:
        self.is_swapped = not self.is_swapped
        self._update_detail()

    def action_next_change(self) -> None:
        self._jump(1)

    def action_previous_change(self) -> None:
        self._jump(-1)

    def _jump(self, step: int) -> None:
        if self._replies and self._replies.table.display:
            self._replies.table.scroll_by_message(step)
        else:
            self.frame.border_subtitle = self.diff.jump(step)

    def action_fold(self) -> None:
        self.diff.toggle_fold()

    def action_ask(self) -> None:
        self.app.start_flow(self._ask_for_replies)

    async def _ask_for_replies(self) -> None:
        entry = self.list.current
        if entry is None:
            raise PersonaError("There is no revision to ask", "the first save makes one")
        replies = await self._build_replies()
        if await replies.prepare():
            self._switch_to(MessageView.REPLIES)
            choice = DiffChoice(entry, self.list.marked, self.is_swapped)
            await replies.ask_missing(choice, self.list.items, self.list.cursor)

    def action_clear(self) -> None:
        if self._replies and self._replies.asker.stop():
            return
        self.search = ""
        self.field = None
        self.list.marked = None
        self.is_swapped = False
        self.app.start_flow(partial(self._load, keep_cursor=True))

    def action_search(self) -> None:
        self.app.start_flow(self._ask_search)

    def action_filter(self) -> None:
        self.app.start_flow(self._ask_filter)

    def action_name(self) -> None:
        self._start_on_revision(self._ask_name)

    def action_restore(self) -> None:
        self._start_on_revision(partial(restoring.restore, self.app))

    def action_revert(self) -> None:
        self._start_on_revision(self._revert)

    def action_line_history(self) -> None:
        self.app.start_flow(self._show_line_history)

    def action_details(self) -> None:
        self.app.start_flow(self._show_note_and_flags)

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
        self.app.start_flow(show_audit_log, self.app)

    def action_review(self) -> None:
        entry = self.list.current
        if isinstance(entry, ProposalEntry):
            self.app.start_flow(revisions.review_proposal, self.app, entry.proposal)
        elif self._replies and self._replies.table.display:
            self.screen.set_focus(self._replies.table.body)
        else:
            self.screen.set_focus(self.diff)

    def _start_on_revision(self, flow: Callable[[RevisionEntry], Awaitable[None]]) -> None:
        entry = self.list.current
        if isinstance(entry, RevisionEntry):
            self.app.start_flow(flow, entry)

    async def _ask_search(self) -> None:
        text = "Lists the revisions whose note, name, author or text has these words, or that took them out."
        search = await self.app.ask(TextQuestion("Search", text, "Search", self.search))
        if search is not None:
            self.search = search.strip()
            await self._load()

    async def _ask_filter(self) -> None:
        items = [MenuItem([Cell(field.full_label)], field) for field in self._editable_fields]
        chosen_field = await self.app.ask(Menu("Only revisions that touched", "", items))
        if chosen_field is not None:
            self.field = chosen_field
            await self._load()

    async def _ask_name(self, entry: RevisionEntry) -> None:
        text = "The name works wherever a revision's number does. Leave it empty to remove it."
        number = entry.revision.number
        old_name = self.timeline.names.get(number, "")
        name = await self.app.ask(TextQuestion(f"Name r{number}", text, "Name", old_name))
        if name is not None:
            await asyncio.to_thread(self.session.file.name_revision, number, name)
            await self._load(keep_cursor=True)

    async def _ask_reference(self) -> None:
        file = self.session.file

        def find_reference(name: str) -> ReferenceEntry:
            with file.history() as history:
                version = file.find(history, name)
            return ReferenceEntry(version.name, version.document)

        title = "Compare with a git reference"
        text = "A branch, a tag or a commit. The diff then compares it with the entry under the cursor."
        suggestion = await asyncio.to_thread(usual_base, file.real_path.parent)
        reference = await self.app.ask_until_valid(title, text, "Compare", suggestion, find_reference)
        if reference:
            self.list.set_mark(reference)

    async def _revert(self, entry: RevisionEntry) -> None:
        await self._wait_for_diff()
        # Only the revision's own source diff has a single change to point at.
        shows_own_source = self._current_view is View.SOURCE and not self.list.marked and not self.is_swapped
        comparison = self.diff.comparison if shows_own_source else None
        await restoring.revert(self.app, entry, comparison, self.diff.current_rows)

    async def _wait_for_diff(self) -> None:
        """After a quick step, the diff on screen may still be that of the entry before."""
        await wait_for_workers(self, lambda worker: worker.group in ("diff", "layout"))

    async def _current_change(self) -> tuple[Comparison, range]:
        """Return the source diff, and the rows of the change under its cursor."""
        await self._wait_for_diff()
        if self._current_view is not View.SOURCE:
            next_view_key = self.app.keymap.label("timeline.next_view")
            raise PersonaError("That works in the Source view", f"{next_view_key} leads there")
        comparison = self.diff.comparison
        rows = self.diff.current_rows
        if comparison is None or not rows:
            raise PersonaError("There is no change here", "move to a revision that has one")
        return comparison, rows

    async def _show_line_history(self) -> None:
        from persona_tui.ui.timeline.line_history import show_line_history

        entry = self.list.current
        if entry is None:
            return
        comparison, rows = await self._current_change()
        old, new = DiffChoice(entry, self.list.marked, self.is_swapped).sides()
        new_lines = [comparison.rows[index].new for index in rows]
        old_lines = [comparison.rows[index].old for index in rows]
        # An instruction that the change removed is only on the old side.
        for document, lines in ((new.document, new_lines), (old.document, old_lines)):
            numbers = []
            for line in lines:
                if line and line.kept is not Kept.REWRAPPED:
                    numbers.append(line.number)
            if document and await show_line_history(self.app, document, numbers):
                return
        self.app.notify("This change is to no instruction. Go to another change first.")

    async def _show_note_and_flags(self) -> None:
        entry = self.list.current
        if entry is None:
            return
        if isinstance(entry, RevisionEntry):
            rows = [Row([joined((entry.facts, "muted"))]), text_row(entry.revision.note, "")]
        else:
            rows = [Row([joined(*entry.description())])]
        rows.append(text_row(""))
        rows += flag_rows(self._detail.flags)
        await self.app.ask(Page(entry.key, rows))


def _keys(entries: Sequence[TimelineEntry]) -> list[str]:
    return [entry.key for entry in entries]
