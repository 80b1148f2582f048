"""Setting up the chat server: finding one on this machine, testing it, and choosing its model."""

import asyncio
import os
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from textual.containers import Horizontal
from textual.widget import Widget
from textual.widgets import Button, Static

from persona_tui.chat.model_list import local_models, models
from persona_tui.chat.replies import reply
from persona_tui.chat.reply_builder import Reply
from persona_tui.chat.server import LOCAL_SERVERS, Server
from persona_tui.model.errors import PersonaError
from persona_tui.model.request import Request
from persona_tui.model.text import counted, listed
from persona_tui.store.chat_settings import chosen_server, remember_server
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.widgets.cells import joined
from persona_tui.ui.widgets.dialogs import Dialog, Option, menu_rows
from persona_tui.ui.widgets.labels import plain
from persona_tui.ui.widgets.picker import Picker
from persona_tui.ui.widgets.text_box import TextBox
from persona_tui.ui.widgets.workers import run_in_daemon_thread, start_worker

_FIND = Option("Find", None, key="ctrl+f")
_TEST = Option("Test", None, key="ctrl+t")
_SAVE = Option("Save", None, key="ctrl+s")
_MAX_MODEL_ROWS = 6
_OTHER_SETUP_ROWS = 20  # Including the longest error from a server.


def configured_server(app: BaseApp) -> Server | None:
    app.state.reload_settings()
    server = chosen_server(app.state.settings)
    return server if server and server.model else None


async def require_server(app: BaseApp) -> Server | None:
    """Return the configured server, asking for one if there is none. Return None if the user cancels."""
    return configured_server(app) or await set_up_server(app)


async def set_up_server(app: BaseApp) -> Server | None:
    server = await app.ask(ServerDialog(chosen_server(app.state.settings) or Server("", "")))
    if server is None:
        return None
    await asyncio.to_thread(remember_server, server)
    app.state.reload_settings()
    return chosen_server(app.state.settings)


class ServerDialog(Dialog[Server]):
    def __init__(self, server: Server) -> None:
        text = "Any OpenAI-compatible server. Find looks for Ollama and llama.cpp on this machine."
        super().__init__("Chat server", text, [_FIND, _TEST, _SAVE])
        line = partial(TextBox, one_line=True, soft_wrap=False)
        self.server = server
        self.url = line(placeholder="such as http://localhost:11434")
        self.variable = line(placeholder="an environment variable, if it needs a key")
        self.model = line(placeholder="Test lists the server's")
        self.offered: list[Server] = []
        self.picker, self.status = Picker(single_click=True), Static(classes="dialog-text")
        self.picker.display = False

    def body(self) -> Iterable[Widget]:
        for label, box in (("URL", self.url), ("API key is in", self.variable), ("Model", self.model)):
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
        self.url.show(self.offered[event.index].url)
        self.model.show(self.offered[event.index].model)
        self.press(_TEST)

    def action_accept(self) -> None:
        if self.focused is self.picker:
            self.picker.action_choose()
        elif isinstance(self.focused, Button):
            super().action_accept()
        else:
            self.press(_TEST)

    def press(self, option: Option[None]) -> None:
        try:
            if option is _FIND:
                start_worker(self, "test", self._find, exclusive=True)
            elif option is _TEST:
                start_worker(self, "test", partial(self._test, self.result(option)), exclusive=True)
            elif option is _SAVE and not self.result(option).model:
                raise PersonaError("no model is chosen", "type its name, or test to see the server's list")
            else:
                super().press(option)
        except PersonaError as error:
            self._show_error(error)

    def result(self, option: Option[None]) -> Server:
        variable = self.variable.value.strip().removeprefix("$")
        if variable and variable not in os.environ:
            self.variable.show("")  # It may be the key itself.
            hint = "export it before starting, and give its name here"
            raise PersonaError("no such environment variable is set", hint)
        url, model = self.url.value.strip(), self.model.value.strip()
        server = replace(self.server, url=url, model=model, key_variable=variable)
        _ = server.base_url  # Raises for a bad URL.
        return server

    async def _find(self) -> None:
        self._show_status("Looking…")
        found = await run_in_daemon_thread(local_models)
        self._show_models(found, at_least=1)
        if found:
            self.variable.show("")  # A key for another server must not go to this one.
            self.set_focus(self.picker)
            self._show_status(f"Found {counted(len(found), 'model')}. Choose one.")
        else:
            places = [f"{name} at {url}" for name, url in LOCAL_SERVERS.items()]
            self._show_status(f"Found no model in {listed(places, 'or')}. Start one, or give its URL.")

    async def _test(self, server: Server) -> None:
        """List the models, then start a reply, because many servers list their models without a key."""
        self._show_status("Asking for its models…")
        try:
            names = await run_in_daemon_thread(models, server)
            self._show_models([("", replace(server, model=name)) for name in names])
        except PersonaError as error:
            self._show_models([])
            if not server.model:
                self._show_error(error)
                return
        if server.model or len(self.offered) == 1:
            await self._test_reply(replace(server, model=server.model or self.offered[0].model))
        elif self.offered:
            self.set_focus(self.picker)
            self._show_status(f"It has {counted(len(self.offered), 'model')}. Choose one.")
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
            self.focus_option(_SAVE)
            self._show_status(f"✓ {server.model} answers.", "$text-success")

    def _show_models(self, found: list[tuple[str, Server]], at_least: int = 2) -> None:
        if self.focused is self.picker and len(found) < at_least:
            self.set_focus(self.model)
        self.offered, self.picker.display = [server for _, server in found], len(found) >= at_least
        self.picker.show(menu_rows([joined((one.model, ""), (f"  {name}", "muted"))] for name, one in found))

    def _show_error(self, error: PersonaError) -> None:
        self._show_status(f"✗ {error.message}", "$text-error")

    def _show_status(self, text: str, style: str = "$foreground 72%") -> None:
        self.status.update(plain(text, style))
