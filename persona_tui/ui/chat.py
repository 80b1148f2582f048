"""Replies from a real model: setting up the server, streaming a reply, and comparing two side by side."""

import asyncio
import os
import random
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from textual.containers import Horizontal
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Button, Static

from persona_tui.behavior.clean import clean
from persona_tui.chat.replies import Reply, reply
from persona_tui.chat.server import Server, models
from persona_tui.formats.base import PersonaState
from persona_tui.model.errors import PersonaError
from persona_tui.model.request import Request
from persona_tui.model.text import counted, quoted, shortened
from persona_tui.store.history.revisions import digest, existing_history
from persona_tui.store.library import listing
from persona_tui.store.settings import chosen_server, remember_server, with_sampling
from persona_tui.ui.base import BaseApp
from persona_tui.ui.loaders import library_folder
from persona_tui.ui.state import AppState, Session
from persona_tui.ui.widgets.dialogs import Dialog, Option, labelled_menu, menu_rows
from persona_tui.ui.widgets.text import Cell, clipped, plain, reply_marks
from persona_tui.ui.widgets.text_box import TextBox
from persona_tui.ui.widgets.views import Picker, Row, TextView, text_row
from persona_tui.ui.widgets.workers import run_in_daemon_thread, start_worker

_TEST, _SAVE = range(2)
_MAX_MODEL_ROWS = 6
_OTHER_SETUP_ROWS = 20  # Including the longest error from a server.
_STREAM_UPDATE_SECONDS = 0.06


# Setting up the server


async def require_server(app: BaseApp) -> Server | None:
    """Return the configured server, asking for one if there is none. Return None if the user cancels."""
    app.state.reload_settings()
    server = chosen_server(app.state.settings)
    return server if server and server.model else await set_up_server(app)


async def set_up_server(app: BaseApp) -> Server | None:
    server = await app.ask(ServerDialog(chosen_server(app.state.settings) or Server("", "")))
    if server is None:
        return None
    await asyncio.to_thread(remember_server, server)
    app.state.reload_settings()
    return chosen_server(app.state.settings)


