"""Reading the server-sent events in which a reply is streamed."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import suppress
from typing import TYPE_CHECKING

from persona_tui.chat.failures import ProtocolError, ReplyTooLargeError
from persona_tui.chat.transport import MAX_BODY_BYTES, parse_json, read_body

if TYPE_CHECKING:
    from httpx2 import Response

DONE = "[DONE]"
"""The event that ends a stream."""


async def read_events(response: "Response") -> AsyncGenerator[object, None]:
    """Yield each event's JSON, or DONE. If the server does not stream, its body is the only event."""
    from httpx2 import EventSource, Response, SSEError

    if "text/event-stream" not in response.headers.get("content-type", "").lower():
        yield await _read_unstreamed(response)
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
        raise ReplyTooLargeError from None


async def _read_unstreamed(response: "Response") -> object:
    body = parse_json(await read_body(response))
    if isinstance(body, dict) and ("choices" in body or "error" in body):
        return body
    raise ProtocolError


async def _standardized(response: "Response") -> AsyncIterator[bytes]:
    """Yield the body, fixing two things that a standard reader would skip.

    Older llama.cpp servers send errors in an `error:` field, and some servers omit the last blank line.
    """
    from httpx2 import RequestError

    last_byte = b"\n"
    with suppress(RequestError, OSError):  # After a broken connection, the reply just lacks its end.
        async for chunk in response.aiter_bytes():
            # The byte before the chunk tells whether the chunk starts a line.
            fixed = (last_byte + chunk).replace(b"\nerror:", b"\nevent: error\ndata:")
            yield fixed[1:]
            last_byte = chunk[-1:] or last_byte
    await response.aclose()
    yield b"\n\n"
