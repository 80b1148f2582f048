"""The chat server. Only the settings and the command line can choose it: no persona or scenario can."""

from persona_tui.chat.server import Server
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import number_in
from persona_tui.store.settings import Settings, change_settings, settings_path

_TEMPERATURE = 0.7


def chosen_server(settings: Settings, url: str | None = None, model: str | None = None) -> Server | None:
    """None if none is set. The key goes to no other server than the one that it is set for."""
    chat = settings.chat
    own = Server(chat.get("url", ""), chat.get("model", ""))
    if not (url or own.url):
        return None
    is_other = url and own.url and Server(url, "").base_url != own.base_url
    variable = "" if is_other else chat.get("key_variable", "")
    return Server(
        url or own.url,
        model or own.model,
        variable,
        _number(settings, "timeout", Server.timeout) or 1,
        int(_number(settings, "max_tokens", 0)) or None,
    )


def temperature(settings: Settings) -> float:
    return _number(settings, "temperature", _TEMPERATURE)


def remember_server(server: Server) -> None:
    change_settings(
        {"chat": {"url": server.url, "model": server.model, "key_variable": server.key_variable or None}}
    )


def _number(settings: Settings, key: str, default: float) -> float:
    number = number_in(settings.chat.get(key) or str(default))
    if number is None or number < 0:
        raise PersonaError(f"chat.{key} must be a number", f"write `{key}: {default}`", path=settings_path())
    return number
