"""Replies from a real model: streaming one, and comparing two side by side."""

import asyncio
import random
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from textual.containers import Horizontal
from textual.content import Content
from textual.widget import Widget

from persona_tui.behavior.clean import clean
from persona_tui.behavior.reasoning import split_reasoning
from persona_tui.chat.replies import reply
from persona_tui.chat.reply_builder import Reply
from persona_tui.chat.server import Server
from persona_tui.formats.base import PersonaState
from persona_tui.library import discovery
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Field, items_of
from persona_tui.model.text import counted, quoted, shortened
from persona_tui.prose.editing import unit_at, without
from persona_tui.prose.instructions import Section
from persona_tui.prose.reader import parse_prose
from persona_tui.render.conversation import Conversation, Shaping
from persona_tui.render.prompt import own_request
from persona_tui.store.chat_settings import with_sampling
from persona_tui.store.history.blobs import is_hash_of
from persona_tui.store.history.revisions import existing_history
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.library.folder import library_folder
from persona_tui.ui.server_setup import require_server
from persona_tui.ui.state import AppState, Session
from persona_tui.ui.widgets.cells import Cell
from persona_tui.ui.widgets.dialogs import Dialog, LabelledItem, Option, TextQuestion, labelled_menu
from persona_tui.ui.widgets.highlighting import reply_marks
from persona_tui.ui.widgets.labels import plain
from persona_tui.ui.widgets.rows import Row, text_row
from persona_tui.ui.widgets.text_view import TextView
from persona_tui.ui.widgets.workers import start_worker
from persona_tui.ui.widgets.wrapping import clipped

_STREAM_UPDATE_SECONDS = 0.06


# Streaming a reply


@dataclass(frozen=True)
class PersonaVersion:
    """A draft or a revision of a persona, to get a reply from."""

    name: str
    state: PersonaState

    @classmethod
    async def of_draft(cls, session: Session) -> "PersonaVersion":
        """Its name gives the revision that the draft is based on."""
        draft = session.draft
        if draft.source.error:
            raise PersonaError("The source is broken", "fix it first")

        def saved_revision() -> str:
            with existing_history(session.file.real_path) as history:
                latest = history.latest() if history else None
            return f"r{latest.number}" if latest and is_hash_of(latest.hash, draft.saved.data) else "the file"

        revision = await asyncio.to_thread(saved_revision)
        if draft.dirty:
            revision = f"draft on {revision}"
        return cls(f"{shortened(session.name, 12)}, {revision}", draft)


class ReplyStream:
    """One request for a reply to a conversation."""

    def __init__(
        self,
        state: AppState,
        server: Server,
        persona: PersonaVersion,
        conversation: Conversation,
        seed: int | None = None,
    ) -> None:
        self.persona, self.server = persona, server
        session = state.session
        persona_format = persona.state.format
        # The switch is the open persona's. One of another runtime is sent as that runtime would send it.
        is_same = persona_format.runtime == session.file.format.runtime
        is_shaped = session.is_shaping if is_same else persona_format.is_shaped
        shaping = Shaping(session.rules, state.base_prompt) if is_shaped else None
        self.shaping = shaping
        self._build_request = partial(conversation.request, persona.state, shaping)
        self._with_sampling = partial(with_sampling, settings=state.settings, is_shaped=is_shaped, seed=seed)
        self.result: Reply | None = None  # Set when the reply ends, fails or is cancelled.

    async def run(self, on_text: Callable[[str], object]) -> None:
        """Call `on_text` a few times a second with all the text so far."""
        pieces: list[str] = []
        reported, first_token_seconds = 0, None
        request: asyncio.Task[Reply] | None = None
        try:
            sent = self._with_sampling(await asyncio.to_thread(self._build_request))
            started = time.perf_counter()
            request = asyncio.create_task(reply(self.server, sent, pieces.append))
            while not request.done():
                await asyncio.wait([request], timeout=_STREAM_UPDATE_SECONDS)
                if len(pieces) > reported:
                    reported = len(pieces)
                    first_token_seconds = first_token_seconds or time.perf_counter() - started
                    on_text("".join(pieces))
            self.result = request.result()
        except asyncio.CancelledError:
            stopped = PersonaError("stopped, and what had come is kept" if pieces else "stopped")
            self.result = Reply("".join(pieces), first_token_seconds, problem=stopped)
            raise
        finally:
            if request:
                request.cancel()


