"""The dialog that sets up the chat server."""

import asyncio
import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from textual.containers import Horizontal
from textual.widget import Widget
from textual.widgets import Button, Static

from persona_tui.chat.model_list import OfferedModel, local_models, models
from persona_tui.chat.presets import Preset, presets
from persona_tui.chat.replies import reply
from persona_tui.chat.reply_builder import Reply
from persona_tui.chat.server import LOCAL_SERVERS, Server
from persona_tui.model.errors import PersonaError
from persona_tui.model.request import Request
from persona_tui.model.text import counted, listed
from persona_tui.store.chat_settings import chosen_server, remember_server
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.widgets.cells import joined
from persona_tui.ui.widgets.dialogs import Dialog, Option, OptionButton, menu_rows
from persona_tui.ui.widgets.labels import plain
from persona_tui.ui.widgets.picker import Picker
from persona_tui.ui.widgets.text_box import TextBox
from persona_tui.ui.widgets.workers import cancel_workers, run_in_daemon_thread, start_worker

_FIND = Option("Find", None, key="ctrl+f")
_TEST = Option("Test", None, key="ctrl+t")
_SAVE = Option("Save", None, key="ctrl+s")
_MAX_MODEL_ROWS = 6
_MIN_MODEL_ROWS = 2
_OTHER_ROWS = 20  # The rest of the dialog, with the longest error from a server.
_INTRODUCTION = (
    "Choose a server (shift+tab), or give any OpenAI-compatible URL. Find looks on this machine. "
    "The key stays in its environment variable: it is never stored."
)
_EXPORT_HINT = "export it before starting, and give its name here"


def configured_server(app: BaseApp) -> Server | None:
    app.state.reload_settings()
    server = chosen_server(app.state.settings)
    if server is None or not server.model:
        return None
    return server


async def require_server(app: BaseApp) -> Server | None:
    """Return the configured server, asking for one if there is none. Return None if the user cancels."""
    return configured_server(app) or await set_up_server(app)


async def set_up_server(app: BaseApp) -> Server | None:
    """Open the dialog, and save its answer in the settings. Return None if the user cancels."""
    current = chosen_server(app.state.settings) or Server("", "")
    server = await app.ask(ServerDialog(current))
    if server is None:
        return None
    await asyncio.to_thread(remember_server, server)
    app.state.reload_settings()
    app.state.publish()  # A table of replies still shows the former server's.
    return chosen_server(app.state.settings)


