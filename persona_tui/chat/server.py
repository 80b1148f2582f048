"""The settings for a chat server."""

import ipaddress
from dataclasses import dataclass
from urllib.parse import SplitResult, urlsplit

from persona_tui.model.errors import PersonaError
from persona_tui.model.patterns import lazy_pattern

LOCAL_SERVERS = {
    "Ollama": "http://localhost:11434",
    "llama.cpp": "http://localhost:8080",
    "LM Studio": "http://localhost:1234",
}
"""The default address of each common local server."""
AZURE_RESOURCE_PLACEHOLDER = "YOUR-RESOURCE"

_URL_HINT = "give one such as http://localhost:11434"
_VERSION_IN_PATH = lazy_pattern(r"/v[0-9][a-z0-9]*(?:/|$)")
_AZURE_DEPLOYMENT = lazy_pattern(r"/openai/deployments/([^/]+)$")
# The only query that is allowed. Its value is checked too, so that it cannot be a key.
_AZURE_QUERY = lazy_pattern(r"api-version=(?:[0-9]{4}-[0-9]{2}-[0-9]{2}(?:-preview)?|preview|latest|v[0-9])")
_API_PATH_BY_DOMAIN = {
    ".openai.azure.com": "/openai/v1",
    ".cognitiveservices.azure.com": "/openai/v1",
    ".services.ai.azure.com": "/openai/v1",
    ".generativelanguage.googleapis.com": "/v1beta/openai",
    ".openrouter.ai": "/api/v1",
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
    is_model_forced: bool = False
    """Whether `model` answers even for a persona that names another, as after `--model`."""

    @property
    def base_url(self) -> str:
        """The root of the API, without a query."""
        parts = self._url_parts()
        path = parts.path.rstrip("/").removesuffix("/chat/completions")
        if not path:
            path = _usual_api_path(self.host)
        elif not (_VERSION_IN_PATH.search(path) or _AZURE_DEPLOYMENT.search(path) or parts.query):
            path += "/v1"
        return f"{parts.scheme}://{parts.netloc}{path}"

    @property
    def api_version(self) -> str:
        """The value of Azure's `?api-version=`, or ""."""
        return self._url_parts().query.partition("=")[2]

    @property
    def azure_deployment(self) -> str:
        """The deployment that the URL names, or "". Such a URL serves only that model."""
        match = _AZURE_DEPLOYMENT.search(self.base_url)
        return match[1] if match else ""

    @property
    def host(self) -> str:
        return (self._url_parts().hostname or "").rstrip(".")

    @property
    def is_local(self) -> bool:
        host = self.host
        try:
            address = ipaddress.ip_address(host.removeprefix("::ffff:"))
        except ValueError:
            return host == "localhost" or host.endswith(".localhost")
        return address.is_loopback or address.is_unspecified

    def check_url(self) -> None:
        """Raise PersonaError if the URL cannot be used. Errors never quote it, as it may hold a password."""
        url = self.url.strip()
        if not url:
            raise PersonaError("no server URL is set", _URL_HINT)
        if not _is_http_url(url):
            raise PersonaError("the server's URL is not an http or https address", _URL_HINT)
        parts = urlsplit(url)
        has_other_query = bool(parts.query) and not _AZURE_QUERY.fullmatch(parts.query)
        if "@" in parts.netloc or has_other_query or parts.fragment:
            hint = "leave that out, and name the environment variable that holds the key"
            raise PersonaError("the server's URL holds a login or a query other than api-version", hint)
        if parts.netloc.startswith(f"{AZURE_RESOURCE_PLACEHOLDER}."):
            hint = f"replace {AZURE_RESOURCE_PLACEHOLDER} with the name of your Azure resource"
            raise PersonaError("the server's URL is not complete", hint)

    def _url_parts(self) -> SplitResult:
        self.check_url()
        return urlsplit(self.url.strip())


def _usual_api_path(host: str) -> str:
    for domain, path in _API_PATH_BY_DOMAIN.items():
        if f".{host}".endswith(domain):
            return path
    return "/v1"


def _is_http_url(url: str) -> bool:
    if not url.isprintable() or " " in url:
        return False
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
