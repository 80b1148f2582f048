"""Asking the server for a reply."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import aclosing
from dataclasses import replace

from persona_tui.chat import failures
from persona_tui.chat.alternating import wants_alternating_roles, with_roles_joined
from persona_tui.chat.events import read_events
from persona_tui.chat.persona_model import choose_model
from persona_tui.chat.refusals import AdaptedParameters
from persona_tui.chat.reply_builder import Reply, ReplyBuilder
from persona_tui.chat.server import Server
from persona_tui.chat.transport import Connection, connect
from persona_tui.chat.waiting import OnWait, Waiter, ignore
from persona_tui.model.errors import PersonaError
from persona_tui.model.omissions import Reason
from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.prompt import estimated_tokens
from persona_tui.model.request import Request
from persona_tui.model.text import counted, first_few, listed

_STREAMING = {"stream": True, "stream_options": {"include_usage": True}}
# Ollama's OpenAI-compatible API drops every other parameter without a word.
_OLLAMA_PARAMETERS = {
    *_STREAMING,
    *("temperature", "top_p", "seed", "stop", "max_tokens", "presence_penalty", "frequency_penalty"),
}

_REPEATED_SYMBOL = lazy_pattern(r"(\W)\1+")
_CHARACTERS_PER_TOKEN = 4
# A prompt was cut if the server counted less than this share of its tokens, and this many are missing.
_MIN_COUNTED_SHARE = 0.6
_MAX_MISSING_TOKENS = 100
_CONTEXT_SIZE_STEP = 1024


async def reply(
    server: Server, sent: Request, on_text: Callable[[str], object] = ignore, on_wait: OnWait = ignore
) -> Reply:
    """Stream a reply, calling `on_text` with each piece. Any failure is returned as `Reply.problem`.

    `on_wait` is called when a busy server makes us wait. To stop the reply or the wait, cancel the task.
    """
    try:
        async with connect(server) as connection:
            if not server.model.strip():
                raise PersonaError("no model is chosen", "choose one from the server's list")
            choice = await choose_model(connection, sent.model)
            chosen = replace(connection, server=replace(server, model=choice.model))
            result = await _ask(chosen, sent, on_text, Waiter(on_wait))
    except PersonaError as problem:
        return Reply(problem=problem, model=server.model)
    if result.first_token_seconds is None:  # No model answered.
        return result
    return replace(result, warnings=(*choice.warnings, *_omission_warnings(sent), *result.warnings))


def _omission_warnings(sent: Request) -> list[str]:
    """Name the project's files that the runtime would have sent. Personal ones are always left out."""
    names = []
    for omission in sent.withheld:
        if omission.reason is not Reason.PERSONAL:
            names.append(f"{omission.name} ({omission.reason.value})")
    if not names:
        return []
    return [f"the model was not sent {first_few(names, ', ')}"]


async def _ask(
    connection: Connection, sent: Request, on_text: Callable[[str], object], waiter: Waiter
) -> Reply:
    """Send the request, and send it again after a refused parameter or a wait."""
    server = connection.server
    messages = []
    for message in sent.sent_messages():
        messages.append({**message, "content": _without_surrogates(message["content"])})
    wanted = {**sent.parameters, **_STREAMING}
    persona_limit = _persona_limit(sent, server)
    if server.max_tokens and persona_limit is None:
        wanted["max_tokens"] = server.max_tokens

    parameters = AdaptedParameters(server, wanted)
    while True:
        builder = ReplyBuilder(connection.key, on_text, server.model)
        body = {"model": server.model, "messages": messages, **parameters.current}
        result = await _stream(connection, body, builder)
        if result.first_token_seconds is not None:
            break
        if wants_alternating_roles(result.problem) and with_roles_joined(messages) != messages:
            messages = with_roles_joined(messages)
        elif not (parameters.adapt_to(result.problem) or await waiter.wait_after(result.problem)):
            return result

    warnings = parameters.new_warnings()
    ignored = [name for name in parameters.current if name not in _OLLAMA_PARAMETERS]
    if builder.is_from_ollama and ignored:
        warnings.append(
            f"Ollama's OpenAI-compatible API ignores {listed(ignored, 'and')}, so the reply is made without"
        )
    prompt = "\n".join(message["content"] for message in messages)
    if result.prompt_tokens and _was_cut(prompt, result.prompt_tokens):
        warnings.append(
            f"the server counted {result.prompt_tokens:,} tokens of about {estimated_tokens(prompt):,}, "
            "so it cut the prompt and the model saw only a part of the persona; "
            "shorten it, or raise the server's context size"
        )
    return _with_limit_named(replace(result, warnings=tuple(warnings)), persona_limit, server)


def _with_limit_named(result: Reply, persona_limit: int | None, server: Server) -> Reply:
    """Say which limit ended the reply, if it was one that we sent. The persona's own is no problem."""
    limit = persona_limit if persona_limit is not None else server.max_tokens
    if not limit or not _stopped_at(result, limit):
        return result
    if persona_limit is None:
        return replace(result, problem=failures.SettingsLimitError(limit))
    warning = f"the reply stopped at the persona's own limit of {counted(limit, 'token')}"
    return replace(result, problem=None, warnings=(*result.warnings, warning))


def _persona_limit(sent: Request, server: Server) -> int | None:
    """Return the persona's limit on reply tokens, unless it has none or the server's setting is lower."""
    limit = sent.parameters.get("max_tokens")
    if not isinstance(limit, int):
        return None
    if server.max_tokens and server.max_tokens < limit:
        return None
    return limit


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


async def _stream(connection: Connection, body: Mapping[str, object], builder: ReplyBuilder) -> Reply:
    """Send one request, and collect its reply."""
    server = connection.server
    try:
        async with (
            asyncio.timeout(server.timeout) as deadline,
            connection.request("POST", "chat/completions", body) as response,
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
