"""The headers that carry the key, which differ between servers."""

from persona_tui.chat.key import ApiKey
from persona_tui.chat.server import Server
from persona_tui.model.patterns import lazy_pattern

ANTHROPIC_HOST = "api.anthropic.com"
_ANTHROPIC_VERSION = "2023-06-01"
_ENTRA_TOKEN = lazy_pattern(r"eyJ[\w-]*\.[\w-]+\.[\w-]+")  # A JSON Web Token.


def key_headers(server: Server, key: ApiKey, endpoint: str) -> dict[str, str]:
    if not key.secret:
        return {}
    bearer = {"Authorization": f"Bearer {key.secret}"}
    if server.host == ANTHROPIC_HOST and endpoint == "models":
        # This endpoint belongs to Anthropic's own API, not to the OpenAI-compatible one.
        return {"x-api-key": key.secret, "anthropic-version": _ANTHROPIC_VERSION}
    if _ENTRA_TOKEN.fullmatch(key.secret):
        return bearer
    if server.azure_deployment:
        return {"api-key": key.secret}
    if server.base_url.endswith("/openai/v1"):
        # Azure may be behind a gateway of any name, and other servers have this path too.
        return {**bearer, "api-key": key.secret}
    return bearer
