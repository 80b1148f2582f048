"""A model's reply, streamed."""

import asyncio
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from persona_tui.chat import problems
from persona_tui.chat.connection import connect
from persona_tui.chat.events import DONE, Events
from persona_tui.chat.key import Key, Sieve
from persona_tui.chat.server import Server
from persona_tui.model.blocks import look_up
from persona_tui.model.errors import MAX_FILE_BYTES, PersonaError

_BAD_ENDINGS = {
    "length": problems.out_of_room,
    "content_filter": problems.filtered,
    "error": problems.cut_short,
}


@dataclass(frozen=True)
class Reply:
    text: str = ""
    """As much as came, even with a problem. It is untrusted, and may hold control characters."""
    first_token_seconds: float | None = None
    prompt_tokens: int | None = None
    reply_tokens: int | None = None
    problem: PersonaError | None = None

    @property
    def figures(self) -> str:
        """Those that are known."""
        first = [] if self.first_token_seconds is None else [f"first token {self.first_token_seconds:.2f} s"]
        counts = ((self.prompt_tokens, "in"), (self.reply_tokens, "out"))
        return " · ".join([*first, *(f"{count:,} {way}" for count, way in counts if count is not None)])


async def reply(
    server: Server,
    system: str,
    messages: Sequence[tuple[str, str]],
    *,
    temperature: float | None = None,
    seed: int | None = None,
    on_text: Callable[[str], object] = lambda _: None,
) -> Reply:
    """`on_text` gets each new piece. Every failure, a faulty setting too, is the result's `problem`."""
    turns = [("system", system), *messages] if system else messages
    sampling = {"temperature": temperature, "seed": seed, "max_tokens": server.max_tokens}
    try:
        url, key = server.base_url, Key.named(server.key_variable)
        if not server.model.strip():
            raise PersonaError("no model is chosen", "choose one from the server's list")
        connection = await connect(url, key, is_local=server.is_local)
    except PersonaError as problem:
        return Reply(problem=problem)
    stream = _Stream(key, on_text)
    async with connection:
        request = connection.completion(
            model=server.model,
            messages=[
                {"role": role, "content": text.encode(errors="replace").decode()} for role, text in turns
            ],
            stream=True,
            stream_options={"include_usage": True},
            **{name: value for name, value in sampling.items() if value is not None},
        )
        try:
            async with asyncio.timeout(server.timeout) as deadline, request as body:
                events = Events()
                async for chunk in body:
                    # Keep-alives are not progress, or a stuck server could hold on for ever.
                    if sum(map(stream.take, events.feed(chunk))):
                        deadline.reschedule(asyncio.get_running_loop().time() + server.timeout)
                    if stream.is_done:
                        break
                for event in events.finish():
                    stream.take(event)
        except TimeoutError:
            waited = problems.silent if stream.first_token_seconds is None else problems.stalled
            return stream.result(waited(server.timeout))
        except PersonaError as problem:
            return stream.result(problem)
    return stream.result(problems.cut_short())


class _Stream:
    """What has come so far."""

    def __init__(self, key: Key, on_text: Callable[[str], object]) -> None:
        self.is_done = False
        self.first_token_seconds: float | None = None
        self._key, self._sieve, self._on_text = key, Sieve(key), on_text
        self._started = time.perf_counter()
        self._pieces: list[str] = []
        self._room = MAX_FILE_BYTES
        self._is_cut = False
        self._ending = ""
        self._usage: object = None

    def take(self, event: object) -> bool:
        """Whether the model wrote anything, if only thoughts."""
        if self.is_done or event == DONE:
            self.is_done = True
            return False
        if look_up(event, "error") or look_up(event, "object") == "error":
            raise problems.reported(event, self._key)
        if not isinstance(event, dict):
            raise problems.not_the_protocol()
        self._usage = event.get("usage") or self._usage
        choices = event.get("choices")
        choice = choices[0] if isinstance(choices, list) and choices else None
        self._ending = str(look_up(choice, "finish_reason") or self._ending)
        delta = look_up(choice, "delta") or look_up(choice, "message")
        text = _text(look_up(delta, "content") or look_up(delta, "refusal"))
        has_written = bool(text or look_up(delta, "reasoning_content") or look_up(delta, "reasoning"))
        if has_written and self.first_token_seconds is None:
            self.first_token_seconds = time.perf_counter() - self._started
        self._add(self._sieve.feed(text))
        self.is_done = self._is_cut
        return has_written

    def result(self, if_unfinished: PersonaError) -> Reply:
        self._add(self._sieve.rest())
        text = "".join(self._pieces)
        problem: PersonaError | None
        if self._is_cut:
            problem = problems.too_large()
        elif self._ending in _BAD_ENDINGS:
            problem = _BAD_ENDINGS[self._ending]()
        elif not (self._ending or self.is_done):
            problem = if_unfinished
        else:
            problem = None if text.strip() else problems.empty()
        counts = (_count(look_up(self._usage, name)) for name in ("prompt_tokens", "completion_tokens"))
        return Reply(text, self.first_token_seconds, next(counts), next(counts), problem)

    def _add(self, piece: str) -> None:
        data = b"" if self._is_cut else piece.encode()
        self._is_cut |= len(data) > self._room
        if piece := data[: self._room].decode(errors="ignore"):
            self._room -= len(data)
            self._pieces.append(piece)
            self._on_text(piece)


def _text(content: Any) -> str:
    """Some servers send a list of parts."""
    parts = [look_up(part, "text") for part in content] if isinstance(content, list) else [content]
    return "".join(part for part in parts if isinstance(part, str))


def _count(value: object) -> int | None:
    return value if type(value) is int and value >= 0 else None
