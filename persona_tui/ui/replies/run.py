"""Sending the requests that a table of replies lacks, one at a time."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence

from persona_tui.chat.waiting import Wait
from persona_tui.library.asking import PreparedRequest
from persona_tui.library.reply_lookup import ReplyLookup, TrialReply, count_requests
from persona_tui.model.errors import PersonaError
from persona_tui.ui.replies.stream import ReplyStream

_MAX_FAILURES_IN_A_ROW = 3  # By then the fault is the server's, and not one persona's.


class ReplyRun:
    """`on_progress` is called as text arrives, and `on_received` after each request."""

    def __init__(
        self,
        lookup: ReplyLookup,
        on_progress: Callable[[], object],
        on_received: Callable[[TrialReply, str], Awaitable[object]],
    ) -> None:
        self.lookup = lookup
        self.on_progress = on_progress
        self.on_received = on_received
        self.sent_count = 0
        self.total = 1
        self.key = ""  # Of the request that is being answered.
        self.text = ""
        self.wait_message = ""
        self.problem: PersonaError | None = None  # The last failure.
        self._failures_in_a_row = 0

    async def ask_missing(self, replies: Sequence[TrialReply]) -> None:
        self.total = count_requests(replies).total
        for key, received in list(self.lookup.unkept.items()):
            if received.reply.has_failed:
                del self.lookup.unkept[key]  # What failed before is tried again, once.
        for reply in replies:
            if reply.next_request:
                await self._complete(reply)

    async def ask_again(self, reply: TrialReply) -> None:
        """Get another reply in place of the one that is kept."""
        if reply.request:
            await self._send(reply, reply.request)
            await self._complete(reply)

    async def _complete(self, reply: TrialReply) -> None:
        while self._failures_in_a_row < _MAX_FAILURES_IN_A_ROW:
            # Look it up afresh, as an earlier column may have sent the same request.
            reply = await asyncio.to_thread(self.lookup.find, reply.speaker, reply.trial)
            if reply.next_request is None or reply.has_failed:
                return
            await self._send(reply, reply.next_request)

    async def _send(self, reply: TrialReply, request: PreparedRequest) -> None:
        self.sent_count += 1
        self.total = max(self.total, self.sent_count)
        self.key = request.key
        self._show_text("")
        stream = ReplyStream(request)
        try:
            await stream.run(self._show_text, self._show_wait)
        finally:
            if stream.result:
                self.lookup.unkept[request.key] = stream.result  # What came before a stop stays readable.
        assert stream.result is not None
        if await asyncio.to_thread(request.kept):
            self.lookup.unkept.pop(request.key, None)
        received = stream.result.reply
        if received.has_failed:
            self.problem = received.problem
        if received.has_failed and not received.text:
            self._failures_in_a_row += 1
        else:
            self._failures_in_a_row = 0
        await self.on_received(reply, request.key)
        self.key = ""

    def _show_text(self, text: str) -> None:
        self.text = text
        self.wait_message = ""
        self.on_progress()

    def _show_wait(self, wait: Wait) -> None:
        self.wait_message = wait.message
        self.on_progress()
