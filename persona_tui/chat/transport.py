"""HTTP requests to the chat server, with limits on what is read back."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from persona_tui.chat.failures import connection_error, status_error, unreachable_error
from persona_tui.chat.headers import key_headers
from persona_tui.chat.key import ApiKey
from persona_tui.chat.server import Server
from persona_tui.model.errors import PersonaError
from persona_tui.model.limits import MAX_FILE_BYTES, MAX_NESTING

if TYPE_CHECKING:
    from httpx2 import AsyncClient, Response

MAX_BODY_BYTES = 8 * MAX_FILE_BYTES
"""Enough for the longest reply with every character escaped."""


@dataclass(frozen=True)
class Connection:
    server: Server
    key: ApiKey
    client: "AsyncClient"

    @asynccontextmanager
    async def request(self, method: str, endpoint: str, body: object = None) -> AsyncIterator["Response"]:
        """Send a request and yield the response, still unread. Raise UnreachableError or ServerError."""
        headers = key_headers(self.server, self.key, endpoint)
        query = {"api-version": self.server.api_version} if self.server.api_version else None
        try:
            request = self.client.build_request(method, endpoint, json=body, headers=headers, params=query)
            response = await self.client.send(request, stream=True)
        except Exception as error:
            raise connection_error(error, self.server.base_url) from None
        async with aclosing(response):
            if not response.is_success:
                error_body = await _read_error_body(response)
                raise status_error(response.status_code, response.headers, error_body, self.key)
            yield response


@asynccontextmanager
async def connect(server: Server) -> AsyncIterator[Connection]:
    """Prepare for requests to a server. Nothing is sent yet."""
    url = server.base_url
    key = ApiKey.from_environment(server.key_variable)
    # Importing the client and loading certificates are slow.
    client = await asyncio.to_thread(_build_client, url, server.is_local)
    async with client:
        yield Connection(server, key, client)


def _build_client(url: str, is_local: bool) -> "AsyncClient":
    try:
        from httpx2 import AsyncClient
    except ImportError:
        hint = 'run pip install ".[chat]" in the clone'
        raise PersonaError("real replies need the chat extra", hint) from None
    headers = {"Accept": "application/json", "Accept-Encoding": "identity", "User-Agent": "persona-tui"}
    try:
        # The key must reach only this server: no redirects, and no proxy for a local one.
        return AsyncClient(
            base_url=url, headers=headers, timeout=None, follow_redirects=False, trust_env=not is_local
        )
    except Exception:
        raise unreachable_error(url, "its host, or a proxy or certificate setting, is invalid") from None


async def _read_error_body(response: "Response") -> object:
    """Return the body's JSON or its plain text. A web page is ignored."""
    text = await read_body(response)
    parsed = parse_json(text)
    if not parsed and response.headers.get("content-type", "").startswith("text/plain"):
        return text
    return parsed


async def read_body(response: "Response") -> str:
    """Read until the body ends, passes the size limit or is cut off by a broken connection."""
    from httpx2 import RequestError

    data = bytearray()
    with suppress(RequestError, OSError):
        async for chunk in response.aiter_bytes():
            data += chunk
            if len(data) > MAX_BODY_BYTES:
                break
    return data.decode("utf-8-sig", "replace")


def parse_json(text: str) -> object:
    """Return the parsed value, or None if the text is not JSON or is nested too deeply."""
    try:
        value: object = json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return None
    level = [value]
    for _ in range(MAX_NESTING):
        level = _children(level)
        if not level:
            return value
    return None


def _children(values: list[object]) -> list[object]:
    children: list[object] = []
    for value in values:
        if isinstance(value, dict):
            children.extend(value.values())
        elif isinstance(value, list):
            children.extend(value)
    return children
