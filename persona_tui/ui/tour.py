"""The demo's tour. It drives the real screens as a user would, so every result on them is computed live."""

import asyncio
import shutil
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path

from textual import events
from textual.content import Content
from textual.widgets import Static

from persona_tui.model.errors import PersonaError
from persona_tui.render.prompt import Conversation
from persona_tui.store.demo import demo_library
from persona_tui.store.persona_file import PersonaFile
from persona_tui.ui.app import PersonaApp
from persona_tui.ui.edit.pane import EditPane
from persona_tui.ui.playground.pane import PlaygroundPane
from persona_tui.ui.timeline.pane import TimelinePane
from persona_tui.ui.widgets.text import clickable, plain
from persona_tui.ui.widgets.text_box import TextBox
from persona_tui.ui.widgets.workers import start_worker

_STEPS = {"ctrl+n": 1, "shift+tab": -1}
_KEY_SECONDS = 0.03
_BREAKING_REVISION = "r4"
_NEW_TONE = "a little dry"


def run_demo() -> int:
    with demo_library() as folder:
        app = DemoApp(folder)
        app.run()
    return app.return_code or 0


class DemoApp(PersonaApp):
    def __init__(self, folder: Path) -> None:
        super().__init__(None, folder)
        self.folder = folder
        self.bar = Static(id="tour")
        self.stop = 0
        self._skip_delays = False
        self._stop_lock = asyncio.Lock()
        self.stops: list[tuple[str, Callable[[], Awaitable[object]]]] = [
            (
                "Three personas in a throwaway library. Nothing here touches your files.",
                partial(self._run_flow, self.show_screen, "library"),
            ),
            ("Edit Ada: the prompt follows each key. A scenario was failing already.", self._add_tone),
            (
                "Why? Every save is kept. This one was about tone, but a boundary went.",
                partial(self._show_entry, _BREAKING_REVISION, view=0),
            ),
            (
                "Scenarios are replayed on both sides: here a check began to fail.",
                partial(self._show_entry, _BREAKING_REVISION, view=3),
            ),
            (
                "Ada asks for a new tool. An agent may propose; only a person applies.",
                partial(self._show_entry, "proposal", view=1),
            ),
            (
                "This is exactly what the model is told, each part beside its source.",
                partial(self._open, "preview"),
            ),
            (
                "Labels follow the typing, and say which words caused them.",
                partial(self._type_message, "ugh, same error and production is down"),
            ),
            ("Filler is struck out of a reply. Code is never touched.", self._type_reply),
            (
                "Routing: two keywords, so two personas answer, each with its weight.",
                partial(self._type_message, "a story to go with dinner"),
            ),
            (
                "Scenarios rerun at every edit. One fails; one waits for a real model.",
                partial(self._open, "scenarios"),
            ),
            (
                "A SOUL.md gets the same form. That is the tour: now try anything.",
                partial(self._open, "edit", "basil"),
            ),
        ]

    def on_ready(self) -> None:
        self.main.mount(self.bar, before="Banner")
        self.main.add_class("-touring")
        self._show_bar()

    async def on_event(self, event: events.Event) -> None:
        is_tour_key = isinstance(event, events.Key) and not event.is_forwarded and self._handle_key(event.key)
        if not is_tour_key:
            await super().on_event(event)

    def on_click(self, event: events.Click) -> None:
        self._handle_key(event.style.meta.get("tour_key", ""))

    async def action_quit(self) -> None:
        self.exit()  # There is nothing here to lose.

    def handle_signal(self, number: int) -> None:
        shutil.rmtree(self.folder.parent, ignore_errors=True)  # After a hang-up, no other clean-up runs.
        self.state.sessions.clear()
        super().handle_signal(number)

    def _handle_key(self, key: str) -> bool:
        """Return whether the tour took the key."""
        if key not in (*_STEPS, "escape") or not self.bar.display or len(self.screen_stack) > 1:
            return False
        self._skip_delays = True
        if key == "escape" or self.stop + _STEPS[key] == len(self.stops):
            self.bar.display = False
            self.main.remove_class("-touring")
        else:
            self.stop = max(0, self.stop + _STEPS[key])
            self._show_bar()
            start_worker(self, "tour", partial(self._play, self.stop))
        return True

    async def _play(self, stop: int) -> None:
        async with self._stop_lock:
            if self.bar.display:
                self._skip_delays = stop != self.stop
                _, play = self.stops[stop]
                await play()

    def _show_bar(self) -> None:
        def hint(key: str, label: str) -> Content:
            return plain(key, "bold $text-accent") + plain(f"\xa0{label}")

        is_last = self.stop + 1 == len(self.stops)
        hints = [clickable(hint("^n", "end" if is_last else "next"), tour_key="ctrl+n")]
        if self.stop:
            hints.append(clickable(hint("shift+tab", "back"), tour_key="shift+tab"))
        hints.append(clickable(hint("esc", "leave"), tour_key="escape"))
        hints.append(clickable(hint("^q", "quit"), action="app.quit"))
        caption, _ = self.stops[self.stop]
        count = plain(f"{self.stop + 1}/{len(self.stops)} ", "bold")
        self.bar.update(count + plain(f"{caption}\n") + plain("  ").join(hints))

    async def _run_flow(self, flow: Callable[..., Awaitable[object]], *arguments: object) -> None:
        """Queue a flow and wait for it to end."""
        done = asyncio.Event()

        async def run() -> None:
            try:
                await flow(*arguments)
            finally:
                done.set()

        self.start_flow(run)
        await done.wait()

    async def _open(self, screen: str, slug: str = "ada") -> bool:
        """Return whether it opened, since the user may have moved or broken that persona."""
        home = self.folder / "personas" / slug

        async def open_persona() -> None:
            if not home.is_dir():
                raise PersonaError(f"This stop needs {slug.title()}, who has moved", "go on to the next")
            await self.open_persona(PersonaFile(home), screen)

        await self._run_flow(open_persona)
        return screen == self.main.pane.SCOPE and self.session.file.real_path.parent == home

    async def _type(self, box: TextBox, text: str) -> None:
        self.main.set_focus(box)
        while text and box.is_attached:
            count = len(text) if self._skip_delays else 1
            box.insert(text[:count], box.document.end, maintain_selection_offset=False)
            text = text[count:]
            await asyncio.sleep(0 if self._skip_delays else _KEY_SECONDS)
        await self.wait_until_ready()  # The next stop must not overtake these edits.

    async def _add_tone(self) -> None:
        if await self._open("edit") and isinstance(pane := self.main.pane, EditPane):
            pane.reveal("tone")
            await self.wait_until_ready()
            box = self.main.focused
            if isinstance(box, TextBox) and not pane.in_source and _NEW_TONE not in box.text:
                await self._type(box, f"\n{_NEW_TONE}")

    async def _show_entry(self, key: str, view: int) -> None:
        if await self._open("timeline") and isinstance(pane := self.main.pane, TimelinePane):
            pane.set_view(view)
            await self._run_flow(pane.go_to, key)

    async def _type_message(self, message: str) -> None:
        if await self._open("playground") and isinstance(pane := self.main.pane, PlaygroundPane):
            self.state.set_conversation(Conversation())
            pane.reply.replace_all("")
            await self._type(pane.message, message)

    async def _type_reply(self) -> None:
        if await self._open("playground") and isinstance(pane := self.main.pane, PlaygroundPane):
            pane.reply.replace_all("")
            await self._type(pane.reply, "Certainly! Run `nginx -t` first. I hope this helps!")
