"""The chat server: its settings and key, requests to it, and a message for each failure."""

import asyncio
import ipaddress
import json
import os
import re
import socket
import ssl
from collections.abc import AsyncIterator, Iterator
from contextlib import aclosing, asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Self
from urllib.parse import urlsplit

from persona_tui.model.errors import PersonaError
from persona_tui.model.limits import MAX_FILE_BYTES, MAX_NESTING
from persona_tui.model.text import quoted
from persona_tui.model.unsafe_characters import visible

if TYPE_CHECKING:
    from httpx2 import AsyncClient, Response


# The API key, which is masked in all that is shown

MASK = "[key]"
# A shorter key is a placeholder, and masking it would damage ordinary words.
_MIN_SECRET_LENGTH = 4


@dataclass(frozen=True)
class Key:
    secret: str = field(default="", repr=False)

    @classmethod
    def from_environment(cls, variable: str) -> Self:
        """Read the key from the named variable. An empty name means that no key is needed."""
        variable = variable.strip()
        if not variable:
            return cls()
        secret = os.environ.get(variable, "").strip() if variable.isprintable() else ""
        # Anything that does not look like a variable's name may be a key, pasted in its place.
        name = variable if re.fullmatch(r"[A-Z_][A-Z0-9_]*", variable) else "the key's variable"
        if not secret:
            hint = "export it before starting, or name another variable (its name, not the key)"
            raise PersonaError(f"{name} is not set in the environment", hint)
        if not (secret.isascii() and secret.isprintable()):
            hint = "set it to the key alone"
            raise PersonaError(f"{name} holds a line break or another character that no key has", hint)
        return cls(secret)

    def mask(self, text: str) -> str:
        """Hide the key in a server's text, and replace lone surrogates, which cannot be printed."""
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        if len(self.secret) < _MIN_SECRET_LENGTH:
            return text
        return text.replace(self.secret, MASK)


class StreamMasker:
    """Masks the key in streamed text, even when the key is split across pieces."""

    def __init__(self, key: Key) -> None:
        self._key = key
        self._pending = ""

    def feed(self, piece: str) -> str:
        """Return the text that is safe to show. An ending that may start the key is held back."""
        text = self._pending + piece
        high_surrogate = text[-1:] if "\ud800" <= text[-1:] <= "\udbff" else ""
        text = self._key.mask(text.removesuffix(high_surrogate))
        secret = self._key.secret
        starts = range(max(0, len(text) - len(secret) + 1), len(text))
        safe_end = next((start for start in starts if secret.startswith(text[start:])), len(text))
        self._pending = text[safe_end:] + high_surrogate
        return text[:safe_end]

    def flush(self) -> str:
        """Return what was held back. If it is long, it is a truncated key and is masked."""
        if len(self._pending) >= 2 * _MIN_SECRET_LENGTH:
            return MASK
        return self._key.mask(self._pending)


# The server

MAX_BODY_BYTES = 8 * MAX_FILE_BYTES
"""Enough for the longest reply with every character escaped."""

LOCAL_SERVERS = {"Ollama": "http://localhost:11434", "llama.cpp": "http://localhost:8080"}
"""Where each listens unless it is told otherwise."""

_URL_HINT = "give one such as http://localhost:11434"
_LOG_HINT = "see the server's log, and try again"
_API_VERSION = re.compile(r"/v[0-9][a-z0-9]*(?:/|$)")
_PROMPT_TOO_LONG = re.compile(
    r"context[ _](?:size|length|window|limit)|(?:prompt|input) (?:is )?too long|too many tokens"
    r"|exceeds the maximum number of tokens",
    re.IGNORECASE,
)
_STATUS_ERRORS = {
    404: ("the model or the path was not found", "check the model's name and the URL"),
    429: ("the server's rate limit was reached", "wait, or check your quota"),
    503: ("the server is still loading, or busy", "try again in a moment"),
}


