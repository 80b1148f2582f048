"""Asking the server for a reply, and collecting it from the event stream."""

import asyncio
import re
import time
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Mapping
from contextlib import aclosing, suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from persona_tui.chat.server import (
    MAX_BODY_BYTES,
    Key,
    Server,
    StreamMasker,
    make_client,
    no_answer_error,
    parse_json,
    protocol_error,
    read_body,
    request,
    stream_error,
)
from persona_tui.model.blocks import look_up
from persona_tui.model.errors import PersonaError
from persona_tui.model.limits import MAX_FILE_BYTES
from persona_tui.model.prompt import estimated_tokens
from persona_tui.model.request import Request
from persona_tui.model.text import counted, listed

if TYPE_CHECKING:
    from httpx2 import Response

DONE = "[DONE]"
_CUT_SHORT = ("the reply was cut short: the connection closed", "check that the server still runs")
_TOO_LARGE = ("the reply was cut at 1 MB", "set a reply limit on the server")
_EMPTY = ("the model's reply was empty", "try again, or choose a model that is made for chat")
_MAX_REASONING_CHARACTERS = 100_000
_AT_LENGTH_LIMIT = "the reply stopped at the model's length limit"
# Local servers take or ignore others, such as top_k. Some hosted ones reject them.
_STANDARD_PARAMETERS = {
    "temperature",
    "top_p",
    "seed",
    "stop",
    "max_tokens",
    "presence_penalty",
    "frequency_penalty",
}
_REPEATS = re.compile(r"(\W)\1+")
_BAD_FINISH_REASONS = {
    "length": (
        _AT_LENGTH_LIMIT,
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
    reasoning: str = ""
    """What the server sent in a field of its own. Reasoning in tags stays in `text`."""
    warnings: tuple[str, ...] = ()
    """How a reply that did come differs from the one that was asked for."""

    @property
    def messages(self) -> list[str]:
        """The problem, if any, and then the warnings."""
        return [self.problem.message, *self.warnings] if self.problem else list(self.warnings)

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


async def reply(server: Server, sent: Request, on_text: Callable[[str], object] = lambda _: None) -> Reply:
    """Stream a reply, calling `on_text` with each piece. Any failure is returned as `Reply.problem`."""
    messages = [{**one, "content": _without_surrogates(one["content"])} for one in sent.sent_messages()]
    parameters, own_limit = dict(sent.parameters), sent.parameters.get("max_tokens")
    if server.max_tokens and not (isinstance(own_limit, int) and own_limit <= server.max_tokens):
        parameters["max_tokens"], own_limit = server.max_tokens, None
    result = await _stream(server, {"messages": messages, **parameters}, on_text)
    warnings = []
    unusual = [name for name in parameters if name not in _STANDARD_PARAMETERS]
    if result.problem and not result.text and any(name in result.problem.problem for name in unusual):
        standard = {name: value for name, value in parameters.items() if name not in unusual}
        result = await _stream(server, {"messages": messages, **standard}, on_text)
        warnings.append(f"this server does not take {listed(unusual, 'or')}, so the reply is made without")
    if result.problem and result.problem.problem == _AT_LENGTH_LIMIT and _has_reached(result, own_limit):
        result = replace(result, problem=None)
        warnings.append(
            f"the reply stopped at the persona's own limit of {counted(int(str(own_limit)), 'token')}"
        )
    warnings += _cut_warnings("\n".join(one["content"] for one in messages), result.prompt_tokens)
    return replace(result, warnings=tuple(warnings))


def _has_reached(result: Reply, limit: object) -> bool:
    """Return whether a reply that stopped early has as many tokens as the limit, as far as can be told."""
    return isinstance(limit, int) and (result.reply_tokens or limit) >= limit


def _cut_warnings(prompt: str, counted_tokens: int | None) -> list[str]:
    """Warn if the server counted too few tokens. Ollama cuts a long prompt, and shows it in no other way."""
    if not counted_tokens:
        return []
    # Characters, not bytes, and no runs of spaces or dashes: this estimate must not be too high.
    expected = len(_REPEATS.sub(r"\1", prompt)) // 4
    is_far_fewer = counted_tokens < 0.6 * expected and expected - counted_tokens > 100
    is_a_context_size = counted_tokens % 1024 == 0 and counted_tokens < expected
    if not (is_far_fewer or is_a_context_size):
        return []
    return [
        f"the server counted {counted_tokens:,} tokens of about {estimated_tokens(prompt):,}, so it cut the "
        "prompt and the model saw only a part of the persona; shorten it, or raise the server's context size"
    ]


async def _stream(server: Server, content: Mapping[str, object], on_text: Callable[[str], object]) -> Reply:
    body = {"model": server.model, **content, "stream": True, "stream_options": {"include_usage": True}}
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
        self._reasoning = ""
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
        reasoning = look_up(delta, "reasoning_content") or look_up(delta, "reasoning")
        has_output = bool(text or reasoning)
        self._reasoning = (self._reasoning + _content_text(reasoning))[:_MAX_REASONING_CHARACTERS]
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
        return Reply(text, self.first_token_seconds, *counts, problem, self._key.mask(self._reasoning))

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
