"""Driving the app as a user does: keys and clicks in, the screen's text out."""

import asyncio
import json
import re
import time
from contextlib import asynccontextmanager

from textual import events

from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.settings import change_settings
from persona_tui.ui.app import PersonaApp
from persona_tui.ui.state import Session

TIMEOUT_SECONDS = 60


class User:
    def __init__(self, app, pilot, ongoing=()):
        self.app = app
        self.pilot = pilot
        self.ongoing = {"flow", *ongoing}  # The groups of workers that are not waited for.

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def screen(self):
        return "\n".join(self.lines)

    def within(self, selector):
        """Return the words that one pane or dialog shows, however they are wrapped."""
        region = self.app.screen.query_one(selector).region
        strips = self.app.screen._compositor.render_strips()[region.y : region.bottom]
        text = " ".join(strip.crop(region.x, region.right).text for strip in strips)
        return " ".join(re.sub("[│─╭╮╰╯▌]", " ", text).split())

    @property
    def dialog(self):
        return self.within(".dialog")

    @property
    def notification(self):
        return " ".join(note.message for note in self.app._notifications)

    @property
    def values(self):
        return self.app.session.draft.values

    @property
    def is_busy(self):
        app, screen = self.app, self.app.screen
        return (
            (app.has_flow and not app.dialog)
            or any(not worker.is_finished and worker.group not in self.ongoing for worker in app.workers)
            or any(node.message_queue_size for node in [app, *screen.walk_children(with_self=True)])
            or screen._callbacks
            or screen._layout_required
        )

    async def settle(self):
        """Wait until the app has handled all input, finished its workers and drawn the result."""
        idle_frames = 0
        async with asyncio.timeout(TIMEOUT_SECONDS):
            while idle_frames < 2 and self.app.is_running:
                await self._next_frame()
                if self.is_busy:
                    idle_frames = 0
                    await asyncio.sleep(0.005)
                else:
                    idle_frames += 1

    async def _next_frame(self):
        drawn = asyncio.Event()
        self.app.call_after_refresh(drawn.set)
        screen = self.app.screen
        while not drawn.is_set() and self.app.is_running:
            if self.app.screen is not screen:  # A screen that closes drops its callbacks.
                screen = self.app.screen
                self.app.call_after_refresh(drawn.set)
            await asyncio.sleep(0.002)

    def send(self, *inputs):
        """Post keys, by name, clicks, as (x, y), and any other events, in one burst."""
        for item in inputs:
            if isinstance(item, str):
                character = item if len(item) == 1 else {"space": " "}.get(item)
                self.app.post_message(events.Key(item, character))
            elif isinstance(item, tuple):
                self.send(mouse_event(events.MouseDown, *item), mouse_event(events.MouseUp, *item))
            else:
                if isinstance(item, events.Resize):
                    self.app._driver._size = item.size
                self.app.post_message(item)

    async def press(self, *inputs):
        self.send(*inputs)
        await self.settle()

    async def leave(self, *keys):
        """Press keys that end the app."""
        self.send(*keys)
        async with asyncio.timeout(TIMEOUT_SECONDS):
            while self.app.return_code is None:
                await asyncio.sleep(0.01)
        assert self.app.return_code == 0

    async def do(self, id):
        """Run an action of the table, as the palette does."""
        self.app.call_later(self.app.main.start_action, id)
        await self.settle()

    async def enter(self, text):
        """Replace what the focused box holds, and press enter."""
        await self.press("end", "ctrl+u", *text, "enter")

    async def type(self, text):
        await self.press(*("space" if character == " " else character for character in text))

    async def paste(self, text):
        self.app.post_message(events.Paste(text))
        await self.settle()

    def find(self, text, nth=0):
        return [(line.index(text), y) for y, line in enumerate(self.lines) if text in line][nth]

    async def click(self, text, nth=0):
        await self.press(self.find(text, nth))

    async def until(self, wanted):
        """Wait for text to be on the screen, or for a function to return true."""
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not (wanted() if callable(wanted) else wanted in self.screen):
            assert time.monotonic() < deadline, f"never saw {wanted!r}:\n{self.screen}"
            await asyncio.sleep(0.03)
        await self.settle()

    def styled(self, attribute):
        """Return the pieces of the screen's text that have a style, such as bold or strike."""
        strips = self.app.screen._compositor.render_strips()
        return [s.text.strip() for strip in strips for s in strip if s.style and getattr(s.style, attribute)]


def mouse_event(kind, x, y):
    return kind(None, x, y, 0, 0, 1, False, False, False, x, y)


@asynccontextmanager
async def running(app, size=(120, 40), ongoing=()):
    async with app.run_test(size=size, notifications=True) as pilot:
        user = User(app, pilot, ongoing)
        await user.settle()
        yield user


def opened(path, size=(120, 40), ongoing=()):
    return running(PersonaApp(Session(PersonaFile(path))), size, ongoing)


def browsing(folder, size=(120, 40), ongoing=()):
    return running(PersonaApp(None, folder), size, ongoing)


def put(folder, slug, text="", **routing):
    """Write a native persona in the folder's collection, named after its slug."""
    path = folder / "personas" / slug / "persona.yaml"
    path.parent.mkdir(parents=True)
    head = f"name: {slug.title()}\nidentity_description: I am {slug.title()} myself.\n"
    if routing:
        text += f"routing: {json.dumps(routing)}\n"
    path.write_text(head + text)
    return path


def use_server(server, **more):
    change_settings({"chat": {"url": server.url, "model": "small", **more}})
