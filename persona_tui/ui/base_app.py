"""`BaseApp`: the part of the app that panes and flows depend on.

A flow is an async function that takes the app and may open dialogs with `await app.ask(...)`.
Flows run one at a time, and input waits while one is running but shows no dialog.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from rich.console import RenderableType
from rich.text import Text
from textual import events
from textual.app import App
from textual.notifications import SeverityLevel

from persona_tui.model.errors import PersonaError
from persona_tui.model.unsafe_characters import visible
from persona_tui.store.locations import abbreviated
from persona_tui.store.persona_file import PersonaFile
from persona_tui.ui.crash_report import crash_report
from persona_tui.ui.key_sequences import ask_for_base_keys, correct_key_parser
from persona_tui.ui.keyboard_layouts import latin_key
from persona_tui.ui.keymap import Keymap
from persona_tui.ui.scopes import ScreenId
from persona_tui.ui.state import AppState, Session
from persona_tui.ui.widgets.escaping import unescape_controls
from persona_tui.ui.widgets.workers import start_worker

if TYPE_CHECKING:  # These are imported on first use, so that they do not delay the first paint.
    from persona_tui.ui.routing_loader import RoutingLoader
    from persona_tui.ui.widgets.dialogs import Dialog

T = TypeVar("T")

MAX_INPUT_WAIT_SECONDS = 2.0
_FLOW_GROUP = "flow"
_ORDERED_INPUT = (events.Key, events.Paste, events.MouseDown, events.MouseUp)
_MOVING_LETTERS = {"j": "down", "k": "up", "g": "home", "G": "end"}
_LAST_CONTROL_CHARACTER = "\x9f"
_INFORMATION_SECONDS = 3
_WARNING_SECONDS = 10


class BaseApp(App[None]):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self.state = state
        self.routing: RoutingLoader | None = None
        self._dialog: Dialog[Any] | None = None
        self._flow_lock = asyncio.Lock()
        self._flow_progressed = asyncio.Event()  # Set when a flow ends or opens a dialog.
        self._flow_is_overdue = False
        self.last_key = ""  # Empty after a click or a paste.
        correct_key_parser()

    def on_mount(self) -> None:
        ask_for_base_keys(self._driver)
        self.app_resume_signal.subscribe(self, lambda _: ask_for_base_keys(self._driver), immediate=True)

    def _fatal_error(self) -> None:
        """Textual's own report shows every variable, and so the user's text and keys."""
        error = self._exception or RuntimeError()
        self.panic(Text(crash_report(error)))

    def panic(self, *renderables: RenderableType) -> None:
        self._return_code = 1  # Textual leaves it at 0 when it is the reading of input that fails.
        super().panic(*renderables)

    @property
    def session(self) -> Session:
        return self.state.session

    @property
    def keymap(self) -> Keymap:
        return self.state.keymap

    @property
    def routing_status(self) -> object:
        """A value that changes whenever the results of routing may have changed."""
        return self.routing.status if self.routing else None

    def start_routing(self) -> "RoutingLoader":
        from persona_tui.ui.routing_loader import RoutingLoader

        if self.routing is None:
            self.routing = RoutingLoader(self, self.state)
        return self.routing

    # `PersonaApp` implements these four. They are declared here so that flows need not import it.

    async def open_persona(self, file: PersonaFile, screen: ScreenId = ScreenId.EDIT) -> None:
        """Make this persona the current one. The previous one keeps its draft."""
        raise NotImplementedError

    async def show_screen(self, screen: ScreenId) -> None:
        raise NotImplementedError

    async def reveal(self, field: str, line: int = 0) -> None:
        """Go to a field on the Edit screen or, if the form has no such field, to a line of the source."""
        raise NotImplementedError

    async def reveal_phrase(self, phrase: str, line: int) -> None:
        """Go to a phrase on the Edit screen or, if no field has it, to a line of the source."""
        raise NotImplementedError

    async def on_event(self, event: events.Event) -> None:
        """Finish handling each key or click before starting on the next, however fast they arrive."""
        if isinstance(event, _ORDERED_INPUT) and not event.is_forwarded:
            self.state.last_key_time = time.monotonic()
            await self.wait_until_ready()
            self.last_key = event.key if isinstance(event, events.Key) else ""
            if self._handle_menu_key(event) or self._handle_typing(event) or self._handle_shortcut(event):
                return
        await super().on_event(event)

    async def wait_until_ready(self) -> None:
        """Wait until the screen has handled its messages, and any flow has ended or opened a dialog."""
        try:
            async with asyncio.timeout(MAX_INPUT_WAIT_SECONDS):
                while self._flow_is_busy() or self._has_queued_messages():
                    await self._wait_for_progress()
        except TimeoutError:
            self._flow_is_overdue = True  # A stuck flow must not delay every later key too.

    async def _wait_for_progress(self) -> None:
        if self._flow_is_busy():
            self._flow_progressed.clear()
            await self._flow_progressed.wait()
        else:
            await _let_widgets_run()

    async def wait_for_messages(self) -> None:
        """Wait until the screen has handled its messages, so that the draft has a flow's edit of a box."""
        while self._has_queued_messages():
            await _let_widgets_run()

    def _flow_is_busy(self) -> bool:
        return self.has_flow and self.dialog is None and not self._flow_is_overdue

    def _has_queued_messages(self) -> bool:
        if not self.screen_stack:
            return False
        widgets = self.screen.walk_children(with_self=True)
        return any(widget.message_queue_size and widget.is_running for widget in widgets)

    def _handle_menu_key(self, event: events.Event) -> bool:
        """Give a key to the letter menu, if that is open. Return whether it was."""
        take_key = getattr(self.screen, "take_key", None) if self.screen_stack else None
        if take_key and isinstance(event, events.Key):
            take_key(event.key)
            return True
        return False

    def _handle_typing(self, event: events.Event) -> bool:
        """Give text to the focused editor. Return whether it took any."""
        self.app_focus = True
        if isinstance(event, events.Key) and event.key.startswith("alt+"):
            event.character = None  # Whether or not it is bound, an alt key types nothing.
        text = _typed_text(event)
        if isinstance(event, events.Paste):
            event.text = visible(event.text)  # Textual's own inputs must not get control characters.
        type_text = getattr(self.focused, "type_text", None)
        if text and type_text:
            type_text(text)
            return True
        return False

    def _handle_shortcut(self, event: events.Event) -> bool:
        """Give a key its Latin name, unless it is bound as it is. Return whether the dialog took it."""
        if not isinstance(event, events.Key):
            return False
        latin = latin_key(event.key)
        if latin != event.key and event.key not in self.active_bindings:
            event.key = latin
        if self.dialog is not None and self.dialog.handle_shortcut(event.key):
            return True
        self._read_letter_as_move(event)
        return False

    def _read_letter_as_move(self, event: events.Key) -> None:
        """Make j, k, g and G move in every list and diff, unless they are typed or bound there."""
        if event.key not in _MOVING_LETTERS or event.key in self.active_bindings:
            return
        if self.focused is None or not self.focused.check_consume_key(event.key, event.character):
            event.key = _MOVING_LETTERS[event.key]
            event.character = None

    @property
    def has_flow(self) -> bool:
        return any(worker.group == _FLOW_GROUP and not worker.is_finished for worker in self.workers)

    @property
    def dialog(self) -> "Dialog[Any] | None":
        """The dialog that is waiting for an answer, if any."""
        is_on_top = self._dialog in self.screen_stack[-1:]
        return self._dialog if is_on_top else None

    def start_flow(self, flow: Callable[..., Awaitable[object]], *arguments: object) -> None:
        """Run `flow(*arguments)` after any earlier flows. A PersonaError ends it with a notification."""

        async def run() -> None:
            try:
                async with self._flow_lock:
                    await flow(*arguments)
            except PersonaError as error:
                self.notify(str(error), severity="error")
            finally:
                self._flow_progressed.set()

        self._flow_is_overdue = False
        start_worker(self, _FLOW_GROUP, run)

    def cancel_flows(self) -> None:
        self.workers.cancel_group(self, _FLOW_GROUP)

    async def ask(self, dialog: "Dialog[T]") -> T | None:
        """Show a dialog and return its answer, or None if the user cancels."""
        try:
            await self.push_screen(dialog)
            self._dialog = dialog
            self._flow_is_overdue = False
            self._flow_progressed.set()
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
                value = answer
                problem = f"\n⚠ {error}."

    async def ask_path(self, title: str, verb: str, path: str, parse: Callable[[str], T]) -> T | None:
        """Like `ask_until_valid`, for a path. An empty answer cancels."""

        def parse_unless_empty(answer: str) -> T | None:
            return parse(answer) if answer else None

        text = f"A path in {abbreviated(Path.cwd())}, or a full one."
        return await self.ask_until_valid(title, text, verb, path, parse_unless_empty)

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
        if not timeout:
            timeout = _INFORMATION_SECONDS if severity == "information" else _WARNING_SECONDS
        self.clear_notifications()
        super().notify(visible(message), title=title, severity=severity, timeout=timeout, markup=False)

    def notify_done(self, message: str, *warnings: str) -> None:
        """Report a success. With warnings, it stays on screen for longer."""
        severity: SeverityLevel = "warning" if warnings else "information"
        self.notify("\n".join([message, *warnings]), severity=severity)

    def copy_to_clipboard(self, text: str) -> None:
        super().copy_to_clipboard(unescape_controls(text))


def _typed_text(event: events.Event) -> str:
    """Return the text that an event types, or "" if it types none."""
    if isinstance(event, events.Paste):
        return event.text
    if not isinstance(event, events.Key) or not event.character:
        return ""
    # Joiners and no-break spaces are text too, though Python does not call them printable.
    if event.is_printable or event.character > _LAST_CONTROL_CHARACTER:
        return event.character
    return ""


async def _let_widgets_run() -> None:
    """Give each widget a turn at its messages, with no delay. Textual has no event for an empty queue."""
    await asyncio.sleep(0)
