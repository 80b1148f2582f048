"""Driving the app as a user does: keys and clicks in, the screen's text out."""

import asyncio
import gc
import json
import re
from contextlib import asynccontextmanager

from textual import events

from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.settings import change_settings
from persona_tui.ui.app import PersonaApp
from persona_tui.ui.session import Session

gc.set_threshold(200_000)  # As the command does: the usual setting costs these tests a fifth of their time.


class User:
    def __init__(self, app, pilot, ongoing=()):
        self.app = app
        self.pilot = pilot
        self.ongoing = {"flow", *ongoing}
        """The groups of workers that are not waited for."""

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def screen(self):
        return "\n".join(self.lines)

    def within(self, selector):
        """The words that one pane or dialog shows, however they are wrapped."""
        region = self.app.screen.query_one(selector).region
        strips = self.app.screen._compositor.render_strips()[region.y : region.bottom]
        text = " ".join(strip.crop(region.x, region.right).text for strip in strips)
        return " ".join(re.sub("[│─╭╮╰╯▌]", " ", text).split())

    @property
    def dialog(self):
        return self.within(".dialog")

    @property
    def said(self):
        """The passing message, which the screen may wrap."""
        return " ".join(note.message for note in self.app._notifications)

    @property
    def values(self):
        return self.app.session.draft.values

    async def settle(self):
        for _ in range(2):
            await self.app.ready_for_keys()
            await self.pilot.pause(0.01)
            while any(not w.is_finished and w.group not in self.ongoing for w in self.app.workers):
                await asyncio.sleep(0.01)
        await self.pilot.pause(0.01)

    async def press(self, *keys):
        """All at once, as a fast typist's keys arrive."""
        for key in keys:
            self.app.post_message(events.Key(key, " " if key == "space" else key if len(key) == 1 else None))
        done = asyncio.Event()
        self.app.call_later(done.set)
        await asyncio.wait_for(done.wait(), 30)
        await self.settle()

    async def leave(self, *keys):
        """Keys that end the app."""
        for key in keys:
            self.app.post_message(events.Key(key, key if len(key) == 1 else None))
        async with asyncio.timeout(30):
            while self.app.return_code is None:
                await asyncio.sleep(0.01)
        assert self.app.return_code == 0

    async def do(self, id):
        """An action of the table, as the palette runs it."""
        self.app.call_later(self.app.main.action_do, id)
        await self.press()

    async def enter(self, text):
        """In place of what a box holds."""
        await self.press("end", "ctrl+u", *text, "enter")

    async def type(self, text):
        await self.press(*("space" if character == " " else character for character in text))

    async def paste(self, text):
        self.app.post_message(events.Paste(text))
        await self.press()

    async def click(self, text, nth=0):
        x, y = [(line.index(text), y) for y, line in enumerate(self.lines) if text in line][nth]
        for kind in (events.MouseDown, events.MouseUp):
            self.app.post_message(kind(None, x, y, 0, 0, 1, False, False, False, x, y))
        await self.press()

    async def until(self, wanted):
        """Wait for text on the screen, or for a function to say yes."""
        for _ in range(500):
            if wanted() if callable(wanted) else wanted in self.screen:
                return await self.settle()
            await self.pilot.pause(0.03)
        raise AssertionError(f"never saw {wanted!r}:\n{self.screen}")

    def styled(self, attribute):
        """The pieces of the screen's text that are bold, struck, underlined or so."""
        strips = self.app.screen._compositor.render_strips()
        return [s.text.strip() for strip in strips for s in strip if s.style and getattr(s.style, attribute)]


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
    """A native persona in the folder's collection, named after its slug."""
    path = folder / "personas" / slug / "persona.yaml"
    path.parent.mkdir(parents=True)
    head = f"name: {slug.title()}\nidentity_description: I am {slug.title()} myself.\n"
    path.write_text(head + text + f"routing: {json.dumps(routing)}\n" * bool(routing))
    return path


def use_server(server, **more):
    change_settings({"chat": {"url": server.url, "model": "small", **more}})