class ServerDialog(Dialog[Server]):
    def __init__(self, server: Server) -> None:
        text = "Any OpenAI-compatible server. Nothing is sent until you ask."
        super().__init__("Chat server", text, [Option("Test", "ctrl+t"), Option("Save", "ctrl+s")])
        line = partial(TextBox, one_line=True, soft_wrap=False)
        self.server = server
        self.url = line(placeholder="such as http://localhost:11434")
        self.variable = line(placeholder="its name, such as OPENAI_API_KEY; or leave it empty")
        self.model = line(placeholder="Test lists the server's")
        self.model_names: list[str] = []
        self.picker, self.status = Picker(single_click=True), Static(classes="dialog-text")
        self.picker.display = False

    def body(self) -> Iterable[Widget]:
        for label, box in (("URL", self.url), ("Key variable", self.variable), ("Model", self.model)):
            yield Horizontal(Static(label, classes="label"), box, classes="labelled")
        yield from (self.picker, self.status)

    def on_mount(self) -> None:
        self.url.show(self.server.url)
        self.variable.show(self.server.key_variable)
        self.model.show(self.server.model)
        self._show_status("The key stays in the environment variable: it is never stored.")

    def max_body_height(self) -> int:
        return max(2, min(_MAX_MODEL_ROWS, self.size.height - _OTHER_SETUP_ROWS))

    def on_picker_selected(self, event: Picker.Selected) -> None:
        self.model.show(self.model_names[event.index])
        self.press(_TEST)

    def action_accept(self) -> None:
        if self.focused is self.picker:
            self.picker.action_choose()
        elif isinstance(self.focused, Button):
            super().action_accept()
        else:
            self.press(_TEST)

    def press(self, option: int) -> None:
        try:
            if option == _TEST:
                start_worker(self, "test", partial(self._test, self.result(option)), exclusive=True)
            elif option == _SAVE and not self.result(option).model:
                raise PersonaError("no model is chosen", "type its name, or test to see the server's list")
            else:
                super().press(option)
        except PersonaError as error:
            self._show_error(error)

    def result(self, option: int) -> Server:
        variable = self.variable.value.strip().removeprefix("$")
        if variable and variable not in os.environ:
            self.variable.show("")  # It may be the key itself.
            hint = "export it before starting, and give its name here"
            raise PersonaError("no such environment variable is set", hint)
        url, model = self.url.value.strip(), self.model.value.strip()
        server = replace(self.server, url=url, model=model, key_variable=variable)
        _ = server.base_url  # Raises for a bad URL.
        return server

    async def _test(self, server: Server) -> None:
        """List the models, then start a reply, because many servers list their models without a key."""
        self._show_status("Asking for its models…")
        try:
            self._show_models(await run_in_daemon_thread(models, server))
        except PersonaError as error:
            self._show_models([])
            if not server.model:
                self._show_error(error)
                return
        if server.model or len(self.model_names) == 1:
            await self._test_reply(replace(server, model=server.model or self.model_names[0]))
        elif self.model_names:
            self.set_focus(self.picker)
            self._show_status(f"It has {counted(len(self.model_names), 'model')}. Choose one.")
        else:
            self.set_focus(self.model)
            self._show_status("It has 0 models.")

    async def _test_reply(self, server: Server) -> None:
        self.model.show(server.model)
        self._show_status(f"Asking {server.model} for a word…")
        request: asyncio.Task[Reply] = asyncio.create_task(
            reply(server, Request.for_question("Say OK."), on_text=lambda _: request.cancel())
        )
        try:
            await asyncio.wait([request])
        finally:
            request.cancel()
        if not request.cancelled() and (problem := request.result().problem):
            self._show_error(problem)
        else:
            self.set_focus(self.query(Button)[_SAVE])
            self._show_status(f"✓ {server.model} answers.", "$text-success")

    def _show_models(self, names: list[str]) -> None:
        if self.focused is self.picker and len(names) < 2:
            self.set_focus(self.model)
        self.model_names, self.picker.display = names, len(names) > 1
        self.picker.show(menu_rows([Cell(name)] for name in names))

    def _show_error(self, error: PersonaError) -> None:
        self._show_status(f"✗ {error.message}", "$text-error")

    def _show_status(self, text: str, style: str = "$foreground 72%") -> None:
        self.status.update(plain(text, style))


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
            return f"r{latest.number}" if latest and latest.hash == digest(draft.saved.data) else "the file"

        revision = await asyncio.to_thread(saved_revision)
        if draft.dirty:
            revision = f"draft on {revision}"
        return cls(f"{shortened(session.name, 12)}, {revision}", draft)


class ReplyStream:
    """One request for a reply to the conversation as it is now."""

    def __init__(
        self, state: AppState, server: Server, persona: PersonaVersion, seed: int | None = None
    ) -> None:
        self.persona, self.server = persona, server
        self._build_request = partial(state.conversation.request, persona.state, state.shaping)
        self._with_sampling = partial(
            with_sampling, settings=state.settings, is_shaped=state.session.is_shaping, seed=seed
        )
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


async def compare_replies(app: BaseApp) -> None:
    if not app.state.conversation.messages:
        raise PersonaError("There is no message to send", "type one first")
    draft = await PersonaVersion.of_draft(app.session)
    if (server := await require_server(app)) and (other := await _choose_version(app)):
        await app.ask(RepliesDialog(app.state, server, (other, draft)))


