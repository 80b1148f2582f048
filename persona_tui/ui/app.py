"""The app: its theme, its signals, and bringing a persona to the front."""

import asyncio
import gc
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from textual.app import App
from textual.color import BLACK, Color
from textual.screen import Screen
from textual.theme import Theme

from persona_tui.model.errors import PersonaError
from persona_tui.store.library import recent
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.settings import Settings, change_settings
from persona_tui.ui.actions import ACTION_WITH_ID, remapped
from persona_tui.ui.base import BaseApp
from persona_tui.ui.desk import Desk
from persona_tui.ui.main_screen import MainScreen
from persona_tui.ui.session import Notice, Session
from persona_tui.ui.widgets.background import start

if TYPE_CHECKING:
    from persona_tui.ui.watch import Watch

_WATCH_SECONDS = 0.3
_OBJECTS_A_COLLECTION = 5_000
_PALE_TEXTS = ("text-accent", "text-warning", "text-success")


class PersonaApp(BaseApp):
    TITLE = "persona-tui"
    CSS_PATH = sorted(Path(__file__).with_name("styles").glob("*.tcss"))
    ENABLE_COMMAND_PALETTE = False  # It is opened from the table of actions instead.
    ALLOW_SELECT = False
    HORIZONTAL_BREAKPOINTS = [(0, "-tiny"), (76, "-narrow"), (110, "-wide")]
    VERTICAL_BREAKPOINTS = [(0, "-short"), (32, "-tall")]

    def __init__(self, session: Session | None, folder: Path | None = None) -> None:
        super().__init__(Desk(session, folder))
        if self.no_color:
            # These take their colours from the terminal, and would come out black on black.
            for name in [name for name, theme in self.available_themes.items() if theme.ansi]:
                self.unregister_theme(name)
        theme = self.desk.settings.theme
        self._start_in(theme if theme in self.available_themes else Settings.theme)
        self._remap_keys()
        self._first_theme = self.theme
        self.animation_level = "none"
        self._watch: Watch | None = None
        self.greeting = ""

    def _start_in(self, theme: str) -> None:
        """Assigning `theme` would have the style sheets parsed and applied twice."""
        self.set_reactive(App.theme, theme)
        is_dark = self.current_theme.dark
        self.set_classes(["-dark-mode" if is_dark else "-light-mode"])
        self._refresh_truecolor_filter(self.ansi_theme)
        self.stylesheet.set_variables(self.get_css_variables())

    def get_css_variables(self) -> dict[str, str]:
        """Orange and green are too pale to read on a light ground."""
        variables, theme = super().get_css_variables(), self.current_theme
        if theme.dark or theme.ansi:
            return variables
        return variables | {name: Color.parse(variables[name]).blend(BLACK, 0.3).hex for name in _PALE_TEXTS}

    def _remap_keys(self) -> None:
        remapped.clear()
        if self.desk.settings.keys:
            from persona_tui.ui.keymap import checked

            try:
                remapped.update(checked(self.desk.settings.keys))
            except PersonaError as error:
                self.desk.settings_problem = f"{error}. Until then the usual keys apply."
            self.set_keymap(remapped)

    def get_default_screen(self) -> Screen[None]:
        self.main = MainScreen()
        return self.main

    def on_ready(self) -> None:
        self.desk.changed = self.main.show
        self.theme_changed_signal.subscribe(self, self._remember_theme)
        self.set_interval(_WATCH_SECONDS, self._look)
        self.flow(self._after_first_paint)

    async def _after_first_paint(self) -> None:
        painted = asyncio.Event()
        self.main.call_after_refresh(painted.set)
        await painted.wait()
        if not self.is_headless:
            gc.freeze()  # What is loaded by now stays, and is not worth a pause to look through.
            gc.set_threshold(_OBJECTS_A_COLLECTION)
        if self.greeting:
            self.notify(self.greeting, markup=False, timeout=6)
        if self.desk.current:
            await self._begin(is_new=True)
        elif self.desk.settings_problem:
            self.say(self.desk.settings_problem, "warning")

    async def open_persona(self, file: PersonaFile, screen: str = "edit") -> None:
        desk, known = self.desk, self.desk.session_at(file.real_path)
        if known is None or known is not desk.current:
            session = known or await asyncio.to_thread(Session, file)
            desk.sessions += [] if known else [session]
            if self._watch:
                self._watch.end()
            await self.main.bring_forward(session, screen)
            await self._begin(is_new=not known)
        else:
            await self.main.go(screen)

    async def _begin(self, is_new: bool) -> None:
        from persona_tui.ui.flows import outside
        from persona_tui.ui.watch import Watch

        session = self.session
        self._watch = Watch(self, self.main.show)
        if self.desk.settings_problem:
            session.post("settings", Notice(self.desk.settings_problem))
        if session.exists and not session.file.is_template:
            start(self, "recent", lambda: asyncio.to_thread(recent.remember, session.file.real_path))
        await (outside.on_opening(self) if is_new else outside.catch_up(self))

    def _look(self) -> None:
        if self._watch:
            self._watch.look()

    def on_load(self) -> None:
        # So that a thread at work hands over to a key press in a millisecond, not five.
        sys.setswitchinterval(0.001)
        if sys.platform != "win32" and not self.is_headless:
            for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
                asyncio.get_running_loop().add_signal_handler(number, self._on_signal, number)

    async def action_quit(self) -> None:
        from persona_tui.ui.flows import saving

        if self.dialog:
            self.workers.cancel_group(self, "flow")  # Or it would go on to its next question.
            self.dialog.close(None)
        self.flow(lambda: saving.quit(self))

    def action_help_quit(self) -> None:
        self.say(f"Press {ACTION_WITH_ID['app.quit'].key} to quit.")

    def _on_signal(self, number: int) -> None:
        with suppress(PersonaError):
            self.desk.keep_drafts()
        if number == signal.SIGHUP:
            os._exit(128 + number)  # There is no terminal left to restore.
        self.exit(return_code=128 + number)

    def _remember_theme(self, theme: Theme) -> None:
        try:
            if theme.name != self._first_theme:
                self._first_theme = ""
                change_settings({"theme": theme.name})
        except PersonaError as error:
            self.say(str(error), "error")
