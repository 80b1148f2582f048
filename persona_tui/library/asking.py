"""Getting a persona's reply to a conversation, from the cache or from the model.

Edit's chat, Compare and the timeline all come here, so a reply that one of them got shows in the others.
"""

import asyncio
import random
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from persona_tui.chat.replies import reply
from persona_tui.chat.server import Server
from persona_tui.chat.waiting import OnWait, ignore
from persona_tui.formats.base import PersonaState
from persona_tui.model.request import Request
from persona_tui.render.conversation import Conversation, Shaping
from persona_tui.store.chat_settings import with_sampling
from persona_tui.store.kept_replies import KeptReply, find_reply, keep_reply, request_key
from persona_tui.store.settings import Settings

_FIRST_SEED = 1
_MAX_SEED = 100_000


@dataclass(frozen=True)
class Speaker:
    """Who is asked: a draft, a variant or a revision of a persona, with or without shaping."""

    name: str
    state: PersonaState
    shaping: Shaping | None = None


@dataclass(frozen=True)
class PreparedRequest:
    """A request that is ready to be sent, or to be looked up in the cache."""

    server: Server
    request: Request
    key: str

    @classmethod
    def of(
        cls, speaker: Speaker, conversation: Conversation, server: Server, settings: Settings
    ) -> "PreparedRequest":
        """This renders the prompt, so the app calls it in a thread."""
        request = conversation.request(speaker.state, speaker.shaping)
        request = with_sampling(request, settings, is_shaped=speaker.shaping is not None)
        return cls(server, request, request_key(server, request))

    def kept(self) -> KeptReply | None:
        return find_reply(self.key)

    async def send(self, on_text: Callable[[str], object] = ignore, on_wait: OnWait = ignore) -> KeptReply:
        """Ask the model, and keep the reply unless it failed. A failure is in the reply's `problem`.

        First requests share a seed, so that two personas' replies differ by their prompts and not by chance.
        A request that has a reply already gets another seed, since the user wants to see another reply.
        """
        seed = _FIRST_SEED
        if await asyncio.to_thread(self.kept):
            seed = random.randrange(_FIRST_SEED + 1, _MAX_SEED)
        seeded = replace(self.request, parameters={"seed": seed, **self.request.parameters})
        received = await reply(self.server, seeded, on_text, on_wait)
        if received.has_failed:
            return KeptReply(received, received.model, time.time())
        return await asyncio.to_thread(keep_reply, self.key, received, received.model)