async def _choose_version(app: BaseApp) -> PersonaVersion | None:
    timeline = await asyncio.to_thread(app.session.file.timeline)
    items = [("Another persona…", "")]
    for revision in reversed(timeline.revisions):
        name = f"r{revision.number} {timeline.names.get(revision.number, '')}".strip()
        items.append((name, shortened(revision.note, 48)))
    menu = labelled_menu("Compare the draft with", items)
    # Start on the newest revision that differs from the draft.
    menu.picker.cursor = min(len(timeline.revisions), 1 if app.session.draft.dirty else 2)
    chosen = await app.ask(menu)
    if chosen is None:
        return None
    if chosen == 0:
        return await _choose_other_persona(app)
    name, _ = items[chosen]
    document = await asyncio.to_thread(timeline.document, len(timeline.revisions) - chosen)
    if document.error:
        raise PersonaError(f"{name} is broken", "choose another revision")
    return PersonaVersion(name, document)


async def _choose_other_persona(app: BaseApp) -> PersonaVersion | None:
    entries = await asyncio.to_thread(list, listing.read_all(listing.candidates(library_folder(app.state))))
    others = [
        (entry, entry.file, entry.document)
        for entry in entries
        if entry.document and entry.file and entry.file.real_path != app.session.file.real_path
    ]
    if not others:
        raise PersonaError("There is no other persona", "make or open one in the library")
    items = [(clipped(entry.label, 30), f"{file.format.name} · {entry.origin}") for entry, file, _ in others]
    chosen = await app.ask(labelled_menu("Compare the draft with", items))
    if chosen is None:
        return None
    entry, file, document = others[chosen]
    if session := app.state.session_at(file.real_path):
        return await PersonaVersion.of_draft(session)
    return PersonaVersion(entry.label, document)


class RepliesDialog(Dialog[None]):
    """Escape stops the replies if they are streaming, and otherwise closes the dialog."""

    def __init__(self, state: AppState, server: Server, personas: Sequence[PersonaVersion]) -> None:
        title = f"Two replies to {quoted(state.conversation.messages[-1])}"
        super().__init__(title, "", [Option("Again", "a")], "Stop, or close")
        self.add_class("-large")
        self.state, self.server, self.personas = state, server, personas
        self.views = [TextView(classes="frame") for _ in personas]
        self._is_streaming = False

    def body(self) -> Iterable[Widget]:
        return [Horizontal(*self.views, id="replies")]

    def on_mount(self) -> None:
        self.press(0)

    def max_body_height(self) -> int:
        return self.size.height

    def press(self, option: int) -> None:
        if option == 0:
            start_worker(self, "replies", self._stream_both, exclusive=True)
        else:
            self.close(None)

    def action_cancel(self) -> None:
        if self._is_streaming:
            self.workers.cancel_group(self, "replies")
        else:
            self.close(None)

    async def _stream_both(self) -> None:
        """Stream one after the other, so that neither's timing includes waiting for the other."""
        seed = random.randrange(1, 100_000)
        settings = (
            f"{self.server.model} · shaping {'on' if self.state.session.is_shaping else 'off'} · seed {seed}"
        )
        self.query_one(".dialog").border_subtitle = plain(settings)
        for view, persona in zip(self.views, self.personas, strict=True):
            view.border_title, view.border_subtitle = plain(persona.name), ""
            view.show([text_row("Not asked yet.")])
        try:
            for view, persona in zip(self.views, self.personas, strict=True):
                self._is_streaming = True
                await self._stream_one(view, ReplyStream(self.state, self.server, persona, seed))
        finally:
            self._is_streaming = False

    async def _stream_one(self, view: TextView, stream: ReplyStream) -> None:
        view.show([text_row("Asking…")])
        try:
            await stream.run(lambda text: view.show([Row([Cell(text)])]))
        finally:
            if result := stream.result:
                rows = [text_row(f"⚠ {message}", "warning") for message in result.messages]
                marks = reply_marks(clean(result.text, self.state.session.rules))
                view.show([*rows, Row([Cell(result.text, marks)])])
                view.border_subtitle = figures_label(result.figures, is_narrow=view.size.width < 40)
