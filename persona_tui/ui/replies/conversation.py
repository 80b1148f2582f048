"""A session's conversation: finding and choosing the replies to its turns, and keeping it between runs."""

import asyncio
from dataclasses import replace

from persona_tui.model.errors import PersonaError
from persona_tui.render.conversation import Conversation
from persona_tui.store.conversations import (
    StoredConversation,
    TurnReply,
    keep_conversation,
    load_conversation,
)
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.state import Notice, Session
from persona_tui.ui.widgets.workers import start_worker


def sent_messages(conversation: Conversation) -> tuple[str, ...]:
    """Return the turns. The playground can get a reply to the message being typed, which then counts too."""
    if conversation.messages in conversation.replies:
        return conversation.messages
    return conversation.turns


def chosen_reply(session: Session, messages: tuple[str, ...]) -> TurnReply | None:
    """Return the reply that the conversation goes on from, after these messages."""
    if messages in session.conversation.replies:
        for reply in reversed(session.turn_replies):
            if reply.messages == messages:
                return reply
    return None


def has_example_reply(session: Session, messages: tuple[str, ...]) -> bool:
    reply = chosen_reply(session, messages)
    return reply is not None and reply.is_example


def variant_reply(session: Session, messages: tuple[str, ...], number: int) -> TurnReply | None:
    """Return a variant's newest reply to these messages. A complete one is preferred."""
    replies = []
    for reply in reversed(session.turn_replies):
        if reply.messages == messages and reply.variant == number:
            replies.append(reply)
    return min(replies, key=lambda reply: bool(reply.problem), default=None)


def choose_reply(session: Session, reply: TurnReply) -> None:
    """Make this the reply to its turn. A complete one replaces its variant's earlier ones."""
    others = []
    for other in session.turn_replies:
        is_rival = (other.messages, other.variant) == (reply.messages, reply.variant)
        if not is_rival or (reply.problem and not other.problem):
            others.append(other)
    session.turn_replies = [*others, reply]
    session.conversation = _with_reply(session.conversation, reply)
    session.publish()


def forget_variant_replies(session: Session) -> None:
    """Keep only the chosen replies. They lose their variants' numbers, which will be used again."""
    newest = {reply.messages: reply for reply in session.turn_replies}
    session.turn_replies = [replace(reply, variant=None) for reply in newest.values()]
    session.publish()


def _with_reply(conversation: Conversation, reply: TurnReply) -> Conversation:
    from persona_tui.behavior.reasoning import split_reasoning  # It loads the Markdown parser.

    # Neither reasoning nor a written example is ever sent to the model as its own earlier reply.
    answer = "" if reply.is_example else split_reasoning(reply.text)[1]
    return replace(conversation, replies={**conversation.replies, reply.messages: answer})


class ConversationKeeper:
    """Restores a session's conversation from the last run, and then stores each change to it."""

    def __init__(self, app: BaseApp, session: Session) -> None:
        self._app = app
        self._session = session
        self._newest = StoredConversation()
        self._write_lock = asyncio.Lock()

    async def start(self) -> None:
        session = self._session
        stored = await asyncio.to_thread(load_conversation, session.file.real_path)
        if stored.turns and not session.turn_replies:
            conversation = replace(session.conversation, turns=stored.turns)
            for reply in stored.replies:
                conversation = _with_reply(conversation, reply)
            session.conversation = conversation
            session.turn_replies = stored.replies
            session.publish()
        self._newest = self._current()
        session.subscribe(self._session_changed)

    def _current(self) -> StoredConversation:
        conversation = self._session.conversation
        replies = [reply for reply in self._session.turn_replies if reply.messages in conversation.replies]
        return StoredConversation(sent_messages(conversation), replies)

    def _session_changed(self) -> None:
        current = self._current()
        if current != self._newest:
            self._newest = current
            start_worker(self._app, "conversation", self._write)

    async def _write(self) -> None:
        try:
            async with self._write_lock:
                await asyncio.to_thread(keep_conversation, self._session.file.real_path, self._newest)
            self._session.clear_notices("conversation")
        except PersonaError as error:
            self._session.set_notice("conversation", Notice(f"{error}."))