@dataclass(frozen=True)
class Server:
    url: str
    model: str
    key_variable: str = ""
    """The name of the environment variable that holds the key."""
    timeout: float = 120
    """How many seconds the server may stay silent."""
    max_tokens: int | None = None

    @property
    def base_url(self) -> str:
        """The root of the API. Errors never quote the URL, which may hold a password."""
        url = self.url.strip()
        if not url:
            raise PersonaError("no server URL is set", _URL_HINT)
        try:
            parts = urlsplit(url)
            is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_valid = False
        if not is_valid or not url.isprintable() or " " in url:
            raise PersonaError("the server's URL is not an http or https address", _URL_HINT)
        if "@" in parts.netloc or parts.query or parts.fragment:
            hint = "leave that out, and name the environment variable that holds the key"
            raise PersonaError("the server's URL holds a login or a query", hint)
        path = parts.path.rstrip("/").removesuffix("/chat/completions")
        if not _API_VERSION.search(path):
            path += "/v1"
        return f"{parts.scheme}://{parts.netloc}{path}"

    @property
    def is_local(self) -> bool:
        host = (urlsplit(self.base_url).hostname or "").rstrip(".")
        try:
            address = ipaddress.ip_address(host.removeprefix("::ffff:"))
        except ValueError:
            return host.rpartition(".")[2] == "localhost"
        return address.is_loopback or address.is_unspecified


def models(server: Server) -> list[str]:
    """Return the names of the server's models. This blocks, so an app calls it in a thread."""
    return asyncio.run(_models(server))


def local_models() -> list[tuple[str, Server]]:
    """Return each model of the usual servers on this machine, with its server's name. No key is sent."""
    found = []
    for name, url in LOCAL_SERVERS.items():
        with suppress(PersonaError):
            found += [(name, Server(url, model)) for model in models(Server(url, "", timeout=2))]
    return found


async def _models(server: Server) -> list[str]:
    key = Key.from_environment(server.key_variable)
    try:
        async with (
            await make_client(server.base_url, key, server.is_local) as client,
            asyncio.timeout(server.timeout),
            request(client, key, "GET", "models") as response,
        ):
            entries = parse_json(await read_body(response))
    except TimeoutError:
        raise no_answer_error(server.timeout) from None
    if isinstance(entries, dict) and "data" in entries:
        entries = entries["data"] or []  # With no model pulled, Ollama's list is null.
    if not isinstance(entries, list):
        raise protocol_error()
    names = (entry.get("id") for entry in entries if isinstance(entry, dict))
    return list(dict.fromkeys(key.mask(name) for name in names if isinstance(name, str) and name))


async def make_client(url: str, key: Key, is_local: bool) -> "AsyncClient":
    """Build the HTTP client in a thread, since importing it and loading certificates are slow."""
    headers = {"Accept": "application/json", "Accept-Encoding": "identity", "User-Agent": "persona-tui"}
    if key.secret:
        headers["Authorization"] = f"Bearer {key.secret}"

    def build() -> "AsyncClient":
        try:
            from httpx2 import AsyncClient
        except ImportError:
            hint = 'run pip install ".[chat]" in the clone'
            raise PersonaError("real replies need the chat extra", hint) from None
        try:
            # The key must reach only this server: no redirects, and no proxy for a local one.
            return AsyncClient(
                base_url=url, headers=headers, timeout=None, follow_redirects=False, trust_env=not is_local
            )
        except Exception:
            raise _unreachable_error(url, "its host, or a proxy or certificate setting, is invalid") from None

    return await asyncio.to_thread(build)


