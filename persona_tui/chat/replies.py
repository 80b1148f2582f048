"""Asking the server for a reply."""

import asyncio
import re
from collections.abc import Callable, Mapping
from contextlib import aclosing
from dataclasses import replace

from persona_tui.chat import failures
from persona_tui.chat.events import read_events
from persona_tui.chat.key import Key
from persona_tui.chat.reply_builder import Reply, ReplyBuilder
from persona_tui.chat.server import Server
from persona_tui.chat.transport import make_client, request
from persona_tui.model.errors import PersonaError
from persona_tui.model.prompt import estimated_tokens
from persona_tui.model.request import Request
from persona_tui.model.text import counted, listed

# Local servers accept or ignore other parameters, such as top_k. Some hosted servers reject them.
_STANDARD_PARAMETERS = {
    "temperature",
    "top_p",
    "seed",
    "stop",
    "max_tokens",
    "presence_penalty",
    "frequency_penalty",
}

_REPEATED_SYMBOL = re.compile(r"(\W)\1+")
_CHARACTERS_PER_TOKEN = 4
# A prompt was cut if the server counted less than this share of its tokens, and this many are missing.
_MIN_COUNTED_SHARE = 0.6
_MAX_MISSING_TOKENS = 100
_CONTEXT_SIZE_STEP = 1024


async def reply(server: Server, sent: Request, on_text: Callable[[str], object] = lambda _: None) -> Reply:
    """Stream a reply, calling `on_text` with each piece. Any failure is returned as `Reply.problem`."""
    messages = []
    for message in sent.sent_messages():
        messages.append({**message, "content": _without_surrogates(message["content"])})
    parameters = dict(sent.parameters)
    persona_limit = _persona_limit(sent, server)
    if server.max_tokens and persona_limit is None:
        parameters["max_tokens"] = server.max_tokens
    result = await _stream(server, {"messages": messages, **parameters}, on_text)

    warnings = []
    nonstandard = [name for name in parameters if name not in _STANDARD_PARAMETERS]
    if _refuses_any(result, nonstandard):
        standard = {name: value for name, value in parameters.items() if name in _STANDARD_PARAMETERS}
        result = await _stream(server, {"messages": messages, **standard}, on_text)
        warnings.append(
            f"this server does not take {listed(nonstandard, 'or')}, so the reply is made without"
        )
    if persona_limit is not None and _stopped_at(result, persona_limit):
        result = replace(result, problem=None)
        warnings.append(f"the reply stopped at the persona's own limit of {counted(persona_limit, 'token')}")
    prompt = "\n".join(message["content"] for message in messages)
    if result.prompt_tokens and _was_cut(prompt, result.prompt_tokens):
        warnings.append(
            f"the server counted {result.prompt_tokens:,} tokens of about {estimated_tokens(prompt):,}, "
            "so it cut the prompt and the model saw only a part of the persona; "
            "shorten it, or raise the server's context size"
        )
    return replace(result, warnings=tuple(warnings))


def _persona_limit(sent: Request, server: Server) -> int | None:
    """Return the persona's limit on reply tokens, unless it has none or the server's setting is lower."""
    limit = sent.parameters.get("max_tokens")
    if not isinstance(limit, int):
        return None
    if server.max_tokens and server.max_tokens < limit:
        return None
    return limit


def _refuses_any(result: Reply, parameters: list[str]) -> bool:
    """Whether the server sent no text, and an error that names one of these parameters."""
    error = result.problem
    if result.text or not isinstance(error, failures.ServerError):
        return False
    return any(name in error.server_message for name in parameters)


def _stopped_at(result: Reply, limit: int) -> bool:
    """Whether this limit is what ended the reply. If the server gave no count, it is assumed to be."""
    if not isinstance(result.problem, failures.LengthLimitError):
        return False
    return not result.reply_tokens or result.reply_tokens >= limit


def _was_cut(prompt: str, counted_tokens: int) -> bool:
    """Whether the server counted too few tokens. Ollama cuts a long prompt, and shows it in no other way."""
    # The estimate must not be too high, so it counts characters, and a run of spaces or dashes as one.
    expected = len(_REPEATED_SYMBOL.sub(r"\1", prompt)) // _CHARACTERS_PER_TOKEN
    missing = expected - counted_tokens
    is_far_fewer = counted_tokens < _MIN_COUNTED_SHARE * expected and missing > _MAX_MISSING_TOKENS
    is_a_context_size = counted_tokens % _CONTEXT_SIZE_STEP == 0 and missing > 0
    return is_far_fewer or is_a_context_size


async def _stream(server: Server, content: Mapping[str, object], on_text: Callable[[str], object]) -> Reply:
    """Send one request, and collect its reply."""
    body = {"model": server.model, **content, "stream": True, "stream_options": {"include_usage": True}}
    try:
        url = server.base_url
        key = Key.from_environment(server.key_variable)
        if not server.model.strip():
            raise PersonaError("no model is chosen", "choose one from the server's list")
        client = await make_client(url, key, server.is_local)
    except PersonaError as problem:
        return Reply(problem=problem)

    builder = ReplyBuilder(key, on_text)
    try:
        async with (
            client,
            asyncio.timeout(server.timeout) as deadline,
            request(client, key, "POST", "chat/completions", body) as response,
            aclosing(read_events(response)) as events,
        ):
            async for event in events:
                has_output = builder.add_event(event)
                # Only output resets the timeout, or a stuck server could send keep-alives for ever.
                if has_output:
                    deadline.reschedule(asyncio.get_running_loop().time() + server.timeout)
                if builder.is_done:
                    break
    except TimeoutError:
        if builder.first_token_seconds is None:
            return builder.finish(failures.no_answer_error(server.timeout))
        return builder.finish(failures.stalled_error(server.timeout))
    except PersonaError as problem:
        return builder.finish(problem)
    return builder.finish(failures.CutShortError())


def _without_surrogates(text: str) -> str:
    return text.encode(errors="replace").decode()
