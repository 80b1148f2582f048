"""`PersonaApp`: it starts up, switches between personas, and shuts down without losing a draft."""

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
from persona_tui.review.diffs.changes import changes_between
from persona_tui.store import recent
from persona_tui.store.locations import abbreviated
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.settings import Settings, change_settings
from persona_tui.ui.actions import ACTIONS_BY_ID
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.main_screen import MainScreen, scope_of
from persona_tui.ui.scopes import ScreenId
from persona_tui.ui.state import AppState, NoPersonaError, Notice, Session
from persona_tui.ui.widgets.workers import start_worker

if TYPE_CHECKING:
    from persona_tui.library.review_progress import ReviewTarget
    from persona_tui.ui.watcher import Watcher

_POLL_SECONDS = 0.3
_GC_THRESHOLDS = 5_000, 5, 200  # A full collection pauses the app, so it must be rare.
_THREAD_SWITCH_SECONDS = 0.001  # A busy thread then delays a key by 1 ms, not Python's usual 5.
_SIGNAL_EXIT_BASE = 128  # Shells report a signal as this plus its number.
_PALE_TEXT_DARKENING = 0.3
_PALE_TEXT_COLOURS = ("text-accent", "text-warning", "text-success")


def run(file: PersonaFile | None, folder: Path | None = None, review: "ReviewTarget | None" = None) -> int:
    """Run the app on a persona, or on the library if there is none. Return the exit code."""
    if file and file.is_default and file.read() is None:
        _create_default_persona(file)
    session = Session(file) if file else None
    app = PersonaApp(session, folder)
    app.state.review_target = review
    if review is None:
        app.state.is_new_user = _is_untouched_default(session) or recent.is_first_run()
    try:
        app.run()
    finally:
        app.state.autosave_all()
    _report_kept_drafts(app.state)
    print_uncommitted_trailers(app.state)
    return app.return_code or 0


def _create_default_persona(file: PersonaFile) -> None:
    from persona_tui.store.save import Change

    with suppress(PersonaError):  # The app still opens, and reports the error at the first save.
        file.save(lambda defaults, _: None if file.exists else Change(defaults))


def _is_untouched_default(session: Session | None) -> bool:
    if session is None or not session.file.is_default:
        return False
    saved = session.draft.saved
    return not saved.error and not changes_between(session.file.defaults(), saved)


def _report_kept_drafts(state: AppState) -> None:
    for session in state.sessions:
        if session.keeper.path.exists():
            message = f"Your unsaved draft is kept, and is offered when you next open {session.file.path}."
            print(visible(message), file=sys.stderr)


