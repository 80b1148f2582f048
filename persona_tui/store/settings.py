"""The user's settings, in a YAML file that may be edited by hand."""

from dataclasses import dataclass
from pathlib import Path

from persona_tui.model.errors import error_at, located
from persona_tui.review.lint import DEFAULT_BUDGET
from persona_tui.store.locations import config_folder
from persona_tui.store.yaml_file import YamlFile

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Settings:
    theme: str = "tokyo-night"
    budget: int = DEFAULT_BUDGET
    """The size of prompt, in characters, past which `check` warns."""


def settings_path() -> Path:
    return config_folder() / "settings.yaml"


def load_settings() -> Settings:
    file = YamlFile.read(settings_path())
    numbers = {"version": FORMAT_VERSION, "budget": Settings.budget}
    with located(file.path):
        for name in numbers:
            if node := file.node(name):
                digits = node.text.replace(",", "").replace("_", "")
                if not (digits.isdecimal() and len(digits) < 19):
                    mend = f"write `{name}: {numbers[name]}`"
                    raise error_at(file.text, node.start, f"{name} must be a whole number", mend)
                numbers[name] = int(digits)
        if numbers["version"] > FORMAT_VERSION:
            raise error_at(file.text, 0, "a newer persona-tui wrote these settings", "upgrade to use them")
    theme = file.node("theme")
    return Settings(theme.text if theme else Settings.theme, numbers["budget"])


def remember_theme(theme: str) -> None:
    if load_settings().theme != theme:
        YamlFile.read(settings_path()).write({"version": FORMAT_VERSION, "theme": theme})