@asynccontextmanager
async def request(
    client: "AsyncClient", key: Key, method: str, path: str, body: object = None
) -> AsyncIterator["Response"]:
    """Send a request and yield the response, still unread. Raise PersonaError unless it succeeded."""
    try:
        response = await client.send(client.build_request(method, path, json=body), stream=True)
    except Exception as error:
        raise _connection_error(error, str(client.base_url).rstrip("/")) from None
    async with aclosing(response):
        if not response.is_success:
            text = await read_body(response)
            error_body = parse_json(text)
            if not error_body and response.headers.get("content-type", "").startswith("text/plain"):
                error_body = text
            raise _status_error(response.status_code, error_body, key)
        yield response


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
        children = [child for item in level if isinstance(item, dict) for child in item.values()]
        children += [child for item in level if isinstance(item, list) for child in item]
        if not children:
            return value
        level = children
    return None


def no_answer_error(seconds: float) -> PersonaError:
    problem = f"timed out: the server did not answer in {seconds:g} s"
    return PersonaError(problem, "try again, or choose a smaller model")


def protocol_error() -> PersonaError:
    hint = "check that the URL is the API's, not a web page's"
    return PersonaError("the answer is not from an OpenAI-compatible API", hint)


def stream_error(body: object, key: Key) -> PersonaError:
    """Describe an error that the server sent after it had accepted the request."""
    detail = _server_message(body, key)
    if _PROMPT_TOO_LONG.search(str(body)):
        return _too_long_error(detail)
    return PersonaError(f"the server reported an error during the reply{detail}", _LOG_HINT)


def _status_error(status: int, body: object, key: Key) -> PersonaError:
    if status in (401, 403):
        # The body is not quoted, because some servers repeat a part of the key.
        if key.secret:
            hint = "check the key in the environment variable, and that it may use this model"
            return PersonaError(f"the server did not accept the key (HTTP {status})", hint)
        hint = "name the environment variable that holds it"
        return PersonaError(f"the server wants a key (HTTP {status})", hint)
    if status < 400:
        problem = f"the server redirects elsewhere (HTTP {status}), which is not followed"
        return PersonaError(problem, "give the URL that it leads to")
    detail = _server_message(body, key)
    if status in _STATUS_ERRORS:
        problem, hint = _STATUS_ERRORS[status]
    elif status == 413 or _PROMPT_TOO_LONG.search(str(body)):
        return _too_long_error(detail)
    elif status < 500:
        problem, hint = "the server rejected the request", "check the URL and the model's name"
    else:
        problem, hint = "the server failed", _LOG_HINT
    return PersonaError(f"{problem} (HTTP {status}){detail}", hint)


def _too_long_error(detail: str) -> PersonaError:
    hint = "shorten the persona or the conversation, or raise the server's context size"
    return PersonaError(f"the prompt is too long for the model{detail}", hint)


def _server_message(body: object, key: Key) -> str:
    """Find the message in an error's JSON, and return it as `: "message"`, or "" if there is none."""
    while body and isinstance(body, dict | list):
        if isinstance(body, list):
            body = body[0]
        else:
            body = body.get("error") or body.get("message") or body.get("detail")
    if isinstance(body, str) and body.strip():
        return f": {visible(quoted(key.mask(body), 160))}"
    return ""


def _connection_error(error: Exception, url: str) -> PersonaError:
    """Describe a failed connection. The library's own message is not used, as it may quote the request."""
    for cause in _causes(error):
        match cause:
            case ConnectionRefusedError():
                hint = "start the server, or check the URL"
                return PersonaError(f"the connection to {url} was refused", hint)
            case socket.gaierror():
                return _unreachable_error(url, "its host was not found")
            case ssl.SSLCertVerificationError():
                return _unreachable_error(url, "its certificate is not trusted")
            case ssl.SSLError():
                return _unreachable_error(url, "https failed; it may speak only http")
    return _unreachable_error(url, "the connection failed before any answer")


def _unreachable_error(url: str, cause: str) -> PersonaError:
    return PersonaError(f"{url} cannot be reached ({cause})", "check the URL, the network and any proxy")


def _causes(error: BaseException) -> Iterator[BaseException]:
    yield error
    if isinstance(error, BaseExceptionGroup):
        for member in error.exceptions:
            yield from _causes(member)
    elif cause := error.__cause__ or error.__context__:
        yield from _causes(cause)
