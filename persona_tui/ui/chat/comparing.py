"""The same conversation to two states of a persona, side by side."""

import asyncio
import random
from collections.abc import Iterable, Sequence

from textual.containers import Horizontal
from textual.widget import Widget

from persona_tui.behavior.clean import clean
from persona_tui.chat.server import Server
from persona_tui.model.errors import PersonaError
from persona_tui.model.text import quoted, shortened
from persona_tui.store.history.timeline import Timeline
from persona_tui.store.library import listing
from persona_tui.store.settings import temperature
from persona_tui.ui.base import BaseApp
from persona_tui.ui.chat.setup import ready_server
from persona_tui.ui.chat.streaming import Speaker, Stream
from persona_tui.ui.library.jobs import opened_folder
from persona_tui.ui.playground.explanations import reply_marks
from persona_tui.ui.widgets.background import start
from persona_tui.ui.widgets.cells import Cell, clipped, plain
from persona_tui.ui.widgets.dialogs import Dialog, Option, labelled_menu
from persona_tui.ui.widgets.text_view import Row, TextView, note


async def compare(app: BaseApp) -> None:
    if not app.desk.conversation.messages:
        raise PersonaError("There is no message to send", "type one first")
    own = await Speaker.of(app.session)
    if (server := await ready_server(app)) and (other := await _other(app)):
        await app.ask(Replies(app, server, (other, own)))


async def _other(app: BaseApp) -> Speaker | None:
    timeline = await asyncio.to_thread(Timeline.read, app.session.file)
    revisions = list(reversed(timeline.revisions))
    names = [f"r{one.number} {timeline.names.get(one.number, '')}" for one in revisions]
    items = [(name, shortened(one.note, 48)) for name, one in zip(names, revisions, strict=True)]
    menu = labelled_menu("Compare the draft with", [("Another persona…", ""), *items])
    # What is saved if there is a draft, else the revision before it.
    menu.picker.cursor = min(len(items), 1 if app.session.draft.dirty else 2)
    if not (chosen := await app.ask(menu)):
        return None if chosen is None else await _other_persona(app)
    document = await asyncio.to_thread(timeline.document, len(revisions) - chosen)
    if document.error:
        raise PersonaError(f"{names[chosen - 1].strip()} is broken", "choose another revision")
    return Speaker(names[chosen - 1].strip(), document.format, document.values)


async def _other_persona(app: BaseApp) -> Speaker | None:
    found = await asyncio.to_thread(list, listing.read_all(listing.candidates(opened_folder(app.desk))))
    own = app.session.file.real_path
    others = [
        (one, one.file, one.document)
        for one in found
        if one.document and one.file and one.file.real_path != own
    ]
    if not others:
        raise PersonaError("There is no other persona", "make or open one in the library")
    items = [(clipped(one.label, 30), f"{file.format.name} · {one.origin}") for one, file, _ in others]
    if (chosen := await app.ask(labelled_menu("Compare the draft with", items))) is None:
        return None
    listed, file, document = others[chosen]
    session = app.desk.session_at(file.real_path)
    return await Speaker.of(session) if session else Speaker(listed.label, file.format, document.values)


class Replies(Dialog[None]):
    """Escape stops the replies, and then closes."""

    def __init__(self, app: BaseApp, server: Server, speakers: Sequence[Speaker]) -> None:
        super().__init__(
            f"Two replies to {quoted(app.desk.conversation.messages[-1])}",
            "",
            [Option("Again", "a")],
            "Stop, or close",
        )
        self.add_class("-large")
        self.owner, self.server, self.speakers = app, server, speakers
        self.views = [TextView(classes="frame") for _ in speakers]
        self.heat = temperature(app.desk.settings)
        self._is_asking = False

    def body(self) -> Iterable[Widget]:
        return [Horizontal(*self.views, id="replies")]

    def on_mount(self) -> None:
        self.press(0)

    def rows_for_text(self) -> int:
        return self.size.height

    def press(self, option: int) -> None:
        if option:
            self.close(None)
        else:
            start(self, "replies", self._run, replacing=True)

    def action_cancel(self) -> None:
        if self._is_asking:
            self.workers.cancel_group(self, "replies")
        else:
            self.close(None)

    async def _run(self) -> None:
        """One after the other, so that neither's time includes waiting for the other."""
        seed = random.randrange(1, 100_000)
        self.query_one(".dialog").border_subtitle = plain(
            f"{self.server.model} · temperature {self.heat:g} · seed {seed}"
        )
        for view, speaker in zip(self.views, self.speakers, strict=True):
            view.border_title, view.border_subtitle = plain(speaker.name), ""
            view.show([note("Not asked yet.")])
        try:
            for view, speaker in zip(self.views, self.speakers, strict=True):
                self._is_asking = True
                await self._stream(view, Stream(self.owner, self.server, speaker, seed))
        finally:
            self._is_asking = False

    async def _stream(self, view: TextView, stream: Stream) -> None:
        pieces: list[str] = []

        def add(text: str) -> None:
            pieces.append(text)
            view.show([Row([Cell("".join(pieces))])])

        view.show([note("Asking…")])
        try:
            await stream.run(add)
        finally:
            if reply := stream.result:
                marks = reply_marks(clean(reply.text, self.owner.session.rules))
                problem = [note(f"⚠ {reply.problem.message}", "warning")] if reply.problem else []
                view.show([*problem, Row([Cell(reply.text, marks)])])
                view.border_subtitle = plain(
                    reply.figures.replace("first token ", "" if view.size.width < 40 else "first token ")
                )
