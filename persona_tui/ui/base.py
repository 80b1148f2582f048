"""The app's plumbing: keys in strict order, and flows that can ask questions."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

from textual import events, getters
from textual.app import App
from textual.containers import Container
from textual.notifications import SeverityLevel
from textual.widget import Widget

from persona_tui.model.errors import PersonaError
from persona_tui.model.text import visible
from persona_tui.store.persona_file import PersonaFile
from persona_tui.ui.desk import Desk
from persona_tui.ui.session import Session
from persona_tui.ui.widgets.background import start
from persona_tui.ui.widgets.text_box import without_stand_ins

if TYPE_CHECKING:
    from persona_tui.ui.widgets.dialogs import Dialog

Answer = TypeVar("Answer")
_LONGEST_HOLD_SECONDS = 2


class BaseApp(App[None]):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk = desk
        self.last_key_time = 0.0
        self.flows = 0
        self._asking: Dialog[Any] | None = None
        self._one_at_a_time = asyncio.Lock()
        self._takes_keys = asyncio.Event()
        self._takes_keys.set()

    @property
    def session(self) -> Session:
        """The persona in front. Only the library is shown while there is none."""
        assert self.desk.current
        return self.desk.current

    @property
    def dialog(self) -> "Dialog[Any] | None":
        """The one in front."""
        return self._asking if self._asking is self.screen else None

    async def open_persona(self, file: PersonaFile, screen: str = "edit") -> None:
        """Within a flow. The one that was in front keeps its draft."""
        raise NotImplementedError

    async def on_event(self, event: events.Event) -> None:
        """Textual queues text in the widget but runs bindings here, so a save could overtake the last letter.

        Typing is therefore applied at once, and keys wait while a flow is between two questions.
        """
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            self.last_key_time = time.monotonic()
            await self.ready_for_keys()
            if self._take(event):
                return
        await super().on_event(event)

    async def ready_for_keys(self) -> None:
        if not self._takes_keys.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(self._takes_keys.wait(), _LONGEST_HOLD_SECONDS)
            self._takes_keys.set()

    def _take(self, event: events.Key | events.Paste) -> bool:
        self.app_focus = True
        if isinstance(event, events.Paste):
            text, event.text = event.text, visible(event.text)
        else:
            # Joiners and no-break spaces are text too, though Python does not call them printable.
            is_text = event.character and (event.is_printable or event.character > "\x9f")
            text = event.character or "" if is_text else ""
        if text and (type_in := getattr(self.focused, "type_in", None)):
            type_in(text)
            return True
        return isinstance(event, events.Key) and self.dialog is not None and self.dialog.typed(event.key)

    def flow(self, steps: Callable[[], Awaitable[object]]) -> None:
        """Run a job that may ask questions. A PersonaError ends it with a message."""

        async def run() -> None:
            try:
                async with self._one_at_a_time:
                    await steps()
            except PersonaError as error:
                self.say(str(error), "error")
            finally:
                self.flows -= 1
                if not self.flows:
                    self._takes_keys.set()

        self.flows += 1
        self._takes_keys.clear()
        start(self, "flow", run)

    async def ask(self, dialog: "Dialog[Answer]") -> Answer | None:
        self._asking = dialog
        dialog.answered = self._takes_keys.clear
        await self.push_screen(dialog)
        self._takes_keys.set()
        return await dialog.answer

    def say(self, text: str, severity: SeverityLevel = "information") -> None:
        self.clear_notifications()
        self.notify(
            visible(text), severity=severity, markup=False, timeout=3 if severity == "information" else 10
        )

    def copy_to_clipboard(self, text: str) -> None:
        super().copy_to_clipboard(without_stand_ins(text))


class Pane(Container):
    """One of the screens. It is built on the first visit and then kept."""

    app = getters.app(BaseApp)
    SCOPE = ""
    VIEWS: tuple[str, ...] = ()
    IS_PERSONAL = False
    """Whether it is built afresh for each persona."""
    view = 0

    @property
    def session(self) -> Session:
        return self.app.session

    @property
    def desk(self) -> Desk:
        return self.app.desk

    def show(self) -> None:
        """Bring the widgets into line with the session."""

    def enter(self) -> None:
        """The user has come to this screen."""

    def tab_order(self, widgets: list[Widget]) -> list[Widget]:
        return widgets

    def set_view(self, view: int) -> None:
        self.view = view
        self.show()

    def action_next_view(self) -> None:
        self.set_view((self.view + 1) % len(self.VIEWS))
