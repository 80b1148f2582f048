"""What the tour can do to the app: start afresh, run an action, type, and get a reply."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path

from persona_tui.library.demo import story
from persona_tui.model.errors import PersonaError
from persona_tui.render.conversation import Conversation
from persona_tui.store.conversations import TurnReply
from persona_tui.store.persona_file import PersonaFile
from persona_tui.ui.app import PersonaApp
from persona_tui.ui.replies import turn_asker
from persona_tui.ui.replies.conversation import choose_reply
from persona_tui.ui.replies.variants import keep_as_variant
from persona_tui.ui.scopes import ScreenId
from persona_tui.ui.server_setup import configured_server
from persona_tui.ui.widgets.text_box import TextBox
from persona_tui.ui.widgets.workers import wait_for_workers

_POLL_SECONDS = 0.01
_REPLY_GROUPS = (turn_asker.WORKER_GROUP, turn_asker.KEEPING_GROUP)


class NoReplyError(Exception):
    """The chat server cannot be used."""


class Driver:
    """It can be cancelled at any point, since all that must not stop halfway runs as a flow."""

    def __init__(self, app: PersonaApp, home: Path) -> None:
        self.app = app
        self.home = home
        self.is_catching_up = False  # Set while it replays the stops that lead to the wanted one.

    async def pause(self, seconds: float) -> None:
        await asyncio.sleep(seconds)

    async def let_audience_see(self, seconds: float) -> None:
        if not self.is_catching_up:
            await self.pause(seconds)

    async def settle(self) -> None:
        """Wait until the input so far is handled, and any flow has ended or opened a dialog."""
        await self.app.wait_for_messages()
        while self.app.has_flow and not self.app.dialog:
            await asyncio.sleep(_POLL_SECONDS)
        await self.app.wait_for_messages()

    async def wait_for(self, *worker_groups: str) -> None:
        await self.settle()
        await wait_for_workers(self.app, lambda worker: worker.group in worker_groups)

    async def wait_for_layout(self) -> None:
        await self.settle()
        drawn = asyncio.Event()
        self.app.main.call_after_refresh(drawn.set)
        await drawn.wait()

    async def run_flow(self, flow: Callable[..., Awaitable[object]], *arguments: object) -> None:
        self.app.start_flow(flow, *arguments)
        await self.settle()

    async def run_action(self, action_id: str) -> None:
        self.app.main.start_action(action_id)
        await self.settle()

    async def start_afresh(self, screen: ScreenId, has_later_edits: bool = False) -> None:
        """Open a new copy of Wren, so that nothing that was done before can get in the way."""
        app = self.app
        await self.settle()
        while app.dialog:
            app.dialog.close(None)
            await self.settle()
        turn_asker.stop_reply(app)
        await self.wait_for(*_REPLY_GROUPS)
        path = await asyncio.to_thread(story.new_copy, self.home)
        if has_later_edits:
            await asyncio.to_thread(story.save_later_edits, path)
        await self.run_flow(self._open, PersonaFile(path), screen)

    async def _open(self, file: PersonaFile, screen: ScreenId) -> None:
        state = self.app.state
        state.folder = file.path.parent
        state.live_reply = None
        for session in list(state.sessions):
            if session.file.real_path.is_relative_to(self.home):
                session.conversation = Conversation()  # Otherwise it is carried to the new copy.
                session.discard_autosave()
                state.sessions.remove(session)
        await self.app.open_persona(file, screen)
        state.set_conversation(Conversation())

    async def type(self, box: TextBox, text: str, seconds_per_key: float) -> None:
        pieces = [text] if self.is_catching_up else list(text)
        for piece in pieces:
            box.type_text(piece)
            await self.wait_for_layout()  # An edit must reach the draft before the next is made.
            await self.let_audience_see(seconds_per_key)

    def has_server(self) -> bool:
        try:
            return configured_server(self.app) is not None
        except PersonaError as error:
            raise NoReplyError from error

    async def get_replies(self, examples: Sequence[str]) -> None:
        """Have the draft answer the last turns, one for each example. With no server, show the examples."""
        session = self.app.session
        messages = session.conversation.messages
        turn_counts = range(len(messages) - len(examples) + 1, len(messages) + 1)
        if self.has_server():
            await self.run_flow(turn_asker.ask_turns, self.app, turn_counts)
            await self.wait_for(*_REPLY_GROUPS)
            live = self.app.state.live_reply
            if live is None or not live.text:
                raise NoReplyError
            return
        variant = await keep_as_variant(session, session.draft)
        number = variant.number if variant else None
        for count, text in zip(turn_counts, examples, strict=True):
            choose_reply(session, TurnReply(messages[:count], text, "", number, is_example=True))
