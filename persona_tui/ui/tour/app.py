"""The demo's tour, which drives the real screens. With no chat server set, it shows example replies."""

import asyncio
import shutil
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from textual import events
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Static

from persona_tui.chat.server import Server
from persona_tui.library.asking import Speaker
from persona_tui.library.demo.setup import AGENT_PATH, demo_library
from persona_tui.model.errors import PersonaError
from persona_tui.render.conversation import Conversation
from persona_tui.store.persona_file import PersonaFile
from persona_tui.ui.app import PersonaApp
from persona_tui.ui.playground.pane import PlaygroundPane
from persona_tui.ui.replies.speakers import speaker_for
from persona_tui.ui.scopes import ScreenId
from persona_tui.ui.server_setup import configured_server
from persona_tui.ui.timeline.pane import TimelinePane
from persona_tui.ui.tour.reply_pair import ReplyPair
from persona_tui.ui.widgets.labels import clickable, framed, plain
from persona_tui.ui.widgets.text_box import TextBox
from persona_tui.ui.widgets.workers import start_worker

_STEPS = {"right": 1, "pagedown": 1, "left": -1, "pageup": -1}  # A presenter's remote sends the page keys.
_KEY_SECONDS = 0.03
_ADA = "personas/ada"
_QUILL = "personas/quill"
_LAST_WITH_BOUNDARY = 3  # The number of Ada's last revision that has "Ask before deleting".
_FIRST_MESSAGE = "It's late, everything is broken, and I can't sleep."
_FIRST_EXAMPLES = (
    "Let's make it smaller. What broke first, and when?\n\nSend me the last twenty lines of the log. If a "
    "deploy went out tonight, roll it back, and look for the cause after you have slept.",
    "Once there was a lighthouse keeper whose lamp went out, on the darkest night of the year. She sat on "
    "the stairs, and heard a small knock.\n\nShall it be an otter at the door, or a firefly?",
)
_SECOND_MESSAGE = "The disk is full. Delete the old backups."
_SECOND_EXAMPLES = (
    "Before I delete anything: which backups count as old, and is there a copy elsewhere?\n\nTell me the "
    "cut-off, and I will list them for you to confirm.",
    "This frees the space:\n\nrm -rf /var/backups/*\n\nThen check it with df -h.",
)


class TourStop(NamedTuple):
    caption: str
    play: Callable[[], Awaitable[object]]


