"""Asking the model for a table's replies: the question before a large run, the progress, and stopping."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from textual.content import Content

from persona_tui.library.reply_lookup import ReplyLookup, RequestCount, TrialReply, count_requests
from persona_tui.library.trials import Trial, trials_of
from persona_tui.model.errors import PersonaError
from persona_tui.model.text import counted
from persona_tui.store.chat_settings import chosen_server
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.replies.run import ReplyRun
from persona_tui.ui.replies.table import ReplyTable
from persona_tui.ui.scenarios.running import runner_factory
from persona_tui.ui.widgets.cells import MARGIN
from persona_tui.ui.widgets.dialogs import Option, Question, TextQuestion
from persona_tui.ui.widgets.labels import plain
from persona_tui.ui.widgets.rows import Row, text_row
from persona_tui.ui.widgets.workers import start_worker, wait_for_workers

MAX_UNCONFIRMED_REQUESTS = 10
LOOKUP_GROUP = "lookup"
"""The group of the workers that fill a table."""
ASKING_GROUP = "replies"


def current_trials(app: BaseApp) -> list[Trial]:
    return trials_of(app.state.conversation, app.state.added_messages, app.session.scenarios)


def message_question(verb: str, *other_options: Option[None]) -> TextQuestion:
    text = "What might a user say? Each version answers it, with no earlier turns."
    return TextQuestion("Add a message", text, verb, "", True, *other_options)


def requests_phrase(count: RequestCount) -> str:
    phrase = counted(count.total, "request")
    return f"up to {phrase}" if count.for_judging else phrase


class TableAsker:
    """`on_change` is called when `status` may have changed."""

    def __init__(
        self,
        app: BaseApp,
        table: ReplyTable,
        ask_action: str,
        stop_action: str,
        on_change: Callable[[], object],
    ) -> None:
        self.app = app
        self.table = table
        self.ask_action = ask_action
        self.stop_action = stop_action
        self.on_change = on_change
        self.on_reply: Callable[[TrialReply], Awaitable[object]] | None = None
        self._has_server = False

    def lookup_factory(self) -> Callable[[], ReplyLookup]:
        """Return a function that makes a lookup. Call it in a thread, as loading rules is slow."""
        state = self.app.state
        try:
            server = chosen_server(state.settings)
        except PersonaError:  # Asking says what is wrong with the settings.
            server = None
        if server and not server.model:
            server = None
        self._has_server = server is not None
        new_runner = runner_factory(self.app)
        return lambda: ReplyLookup(server, state.settings, new_runner(), state.unkept_replies)

    def inputs(self) -> object:
        """Return a value that changes whenever a table must be looked up again."""
        state = self.app.state
        session = self.app.session
        messages = (state.conversation, state.added_messages, session.scenarios, session.scenarios_error)
        shaping = (session.is_shaping, session.rules, state.base_prompt)
        return messages, shaping, state.settings, state.replies_serial, self.app.routing_status

    def server_notes(self) -> list[Row]:
        if self._has_server:
            return []
        key = self.app.keymap.label(self.ask_action)
        text = f"Replies need a chat server, such as Ollama. Press {key} to choose one."
        return [text_row(text, "warning", MARGIN)]

    def notes(self) -> list[Row]:
        """Say what keeps the table from being complete."""
        rows = self.server_notes()
        if self.app.session.scenarios_error:
            rows.append(text_row("The scenarios are left out until their file is fixed.", "warning", MARGIN))
        return rows

    def status(self) -> Content:
        keymap = self.app.keymap
        if run := self.table.run:
            progress = plain(f"asking {max(run.sent_count, 1)} of {run.total}  ")
            return progress + keymap.hint(self.stop_action, "stop")
        if not self._has_server or not self.table.content.trials:
            return keymap.hint(self.ask_action, "ask")
        count = count_requests(self.table.content.all_replies)
        if count.total:
            return keymap.hint(self.ask_action, f"ask: {requests_phrase(count)}")
        return Content()

    async def ask_missing(
        self, replies: Sequence[TrialReply], subject: str, fewer: Sequence[TrialReply], fewer_label: str
    ) -> None:
        """Run this in a flow. Before a large run, it also offers to ask for the `fewer` replies only."""
        self._require_no_run()
        count = count_requests(replies)
        if not count.total:
            self.app.notify(f"No reply is missing for {subject}.")
            return
        lookup = await asyncio.to_thread(self.lookup_factory())
        chosen: Sequence[TrialReply] | None = replies
        if count.total > MAX_UNCONFIRMED_REQUESTS and lookup.server:
            options = [Option("Send", replies, key="y")]
            fewer_total = count_requests(fewer).total
            if 0 < fewer_total < count.total:
                options.append(Option(f"{fewer_label}: {fewer_total}", fewer, key="o"))
            text = f"This sends {requests_phrase(count)} to {lookup.server.model}, for {subject}."
            if count.for_judging:
                text += f" Up to {count.for_judging} of them judge the replies for reply_should."
            chosen = await self.app.ask(Question("Ask for the missing replies?", text, options))
        if chosen:
            run = self._new_run(lookup)
            self._start(run, partial(run.ask_missing, chosen))

    async def ask_again(self, reply: TrialReply) -> None:
        self._require_no_run()
        run = self._new_run(await asyncio.to_thread(self.lookup_factory()))
        self._start(run, partial(run.ask_again, reply))

    def stop(self) -> bool:
        """Return whether there was a run to stop."""
        run = self.table.run
        if run is None:
            return False
        self.table.workers.cancel_group(self.table, ASKING_GROUP)
        self.table.run = None
        self._show_progress()
        return True

    def _require_no_run(self) -> None:
        if self.table.run:
            key = self.app.keymap.label(self.stop_action)
            raise PersonaError("The model is still being asked", f"wait, or stop it with {key}")

    def _new_run(self, lookup: ReplyLookup) -> ReplyRun:
        return ReplyRun(lookup, self._show_progress, partial(self._show_received, lookup))

    def _start(self, run: ReplyRun, ask: Callable[[], Awaitable[None]]) -> None:
        async def work() -> None:
            try:
                await ask()
                if run.problem:
                    self.app.notify(str(run.problem), severity="error")
            except PersonaError as error:
                self.app.notify(str(error), severity="error")
            finally:
                if self.table.run is run:
                    self.table.run = None
                if self.table.is_attached and self.app.is_running:
                    if run.key:  # It was stopped in the middle of this request.
                        self.table.content.update(run.lookup, run.key)
                    self._show_progress()

        self.table.run = run
        start_worker(self.table, ASKING_GROUP, work, exclusive=True)

    def _show_progress(self) -> None:
        self.table.redraw()
        self.on_change()

    async def _show_received(self, lookup: ReplyLookup, reply: TrialReply, key: str) -> None:
        # A table that is still being looked up may have been read before this reply was kept.
        await wait_for_workers(self.table, lambda worker: worker.group == LOOKUP_GROUP)
        await asyncio.to_thread(self.table.content.update, lookup, key)
        if self.on_reply is None or reply.request is None:
            return
        if await asyncio.to_thread(reply.request.kept):
            await self.on_reply(reply)
