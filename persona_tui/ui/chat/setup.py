"""The one dialog that sets up the chat server."""

import asyncio
import os
from collections.abc import Iterable
from dataclasses import replace

from textual.containers import Horizontal
from textual.widget import Widget
from textual.widgets import Button, Static

from persona_tui.chat.replies import Reply, reply
from persona_tui.chat.server import Server, models
from persona_tui.model.errors import PersonaError
from persona_tui.model.text import counted
from persona_tui.store.settings import chosen_server, remember_server
from persona_tui.ui.base import BaseApp
from persona_tui.ui.widgets.background import in_daemon, start
from persona_tui.ui.widgets.cells import Cell, plain
from persona_tui.ui.widgets.dialogs import Dialog, Option
from persona_tui.ui.widgets.picker import Chooser
from persona_tui.ui.widgets.text_box import TextBox
from persona_tui.ui.widgets.text_view import Row

_TEST, _SAVE = range(2)
_LIST_ROWS = 6
_OTHER_ROWS = 20
"""With the longest complaint from a server."""


async def ready_server(app: BaseApp) -> Server | None:
    """The server, set up first if need be. None if the user would rather not."""
    app.desk.read_settings()
    server = chosen_server(app.desk.settings)
    return server if server and server.model else await set_up(app)


async def set_up(app: BaseApp) -> Server | None:
    if (server := await app.ask(Setup(chosen_server(app.desk.settings) or Server("", "")))) is None:
        return None
    await asyncio.to_thread(remember_server, server)
    app.desk.read_settings()
    return chosen_server(app.desk.settings)


class Setup(Dialog[Server]):
    def __init__(self, server: Server) -> None:
        text = "Any OpenAI-compatible server. Nothing is sent until you ask."
        super().__init__("Chat server", text, [Option("Test", "ctrl+t"), Option("Save", "ctrl+s")])
        self.server = server
        self.url = TextBox(one_line=True, placeholder="such as http://localhost:11434", soft_wrap=False)
        self.variable = TextBox(
            one_line=True, placeholder="its name, such as OPENAI_API_KEY; or leave it empty", soft_wrap=False
        )
        self.model = TextBox(one_line=True, placeholder="Test lists the server's", soft_wrap=False)
        self.picker, self.status = Chooser(self._choose), Static(classes="dialog-text")
        self.picker.display, self.offered = False, list[str]()

    def body(self) -> Iterable[Widget]:
        boxes = {"URL": self.url, "Key variable": self.variable, "Model": self.model}
        rows = (
            Horizontal(Static(label, classes="label"), box, classes="labelled")
            for label, box in boxes.items()
        )
        return [*rows, self.picker, self.status]

    def on_mount(self) -> None:
        self.url.show(self.server.url)
        self.variable.show(self.server.key_variable)
        self.model.show(self.server.model)
        self._tell("The key stays in the environment variable: it is never stored.")

    def rows_for_text(self) -> int:
        return max(2, min(_LIST_ROWS, self.size.height - _OTHER_ROWS))

    def action_accept(self) -> None:
        if self.focused is self.picker:
            self._choose(self.picker.cursor)
        elif isinstance(self.focused, Button):
            super().action_accept()
        else:
            self.press(_TEST)

    def press(self, option: int) -> None:
        try:
            if option == _TEST:
                server = self._typed()
                start(self, "test", lambda: self._test(server), replacing=True)
            elif option == _SAVE and not self._typed().model:
                raise PersonaError("no model is chosen", "type its name, or test to see the server's list")
            else:
                super().press(option)
        except PersonaError as error:
            self._tell(f"✗ {error.message}", "$text-error")

    def result(self, option: int) -> Server:
        return self._typed()

    def _typed(self) -> Server:
        variable = self.variable.value.strip().removeprefix("$")
        if variable and variable not in os.environ:
            self.variable.show("")  # It may be the key itself.
            raise PersonaError(
                "no such environment variable is set", "export it before starting, and give its name here"
            )
        server = replace(
            self.server, url=self.url.value.strip(), model=self.model.value.strip(), key_variable=variable
        )
        _ = server.base_url  # Which refuses a bad URL.
        return server

    def _offer(self, names: list[str]) -> None:
        if self.focused is self.picker and len(names) < 2:
            self.set_focus(self.model)
        self.offered, self.picker.display = names, len(names) > 1
        self.picker.show([Row([Cell(width=2), Cell(name)], index) for index, name in enumerate(names)])

    def _choose(self, index: int) -> None:
        self.model.show(self.offered[index])
        self.press(_TEST)

    async def _test(self, server: Server) -> None:
        """Its list first, then the first words of a reply, as many servers list their models to anyone."""
        self._tell("Asking for its models…")
        try:
            self._offer(await in_daemon(models, server))
        except PersonaError as error:
            self._offer([])
            if not server.model:
                return self._tell(f"✗ {error.message}", "$text-error")
        if not server.model and len(self.offered) != 1:
            self.set_focus(self.picker if self.offered else self.model)
            return self._tell(
                f"It has {counted(len(self.offered), 'model')}. {'Choose one.' * bool(self.offered)}"
            )
        server = replace(server, model=server.model or self.offered[0])
        self.model.show(server.model)
        self._tell(f"Asking {server.model} for a word…")
        asking: asyncio.Task[Reply] = asyncio.create_task(
            reply(server, "", [("user", "Say OK.")], on_text=lambda _: asking.cancel())
        )
        try:
            await asyncio.wait([asking])
        finally:
            asking.cancel()
        if not asking.cancelled() and (problem := asking.result().problem):
            return self._tell(f"✗ {problem.message}", "$text-error")
        self.set_focus(self.query(Button)[_SAVE])
        return self._tell(f"✓ {server.model} answers.", "$text-success")

    def _tell(self, text: str, look: str = "$foreground 72%") -> None:
        self.status.update(plain(text, look))
