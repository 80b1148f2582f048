"""The user's settings, in a YAML file that may be edited by hand."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from persona_tui.model.errors import error_at, located
from persona_tui.model.folders import config_folder
from persona_tui.store.locations import expanded
from persona_tui.store.settings_migration import migrate_keys
from persona_tui.store.yaml_file import YamlFile
from persona_tui.syntax.yaml_splice import Changes

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Settings:
    theme: str = "tokyo-night"
    budget: int | None = None
    """The size of prompt, in characters, past which `check` warns. A project's own budget comes first."""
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
        version = file.whole_number("version", example=FORMAT_VERSION)
        if version and version > FORMAT_VERSION:
            raise error_at(file.text, 0, "a newer persona-tui wrote these settings", "upgrade to use them")
        theme = file.node("theme")
        return Settings(
            theme=theme.text if theme else Settings.theme,
            budget=file.whole_number("budget", example=20_000),
            semantic_model=_folder(file, "semantic_model"),
            chat=_text_mapping(file, "chat"),
            keys=migrate_keys(_text_mapping(file, "keys")),
        )


def change_settings(changes: Changes) -> None:
    load_settings()  # This refuses a newer or a broken file.
    YamlFile.read(settings_path()).write({"version": FORMAT_VERSION, **changes})


def _folder(file: YamlFile, name: str) -> Path | None:
    """A relative path starts at the folder of the settings file."""
    node = file.node(name)
    if node is None:
        return None
    return file.path.parent / expanded(node.text)


def _text_mapping(file: YamlFile, name: str) -> dict[str, str]:
    """Return the entries under a key as texts. The items of a list are joined with commas."""
    node = file.node(name)
    if node is None:
        return {}
    if node.kind != "map":
        raise error_at(file.text, node.start, f"{name} must hold keys", "indent `key: value` lines under it")
    texts = {}
    for key, value in node.entries():
        items = value.items or [value]
        texts[key.text] = ",".join(item.text for item in items)
    return texts
