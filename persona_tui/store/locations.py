"""Where things are kept."""

import os
from contextlib import suppress
from pathlib import Path

from persona_tui.formats import ETHOS_YAML, FILE_NAME, SOUL
from persona_tui.model.errors import PersonaError

_APP = "persona-tui"
PERSONAS = "personas"
"""The folder of a workspace, or of the data folder, in which each persona has its own."""
FOLDER_FILES = (
    FILE_NAME,
    SOUL,
    SOUL.lower(),
    "card.json",
    "card.png",
    "persona.json",
    "Modelfile",
    *ETHOS_YAML,
)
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


def library_folder() -> Path:
    return Path(os.path.realpath(data_folder())) / PERSONAS


def templates_folder() -> Path:
    return Path(os.path.realpath(data_folder() / "templates"))


def default_persona() -> Path:
    missy = Path.home() / ".missy" / FILE_NAME
    return missy if os.path.lexists(missy) else data_folder() / PERSONAS / "missy" / FILE_NAME


def abbreviated(path: Path) -> str:
    """For showing: with `~` for the home folder."""
    home = Path.home()
    return f"~{os.sep}{path.relative_to(home)}" if home != home.parent and home in path.parents else str(path)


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
    return next(filter(_stands_for_folder, (path / name for name in FOLDER_FILES)), path / FILE_NAME)


def _stands_for_folder(path: Path) -> bool:
    """Many a folder has a config.yaml, Missy's own among them, and few of those are Ethos's."""
    if path.name not in ETHOS_YAML:
        return os.path.lexists(path)
    from persona_tui.formats import detect
    from persona_tui.store.clues import probe_file

    with suppress(PersonaError):
        return os.path.lexists(path) and detect.recognised(probe_file(path)) is not None
    return False


def beside(persona: str | os.PathLike[str] | None, name: str) -> Path:
    """A file in the folder where the persona really is, past any link."""
    return Path(os.path.realpath(persona_path(persona))).with_name(name)
