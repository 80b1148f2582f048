"""The Compare screen: versions of a persona in columns, and their replies to each message."""

import asyncio
from collections.abc import Callable

from textual import events
from textual.app import ComposeResult
from textual.content import Content

from persona_tui.edits.draft import Draft
from persona_tui.formats.document import Document
from persona_tui.library.compared_versions import (
    Column,
    add_column,
    column_without,
    draft_column,
    heading_of,
    opening_columns,
)
from persona_tui.library.reply_lookup import TrialReply, count_requests
from persona_tui.library.trials import Trial, trials_of
from persona_tui.model.errors import PersonaError
from persona_tui.model.markers import MARKER
from persona_tui.model.text import counted
from persona_tui.ui.actions import bindings
from persona_tui.ui.compare.column_menu import choose_column, read_timeline
from persona_tui.ui.compare.shaping_pair import ShapingPair, look_up_pair
from persona_tui.ui.edit.pane import EditPane
from persona_tui.ui.needs import Need
from persona_tui.ui.pane import Pane
from persona_tui.ui.replies import variants
from persona_tui.ui.replies.reply_text import full_reply_rows
from persona_tui.ui.replies.speakers import speaker_for
from persona_tui.ui.replies.table import ReplyTable, TableContent
from persona_tui.ui.replies.table_asker import LOOKUP_GROUP, TableAsker, current_trials, message_question
from persona_tui.ui.replies.table_layout import Position
from persona_tui.ui.scopes import ScreenId
from persona_tui.ui.server_setup import require_server
from persona_tui.ui.widgets.bindings import priority_bindings
from persona_tui.ui.widgets.cells import MARGIN
from persona_tui.ui.widgets.dialogs import Option, Page, TextQuestion
from persona_tui.ui.widgets.labels import clickable, framed, plain, set_subtitle
from persona_tui.ui.widgets.rows import Row, text_row
from persona_tui.ui.widgets.text_box import TextBox
from persona_tui.ui.widgets.workers import start_worker, wait_for_workers

_MOVES = {
    "up": "move(-1, 0)",
    "down": "move(1, 0)",
    "left": "move(0, -1)",
    "right": "move(0, 1)",
    "pageup": "move(-3, 0)",
    "pagedown": "move(3, 0)",
    "home": "first_column",
    "end": "last_column",
    "g": "first_row",
    "G": "last_row",
}
_VERSION_NEEDS = (Need.VERSIONS, Need.OTHER_VERSION, Need.SECOND_COLUMN)
_ADD_AND_ASK = Option("Add and ask", None, key="ctrl+t")


