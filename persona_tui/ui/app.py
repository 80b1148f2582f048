"""The app, with its watch on the disk and on signals."""

import asyncio
import os
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path

from textual.screen import Screen
from textual.theme import Theme
from textual.timer import Timer

from persona_tui.model.errors import PersonaError
from persona_tui.store.disk import signature
from persona_tui.store.settings import Settings, remember_theme
from persona_tui.ui.base import BaseApp
from persona_tui.ui.flows import outside, saving
from persona_tui.ui.main_screen import MainScreen
from persona_tui.ui.session import Notice, Session
from persona_tui.ui.waiting import Waiting
from persona_tui.ui.widgets.background import start
from persona_tui.ui.widgets.dialogs import Dialog

_KEEP_SECONDS = 0.3
_WATCH_SECONDS = 0.3
_TYPING_SECONDS = 1.0


class PersonaApp(BaseApp):
    TITLE = "persona-tui"
    CSS_PATH = sorted(Path(__file__).with_name("styles").glob("*.tcss"))
    ENABLE_COMMAND_PALETTE = False  # It is opened from the table of actions instead.
    ALLOW_SELECT = False
    HORIZONTAL_BREAKPOINTS = [(0, "-tiny"), (76, "-narrow"), (110, "-wide")]
    VERTICAL_BREAKPOINTS = [(0, "-short"), (32, "-tall")]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._waiting = Waiting(self)
        if self.no_color:
            # These take their colours from the terminal, and would come out black on black.
            for name in [name for name, theme in self.available_themes.items() if theme.ansi]:
                self.unregister_theme(name)
        theme = self.session.settings.theme
        self.theme = theme if theme in self.available_themes else Settings.theme
        self._first_theme = self.theme
        self.animation_level = "none"
        self._kept = self.session.draft
        self._saved: object = None
        self._keep_timer: Timer | None = None
        self._last_seen = self.session.seen

    def get_default_screen(self) -> Screen[None]:
        self.main = MainScreen()
        return self.main

    def on_ready(self) -> None:
        self.session.changed = self._changed
        if self.session.file.is_template:
            name = self.session.file.path.stem
            text = f"This is the template {name}. Saving it changes no persona; ctrl+q leaves it."
            self.session.post("is a template", Notice(text))
        self.theme_changed_signal.subscribe(self, self._remember_theme)
        self.set_interval(_WATCH_SECONDS, self._watch)
        self.session.follow_rules()
        self.flow(lambda: outside.on_opening(self))
        self._changed()

    def on_load(self) -> None:
        if sys.platform != "win32" and not self.is_headless:
            for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
                asyncio.get_running_loop().add_signal_handler(number, self._on_signal, number)

    async def action_quit(self) -> None:
        if isinstance(self.screen, Dialog):
            self.screen.close(None)
        self.flow(lambda: saving.quit(self))

    def action_help_quit(self) -> None:
        self.say("Press ctrl+q to quit.")

    def _changed(self) -> None:
        self.main.show()
        if self.session.draft.saved is not self._saved:
            self._saved = self.session.draft.saved
            self._waiting.look()
        if self.session.draft is not self._kept and self._keep_timer is None:
            self._keep_timer = self.set_timer(_KEEP_SECONDS, self._start_keeping)

    def _start_keeping(self) -> None:
        self._kept, self._keep_timer = self.session.draft, None
        start(self, "keep", self._keep)

    async def _keep(self) -> None:
        try:
            await asyncio.to_thread(self.session.keep_draft)
            self.session.post("keeping", None)
        except PersonaError as error:
            self.session.post("keeping", Notice(f"{error.message}. A crash would lose unsaved work."))

    def _watch(self) -> None:
        self.session.follow_rules()
        self._waiting.look()
        now, before = signature(self.session.file.path), self._last_seen
        self._last_seen = now
        # Another program may be halfway through writing, and a question must not land amid typing.
        is_calm = (
            now == before
            and time.monotonic() - self.last_key_time > _TYPING_SECONDS * self.session.draft.dirty
        )
        if now != self.session.seen and is_calm and not self.flows and self.screen is self.main:
            self.flow(lambda: outside.catch_up(self))
        elif (
            self._kept.dirty
            and not self.session.keeper.path.exists()
            and "keeping" not in self.session.notices
        ):
            self._start_keeping()  # Another run of the app has taken or discarded our copy.

    def _on_signal(self, number: int) -> None:
        with suppress(PersonaError):
            self.session.keep_draft()
        if number == signal.SIGHUP:
            os._exit(128 + number)  # There is no terminal left to restore.
        self.exit(return_code=128 + number)

    def _remember_theme(self, theme: Theme) -> None:
        try:
            if theme.name != self._first_theme:
                self._first_theme = ""
                remember_theme(theme.name)
        except PersonaError as error:
            self.say(str(error), "error")
