"""Where things are kept."""

import os
from pathlib import Path

from persona_tui.formats.native import FILE_NAME
from persona_tui.model.errors import PersonaError

_APP = "persona-tui"
FOLDER_FILES: tuple[str, ...] = (
    FILE_NAME,
    "SOUL.md",
    "soul.md",
    "card.json",
    "card.png",
    "persona.json",
    "Modelfile",
)
FOLDER_FILES += ("toolset.yaml", "config.yaml")
"""The names of files that stand for their folder."""


def _folder(kind: str) -> Path:
    if home := os.environ.get("PERSONA_TUI_HOME"):
        return Path(home).expanduser().absolute() / kind
    import platformdirs

    folders = platformdirs.PlatformDirs(_APP, appauthor=False)
    return Path(getattr(folders, f"user_{kind}_dir"))


def data_folder() -> Path:
    return _folder("data")


def config_folder() -> Path:
    return _folder("config")


def state_folder() -> Path:
    return _folder("state")


def templates_folder() -> Path:
    return Path(os.path.realpath(data_folder() / "templates"))


def default_persona() -> Path:
    missy = Path.home() / ".missy" / FILE_NAME
    return missy if os.path.lexists(missy) else data_folder() / "personas" / "missy" / FILE_NAME


def expanded(path: str | os.PathLike[str]) -> Path:
    if "\0" in os.fspath(path):
        raise PersonaError("a path cannot hold a NUL character", "remove it")
    return Path(os.path.expanduser(path))  # noqa: PTH111 - Path's own raises for `~nobody`.


def persona_path(given: str | os.PathLike[str] | None) -> Path:
    """The file that a PATH argument means: itself, the one in its folder, or the default."""
    if given is None:
        return default_persona()
    path = expanded(given)
    if not (os.path.isdir(path) or os.fspath(given).endswith(("/", os.sep))):  # noqa: PTH112
        return path
    return next((path / name for name in FOLDER_FILES if os.path.lexists(path / name)), path / FILE_NAME)


def beside(persona: str | os.PathLike[str] | None, name: str) -> Path:
    """A file in the folder where the persona really is, past any link."""
    return Path(os.path.realpath(persona_path(persona))).with_name(name)
