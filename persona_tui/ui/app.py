"""The app: start-up, the theme, signals, and switching between personas."""

import asyncio
import gc
import os
import signal
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from textual.actions import ActionParseResult
from textual.app import App
from textual.color import BLACK, Color
from textual.dom import DOMNode
from textual.screen import Screen
from textual.theme import Theme

from persona_tui.model.errors import PersonaError
from persona_tui.model.unsafe_characters import visible
from persona_tui.review.changes import changes_between
from persona_tui.store import recent
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.save import Change
from persona_tui.store.settings import Settings, change_settings
from persona_tui.ui.actions import ACTIONS_BY_ID
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.main_screen import MainScreen
from persona_tui.ui.state import AppState, Notice, Session
from persona_tui.ui.widgets.workers import start_worker

if TYPE_CHECKING:
    from persona_tui.ui.watcher import Watcher

_POLL_SECONDS = 0.3
_GC_THRESHOLDS = 5_000, 5, 200  # A full collection pauses the app, so it must be rare.
_PALE_TEXT_COLOURS = ("text-accent", "text-warning", "text-success")


def run(file: PersonaFile | None, folder: Path | None = None) -> int:
    """Run the app on a persona, or on the library if there is none. Return the exit code."""
    if file and file.is_default and file.read() is None:
        with suppress(PersonaError):  # The app still opens, and reports the error at the first save.
            file.save(lambda current, _: None if file.exists else Change(current))
    app = PersonaApp(Session(file) if file else None, folder)
    session = app.state.current
    is_untouched = session is not None and session.file.is_default and _has_default_values(session)
    app.state.is_new_user = is_untouched or recent.is_first_run()
    try:
        app.run()
    finally:
        app.state.autosave_all()
    for session in app.state.sessions:
        if session.keeper.path.exists():
            kept = f"Your unsaved draft is kept, and is offered when you next open {session.file.path}."
            print(visible(kept), file=sys.stderr)
    return app.return_code or 0


def _has_default_values(session: Session) -> bool:
    saved = session.draft.saved
    return not (saved.error or changes_between(session.file.defaults(), saved))


