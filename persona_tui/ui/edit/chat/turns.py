"""What the transcript shows for each turn: the chosen reply, a variant's, or one that is on its way."""

from dataclasses import replace

from persona_tui.edits.variants import Variant
from persona_tui.library.asking import PreparedRequest, Speaker
from persona_tui.render.conversation import Conversation
from persona_tui.store.chat_settings import chosen_server
from persona_tui.store.conversations import TurnReply
from persona_tui.store.settings import Settings
from persona_tui.ui.edit.chat.rows import ShownTurn
from persona_tui.ui.replies.conversation import chosen_reply, sent_messages
from persona_tui.ui.replies.live_reply import LiveReply
from persona_tui.ui.replies.turn_asker import turn_reply_of
from persona_tui.ui.state import Session


def shown_turns(session: Session, live: LiveReply | None) -> list[ShownTurn]:
    messages = sent_messages(session.conversation)
    turns = []
    for count, message in enumerate(messages, 1):
        turn = ShownTurn(message, chosen_reply(session, messages[:count]))
        if live and live.messages == messages[:count]:
            turn = _with_live_reply(turn, live)
        elif turn.reply is None:
            turn = replace(turn, status="no reply yet")
        turns.append(turn)
    return turns


def _with_live_reply(turn: ShownTurn, live: LiveReply) -> ShownTurn:
    if live.result is None:
        status = live.wait.message if live.wait else f"asking {live.model}…"
        return ShownTurn(turn.message, streamed=live.text, status=status)
    if live.result.problem and not live.result.text:
        return replace(turn, failure=live.result.problem.message)
    return turn


def cached_reply(
    variant: Variant, speaker: Speaker, conversation: Conversation, settings: Settings
) -> TurnReply | None:
    """Return the reply that a variant gave on another screen, if the cache has it. Call it in a thread."""
    server = chosen_server(settings)
    if server is None or variant.document.error:
        return None
    prepared = PreparedRequest.of(speaker, conversation, server, settings)
    kept = prepared.kept()
    if kept is None:
        return None
    reply = turn_reply_of(kept.reply, conversation.messages, speaker, prepared.request)
    return replace(reply, variant=variant.number)
