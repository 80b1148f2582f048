"""Streaming one reply into a screen, at a pace that leaves time for keys."""

import asyncio
import time
from collections.abc import Callable

from persona_tui.chat.reply_builder import Reply
from persona_tui.chat.waiting import OnWait, ignore
from persona_tui.library.asking import PreparedRequest
from persona_tui.model.errors import PersonaError
from persona_tui.store.kept_replies import KeptReply

_UPDATE_SECONDS = 0.06
_UPDATE_SECONDS_WHILE_TYPING = 0.4  # A key that arrives while a reply is being drawn has to wait.


class ReplyStream:
    def __init__(self, prepared: PreparedRequest, is_typing: Callable[[], bool] = lambda: False) -> None:
        self.prepared = prepared
        self._is_typing = is_typing
        self.result: KeptReply | None = None  # Set when the reply ends, fails or is cancelled.

    async def run(self, on_text: Callable[[str], object], on_wait: OnWait = ignore) -> None:
        """Call `on_text` a few times a second with all the text so far, and `on_wait` as a wait starts."""
        pieces: list[str] = []
        reported_count = 0
        request = asyncio.create_task(self.prepared.send(pieces.append, on_wait))
        try:
            while not request.done():
                is_slowed = reported_count > 0 and self._is_typing()
                pause = _UPDATE_SECONDS_WHILE_TYPING if is_slowed else _UPDATE_SECONDS
                await asyncio.wait([request], timeout=pause)
                if len(pieces) > reported_count:
                    reported_count = len(pieces)
                    on_text("".join(pieces))
            self.result = request.result()
        except asyncio.CancelledError:
            stopped = Reply("".join(pieces), problem=PersonaError("stopped"))
            self.result = KeptReply(stopped, self.prepared.server.model, time.time())
            raise
        finally:
            request.cancel()
