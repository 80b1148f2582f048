"""The demo's app. It plays the tour's stops, and gives way as soon as the presenter takes over."""

import shutil
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from textual import events
from textual.actions import ActionParseResult
from textual.dom import DOMNode
from textual.widgets import Static

from persona_tui.library.demo.home import throwaway_home
from persona_tui.library.demo.story import new_copy
from persona_tui.model.errors import PersonaError
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.settings import change_settings
from persona_tui.ui.app import PersonaApp
from persona_tui.ui.playground.pane import PlaygroundPane
from persona_tui.ui.state import Session
from persona_tui.ui.tour.bar import TourBar
from persona_tui.ui.tour.driver import Driver, NoReplyError
from persona_tui.ui.tour.stops import STOPS, stops_leading_to
from persona_tui.ui.widgets.labels import plain
from persona_tui.ui.widgets.workers import start_worker

_STEPS = {"right": 1, "pagedown": 1, "left": -1, "pageup": -1}  # A presenter's remote sends the page keys.
_WORKER_GROUP = "tour"


def run_demo() -> int:
    with throwaway_home() as home:
        app = DemoApp(home)
        app.run()
    return app.return_code or 0


class DemoApp(PersonaApp):
    def __init__(self, home: Path) -> None:
        path = new_copy(home)
        super().__init__(Session(PersonaFile(path)), path.parent)
        self.driver = Driver(self, home)
        self.bar = TourBar(self.keymap)
        hints = [
            plain("Demo: these files are thrown away."),
            self.keymap.hint("app.tour", "resume the tour"),
            self.keymap.hint("app.quit", "quit"),
        ]
        self.reminder = Static(plain("  ").join(hints), id="demo")
        self.stop = 0
        self.finished_stop: int | None = None  # Set while the app is just as that stop left it.
        self._is_playing = False

    def on_ready(self) -> None:
        self.main.mount(self.bar, self.reminder, before="Banner")
        self._go_to(0)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste | events.MouseDown) and not event.is_forwarded:
            if isinstance(event, events.Key) and self._handle_key(event.key):
                return
            if not self._is_click_on_tour_key(event):
                self._give_way()
        await super().on_event(event)

    def on_click(self, event: events.Click) -> None:
        self._handle_key(event.style.meta.get("tour_key", ""))

    async def run_action(
        self,
        action: "str | ActionParseResult",
        default_namespace: DOMNode | None = None,
        namespaces: Mapping[str, DOMNode] | None = None,
    ) -> bool:
        if action == "tour":  # Outside the demo, this starts one.
            self._go_to(self.stop)
            return True
        return await super().run_action(action, default_namespace, namespaces)

    async def action_quit(self) -> None:
        self.exit()  # There is nothing here to lose.

    def handle_signal(self, number: int) -> None:
        self._give_way()
        shutil.rmtree(self.driver.home, ignore_errors=True)  # After a hang-up, no other clean-up runs.
        self.state.sessions.clear()
        super().handle_signal(number)

    def _is_click_on_tour_key(self, event: events.Event) -> bool:
        if not isinstance(event, events.MouseDown):
            return False
        return "tour_key" in self.screen.get_style_at(*event.screen_offset).meta

    def _handle_key(self, key: str) -> bool:
        """Return whether the tour took the key. A dialog that the presenter opened keeps its own keys."""
        is_in_dialog = len(self.screen_stack) > 1 and not self._is_playing
        if key not in (*_STEPS, "escape") or not self.main.has_class("-touring") or is_in_dialog:
            return False
        if key == "escape" or self.stop + _STEPS[key] == len(STOPS):
            self._leave_tour()
        else:
            self._go_to(max(0, self.stop + _STEPS[key]))
        return True

    def _leave_tour(self) -> None:
        self._give_way()
        if self.dialog:
            self.dialog.close(None)
        self.main.remove_class("-touring")
        for pane in self.main.query(PlaygroundPane):
            pane.set_presenting(False)  # That view hides the keys to explore with.

    def _give_way(self) -> None:
        self.workers.cancel_group(self, _WORKER_GROUP)
        self.finished_stop = None
        self._is_playing = False

    def _go_to(self, stop: int) -> None:
        can_go_on = self.finished_stop == stop - 1
        self.stop = stop
        self.finished_stop = None
        self._is_playing = True
        self.main.add_class("-touring")
        self.bar.show(stop)
        indexes = range(stop, stop + 1) if can_go_on else stops_leading_to(stop)
        start_worker(self, _WORKER_GROUP, partial(self._play, indexes), exclusive=True)

    async def _play(self, indexes: range) -> None:
        try:
            await self._play_with_any_replies(indexes)
            self.finished_stop = self.stop
        except PersonaError as error:
            self.notify(str(error), severity="error")
        self._is_playing = False

    async def _play_with_any_replies(self, indexes: range) -> None:
        try:
            await self._play_each(indexes)
        except NoReplyError:
            change_settings({"chat": None})  # These are the demo's own settings.
            await self._play_each(stops_leading_to(self.stop))
            self.notify("Your chat server gave no reply, so the tour shows examples.", severity="warning")

    async def _play_each(self, indexes: range) -> None:
        for index in indexes:
            self.driver.is_catching_up = index != self.stop
            await STOPS[index].play(self.driver)
