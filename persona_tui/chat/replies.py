"""Asking the server for a reply, and collecting it from the event stream."""

import asyncio
import time
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Sequence
from contextlib import aclosing, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from persona_tui.chat.key import Key, StreamMasker
from persona_tui.chat.server import (
    MAX_BODY_BYTES,
    Server,
    make_client,
    no_answer_error,
    parse_json,
    protocol_error,
    read_body,
    request,
    stream_error,
)
from persona_tui.model.blocks import look_up
from persona_tui.model.errors import MAX_FILE_BYTES, PersonaError

if TYPE_CHECKING:
    from httpx2 import Response

DONE = "[DONE]"
_CUT_SHORT = ("the reply was cut short: the connection closed", "check that the server still runs")
_TOO_LARGE = ("the reply was cut at 1 MB", "set a reply limit on the server")
_EMPTY = ("the model's reply was empty", "try again, or choose a model that is made for chat")
_BAD_FINISH_REASONS = {
    "length": (
        "the reply stopped at the model's length limit",
        "shorten the conversation, or raise the server's context size or reply limit",
    ),
    "content_filter": ("the server's content filter stopped the reply", "reword the message or the persona"),
    "error": _CUT_SHORT,
}


@dataclass(frozen=True)
class Reply:
    text: str = ""
    """All that arrived, even after a failure. It is untrusted, and may hold control characters."""
    first_token_seconds: float | None = None
    prompt_tokens: int | None = None
    reply_tokens: int | None = None
    problem: PersonaError | None = None

    @property
    def figures(self) -> str:
        """The timing and token counts that are known, on one line."""
        parts = []
        if self.first_token_seconds is not None:
            parts.append(f"first token {self.first_token_seconds:.2f} s")
        if self.prompt_tokens is not None:
            parts.append(f"{self.prompt_tokens:,} in")
        if self.reply_tokens is not None:
            parts.append(f"{self.reply_tokens:,} out")
        return " · ".join(parts)


async def reply(
    server: Server,
    system: str,
    messages: Sequence[tuple[str, str]],
    *,
    temperature: float | None = None,
    seed: int | None = None,
    on_text: Callable[[str], object] = lambda _: None,
) -> Reply:
    """Stream a reply, calling `on_text` with each piece. Any failure is returned as `Reply.problem`."""
    if system:
        messages = [("system", system), *messages]
    options = {"temperature": temperature, "seed": seed, "max_tokens": server.max_tokens}
    body = {
        "model": server.model,
        "messages": [{"role": role, "content": _without_surrogates(text)} for role, text in messages],
        "stream": True,
        "stream_options": {"include_usage": True},
        **{name: value for name, value in options.items() if value is not None},
    }
    try:
        url, key = server.base_url, Key.from_environment(server.key_variable)
        if not server.model.strip():
            raise PersonaError("no model is chosen", "choose one from the server's list")
        client = await make_client(url, key, server.is_local)
    except PersonaError as problem:
        return Reply(problem=problem)
    builder = _ReplyBuilder(key, on_text)
    try:
        async with (
            client,
            asyncio.timeout(server.timeout) as deadline,
            request(client, key, "POST", "chat/completions", body) as response,
            aclosing(read_events(response)) as events,
        ):
            async for event in events:
                # Only output resets the timeout, or a stuck server could send keep-alives for ever.
                if builder.add_event(event):
                    deadline.reschedule(asyncio.get_running_loop().time() + server.timeout)
                if builder.is_done:
                    break
    except TimeoutError:
        if builder.first_token_seconds is None:
            return builder.finish(no_answer_error(server.timeout))
        stalled = f"timed out: the reply stopped for {server.timeout:g} s part of the way through"
        return builder.finish(PersonaError(stalled, "check that the server is not overloaded, and try again"))
    except PersonaError as problem:
        return builder.finish(problem)
    return builder.finish(PersonaError(*_CUT_SHORT))


