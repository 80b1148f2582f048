"""The timeline's Replies view: how the two sides of a change answered each message."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial

from persona_tui.formats.document import Document
from persona_tui.library.asking import Speaker
from persona_tui.library.compared_versions import Heading
from persona_tui.library.reply_lookup import ReplyLookup, TrialReply
from persona_tui.model.errors import PersonaError
from persona_tui.store.history.filling import with_keys
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.replies.speakers import speaker_for
from persona_tui.ui.replies.table import ReplyTable, TableContent
from persona_tui.ui.replies.table_asker import LOOKUP_GROUP, TableAsker, current_trials, message_question
from persona_tui.ui.server_setup import require_server
from persona_tui.ui.timeline.detail import DiffChoice
from persona_tui.ui.timeline.entries import NamedDocument, TimelineEntry
from persona_tui.ui.widgets.cells import MARGIN
from persona_tui.ui.widgets.rows import Row, text_row
from persona_tui.ui.widgets.workers import compute_in_thread

_MAX_ENTRIES_ASKED = 10
"""One key asks for this many entries around the cursor, so that the user can then step through them."""


class RepliesView:
    def __init__(self, app: BaseApp, on_change: Callable[[], object]) -> None:
        self.app = app
        self.table = ReplyTable(has_cursor=False)
        self.asker = TableAsker(app, self.table, "timeline.ask", "timeline.clear", on_change)

    def show(self, choice: DiffChoice) -> None:
        look_up = partial(self._look_up, self.asker.lookup_factory(), choice)
        compute_in_thread(self.table, LOOKUP_GROUP, look_up, self._show_content)

    def _look_up(
        self, new_lookup: Callable[[], ReplyLookup], choice: DiffChoice
    ) -> tuple[TableContent, list[Row]]:
        """Return the table, and a note for each side that cannot answer."""
        try:
            sides = choice.sides()
            speakers = self._speakers(sides)
            headings = [Heading(speaker.name) for speaker in speakers]
            content = TableContent.look_up(new_lookup(), headings, speakers, current_trials(self.app))
        except PersonaError as error:
            return TableContent(), [text_row(str(error), "error", MARGIN)]
        notes = []
        for name, document in sides:
            if document and document.error:
                notes.append(text_row(f"{name} is broken, so it cannot answer.", "warning", MARGIN))
        return content, notes

    def _show_content(self, content_and_notes: tuple[TableContent, list[Row]]) -> None:
        content, notes = content_and_notes
        self.table.show(content, [*self.asker.notes(), *notes])
        self.asker.on_change()

    def _speakers(self, sides: Sequence[NamedDocument]) -> list[Speaker]:
        speakers = []
        for name, document in sides:
            if document and not document.error:
                speakers.append(speaker_for(self.app.state, name, self._unmasked(document)))
        return speakers

    def _unmasked(self, document: Document) -> Document:
        """The history masks keys. With them, the request is the one that Edit and Compare send."""
        draft = self.app.session.draft
        return with_keys(with_keys(document, draft.saved), draft.document)

    async def prepare(self) -> bool:
        """Ask the user for a message and a server, if there is none. Return False if they cancel."""
        if not current_trials(self.app):
            message = (await self.app.ask(message_question("Ask")) or "").strip()
            if not message:
                return False
            self.app.session.add_message(message)
        return await require_server(self.app) is not None

    async def ask_missing(self, choice: DiffChoice, entries: Sequence[TimelineEntry], cursor: int) -> None:
        """Ask for the replies on screen first, and then for those of the entries near the cursor."""
        start = max(0, min(cursor - _MAX_ENTRIES_ASKED // 2, len(entries) - _MAX_ENTRIES_ASKED))
        nearby = entries[start : start + _MAX_ENTRIES_ASKED]
        lookup = await asyncio.to_thread(self.asker.lookup_factory())
        trials = current_trials(self.app)

        def replies_of(sides: Sequence[NamedDocument]) -> list[TrialReply]:
            replies = []
            for speaker in self._speakers(sides):
                replies += [lookup.find(speaker, trial) for trial in trials]
            return replies

        shown = await asyncio.to_thread(lambda: replies_of(choice.sides()))
        others = await asyncio.to_thread(lambda: replies_of([entry.after() for entry in nearby]))
        subject = f"the revisions from {nearby[-1].key} to {nearby[0].key}"
        await self.asker.ask_missing([*shown, *others], subject, shown, "Only those shown")
