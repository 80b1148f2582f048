"""The base classes that screens and flows depend on: `BaseApp` and `Pane`.

A flow is an async function that takes the app and may open dialogs with `await app.ask(...)`.
Flows run one at a time, and input waits while one is running but shows no dialog.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from textual import events
from textual.app import App
from textual.notifications import SeverityLevel

from persona_tui.model.errors import PersonaError
from persona_tui.model.unsafe_characters import visible
from persona_tui.store.locations import abbreviated
from persona_tui.store.persona_file import PersonaFile
from persona_tui.ui.keymap import Keymap
from persona_tui.ui.state import AppState, Session
from persona_tui.ui.widgets.escaping import unescape_controls
from persona_tui.ui.widgets.workers import start_worker

if TYPE_CHECKING:  # These are imported on first use, so that they do not delay the first paint.
    from persona_tui.ui.routing_loader import RoutingLoader
    from persona_tui.ui.widgets.dialogs import Dialog

T = TypeVar("T")
MAX_INPUT_WAIT_SECONDS = 2.0
_ORDERED_INPUT = (events.Key, events.Paste, events.MouseDown, events.MouseUp)


class BaseApp(App[None]):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self.state = state
        self.routing: RoutingLoader | None = None
        self._dialog: Dialog[Any] | None = None
        self._flow_lock = asyncio.Lock()
        self._flow_is_overdue = False

    @property
    def session(self) -> Session:
        return self.state.session

    @property
    def keymap(self) -> Keymap:
        return self.state.keymap

    @property
    def routing_status(self) -> object:
        """A value that changes whenever the results of routing may have."""
        return self.routing.status if self.routing else None

    def start_routing(self) -> "RoutingLoader":
        from persona_tui.ui.routing_loader import RoutingLoader

        if self.routing is None:
            self.routing = RoutingLoader(self, self.state)
        return self.routing

    # Navigation, for use in flows. `PersonaApp` implements it.

    async def open_persona(self, file: PersonaFile, screen: str = "edit") -> None:
        """Make this persona the current one. The previous one keeps its draft."""
        raise NotImplementedError

    async def show_screen(self, name: str) -> None:
        raise NotImplementedError

    async def reveal(self, field: str, line: int = 0) -> None:
        """Go to a field on the Edit screen or, if the form has no such field, to a line of the source."""
        raise NotImplementedError

    async def reveal_phrase(self, phrase: str, line: int) -> None:
        """Go to a phrase on the Edit screen or, if no field has it, to a line of the source."""
        raise NotImplementedError

    # Input

    async def on_event(self, event: events.Event) -> None:
        """Finish handling each key or click before starting on the next, however fast they arrive."""
        if isinstance(event, _ORDERED_INPUT) and not event.is_forwarded:
            self.state.last_key_time = time.monotonic()
            await self.wait_until_ready()
            if self._handle_typing(event):
                return
        await super().on_event(event)

    async def wait_until_ready(self) -> None:
        """Wait until the screen has handled its messages, and any flow has ended or opened a dialog."""
        deadline = time.monotonic() + MAX_INPUT_WAIT_SECONDS
        while time.monotonic() < deadline:
            if self.has_flow and self.dialog is None and not self._flow_is_overdue:
                await asyncio.sleep(0.002)
            elif self._has_queued_messages():
                await asyncio.sleep(0)
            else:
                return
        self._flow_is_overdue = True  # A stuck flow must not delay every later key too.

    async def wait_for_messages(self) -> None:
        """For a flow that has edited a box, and needs the draft to have that edit."""
        while self._has_queued_messages():
            await asyncio.sleep(0)

    def _has_queued_messages(self) -> bool:
        if not self.screen_stack:
            return False
        widgets = self.screen.walk_children(with_self=True)
        return any(widget.message_queue_size and widget.is_running for widget in widgets)

    def _handle_typing(self, event: events.Event) -> bool:
        """Give text to the focused editor, or a shortcut to the dialog. Return whether either took it."""
        self.app_focus = True
        text = ""
        if isinstance(event, events.Paste):
            text, event.text = event.text, visible(event.text)  # Textual's own inputs get no controls.
        # Joiners and no-break spaces are text too, though Python does not call them printable.
        elif isinstance(event, events.Key) and (event.is_printable or (event.character or "") > "\x9f"):
            text = event.character or ""
        if text and (type_text := getattr(self.focused, "type_text", None)):
            type_text(text)
            return True
        if isinstance(event, events.Key) and self.dialog is not None:
            return self.dialog.handle_shortcut(event.key)
        return False

    # Flows and dialogs

    @property
    def has_flow(self) -> bool:
        return any(worker.group == "flow" and not worker.is_finished for worker in self.workers)

    @property
    def dialog(self) -> "Dialog[Any] | None":
        """The dialog that is waiting for an answer, if any."""
        return self._dialog if self._dialog in self.screen_stack[-1:] else None

    def start_flow(self, flow: Callable[..., Awaitable[object]], *arguments: object) -> None:
        """Run `flow(*arguments)` after any earlier flows. A PersonaError ends it with a notification."""

        async def run() -> None:
            try:
                async with self._flow_lock:
                    await flow(*arguments)
            except PersonaError as error:
                self.notify(str(error), severity="error")

        self._flow_is_overdue = False
        start_worker(self, "flow", run)

    async def ask(self, dialog: "Dialog[T]") -> T | None:
        """Show a dialog and return its answer, or None if the user cancels."""
        try:
            await self.push_screen(dialog)
            self._dialog, self._flow_is_overdue = dialog, False
            return await dialog.answer
        finally:
            if self.is_running:
                dialog.dismiss()  # It is still open if the flow was cancelled.

    async def ask_until_valid(
        self, title: str, text: str, verb: str, value: str, parse: Callable[[str], T]
    ) -> T | None:
        """Ask for text, and ask again with the reason for as long as `parse` raises a PersonaError."""
        from persona_tui.ui.widgets.dialogs import TextQuestion

        problem = ""
        while True:
            answer = await self.ask(TextQuestion(title, text + problem, verb, value, select=not problem))
            if answer is None:
                return None
            try:
                return await asyncio.to_thread(parse, answer.strip())
            except PersonaError as error:
                value, problem = answer, f"\n⚠ {error}."

    async def ask_path(self, title: str, verb: str, path: str, parse: Callable[[str], T]) -> T | None:
        text = f"A path in {abbreviated(Path.cwd())}, or a full one."
        return await self.ask_until_valid(title, text, verb, path, lambda text: parse(text) if text else None)

    # Output

    def notify(
        self,
        message: str,
        *,
        title: str = "",
        severity: SeverityLevel = "information",
        timeout: float | None = None,
        markup: bool = False,
    ) -> None:
        """Replace the current notification. The message is never read as markup."""
        timeout = timeout or (3 if severity == "information" else 10)
        self.clear_notifications()
        super().notify(visible(message), title=title, severity=severity, timeout=timeout, markup=False)

    def notify_done(self, message: str, *warnings: str) -> None:
        """Report a success. With warnings, it stays on screen for longer."""
        self.notify("\n".join([message, *warnings]), severity="warning" if warnings else "information")

    def copy_to_clipboard(self, text: str) -> None:
        super().copy_to_clipboard(unescape_controls(text))