async def read_events(response: "Response") -> AsyncGenerator[object, None]:
    """Yield each event's JSON, or DONE. If the server does not stream, its body is the only event."""
    from httpx2 import EventSource, Response, SSEError

    if "text/event-stream" not in response.headers.get("content-type", "").lower():
        body = parse_json(await read_body(response))
        if not (isinstance(body, dict) and body.keys() & {"choices", "error"}):
            raise protocol_error()
        yield body
        yield DONE
        return
    headers = {"Content-Type": "text/event-stream; charset=utf-8-sig"}
    stream = Response(200, headers=headers, content=_standardized(response), request=response.request)
    try:
        async for event in EventSource(stream, max_event_size=MAX_BODY_BYTES):
            text = event.data.strip()
            data = DONE if text == DONE else parse_json(text)
            if event.event == "error":
                yield {"error": data or text or True}
            elif data is None and response.is_closed:
                return  # The body ended in the middle of this event.
            elif text:
                yield data
    except SSEError:
        raise PersonaError(*_TOO_LARGE) from None


async def _standardized(response: "Response") -> AsyncIterator[bytes]:
    """Yield the body, fixing two things that a standard reader would skip.

    Older llama.cpp servers send errors in an `error:` field, and some servers omit the last blank line.
    """
    from httpx2 import RequestError

    last_byte = b"\n"
    with suppress(RequestError, OSError):  # After a broken connection, the reply just lacks its end.
        async for chunk in response.aiter_bytes():
            yield (last_byte + chunk).replace(b"\nerror:", b"\nevent: error\ndata:")[1:]
            last_byte = chunk[-1:] or last_byte
    await response.aclose()
    yield b"\n\n"


class _ReplyBuilder:
    """Collects events into a Reply."""

    def __init__(self, key: Key, on_text: Callable[[str], object]) -> None:
        self.is_done = False
        self.first_token_seconds: float | None = None
        self._key, self._masker, self._on_text = key, StreamMasker(key), on_text
        self._started = time.perf_counter()
        self._pieces: list[str] = []
        self._bytes_left = MAX_FILE_BYTES
        self._finish_reason = ""
        self._usage: object = None

    def add_event(self, event: object) -> bool:
        """Record an event. Return whether it held output from the model, including hidden reasoning."""
        if event == DONE:
            self.is_done = True
            return False
        if look_up(event, "error") or look_up(event, "object") == "error":
            raise stream_error(event, self._key)
        if not isinstance(event, dict):
            raise protocol_error()
        self._usage = event.get("usage") or self._usage
        choices = event.get("choices")
        if not (isinstance(choices, list) and choices):
            return False
        self._finish_reason = str(look_up(choices[0], "finish_reason") or self._finish_reason)
        delta = look_up(choices[0], "delta") or look_up(choices[0], "message")
        text = _content_text(look_up(delta, "content") or look_up(delta, "refusal"))
        has_output = bool(text or look_up(delta, "reasoning_content") or look_up(delta, "reasoning"))
        if has_output and self.first_token_seconds is None:
            self.first_token_seconds = time.perf_counter() - self._started
        self._add_text(self._masker.feed(text))
        return has_output

    def finish(self, error_if_incomplete: PersonaError) -> Reply:
        self._add_text(self._masker.flush())
        text = "".join(self._pieces)
        problem = None
        if self._bytes_left < 0:
            problem = PersonaError(*_TOO_LARGE)
        elif self._finish_reason in _BAD_FINISH_REASONS:
            problem = PersonaError(*_BAD_FINISH_REASONS[self._finish_reason])
        elif not (self._finish_reason or self.is_done):
            problem = error_if_incomplete
        elif not text.strip():
            problem = PersonaError(*_EMPTY)
        counts = self._token_count("prompt_tokens"), self._token_count("completion_tokens")
        return Reply(text, self.first_token_seconds, *counts, problem)

    def _add_text(self, piece: str) -> None:
        data = piece.encode()
        if kept := data[: max(0, self._bytes_left)].decode(errors="ignore"):
            self._pieces.append(kept)
            self._on_text(kept)
        self._bytes_left -= len(data)
        if self._bytes_left < 0:
            self.is_done = True

    def _token_count(self, name: str) -> int | None:
        count = look_up(self._usage, name)
        return count if type(count) is int and count >= 0 else None


def _content_text(content: object) -> str:
    """Return a message's text. Some servers send it as a list of parts."""
    parts = [look_up(part, "text") for part in content] if isinstance(content, list) else [content]
    return "".join(part for part in parts if isinstance(part, str))


def _without_surrogates(text: str) -> str:
    return text.encode(errors="replace").decode()