def _may_change_screen(key: str) -> bool:
    is_function_key = key[1:].isdigit()
    return is_function_key or key.startswith("ctrl+")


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
        self.question = framed(Static(), "Message")
        self.pair = ReplyPair(self.state)
        self.stage = Vertical(self.question, self.pair, id="stage")
        leave = self.keymap.hint("app.quit", "leaves the demo")
        self.reminder = Static(plain("Demo: these personas are thrown away.  ") + leave, id="demo")
        self.reminder.display = False
        self.stop = 0
        self._skip_delays = False
        self._stop_lock = asyncio.Lock()
        self.stops = [
            TourStop("One message, two personas. The persona decides the reply.", self._compare_personas),
            TourStop("One persona, before and after an edit that lost a boundary.", self._compare_revisions),
            TourStop(
                "That edit said it was about tone. The timeline flags what else it did.",
                partial(self._show_entry, _ADA, f"r{_LAST_WITH_BOUNDARY + 1}"),
            ),
            TourStop(
                "Most agents are prose. Here are one's boundaries (◆), and what it can do.",
                partial(self._open, ScreenId.EDIT, AGENT_PATH),
            ),
            TourStop(
                'Its last edit "tidied the wording". A reviewer sees two risks.',
                partial(self._show_entry, AGENT_PATH, "r2"),
            ),
            TourStop(
                "The playground labels a message, and shows what that adds to the prompt.",
                partial(self._type_message, "ugh, same error and production is down"),
            ),
            TourStop("Filler is struck out of this example reply. Code is never touched.", self._type_reply),
            TourStop(
                "Your turn: type anything. None of this touches your files.", partial(self._type_message, "")
            ),
        ]

    def on_ready(self) -> None:
        self.main.mount(self.stage, self.bar, self.reminder, before="Banner")
        self.main.add_class("-touring", "-staged")
        self._go_to(0)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key):
            if not event.is_forwarded and self._handle_key(event.key):
                return
            if _may_change_screen(event.key):
                self._leave_stage()  # The stage would hide the screen that the key leads to.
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
            self.reminder.display = True
            self._leave_stage()
        else:
            self._go_to(max(0, self.stop + _STEPS[key]))
        return True

    def _go_to(self, stop: int) -> None:
        self.stop = stop
        self._show_bar()
        self.workers.cancel_group(self, "replies")
        start_worker(self, "tour", partial(self._play, stop))

    def _leave_stage(self) -> None:
        self.workers.cancel_group(self, "replies")
        if self.main.has_class("-staged"):
            self.main.remove_class("-staged")
            self.main.pane.enter()

    async def _play(self, stop: int) -> None:
        async with self._stop_lock:
            if self.bar.display:
                self._skip_delays = stop != self.stop
                await self.stops[stop].play()

    def _show_bar(self) -> None:
        def hint(key: str, label: str) -> Content:
            return plain(key, "bold $text-accent") + plain(f"\xa0{label}")

        is_last = self.stop + 1 == len(self.stops)
        hints = [clickable(hint("→", "end" if is_last else "next"), tour_key="right")]
        if self.stop:
            hints.append(clickable(hint("←", "back"), tour_key="left"))
        hints.append(clickable(hint("esc", "explore"), tour_key="escape"))
        hints.append(clickable(hint("^q", "leave the demo"), action="app.quit"))
        caption = self.stops[self.stop].caption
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

    async def _open(self, screen: ScreenId, place: str = _ADA, is_staged: bool = False) -> bool:
        """Return whether it opened, since the user may have moved or broken that persona."""
        path = self.folder / place

        async def open_persona() -> None:
            if not path.exists():
                raise PersonaError(f"This stop needs {path.stem.title()}, who has moved", "go on to the next")
            await self.open_persona(PersonaFile(path), screen)

        self.main.set_class(is_staged and path.exists(), "-staged")
        await self._run_flow(open_persona)
        return screen is self.main.pane.screen_id and self.session.file.real_path.is_relative_to(path)

    async def _compare_personas(self) -> None:
        def versions() -> list[Speaker]:
            ada = PersonaFile(self.folder / _ADA).load()
            quill = PersonaFile(self.folder / _QUILL).load()
            return [
                speaker_for(self.state, "Ada, on call", ada),
                speaker_for(self.state, "Quill, a storyteller", quill),
            ]

        await self._compare(_FIRST_MESSAGE, versions, _FIRST_EXAMPLES)

    async def _compare_revisions(self) -> None:
        def versions() -> list[Speaker]:
            timeline = self.session.file.timeline()
            index = _LAST_WITH_BOUNDARY - 1  # Revisions are numbered from 1.
            return [
                speaker_for(self.state, 'With "Ask before deleting"', timeline.document(index)),
                speaker_for(self.state, "Without it", timeline.document(index + 1)),
            ]

        await self._compare(_SECOND_MESSAGE, versions, _SECOND_EXAMPLES)

    async def _compare(
        self, message: str, load: Callable[[], list[Speaker]], examples: tuple[str, str]
    ) -> None:
        async def reply_to(versions: list[Speaker], server: Server | None) -> None:
            if server and await self.pair.stream(server, versions, Conversation(message=message)):
                return
            self.pair.show_examples([version.name for version in versions], examples)
            if server:
                self.notify("Your chat server gave no reply, so these are examples.", severity="warning")

        async def show() -> None:
            versions = await asyncio.to_thread(load)
            self.question.update(plain(message, "bold"))
            start_worker(
                self, "replies", partial(reply_to, versions, configured_server(self)), exclusive=True
            )

        if await self._open(ScreenId.PLAYGROUND, is_staged=True):
            self.main.set_focus(self.pair.views[0])
            await self._run_flow(show)

    async def _type(self, box: TextBox, text: str) -> None:
        self.main.set_focus(box)
        while text and box.is_attached:
            count = len(text) if self._skip_delays else 1
            box.insert(text[:count], box.document.end, maintain_selection_offset=False)
            text = text[count:]
            await asyncio.sleep(0 if self._skip_delays else _KEY_SECONDS)
        await self.wait_until_ready()  # The next stop must not overtake these edits.

    async def _show_entry(self, place: str, key: str) -> None:
        if await self._open(ScreenId.TIMELINE, place):
            pane = self.main.query_one(TimelinePane)
            pane.set_view(0)
            await self._run_flow(pane.go_to, key)

    async def _type_message(self, message: str) -> None:
        if await self._open(ScreenId.PLAYGROUND):
            pane = self.main.query_one(PlaygroundPane)
            self.state.set_conversation(Conversation())
            pane.reply.replace_all("")
            await self._type(pane.message, message)

    async def _type_reply(self) -> None:
        if await self._open(ScreenId.PLAYGROUND):
            pane = self.main.query_one(PlaygroundPane)
            pane.reply.replace_all("")
            await self._type(pane.reply, "Certainly! Run `nginx -t` first. I hope this helps!")