class PersonaApp(BaseApp):
    TITLE = "persona-tui"
    CSS_PATH = sorted(Path(__file__).with_name("styles").glob("*.tcss"))
    ENABLE_COMMAND_PALETTE = False  # It is opened from the table of actions instead.
    ALLOW_SELECT = False
    HORIZONTAL_BREAKPOINTS = [(0, "-tiny"), (76, "-narrow"), (110, "-wide")]
    VERTICAL_BREAKPOINTS = [(0, "-short"), (32, "-tall")]

    def __init__(self, session: Session | None, folder: Path | None = None) -> None:
        super().__init__(AppState(session, folder))
        self.animation_level = "none"
        self._watcher: Watcher | None = None
        self._set_initial_theme()
        self._remembered_theme = self.theme
        if self.keymap.remapped:
            self.set_keymap({id: keys or "no key" for id, keys in self.keymap.remapped.items()})

    # Start-up

    def get_default_screen(self) -> Screen[None]:
        self.main = MainScreen()
        return self.main

    def on_load(self) -> None:
        sys.setswitchinterval(0.001)  # A busy thread then delays a key by 1 ms, not 5.
        if sys.platform != "win32" and not self.is_headless:
            for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
                asyncio.get_running_loop().add_signal_handler(number, self.handle_signal, number)

    def on_ready(self) -> None:
        self.state.subscribe(self._state_changed)
        self.theme_changed_signal.subscribe(self, self._remember_theme)
        self.set_interval(_POLL_SECONDS, self._poll)
        self.start_flow(self._after_first_paint)

    async def _after_first_paint(self) -> None:
        painted = asyncio.Event()
        self.main.call_after_refresh(painted.set)
        await painted.wait()
        if not self.is_headless:
            gc.freeze()  # What is loaded by now lives until exit, so collections need not scan it.
            gc.set_threshold(*_GC_THRESHOLDS)
        if self.state.current:
            await self._watch_current(is_new=True)
        elif self.state.settings_problem:
            self.notify(self.state.settings_problem, severity="warning")

    # Navigation

    async def open_persona(self, file: PersonaFile, screen: str = "edit") -> None:
        session = self.state.session_at(file.real_path)
        if session and session is self.state.current:
            await self.show_screen(screen)
            return
        is_new = session is None
        if session is None:
            session = await asyncio.to_thread(Session, file)
            self.state.add_session(session)
        if self._watcher:
            self._watcher.autosave()
            self._watcher = None
        await self.main.switch_persona(session, screen)
        await self._watch_current(is_new)

    async def show_screen(self, name: str) -> None:
        await self.main.show_pane(name)

    async def reveal(self, field: str, line: int = 0) -> None:
        await self.show_screen("edit")
        self.main.pane.reveal(field, line)

    async def reveal_phrase(self, phrase: str, line: int) -> None:
        await self.main.pane.reveal_phrase(phrase, line)

    async def _watch_current(self, is_new: bool) -> None:
        from persona_tui.ui.flows import saving
        from persona_tui.ui.watcher import Watcher

        session = self.session
        self._watcher = Watcher(self)
        session.reload_rules()
        session.reload_scenarios()
        session.publish()
        if self.state.settings_problem:
            session.set_notice("settings", Notice(self.state.settings_problem))
        if session.exists and not session.file.is_template:
            start_worker(self, "recent", lambda: asyncio.to_thread(recent.remember, session.file.real_path))
        if is_new:
            if guessed := " and ".join(session.draft.saved.guessed_encodings()):
                key = self.keymap.label("app.problems")
                text = f"This is not UTF-8, and was read as {guessed}. {key} can convert it."
                self.notify(text, severity="warning")
            await saving.offer_autosaved_drafts(self)
            start_worker(self, "history", lambda: saving.check_history(self))
        else:
            await saving.sync_with_disk(self)

    def _state_changed(self) -> None:
        self.main.show()
        if self._watcher:
            self._watcher.state_changed()

    def _poll(self) -> None:
        if self._watcher:
            self._watcher.poll()

    async def run_action(
        self,
        action: "str | ActionParseResult",
        default_namespace: DOMNode | None = None,
        namespaces: Mapping[str, DOMNode] | None = None,
    ) -> bool:
        """Every key and palette entry comes through here. One that is unavailable says why."""
        known = ACTIONS_BY_ID.get(f"{getattr(default_namespace, 'SCOPE', '')}.{action}")
        if known and known.scope != "app" and self.screen is self.main and self.main.refuse(known):
            return True
        return await super().run_action(action, default_namespace, namespaces)

    # Quitting

    async def action_quit(self) -> None:
        from persona_tui.ui.flows import saving

        if self.dialog:
            self.workers.cancel_group(self, "flow")  # Otherwise it would go on to its next question.
            self.dialog.close(None)
        self.start_flow(saving.quit, self)

    def action_help_quit(self) -> None:
        self.notify(f"Press {self.keymap.label('app.quit')} to quit.")

    def handle_signal(self, number: int) -> None:
        start_worker(self, "signal", lambda: self._exit_on_signal(number))

    async def _exit_on_signal(self, number: int) -> None:
        await self.wait_until_ready()  # The last key may be on the screen but not yet in the draft.
        with suppress(PersonaError):
            self.state.autosave_all()
        if number == signal.SIGHUP:
            os._exit(128 + number)  # There is no terminal left to restore.
        self.exit(return_code=128 + number)

    # The theme

    def _set_initial_theme(self) -> None:
        if self.no_color:
            # ANSI themes take their colours from the terminal, and would come out black on black.
            for name in [name for name, theme in self.available_themes.items() if theme.ansi]:
                self.unregister_theme(name)
        theme = self.available_themes.get(self.state.settings.theme, self.available_themes[Settings.theme])
        if theme.dark and not theme.ansi and self.current_theme.dark:
            # Only the colours differ. Assigning `theme` would parse and apply the style sheets twice.
            self.set_reactive(App.theme, theme.name)
            self.stylesheet.set_variables(self.get_css_variables())
        else:
            self.theme = theme.name

    def get_css_variables(self) -> dict[str, str]:
        """Darken orange and green, which are too pale to read on a light background."""
        variables, theme = super().get_css_variables(), self.current_theme
        if not theme.dark and not theme.ansi:
            for name in _PALE_TEXT_COLOURS:
                variables[name] = Color.parse(variables[name]).blend(BLACK, 0.3).hex
        return variables

    def _remember_theme(self, theme: Theme) -> None:
        if theme.name != self._remembered_theme:
            self._remembered_theme = theme.name
            try:
                change_settings({"theme": theme.name})
            except PersonaError as error:
                self.notify(str(error), severity="error")