class ServerDialog(Dialog[Server]):
    """Sends nothing until the user presses Find or Test, or picks one of the models that those listed."""

    FIRST_FOCUS = "TextBox"

    def __init__(self, server: Server) -> None:
        super().__init__("Chat server", options=[_FIND, _TEST, _SAVE])
        self._initial_server = server
        self._offered: Sequence[OfferedModel] = ()
        self.url = _line_box("such as http://localhost:11434")
        self.key_variable = _line_box("an environment variable, if it needs a key")
        self.model = _line_box("Test lists the server's models")
        self.picker = Picker(single_click=True)
        self.picker.display = False
        self.status = Static(classes="dialog-text")

    def body(self) -> Iterable[Widget]:
        local_buttons = []
        hosted_buttons = []
        for preset in presets():
            button = OptionButton(Option(preset.name, preset))
            if preset.name in LOCAL_SERVERS:
                local_buttons.append(button)
            else:
                hosted_buttons.append(button)
        return [
            _labelled("Local", *local_buttons).add_class("presets"),
            _labelled("Hosted", *hosted_buttons).add_class("presets", "-last"),
            _labelled("URL", self.url),
            _labelled("API key is in", self.key_variable),
            _labelled("Model", self.model),
            self.picker,
            self.status,
        ]

    def on_mount(self) -> None:
        self._show_server(self._initial_server)
        self._show_status(_INTRODUCTION)

    def max_body_height(self) -> int:
        free_rows = self.size.height - _OTHER_ROWS
        return max(_MIN_MODEL_ROWS, min(_MAX_MODEL_ROWS, free_rows))

    def on_picker_selected(self, event: Picker.Selected) -> None:
        self._show_server(self._offered[event.index].server)
        self.press(_TEST)

    def action_accept(self) -> None:
        if self.focused is self.picker:
            self.picker.action_choose()
        elif isinstance(self.focused, Button):
            super().action_accept()
        else:
            self.press(_TEST)

    def press(self, option: Option[Any]) -> None:
        try:
            if isinstance(option.value, Preset):
                self._fill_in(option.value)
            elif option is _FIND:
                start_worker(self, "test", self._find, exclusive=True)
            elif option is _TEST:
                start_worker(self, "test", partial(self._test, self._typed_server()), exclusive=True)
            else:
                super().press(option)
        except PersonaError as error:
            self._show_error(error)

    def result(self, option: Option[Any]) -> Server:
        server = self._typed_server()
        if not server.model:
            raise PersonaError("no model is chosen", "type its name, or test to see the server's list")
        return server

    def _typed_server(self) -> Server:
        """Return the server that the boxes describe. Raise PersonaError if it cannot be used."""
        variable = self.key_variable.value.strip().removeprefix("$")
        if variable and variable not in os.environ:
            if any(variable == preset.key_variable for preset in presets()):
                raise PersonaError(f"{variable} is not set", _EXPORT_HINT)
            self.key_variable.show("")  # It may be the key itself.
            raise PersonaError("no such environment variable is set", _EXPORT_HINT)
        server = replace(self._initial_server, url=self.url.value.strip(), key_variable=variable)
        server.check_url()
        return replace(server, model=self.model.value.strip() or server.azure_deployment)

    def _fill_in(self, preset: Preset) -> None:
        cancel_workers(self)  # A test of the previous server would fill in its model.
        self._show_server(Server(preset.url, "", preset.key_variable))
        self._show_models([])
        sentences = [preset.advice or f"Press enter to ask {preset.name} for its models."]
        if preset.key_variable and preset.key_variable not in os.environ:
            sentences.append(f"{preset.key_variable} is not set: export it before starting.")
        self._show_status(" ".join(sentences))
        self.set_focus(self.url if preset.advice else self.model)

    async def _find(self) -> None:
        self._show_status("Looking…")
        offered = await run_in_daemon_thread(local_models)
        self._show_models(offered)
        if offered:
            self.set_focus(self.picker)
            self._show_status(f"Found {counted(len(offered), 'model')}. Choose one.")
        else:
            places = [f"{name} at {url}" for name, url in LOCAL_SERVERS.items()]
            self._show_status(f"Found no model in {listed(places, 'or')}. Start one, or give its URL.")

    async def _test(self, server: Server) -> None:
        """List the models, then start a reply, because many servers list their models without a key."""
        self._show_status("Asking for its models…")
        try:
            names = await run_in_daemon_thread(models, server)
        except PersonaError as error:
            self._show_models([])
            if server.model:  # A server may answer without listing its models.
                await self._test_reply(server)
            else:
                self._show_error(error)
            return

        offered = [OfferedModel(replace(server, model=name)) for name in names]
        self._show_models(offered if len(offered) > 1 else [])
        if server.model:
            await self._test_reply(server)
        elif len(offered) == 1:
            await self._test_reply(offered[0].server)
        elif offered:
            self.set_focus(self.picker)
            self._show_status(f"It has {counted(len(offered), 'model')}. Choose one, or type its name.")
        else:
            self.set_focus(self.model)
            self._show_status("It has 0 models.")

    async def _test_reply(self, server: Server) -> None:
        self.model.show(server.model)
        self._show_status(f"Asking {server.model} for a word…")
        # The first word shows that the model answers, so the rest is not waited or paid for.
        request: asyncio.Task[Reply] = asyncio.create_task(
            reply(
                server,
                Request.for_question("Say OK."),
                on_text=lambda _: request.cancel(),
                on_wait=lambda wait: self._show_status(wait.message),
            )
        )
        try:
            await asyncio.wait([request])
        finally:
            request.cancel()
        problem = None if request.cancelled() else request.result().problem
        if problem:
            self._show_error(problem)
        else:
            self.focus_option(_SAVE)
            self._show_status(f"✓ {server.model} answers.", "$text-success")

    def _show_server(self, server: Server) -> None:
        """Fill in all three boxes together, so that one server's key is never left beside another's URL."""
        self.url.show(server.url)
        self.key_variable.show(server.key_variable)
        self.model.show(server.model)

    def _show_models(self, offered: Sequence[OfferedModel]) -> None:
        if self.focused is self.picker and not offered:
            self.set_focus(self.model)
        self._offered = offered
        items = []
        for choice in offered:
            items.append([joined((choice.server.model, ""), (f"  {choice.server_name}", "muted"))])
        self.picker.display = bool(offered)
        self.picker.show(menu_rows(items))

    def _show_error(self, error: PersonaError) -> None:
        self._show_status(f"✗ {error.message}", "$text-error")

    def _show_status(self, text: str, style: str = "$foreground 72%") -> None:
        self.status.update(plain(text, style))


def _line_box(placeholder: str) -> TextBox:
    return TextBox(one_line=True, soft_wrap=False, placeholder=placeholder)


def _labelled(label: str, *widgets: Widget) -> Horizontal:
    return Horizontal(Static(label, classes="label"), *widgets, classes="labelled")
