"""Which server to ask, and the models that it offers."""

import asyncio
import ipaddress
import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from persona_tui.chat import problems
from persona_tui.chat.connection import connect, read_all
from persona_tui.chat.events import parsed
from persona_tui.chat.key import Key
from persona_tui.model.errors import PersonaError

_EXAMPLE = "give one such as http://localhost:11434"
_VERSION = re.compile(r"/v[0-9][a-z0-9]*(?:/|$)")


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
        """The root of the API. A faulty URL is never quoted, as it may hold a password."""
        url = self.url.strip()
        if not url:
            raise PersonaError("no server URL is set", _EXAMPLE)
        try:
            parts = urlsplit(url)
            is_sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_sound = False
        if not is_sound or not url.isprintable() or " " in url:
            raise PersonaError("the server's URL is not an http or https address", _EXAMPLE)
        if "@" in parts.netloc or parts.query or parts.fragment:
            raise PersonaError(
                "the server's URL holds a login or a query",
                "leave that out, and name the environment variable that holds the key",
            )
        path = parts.path.rstrip("/").removesuffix("/chat/completions")
        return f"{parts.scheme}://{parts.netloc}{path}{'' if _VERSION.search(path) else '/v1'}"

    @property
    def is_local(self) -> bool:
        host = (urlsplit(self.base_url).hostname or "").rstrip(".")
        try:
            address = ipaddress.ip_address(host.removeprefix("::ffff:"))
        except ValueError:
            return host.rpartition(".")[2] == "localhost"
        return address.is_loopback or address.is_unspecified


def models(server: Server) -> list[str]:
    """The names in the server's list. It blocks, so an app calls it in a thread."""
    return asyncio.run(_models(server))


async def _models(server: Server) -> list[str]:
    key = Key.named(server.key_variable)
    async with await connect(server.base_url, key, is_local=server.is_local) as connection:
        try:
            async with asyncio.timeout(server.timeout), connection.models() as body:
                listing = parsed(await read_all(body))
        except TimeoutError:
            raise problems.silent(server.timeout) from None
    # With no model pulled, Ollama's list is null.
    entries = (listing["data"] or []) if isinstance(listing, dict) and "data" in listing else listing
    if not isinstance(entries, list):
        raise problems.not_the_protocol()
    names = (entry.get("id") for entry in entries if isinstance(entry, dict))
    return list(dict.fromkeys(key.masked(name) for name in names if isinstance(name, str) and name))