def figures_label(figures: str, is_narrow: bool) -> Content:
    return plain(figures.replace("first token ", "") if is_narrow else figures)


# Comparing two replies


class _Version(Enum):
    OTHER_PERSONA = auto()  # The menu item that is not one of this persona's revisions.


class _Revision(NamedTuple):
    name: str
    position: int  # In the timeline.


async def compare_replies(app: BaseApp) -> None:
    if not app.state.conversation.messages:
        raise PersonaError("There is no message to send", "type one first")
    draft = await PersonaVersion.of_draft(app.session)
    if (server := await require_server(app)) and (other := await _choose_version(app)):
        await app.ask(RepliesDialog(app.state, server, (other, draft), app.state.conversation))


async def _choose_version(app: BaseApp) -> PersonaVersion | None:
    timeline = await asyncio.to_thread(app.session.file.timeline)
    items: list[LabelledItem[_Revision | _Version]] = [
        LabelledItem("Another persona…", "", _Version.OTHER_PERSONA)
    ]
    for position, revision in reversed(list(enumerate(timeline.revisions))):
        name = f"r{revision.number} {timeline.names.get(revision.number, '')}".strip()
        items.append(LabelledItem(name, shortened(revision.note, 48), _Revision(name, position)))
    menu = labelled_menu("Compare the draft with", items)
    # Start on the newest revision that differs from the draft.
    different = 1 if app.session.draft.dirty else 2
    menu.picker.cursor = different if different < len(items) else 0
    chosen = await app.ask(menu)
    if chosen is None:
        return None
    if chosen is _Version.OTHER_PERSONA:
        return await _choose_other_persona(app)
    document = await asyncio.to_thread(timeline.document, chosen.position)
    if document.error:
        raise PersonaError(f"{chosen.name} is broken", "choose another revision")
    return PersonaVersion(chosen.name, document)


async def _choose_other_persona(app: BaseApp) -> PersonaVersion | None:
    entries = await asyncio.to_thread(
        list, discovery.read_all(discovery.candidates(library_folder(app.state)))
    )
    others = [
        (entry, entry.file, entry.document)
        for entry in entries
        if entry.document and entry.file and entry.file.real_path != app.session.file.real_path
    ]
    if not others:
        raise PersonaError("There is no other persona", "make or open one in the library")
    items = []
    for entry, file, document in others:
        description = f"{file.format.name} · {entry.origin}"
        items.append(LabelledItem(clipped(entry.label, 30), description, (entry, file, document)))
    chosen = await app.ask(labelled_menu("Compare the draft with", items))
    if chosen is None:
        return None
    entry, file, document = chosen
    if session := app.state.session_at(file.real_path):
        return await PersonaVersion.of_draft(session)
    return PersonaVersion(entry.label, document)


async def compare_without(app: BaseApp, field: Field, cursor: tuple[int, int]) -> None:
    """Show the replies with and without the instruction, or the section, at a row and column of a field."""
    draft, (row, column) = app.session.draft, cursor
    if field.is_list:
        items = items_of(draft.values[field.name])
        if row >= len(items):
            raise PersonaError("There is no instruction here", "put the cursor on one")
        text, other = items[row], draft.with_value(field.name, (*items[:row], *items[row + 1 :]))
    else:
        prose = parse_prose(str(draft.values[field.name] or ""))
        unit = unit_at(prose, prose.line_starts[min(row, len(prose.line_starts) - 1)] + column)
        text = unit.title if isinstance(unit, Section) else unit.text
        other = draft.with_value(field.name, without(prose, unit).text)
    is_guideline = app.session.is_shaping and field.in_prompt
    if not is_guideline and own_request(other).sent_messages() == own_request(draft).sent_messages():
        raise PersonaError(
            "The model is not sent this text", "put the cursor on an instruction in the prompt"
        )
    last = app.state.conversation.messages[-1:]
    question = f"What might a user say that puts {quoted(text, 120)} to the test?"
    message = await app.ask(TextQuestion("With and without", question, "Compare", "".join(last)))
    if message and message.strip() and (server := await require_server(app)):
        if not last:
            app.state.set_conversation(Conversation(message=message))  # It is offered again next time.
        versions = PersonaVersion("With it", draft), PersonaVersion("Without it", other)
        dialog = RepliesDialog(app.state, server, versions, Conversation(message=message), quoted(text, 150))
        await app.ask(dialog)