class ComparePane(Pane):
    SCOPE = "compare"
    BINDINGS = [*bindings(SCOPE), *priority_bindings(_MOVES)]
    PER_PERSONA = True

    def compose(self) -> ComposeResult:
        self.columns: list[Column] = []
        self.table = framed(ReplyTable(has_cursor=True), "Compare")
        self.asker = TableAsker(self.app, self.table, "compare.ask", "compare.back", self._label_frame)
        self.asker.on_reply = self._keep_if_draft
        # The user's changes to the columns, which hold when the screen is opened again.
        self._added: list[Column] = []
        self._removed: list[Column] = []
        self._shown_draft: Draft | None = None
        self._asked_draft = self.session.draft
        self._shown_inputs: object = None
        self._is_opening = True
        self._is_shaping_pair = False
        self._next_sample: Callable[[], object] = lambda: None
        yield self.table

    @property
    def cursor(self) -> Position:
        return self.table.cursor or Position(0, 0)

    def enter(self) -> None:
        self.screen.set_focus(self.table.body)
        self.app.start_flow(self._open)

    def leave(self) -> None:
        self._is_opening = True
        if self._is_shaping_pair:
            self.asker.stop()
            self._set_shaping_pair(False)

    def show_shaping_pair(self, next_sample: Callable[[], object]) -> None:
        """Until the user leaves, show only the last message, without shaping and with it.

        Call this in the flow that opens the screen.
        """
        self._next_sample = next_sample
        self._set_shaping_pair(True)

    def _set_shaping_pair(self, is_on: bool) -> None:
        self._is_shaping_pair = is_on
        self.workers.cancel_group(self, LOOKUP_GROUP)
        self.table.show(TableContent())
        self.post_message(self.ActionsChanged())

    def why_unmet(self, need: Need) -> str:
        if need in _VERSION_NEEDS and self._is_shaping_pair:
            return f"this compares shaping only; {self.app.keymap.label('app.compare')} compares versions"
        if need is Need.SHAPING_PAIR and not self._is_shaping_pair:
            return f"only after {self.app.keymap.label('playground.compare_shaping')} in the playground"
        if self._is_opening:
            return ""
        if need is Need.COMPARED_MESSAGE and not self._trials():
            return f"there is no message; {self.app.keymap.label('compare.add_message')} adds one"
        if need is Need.SECOND_COLUMN and len(self.columns) < 2:
            return "this is the only column"
        if need is Need.OTHER_VERSION and self.cursor.column < len(self.columns):
            return self._why_not_draft(self.columns[self.cursor.column])
        return ""

    def _why_not_draft(self, column: Column) -> str:
        if column.is_other_persona:
            return f"{column.name} is another persona; {self.app.keymap.label('app.import_file')} imports one"
        if column.has_text_of(self.session.draft.document):
            return "this is the draft already"
        return ""

    def show(self) -> None:
        if self._is_opening:
            return
        draft = self.session.draft
        if draft is not self._shown_draft and not self._is_shaping_pair:
            self._shown_draft = draft
            add_column(self.columns, draft_column(draft))
        if self._inputs() != self._shown_inputs:
            self._start_lookup()

    def _inputs(self) -> object:
        """Return what the table is made from, apart from its columns."""
        return self.session.draft, self.session.variants, self.asker.inputs()

    async def _open(self) -> None:
        session = self.session
        draft = session.draft
        self.state.reload_settings()
        await variants.load(session)
        if self._is_shaping_pair:
            self._is_opening = False
            self.columns = [Column(draft.document, is_shaped=False), Column(draft.document, is_shaped=True)]
            await self._show_pair()
            return
        without_it = None
        if self.state.screen_before_compare is ScreenId.EDIT:
            without_it = await self._column_without_instruction()

        def choose_columns() -> list[Column]:
            columns = []
            for column in opening_columns(draft, session.variants, read_timeline(self.app), without_it):
                was_removed = any(column.repeats(removed) for removed in self._removed)
                if column.has_text_of(draft.document) or not was_removed:
                    columns.append(column)
            for column in self._added:
                add_column(columns, column)
            return columns

        self.columns = await asyncio.to_thread(choose_columns)
        self._shown_draft = draft
        self._is_opening = False
        await self._look_up()
        for index, heading in enumerate(self.table.content.headings):
            if heading.is_draft:
                self._move_to(self.cursor.row, index + 1)  # Brings the column beside the draft into view.
                self._move_to(self.cursor.row, index)
                return

    async def _show_pair(self) -> None:
        """With a server, this asks for the replies that are missing."""
        await self._look_up()
        self._move_to(0, 1)
        if count_requests(self.table.content.all_replies).total and self.table.run is None:
            await self._ask_missing()

    async def _show_next_sample(self) -> None:
        self.asker.stop()
        self._next_sample()
        await self.app.wait_for_messages()
        await self._show_pair()

    def _trials(self) -> list[Trial]:
        if self._is_shaping_pair:
            return trials_of(self.state.conversation, (), ())[-1:]
        return current_trials(self.app)

    async def _column_without_instruction(self) -> Column | None:
        for pane in self.screen.query(EditPane):
            if isinstance(pane.editor, TextBox) and not pane.why_unmet(Need.INSTRUCTION_IN_FORM):
                session = self.session
                cursor = pane.editor.cursor_location
                return await asyncio.to_thread(
                    column_without, session.draft, pane.field, cursor, session.is_shaping
                )
        return None

    def _start_lookup(self) -> None:
        new_lookup = self.asker.lookup_factory()
        self._shown_inputs = self._inputs()
        draft = self.session.draft
        columns = list(self.columns)
        trials = self._trials()
        is_pair = self._is_shaping_pair and bool(trials)

        def look_up_shaping_pair() -> ShapingPair:
            unshaped = speaker_for(self.state, "unshaped", draft.document, is_shaped=False)
            shaped = speaker_for(self.state, "shaped", draft.document, is_shaped=True)
            return look_up_pair(new_lookup(), unshaped, shaped, trials[0])

        def look_up() -> TableContent:
            session = self.session
            headings = [heading_of(column, draft, session.variants, session.exists) for column in columns]
            speakers = []
            for column, heading in zip(columns, headings, strict=True):
                speakers.append(speaker_for(self.state, heading.title, column.document, column.is_shaped))
            return TableContent.look_up(new_lookup(), headings, speakers, trials)

        async def work() -> None:
            try:
                if is_pair:
                    pair = await asyncio.to_thread(look_up_shaping_pair)
                    explanations = pair.explanations(draft.format.fields, self.table.size.width)
                    self.table.show(pair.content, self._pair_notes(pair), explanations)
                else:
                    self.table.show(await asyncio.to_thread(look_up), self._notes(bool(trials)))
            except PersonaError as error:
                self.table.show(TableContent(), [text_row(str(error), "error", MARGIN)])
            self._label_frame()

        start_worker(self, LOOKUP_GROUP, work, exclusive=True)

    async def _look_up(self) -> None:
        self._start_lookup()
        await wait_for_workers(self, lambda worker: worker.group == LOOKUP_GROUP)

    def _pair_notes(self, pair: ShapingPair) -> list[Row]:
        if not pair.has_examples:
            return self.asker.server_notes()
        key = self.app.keymap.label("compare.ask")
        text = f"Written examples, not this persona's replies. {key} asks a real model."
        return [text_row(text, "warning", MARGIN)]

    def _notes(self, has_messages: bool) -> list[Row]:
        rows = self.asker.notes()
        if error := self.session.draft.document.error:
            rows.append(text_row(f"The draft is left out until it is fixed: {error}", "warning", MARGIN))
        if not has_messages:
            key = self.app.keymap.label("compare.add_message")
            text = (
                f"There are no messages yet. Press {key} to add one, and each column answers it. "
                "The messages of your conversation and your scenarios are listed here too."
            )
            rows += [text_row(""), text_row(text, "", MARGIN)]
        return rows

    def _label_frame(self) -> None:
        in_view = self.table.columns_in_view
        hidden_after = len(self.table.content.headings) - in_view.stop
        title = plain("Compare")
        if in_view.start:
            more = plain(f"← {in_view.start} more", "not bold $text-accent")
            title += plain(" · ") + clickable(more, column=in_view.start - 1)
        if hidden_after:
            more = plain(f"{hidden_after} more →", "not bold $text-accent")
            title += plain(" · ") + clickable(more, column=in_view.stop)
        if self.table.border_title != title.markup:
            self.table.border_title = title

        keymap = self.app.keymap
        hints = []
        if not self._is_shaping_pair:
            hints.append(keymap.hint("compare.add_message", "message"))
            hints.append(keymap.hint("compare.add_column", "column"))
        if not self.why_unmet(Need.SECOND_COLUMN):
            hints.append(keymap.hint("compare.remove_column", "remove"))
        if status := self.asker.status():
            hints.append(status)
        set_subtitle(self.table, Content("  ").join(hints))
        self.post_message(self.ActionsChanged())

    def _move_to(self, row: int, column: int) -> None:
        self.table.move_to(row, column)
        self._label_frame()

    def action_move(self, rows: int, columns: int) -> None:
        self._move_to(self.cursor.row + rows, self.cursor.column + columns)

    def action_first_row(self) -> None:
        self._move_to(0, self.cursor.column)

    def action_last_row(self) -> None:
        self._move_to(len(self.table.content.trials), self.cursor.column)

    def action_first_column(self) -> None:
        self._move_to(self.cursor.row, 0)

    def action_last_column(self) -> None:
        self._move_to(self.cursor.row, len(self.columns))

    def on_resize(self) -> None:
        self.call_after_refresh(self._label_frame)
        if self._is_shaping_pair and not self._is_opening:
            self._start_lookup()

    def on_click(self, event: events.Click) -> None:
        if "column" in event.style.meta:
            self._move_to(self.cursor.row, event.style.meta["column"])

    def on_reply_table_clicked(self, event: ReplyTable.Clicked) -> None:
        self._move_to(*event.position)
        if event.is_double:
            self.action_read()

    def action_ask(self) -> None:
        self.app.start_flow(self._ask_missing)

    def action_ask_again(self) -> None:
        self.app.start_flow(self._ask_again)

    def action_back(self) -> None:
        if not self.asker.stop():
            self.app.start_flow(self.app.show_screen, self.state.screen_before_compare)

    def action_sample(self) -> None:
        self.app.start_flow(self._show_next_sample)

    def action_read(self) -> None:
        self.app.start_flow(self._read)

    def action_choose(self) -> None:
        self.app.start_flow(self._make_draft)

    def action_add_message(self) -> None:
        self.app.start_flow(self._add_message)

    def action_remove_message(self) -> None:
        self.app.start_flow(self._remove_message)

    def action_add_column(self) -> None:
        self.app.start_flow(self._choose_column)

    def action_remove_column(self) -> None:
        self.app.start_flow(self._remove_column)

    def action_undo(self) -> None:
        if step := self.session.undo_stack.undo(self.session.draft):
            self.session.set_draft(step.draft)
        else:
            self.app.notify("Nothing to undo.")

    def _current_column(self) -> Column:
        if self.cursor.column >= len(self.columns):
            raise PersonaError("There is no column", "add one first")
        return self.columns[self.cursor.column]

    def _current_reply(self) -> TrialReply:
        self._current_column()
        if not self.table.content.trials:
            key = self.app.keymap.label("compare.add_message")
            raise PersonaError("There is no message", f"add one with {key}")
        return self.table.content.replies[self.cursor.row][self.cursor.column]

    async def _ask_missing(self) -> None:
        if not self._trials() and not await self._add_typed_message(message_question("Ask")):
            return
        if await self._prepare_to_ask():
            content = self.table.content
            this_row = content.replies[self.cursor.row] if content.replies else []
            subject = (
                f"{counted(len(content.headings), 'column')} and {counted(len(content.trials), 'message')}"
            )
            await self.asker.ask_missing(content.all_replies, subject, this_row, "Only this message")

    async def _ask_again(self) -> None:
        self._current_reply()
        if await self._prepare_to_ask():
            await self.asker.ask_again(self._current_reply())

    async def _prepare_to_ask(self) -> bool:
        if not await require_server(self.app):
            return False
        await self._look_up()
        if self.table.run is None:
            self._asked_draft = self.session.draft
        return True

    async def _keep_if_draft(self, reply: TrialReply) -> None:
        """A draft that got a reply is a variant, even if the user has edited it since asking."""
        asked = reply.speaker.state
        draft = self._asked_draft
        if isinstance(asked, Document) and Column(asked).has_text_of(draft.document):
            await variants.keep_as_variant(self.session, draft)

    async def _read(self) -> None:
        reply = self._current_reply()
        heading = self.table.content.headings[self.cursor.column]
        rows = full_reply_rows(reply)
        if heading.detail:
            rows.insert(0, text_row(heading.detail))
        await self.app.ask(Page(heading.title, rows))

    async def _make_draft(self) -> None:
        column = self._current_column()
        keymap = self.app.keymap
        if reason := self._why_not_draft(column):  # The palette gets here before the columns are known.
            raise PersonaError(reason)
        warnings = []
        if column.is_shaped not in (None, self.session.is_shaping):
            warnings.append(f"Shaping is not part of the draft: {keymap.label('app.shaping')} switches it.")
        if not await variants.make_draft(self.app, column.variant or column.document):
            return
        await self._look_up()
        save_key = keymap.label("app.save")
        undo_key = keymap.label("compare.undo")
        if not MARKER.search(self.session.draft.document.text):  # Otherwise a warning about that is shown.
            self.app.notify_done(f"It is the draft now. {save_key} saves; {undo_key} undoes.", *warnings)

    async def _add_message(self) -> None:
        question = message_question("Add", _ADD_AND_ASK)
        if await self._add_typed_message(question) and question.pressed is _ADD_AND_ASK:
            await self._ask_missing()

    async def _add_typed_message(self, question: TextQuestion) -> bool:
        message = (await self.app.ask(question) or "").strip()
        if not message:
            return False
        self.session.add_message(message)
        await self._look_up()
        for row, trial in enumerate(self.table.content.trials):
            if trial.conversation.messages == (message,):
                self._move_to(row, self.cursor.column)
        return True

    async def _remove_message(self) -> None:
        trial = self._current_reply().trial
        if trial.scenario:
            raise PersonaError("This message is a scenario's", "remove it from the scenario file")
        if not trial.is_added:
            raise PersonaError("This message is the conversation's", "remove it in the chat")
        self.asker.stop()
        self.session.remove_message(trial.message)
        await self._look_up()

    async def _choose_column(self) -> None:
        without_it = await self._column_without_instruction()
        if column := await choose_column(self.app, self.columns, self.cursor.column, without_it):
            await self._add_column(column)

    async def _add_column(self, column: Column) -> None:
        index = add_column(self.columns, column, self.cursor.column + 1)
        add_column(self._added, column)
        await self._look_up()
        self._move_to(self.cursor.row, index or 0)

    async def _remove_column(self) -> None:
        column = self._current_column()
        if len(self.columns) == 1:
            raise PersonaError("This is the only column", "add another first")
        self.asker.stop()
        del self.columns[self.cursor.column]
        self._added = [added for added in self._added if not added.repeats(column)]
        self._removed.append(column)
        await self._look_up()
