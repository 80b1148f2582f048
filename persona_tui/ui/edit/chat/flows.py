"""The chat's jobs that ask a question first."""

from dataclasses import replace

from persona_tui.model.text import counted
from persona_tui.render.conversation import Conversation
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.replies import variants
from persona_tui.ui.replies.conversation import forget_variant_replies, sent_messages
from persona_tui.ui.replies.turn_asker import ask_turns, stop_reply
from persona_tui.ui.widgets.dialogs import Option, Question, TextQuestion


async def edit_turn(app: BaseApp, index: int) -> None:
    """Change a message, and ask it and the later ones again."""
    message = sent_messages(app.state.conversation)[index]
    hint = "It and the later turns are asked again."
    text = await app.ask(TextQuestion(f"Turn {index + 1}", hint, "Ask", message, select=False))
    if text is None or not text.strip():
        return
    turns = _replace_turn(app, index, [text])
    await ask_turns(app, range(index + 1, len(turns) + 1))


async def remove_turn(app: BaseApp, index: int) -> None:
    is_last = index == len(sent_messages(app.state.conversation)) - 1
    text = "Its reply goes too." if is_last else "Its reply and the later replies go too."
    if await app.ask(Question(f"Remove turn {index + 1}?", text, [Option("Remove", True, key="enter")])):
        stop_reply(app)
        _replace_turn(app, index, [])


def _replace_turn(app: BaseApp, index: int, replacement: list[str]) -> list[str]:
    conversation = with_answered_message_sent(app.state.conversation)
    turns = list(conversation.turns)
    turns[index : index + 1] = replacement
    app.state.set_conversation(replace(conversation, turns=tuple(turns)))
    return turns


def with_answered_message_sent(conversation: Conversation) -> Conversation:
    """If the playground got a reply to the message being typed, make that message a turn."""
    messages = sent_messages(conversation)
    if messages == conversation.turns:
        return conversation
    return replace(conversation, turns=messages, message="")


async def start_over(app: BaseApp) -> None:
    text = "The turns and their replies go. The variants stay."
    if await app.ask(Question("Start a new conversation?", text, [Option("Start", True, key="enter")])):
        stop_reply(app)
        app.state.set_conversation(Conversation())


async def clear_variants(app: BaseApp) -> None:
    session = app.session
    await variants.load(session)
    if not session.variants:
        app.notify("There are no variants.")
        return
    title = f"Delete {counted(len(session.variants), 'variant')}?"
    text = "This cannot be undone. The draft, the file and its history stay."
    if await app.ask(Question(title, text, [Option("Delete", True, key="y")])):
        await variants.clear(session)
        forget_variant_replies(session)