class ReplyPair(Horizontal):
    """Two personas' replies to one conversation."""

    def __init__(self, state: AppState) -> None:
        self.views = TextView(classes="frame"), TextView(classes="frame")
        super().__init__(*self.views, id="replies")
        self.state = state

    def show_examples(self, names: Sequence[str], texts: Sequence[str]) -> None:
        for view, name, text in zip(self.views, names, texts, strict=True):
            view.border_title, view.border_subtitle = plain(name), "an example, not from a model"
            view.show([Row([Cell(text)])])

    async def stream(
        self, server: Server, personas: Sequence[PersonaVersion], conversation: Conversation, seed: int
    ) -> bool:
        """Stream in turn, so that neither's timing includes the other's. Return whether any text came."""
        for view, persona in zip(self.views, personas, strict=True):
            view.border_title, view.border_subtitle = plain(persona.name), ""
            view.show([text_row("Not asked yet.")])
        streams = [ReplyStream(self.state, server, persona, conversation, seed) for persona in personas]
        for view, stream in zip(self.views, streams, strict=True):
            await self._stream_one(view, stream)
        return any(stream.result and stream.result.text for stream in streams)

    async def _stream_one(self, view: TextView, stream: ReplyStream) -> None:
        view.show([text_row("Asking…")])
        try:
            await stream.run(lambda text: view.show(_reply_rows(Reply(text), stream.shaping)))
        finally:
            if result := stream.result:
                view.show(_reply_rows(result, stream.shaping))
                view.border_subtitle = figures_label(result.figures, is_narrow=view.size.width < 40)


def _reply_rows(received: Reply, shaping: Shaping | None) -> list[Row]:
    """Only shaping strikes out the filler."""
    reasoning, text = split_reasoning(received.text)
    rows = [text_row(f"⚠ {message}", "warning") for message in received.messages]
    words = len(f"{received.reasoning} {reasoning}".split())
    if words:
        rows.append(text_row(f"▸ {counted(words, 'word')} of reasoning", "faint"))
    if shaping is None:
        return [*rows, Row([Cell(text)])]
    return [*rows, Row([Cell(text, lambda: reply_marks(clean(text, shaping.rules)))])]


_AGAIN = Option("Again", None, key="a")


class RepliesDialog(Dialog[None]):
    """Escape stops the replies if they are streaming, and otherwise closes the dialog."""

    def __init__(
        self,
        state: AppState,
        server: Server,
        personas: Sequence[PersonaVersion],
        conversation: Conversation,
        text: str = "",
    ) -> None:
        title = f"Two replies to {quoted(conversation.messages[-1])}"
        super().__init__(title, text, [_AGAIN], "Stop, or close")
        self.add_class("-large")
        self.state, self.server, self.personas, self.conversation = state, server, personas, conversation
        self.pair = ReplyPair(state)
        self._is_streaming = False

    def body(self) -> Iterable[Widget]:
        return [self.pair]

    def on_mount(self) -> None:
        self.press(_AGAIN)

    def max_body_height(self) -> int:
        return self.size.height

    def press(self, option: Option[None]) -> None:
        if option is _AGAIN:
            start_worker(self, "replies", self._stream_both, exclusive=True)
        else:
            self.close(None)

    def action_cancel(self) -> None:
        if self._is_streaming:
            self.workers.cancel_group(self, "replies")
        else:
            self.close(None)

    async def _stream_both(self) -> None:
        seed, shaping = random.randrange(1, 100_000), "on" if self.state.session.is_shaping else "off"
        settings = f"{self.server.model} · shaping {shaping} · seed {seed}"
        self.query_one(".dialog").border_subtitle = plain(settings)
        self._is_streaming = True
        try:
            await self.pair.stream(self.server, self.personas, self.conversation, seed)
        finally:
            self._is_streaming = False
