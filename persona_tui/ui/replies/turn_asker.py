"""Asking the open persona about the conversation. Edit's chat and the playground both show the reply."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from persona_tui.behavior.clean import clean
from persona_tui.chat.reply_builder import Reply
from persona_tui.chat.server import Server
from persona_tui.chat.waiting import Wait
from persona_tui.edits.draft import Draft
from persona_tui.edits.variants import Variant
from persona_tui.library.asking import PreparedRequest, Speaker
from persona_tui.model.errors import PersonaError
from persona_tui.model.request import Request
from persona_tui.render.conversation import Conversation
from persona_tui.store.conversations import TurnReply
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.replies.conversation import choose_reply, chosen_reply, has_example_reply, sent_messages
from persona_tui.ui.replies.live_reply import LiveReply
from persona_tui.ui.replies.speakers import speaker_for
from persona_tui.ui.replies.stream import ReplyStream
from persona_tui.ui.replies.variants import keep_as_variant
from persona_tui.ui.server_setup import require_server
from persona_tui.ui.state import Session
from persona_tui.ui.widgets.workers import start_worker

WORKER_GROUP = "reply"
KEEPING_GROUP = "keep-reply"
_TYPING_SECONDS = 0.4


def last_reply(session: Session) -> LiveReply | None:
    """Return the reply to the last turn as one that has ended, such as one from the last run."""
    reply = chosen_reply(session, sent_messages(session.conversation))
    if reply is None or reply.is_example:
        return None
    problem = PersonaError(reply.problem) if reply.problem else None
    result = Reply(reply.text, problem=problem, warnings=reply.warnings, model=reply.model)
    return LiveReply(
        session.file,
        session.name,
        reply.messages,
        reply.model,
        reply.text,
        variant=reply.variant,
        result=result,
    )


def is_replying(app: BaseApp) -> bool:
    live = app.state.live_reply
    return live is not None and live.result is None


def stop_reply(app: BaseApp) -> None:
    app.workers.cancel_group(app, WORKER_GROUP)


async def ask_turns(app: BaseApp, turn_counts: Sequence[int], variant: Variant | None = None) -> None:
    """A flow that starts asking the draft, or a variant, and stops any reply that is on its way.

    Each count is a number of messages from the start. They are asked in order, until one fails.
    Earlier turns that have only a written example are asked first, so that the history is the model's.
    """
    session = app.session
    draft = session.draft
    if variant:
        draft = Draft(variant.base, variant.document)
    if draft.source.error:
        raise PersonaError("The source is broken", "fix it first")
    server = await require_server(app)
    if server is None:
        return
    asker = _Asker(app, session, draft, speaker_for(app.state, session.name, draft), server, variant)
    messages = session.conversation.messages
    turns = []
    for count in range(1, max(turn_counts, default=0) + 1):
        if count in turn_counts or has_example_reply(session, messages[:count]):
            turns.append(messages[:count])
    start_worker(app, WORKER_GROUP, partial(asker.ask_each, turns), exclusive=True)


def up_to(conversation: Conversation, messages: tuple[str, ...]) -> Conversation:
    """Return the conversation as it stood after these messages."""
    return replace(conversation, turns=messages, message="")


def turn_reply_of(reply: Reply, messages: tuple[str, ...], speaker: Speaker, request: Request) -> TurnReply:
    """This may clean the text, so the app calls it in a thread."""
    return TurnReply(
        messages,
        reply.text,
        reply.model,
        cleaned=clean(reply.text, speaker.shaping.rules).text if speaker.shaping else None,
        lore=tuple(part.lore_entry for part in request.parts if part.lore_entry),
        warnings=reply.warnings,
        problem=reply.problem.message if reply.problem else "",
    )


@dataclass(frozen=True)
class _Asker:
    app: BaseApp
    session: Session
    draft: Draft
    speaker: Speaker
    server: Server
    variant: Variant | None  # Set if the draft is not the session's, but this variant's text.

    async def ask_each(self, turns: Sequence[tuple[str, ...]]) -> None:
        for messages in turns:
            live = LiveReply(self.session.file, self.session.name, messages, self.server.model)
            self.app.state.live_reply = live
            self.session.publish()
            await self._stream(live)
            await live.ended.wait()
            if live.result and live.result.has_failed:
                return

    async def _stream(self, live: LiveReply) -> None:
        conversation = up_to(self.session.conversation, live.messages)
        settings = self.app.state.settings
        stream = None
        reply = Reply(problem=PersonaError("stopped"))
        try:
            prepare = partial(PreparedRequest.of, self.speaker, conversation, self.server, settings)
            stream = ReplyStream(await asyncio.to_thread(prepare), self._is_typing)
            await stream.run(partial(self._show_text, live), partial(self._show_wait, live))
        except PersonaError as error:
            reply = Reply(problem=error)
        finally:
            request = Request(())
            if stream and stream.result:
                reply = replace(stream.result.reply, model=stream.result.model)
                request = stream.prepared.request
            if self.app.is_running:  # A worker of its own also keeps a reply that was stopped.
                start_worker(self.app, KEEPING_GROUP, partial(self._finish, live, reply, request))

    def _is_typing(self) -> bool:
        return time.monotonic() - self.app.state.last_key_time < _TYPING_SECONDS

    def _show_text(self, live: LiveReply, text: str) -> None:
        live.text = text
        live.wait = None
        self.app.state.publish()

    def _show_wait(self, live: LiveReply, wait: Wait) -> None:
        live.wait = wait
        self.app.state.publish()

    async def _finish(self, live: LiveReply, reply: Reply, request: Request) -> None:
        live.text = reply.text
        turn_reply = None
        if reply.text:
            variant = self.variant or await keep_as_variant(self.session, self.draft)
            live.variant = variant.number if variant else None
            turn_reply = await asyncio.to_thread(turn_reply_of, reply, live.messages, self.speaker, request)
        live.result = reply
        live.ended.set()
        if turn_reply:
            choose_reply(self.session, replace(turn_reply, variant=live.variant))
        else:
            self.session.publish()
