"""The demo's tour. It works the real screens as a user would, so every result on them is computed live."""

import asyncio
import shutil
from collections.abc import Awaitable, Callable
from pathlib import Path

from textual import events
from textual.widgets import Static

from persona_tui.model.errors import PersonaError
from persona_tui.render.prompt import Conversation
from persona_tui.store.persona_file import PersonaFile
from persona_tui.ui.app import PersonaApp
from persona_tui.ui.edit.pane import EditPane
from persona_tui.ui.playground.pane import PlaygroundPane
from persona_tui.ui.timeline.pane import TimelinePane
from persona_tui.ui.widgets.background import start
from persona_tui.ui.widgets.cells import clickable, plain
from persona_tui.ui.widgets.text_box import TextBox

_KEYS = {"ctrl+n": "step(1)", "shift+tab": "step(-1)", "escape": "leave_tour"}
_KEY_SECONDS = 0.03
_LESS_STIFF = "r4"
_NEW_TONE = "a little dry"


class DemoApp(PersonaApp):
    def __init__(self, folder: Path) -> None:
        super().__init__(None, folder)
        self.folder = folder
        self.bar = Static(id="tour")
        self.bar.auto_links = False
        self.stop = 0
        self._is_hurried = False
        self._turn = asyncio.Lock()
        self.stops: list[tuple[str, Callable[[], Awaitable[object]]]] = [
            (
                "Three personas in a throwaway library. Nothing here touches your files.",
                lambda: self.main.go("library"),
            ),
            (
                "Edit Ada: the prompt follows each key. A scenario was failing already.",
                self._edit,
            ),
            (
                "Why? Every save is kept. This one was about tone, but a boundary went.",
                lambda: self._timeline(_LESS_STIFF),
            ),
            (
                "Scenarios are replayed on both sides: here a check began to fail.",
                lambda: self._timeline(_LESS_STIFF, 3),
            ),
            (
                "Ada asks for a new tool. An agent may propose; only a person applies.",
                lambda: self._timeline("proposal", 1),
            ),
            (
                "This is exactly what the model is told, each part beside its source.",
                lambda: self._go("preview"),
            ),
            (
                "Labels follow the typing, and say which words caused them.",
                lambda: self._say("ugh, same error and production is down"),
            ),
            ("Filler is struck out of a reply. Code is never touched.", self._reply),
            (
                "Routing: two keywords, so two personas answer, each with its weight.",
                lambda: self._say("a story to go with dinner"),
            ),
            (
                "Scenarios rerun at every edit. One fails; one waits for a real model.",
                lambda: self._go("scenarios"),
            ),
            (
                "A SOUL.md gets the same form. That is the tour: now try anything.",
                lambda: self._go("edit", "basil"),
            ),
        ]

    def on_ready(self) -> None:
        self.main.mount(self.bar, before="Banner")
        self.main.add_class("-touring")
        self._show_bar()

    async def on_event(self, event: events.Event) -> None:
        action = _KEYS.get(event.key) if isinstance(event, events.Key) and not event.is_forwarded else None
        if action and self.bar.display and len(self.screen_stack) == 1:
            await self.run_action(action)
        else:
            await super().on_event(event)

    async def action_quit(self) -> None:
        self.exit()  # There is nothing here to lose.

    def _on_signal(self, number: int) -> None:
        shutil.rmtree(self.folder.parent, ignore_errors=True)  # After a hang-up nothing else is run.
        self.desk.sessions.clear()
        super()._on_signal(number)

    def action_step(self, stops: int) -> None:
        if self.stop + stops == len(self.stops):
            return self.action_leave_tour()
        self.stop = max(0, self.stop + stops)
        self._show_bar()
        stop, self._is_hurried = self.stop, True

        async def run() -> None:
            async with self._turn:
                self._is_hurried = stop != self.stop
                if self.bar.display:
                    await self.stops[stop][1]()

        return start(self, "tour", run)

    def action_leave_tour(self) -> None:
        self.bar.display, self._is_hurried = False, True
        self.main.remove_class("-touring")

    def _show_bar(self) -> None:
        is_last = self.stop + 1 == len(self.stops)
        keys = [
            ("^n", "end" if is_last else "next", "step(1)"),
            *[("shift+tab", "back", "step(-1)")] * bool(self.stop),
            ("esc", "leave", "leave_tour"),
            ("^q", "quit", "quit"),
        ]
        text = plain(f"{self.stop + 1}/{len(self.stops)} ", "bold") + plain(self.stops[self.stop][0])
        for index, (key, words, action) in enumerate(keys):
            text += ("  " if index else "\n") + clickable(
                plain(key, "bold $text-accent") + plain(f"\xa0{words}"), f"app.{action}"
            )
        self.bar.update(text)

    async def _go(self, screen: str, slug: str = "ada") -> bool:
        """Whether it got there, as the user may have moved or broken that persona."""
        done, home = asyncio.Event(), self.folder / "personas" / slug

        async def go() -> None:
            try:
                if not home.is_dir():
                    raise PersonaError(f"This stop needs {slug.title()}, who has moved", "go on to the next")
                await self.open_persona(PersonaFile(home), screen)
            finally:
                done.set()

        self.flow(go)
        await done.wait()
        return screen == self.main.pane.SCOPE and self.session.file.real_path.parent == home

    async def _type(self, box: TextBox, text: str) -> None:
        self.main.set_focus(box)
        for character in text:
            if box.is_attached:
                box.insert(character, box.document.end, maintain_selection_offset=False)
                await asyncio.sleep(0 if self._is_hurried else _KEY_SECONDS)

    async def _edit(self) -> None:
        if await self._go("edit") and isinstance(pane := self.main.pane, EditPane):
            pane.reveal("tone")
            await self.ready_for_keys()
            box = self.main.focused
            if isinstance(box, TextBox) and not pane.in_source and _NEW_TONE not in box.text:
                await self._type(box, f"\n{_NEW_TONE}")

    async def _timeline(self, key: str, view: int = 0) -> None:
        if await self._go("timeline") and isinstance(pane := self.main.pane, TimelinePane):
            pane.set_view(view)
            self.flow(lambda: pane.go_to(key))  # After the flow in which the screen reads its list.

    async def _say(self, message: str) -> None:
        if await self._go("playground") and isinstance(pane := self.main.pane, PlaygroundPane):
            self.desk.converse(Conversation())
            pane.reply.replace_all("")
            await self._type(pane.message, message)

    async def _reply(self) -> None:
        if await self._go("playground") and isinstance(pane := self.main.pane, PlaygroundPane):
            pane.reply.replace_all("")
            await self._type(pane.reply, "Certainly! Run `nginx -t` first. I hope this helps!")