def print_uncommitted_trailers(state: AppState) -> None:
    for progress in state.reviews.values():
        if not progress.trailers():
            continue
        current = progress.refreshed()
        if current.trailers():
            advice = f"In {abbreviated(current.root)}, run this {current.where_to_commit}:"
            print(visible(f"What you accepted is not in a commit yet. {advice}"), file=sys.stderr)
            print(visible(current.commit_command()))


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
            # An action can have lost its only key to another, and Textual accepts no empty key.
            remapped = self.keymap.remapped
            self.set_keymap({action_id: keys or "no key" for action_id, keys in remapped.items()})

    def get_default_screen(self) -> Screen[None]:
        self.main = MainScreen()
        return self.main

    def on_load(self) -> None:
        sys.setswitchinterval(_THREAD_SWITCH_SECONDS)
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
        elif warning := self.state.settings_warning:
            self.notify(warning, severity="warning")

    async def open_persona(self, file: PersonaFile, screen: ScreenId = ScreenId.EDIT) -> None:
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
        self.state.carry_conversation_to(session)
        await self.main.switch_persona(session, screen)
        await self._watch_current(is_new)

    async def show_screen(self, screen: ScreenId) -> None:
        await self.main.show_pane(screen)

    async def reveal(self, field: str, line: int = 0) -> None:
        await self.show_screen(ScreenId.EDIT)
        self.main.pane.reveal(field, line)

    async def reveal_phrase(self, phrase: str, line: int) -> None:
        await self.main.pane.reveal_phrase(phrase, line)

    async def _watch_current(self, is_new: bool) -> None:
        """Start watching the current persona. `is_new` is true the first time that it is opened."""
        from persona_tui.ui.flows.generated import announce_if_generated
        from persona_tui.ui.flows.outside_edits import sync_with_disk
        from persona_tui.ui.flows.recovering import offer_autosaved_drafts
        from persona_tui.ui.flows.repairs import check_history
        from persona_tui.ui.replies.conversation import ConversationKeeper
        from persona_tui.ui.watcher import Watcher

        session = self.session
        self._watcher = Watcher(self)
        session.reload_rules()
        session.reload_scenarios()
        session.publish()
        if warning := self.state.settings_warning:
            session.set_notice("settings", Notice(warning))
        if session.exists and not session.file.is_template:
            start_worker(self, "recent", lambda: asyncio.to_thread(recent.remember, session.file.real_path))
        if is_new:
            self._warn_of_guessed_encoding()
            await ConversationKeeper(self, session).start()
            announce_if_generated(self)
            await offer_autosaved_drafts(self)
            start_worker(self, "history", lambda: check_history(self))
        else:
            await sync_with_disk(self)

    def _warn_of_guessed_encoding(self) -> None:
        if encodings := " and ".join(self.session.draft.saved.guessed_encodings()):
            key = self.keymap.label("app.problems")
            message = f"This is not UTF-8, and was read as {encodings}. {key} can convert it."
            self.notify(message, severity="warning")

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
        """Run the action of a key, a click or the palette. If it is unavailable, say why instead."""
        row = ACTIONS_BY_ID.get(f"{scope_of(default_namespace)}.{action}")
        # A widget's `check_action` can leave the key to another widget, and then nothing is refused.
        is_bound = row and default_namespace and default_namespace.check_action(row.name, ())
        if row and is_bound and self.screen is self.main and self.main.refuse(row):
            return True
        try:
            return await super().run_action(action, default_namespace, namespaces)
        except NoPersonaError as error:  # The action's row wrongly says that it needs no persona.
            self.notify(str(error), severity="error")
            return True

    async def action_quit(self) -> None:
        from persona_tui.ui.flows.quitting import quit_app

        if self.dialog:
            self.cancel_flows()  # Otherwise the flow would go on to its next question.
            self.dialog.close(None)
        self.start_flow(quit_app, self)

    def action_help_quit(self) -> None:
        self.notify(f"Press {self.keymap.label('app.quit')} to quit.")

    def handle_signal(self, number: int) -> None:
        start_worker(self, "signal", lambda: self._exit_on_signal(number))

    async def _exit_on_signal(self, number: int) -> None:
        await self.wait_until_ready()  # The last key may be on the screen but not yet in the draft.
        with suppress(PersonaError):
            self.state.autosave_all()
        if number == signal.SIGHUP:
            os._exit(_SIGNAL_EXIT_BASE + number)  # There is no terminal left to restore.
        self.exit(return_code=_SIGNAL_EXIT_BASE + number)

    def _set_initial_theme(self) -> None:
        if self.no_color:
            # ANSI themes take their colours from the terminal, and would come out black on black.
            for theme in list(self.available_themes.values()):
                if theme.ansi:
                    self.unregister_theme(theme.name)
        default_theme = self.available_themes[Settings.theme]
        theme = self.available_themes.get(self.state.settings.theme, default_theme)
        if theme.dark and not theme.ansi and self.current_theme.dark:
            # Only the colours differ. Assigning `theme` would parse and apply the style sheets twice.
            self.set_reactive(App.theme, theme.name)
            self.stylesheet.set_variables(self.get_css_variables())
        else:
            self.theme = theme.name

    def get_css_variables(self) -> dict[str, str]:
        """Darken orange and green, which are too pale to read on a light background."""
        variables = super().get_css_variables()
        theme = self.current_theme
        if not theme.dark and not theme.ansi:
            for name in _PALE_TEXT_COLOURS:
                variables[name] = Color.parse(variables[name]).blend(BLACK, _PALE_TEXT_DARKENING).hex
        return variables

    def _remember_theme(self, theme: Theme) -> None:
        if theme.name != self._remembered_theme:
            self._remembered_theme = theme.name
            try:
                change_settings({"theme": theme.name})
            except PersonaError as error:
                self.notify(str(error), severity="error")
