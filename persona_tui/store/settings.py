"""The user's settings, in a YAML file that may be edited by hand."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from persona_tui.model.errors import PersonaError, error_at, located
from persona_tui.model.fields import number_in
from persona_tui.model.folders import config_folder
from persona_tui.model.limits import DEFAULT_BUDGET
from persona_tui.model.request import Request
from persona_tui.store.locations import expanded
from persona_tui.store.settings_migration import migrate_keys
from persona_tui.store.yaml_file import YamlFile
from persona_tui.syntax.yaml_splice import Changes

if TYPE_CHECKING:
    from persona_tui.chat.server import Server

FORMAT_VERSION = 1
_TEMPERATURE = 0.7


@dataclass(frozen=True)
class Settings:
    theme: str = "tokyo-night"
    budget: int = DEFAULT_BUDGET
    """The size of prompt, in characters, past which `check` warns."""
    semantic_model: Path | None = None
    """A folder with the embedding model, in place of the one that is downloaded."""
    chat: Mapping[str, str] = field(default_factory=dict)
    """The server's `url` and `model`, and the `key_variable` that holds its key."""
    keys: Mapping[str, str] = field(default_factory=dict)
    """Remapped keys, by the action's id."""


def settings_path() -> Path:
    return config_folder() / "settings.yaml"


def load_settings() -> Settings:
    file = YamlFile.read(settings_path())
    with located(file.path):
        if _number(file, "version", FORMAT_VERSION) > FORMAT_VERSION:
            raise error_at(file.text, 0, "a newer persona-tui wrote these settings", "upgrade to use them")
        theme, folder = file.node("theme"), file.node("semantic_model")
        return Settings(
            theme.text if theme else Settings.theme,
            _number(file, "budget", Settings.budget),
            file.path.parent / expanded(folder.text) if folder else None,
            _texts(file, "chat"),
            migrate_keys(_texts(file, "keys")),
        )


def change_settings(changes: Changes) -> None:
    load_settings()  # This refuses a newer or a broken file.
    YamlFile.read(settings_path()).write({"version": FORMAT_VERSION, **changes})


def chosen_server(settings: Settings, url: str | None = None, model: str | None = None) -> "Server | None":
    """Return the chat server, if one is set. Only the settings and the command line can choose it."""
    from persona_tui.chat.server import Server

    chat = settings.chat
    own = Server(chat.get("url", ""), chat.get("model", ""))
    if not (url or own.url):
        return None
    # The key goes only to the server that it is set for.
    is_other = url and own.url and Server(url, "").base_url != own.base_url
    return Server(
        url or own.url,
        model or own.model,
        "" if is_other else chat.get("key_variable", ""),
        _chat_number(settings, "timeout", Server.timeout) or 1,
        int(_chat_number(settings, "max_tokens", 0)) or None,
    )


def with_sampling(request: Request, settings: Settings, is_shaped: bool, seed: int | None = None) -> Request:
    """Add a seed and a temperature, unless the persona sets them. The default one comes only with shaping."""
    parameters: dict[str, object] = {} if seed is None else {"seed": seed}
    if is_shaped or settings.chat.get("temperature"):
        parameters["temperature"] = _chat_number(settings, "temperature", _TEMPERATURE)
    return replace(request, parameters={**parameters, **request.parameters})


def remember_server(server: "Server") -> None:
    chat = {"url": server.url, "model": server.model, "key_variable": server.key_variable or None}
    change_settings({"chat": chat})


def _chat_number(settings: Settings, key: str, default: float) -> float:
    number = number_in(settings.chat.get(key) or str(default))
    if number is None or number < 0:
        raise PersonaError(f"chat.{key} must be a number", f"write `{key}: {default}`", path=settings_path())
    return number


def _number(file: YamlFile, name: str, default: int) -> int:
    if not (node := file.node(name)):
        return default
    digits = node.text.replace(",", "").replace("_", "")
    if not (digits.isdecimal() and len(digits) < 19):
        raise error_at(file.text, node.start, f"{name} must be a whole number", f"write `{name}: {default}`")
    return int(digits)


def _texts(file: YamlFile, name: str) -> dict[str, str]:
    node = file.node(name)
    if node and node.kind != "map":
        raise error_at(file.text, node.start, f"{name} must hold keys", "indent `key: value` lines under it")
    pairs = node.entries() if node else []
    return {key.text: ",".join(item.text for item in value.items or [value]) for key, value in pairs}
