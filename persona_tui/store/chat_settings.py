"""The chat server and the sampling parameters that the settings choose."""

from dataclasses import replace
from typing import TYPE_CHECKING

from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import number_in
from persona_tui.model.request import Request
from persona_tui.store.settings import Settings, change_settings, settings_path

if TYPE_CHECKING:
    from persona_tui.chat.server import Server

_DEFAULT_TEMPERATURE = 0.7


def chosen_server(settings: Settings, url: str | None = None, model: str | None = None) -> "Server | None":
    """Return the chat server, if one is set. Only the settings and the command line can choose it."""
    from persona_tui.chat.server import Server

    in_settings = Server(settings.chat.get("url", ""), settings.chat.get("model", ""))
    if not (url or in_settings.url):
        return None
    key_variable = settings.chat.get("key_variable", "")
    if url and in_settings.url and Server(url, "").base_url != in_settings.base_url:
        key_variable = ""  # The key goes only to the server that it is set for.
    timeout = _chat_number(settings, "timeout", Server.timeout) or 1
    max_tokens = int(_chat_number(settings, "max_tokens", 0)) or None
    return Server(
        url or in_settings.url,
        model or in_settings.model,
        key_variable,
        timeout,
        max_tokens,
        is_model_forced=bool(model),
    )


def with_sampling(request: Request, settings: Settings, is_shaped: bool, seed: int | None = None) -> Request:
    """Add a seed and a temperature, unless the persona sets them.

    The default temperature is added only to a shaped request.
    """
    parameters: dict[str, object] = {}
    if seed is not None:
        parameters["seed"] = seed
    if is_shaped or settings.chat.get("temperature"):
        parameters["temperature"] = _chat_number(settings, "temperature", _DEFAULT_TEMPERATURE)
    return replace(request, parameters={**parameters, **request.parameters})


def remember_server(server: "Server") -> None:
    chat = {"url": server.url, "model": server.model, "key_variable": server.key_variable or None}
    change_settings({"chat": chat})


def _chat_number(settings: Settings, key: str, default: float) -> float:
    number = number_in(settings.chat.get(key) or str(default))
    if number is None or number < 0:
        raise PersonaError(f"chat.{key} must be a number", f"write `{key}: {default}`", path=settings_path())
    return number
