"""Requests through the `openai` package, with none of what it would take from the environment."""

import asyncio
import os
import socket
import ssl
import threading
from collections.abc import AsyncIterator, Iterator
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, contextmanager
from typing import Any, Self

from persona_tui.chat import problems
from persona_tui.chat.events import MAX_BODY, parsed
from persona_tui.chat.key import Key
from persona_tui.model.errors import PersonaError

Body = AsyncIterator[bytes]

# The package reads the last one back, to know that the body is wanted as it comes.
_KEPT_HEADERS = ("accept", "content-length", "content-type", "host", "x-stainless-raw-response")
# The package acts on these as it is imported and as a client is made, and no argument overrides them.
_HIDDEN_VARIABLES = ("OPENAI_LOG", "OPENAI_CUSTOM_HEADERS")
_BUILDING = threading.Lock()


async def connect(url: str, key: Key, *, is_local: bool) -> "Connection":
    """Made in a thread, since the imports take a second. Nothing is sent yet."""
    return await asyncio.to_thread(Connection, url, key, is_local)


class Connection:
    def __init__(self, url: str, key: Key, is_local: bool) -> None:
        self._url, self._key = url, key
        with _BUILDING, _hidden_variables():
            try:
                import openai
            except ImportError:
                hint = 'run pip install ".[chat]" in the clone'
                raise PersonaError("real replies need the chat extra", hint) from None
            try:
                http = openai.DefaultAsyncHttpxClient(
                    follow_redirects=False,
                    trust_env=not is_local,
                    event_hooks={"request": [self._set_headers], "response": [self._check_status]},
                )
                # The package insists on a key, but is never given the real one.
                self._client = openai.AsyncOpenAI(
                    base_url=url, api_key="unused", max_retries=0, timeout=None, http_client=http
                )
            except Exception:
                raise problems.unreachable(
                    url, "its host, or a proxy or certificate setting, is invalid"
                ) from None
            self._completions = self._client.chat.completions.with_streaming_response
            self._models = self._client.models.with_streaming_response

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._client.close()

    def models(self) -> AbstractAsyncContextManager[Body]:
        return self._opened(self._models.list())

    def completion(self, **request: Any) -> AbstractAsyncContextManager[Body]:
        return self._opened(self._completions.create(**request))

    @asynccontextmanager
    async def _opened(self, request: AbstractAsyncContextManager[Any]) -> AsyncIterator[Body]:
        async with AsyncExitStack() as stack:
            try:
                response = await stack.enter_async_context(request)
            except Exception as error:
                raise self._explained(error) from None
            body = _Unbroken(response.iter_bytes())
            stack.push_async_callback(body.chunks.aclose)
            yield body

    async def _set_headers(self, request: Any) -> None:
        for name in set(request.headers).difference(_KEPT_HEADERS):
            del request.headers[name]
        request.headers["User-Agent"] = "persona-tui"
        if self._key.secret:
            request.headers["Authorization"] = f"Bearer {self._key.secret}"

    async def _check_status(self, response: Any) -> None:
        """Here rather than in the package, which would read an error's body however long it is."""
        if not response.is_success:
            text = await read_all(_Unbroken(response.aiter_bytes()))
            is_plain = response.headers.get("content-type", "").startswith("text/plain")
            raise problems.of_status(response.status_code, parsed(text) or (is_plain and text), self._key)

    def _explained(self, error: Exception) -> PersonaError:
        """In our own words, as the libraries' may quote what was sent or received."""
        for cause in _causes(error):
            match cause:
                case PersonaError():
                    return cause
                case ConnectionRefusedError():
                    return problems.refused(self._url)
                case socket.gaierror():
                    return problems.unreachable(self._url, "its host was not found")
                case ssl.SSLCertVerificationError():
                    return problems.unreachable(self._url, "its certificate is not trusted")
                case ssl.SSLError():
                    return problems.unreachable(self._url, "https failed; it may speak only http")
        return problems.unreachable(self._url, "the connection failed before any answer")


class _Unbroken:
    """A body that just ends if its connection breaks. Its content tells whether it is whole."""

    def __init__(self, chunks: Any) -> None:
        self.chunks = chunks

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> bytes:
        try:
            return bytes(await anext(self.chunks))
        except Exception:
            raise StopAsyncIteration from None


async def read_all(body: Body) -> str:
    data = bytearray()
    async for chunk in body:
        data += chunk
        if len(data) > MAX_BODY:
            break
    return data.decode("utf-8-sig", "replace")


def _causes(error: BaseException) -> Iterator[BaseException]:
    yield error
    inner = (
        error.exceptions if isinstance(error, BaseExceptionGroup) else [error.__cause__ or error.__context__]
    )
    for cause in filter(None, inner):
        yield from _causes(cause)


@contextmanager
def _hidden_variables() -> Iterator[None]:
    hidden = {name: os.environ.pop(name) for name in _HIDDEN_VARIABLES if name in os.environ}
    try:
        yield
    finally:
        os.environ.update(hidden)
