"""The settings for a chat server."""

import ipaddress
import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from persona_tui.model.errors import PersonaError

LOCAL_SERVERS = {"Ollama": "http://localhost:11434", "llama.cpp": "http://localhost:8080"}
"""The default address of each common local server."""

_URL_HINT = "give one such as http://localhost:11434"
_API_VERSION = re.compile(r"/v[0-9][a-z0-9]*(?:/|$)")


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
        if not _is_http_url(url):
            raise PersonaError("the server's URL is not an http or https address", _URL_HINT)
        parts = urlsplit(url)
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
            return host == "localhost" or host.endswith(".localhost")
        return address.is_loopback or address.is_unspecified


def _is_http_url(url: str) -> bool:
    if not url.isprintable() or " " in url:
        return False
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
