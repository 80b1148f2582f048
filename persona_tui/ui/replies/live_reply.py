"""The state of the reply that was last asked for in a conversation."""

import asyncio
from dataclasses import dataclass, field

from persona_tui.chat.reply_builder import Reply
from persona_tui.chat.waiting import Wait
from persona_tui.store.persona_file import PersonaFile


@dataclass(eq=False)
class LiveReply:
    """A reply from the moment that it is asked for. The state is published whenever it changes."""

    file: PersonaFile
    persona_name: str
    messages: tuple[str, ...]
    model: str
    text: str = ""
    wait: Wait | None = None
    variant: int | None = None
    result: Reply | None = None  # Set once it has ended, and what came is in the conversation.
    ended: asyncio.Event = field(default_factory=asyncio.Event)
