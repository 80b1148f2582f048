"""The user's settings, in a YAML file that may be edited by hand."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from persona_tui.formats.syntax.yaml_splice import Changes
from persona_tui.model.errors import DEFAULT_BUDGET, error_at, located
from persona_tui.store.locations import config_folder, expanded
from persona_tui.store.yaml_file import YamlFile

FORMAT_VERSION = 1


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
    """Other keys for actions, by the action's id."""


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
            _texts(file, "keys"),
        )


def change_settings(changes: Changes) -> None:
    load_settings()  # Which refuses a newer or a broken file.
    YamlFile.read(settings_path()).write({"version": FORMAT_VERSION, **changes})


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
