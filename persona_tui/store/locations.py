"""Turning what the user gives as a PATH into a persona's file."""

import os
from contextlib import suppress
from pathlib import Path

from persona_tui.formats import detect
from persona_tui.formats.file_probe import FileProbe
from persona_tui.formats.known_names import size_limit
from persona_tui.formats.layout import PERSONAS
from persona_tui.formats.registry import default_format, first_named, registered
from persona_tui.model.errors import PersonaError
from persona_tui.model.folders import data_folder
from persona_tui.model.limits import MAX_FILE_BYTES
from persona_tui.store.disk import read_start, resolved


def library_folder() -> Path:
    return resolved(data_folder()) / PERSONAS


def templates_folder() -> Path:
    return resolved(data_folder() / "templates")


def default_persona() -> Path:
    """Return the default format's file in the home folder if it exists, else one in the library."""
    format_class = default_format()
    at_home = Path.home() / format_class.layout.home_file
    if os.path.lexists(at_home):
        return at_home
    return data_folder() / PERSONAS / format_class.name / format_class.layout.file_name


def abbreviated(path: Path) -> str:
    """Return a path for showing, with `~` for the home folder."""
    home = Path.home()
    is_root_folder = home == home.parent
    if home in path.parents and not is_root_folder:
        return f"~{os.sep}{path.relative_to(home)}"
    return str(path)


def expanded(path: str | os.PathLike[str]) -> Path:
    if "\0" in os.fspath(path):
        raise PersonaError("a path cannot hold a NUL character", "remove it")
    return Path(os.path.expanduser(path))  # noqa: PTH111 - Path's own raises for `~nobody`.


def names_folder(given: str | os.PathLike[str]) -> bool:
    """Return whether a path is a folder, or is written as one."""
    return os.path.isdir(expanded(given)) or os.fspath(given).endswith(("/", os.sep))  # noqa: PTH112


def persona_path(given: str | os.PathLike[str] | None, format_name: str | None = None) -> Path:
    """Return the file that a PATH argument means: itself, the persona in that folder, or the default."""
    if given is None:
        return default_persona()
    path = expanded(given)
    if not names_folder(given):
        return path
    for format_class in registered():
        companions = format_class.bundle.companions if format_class.bundle else ()
        for name in format_class.layout.folder_files:
            if not os.path.lexists(path / name):
                continue
            # A companion's name, such as config.yaml, is too common to count unless its content agrees.
            if name not in companions or _is_persona(path / name):
                return path / name
    new_format = first_named(format_name) if format_name else default_format()
    return path / new_format.layout.file_name


def beside(persona: str | os.PathLike[str] | None, name: str) -> Path:
    """Return a file in the persona's folder. For a link, that is the folder of its target."""
    return resolved(persona_path(persona)).with_name(name)


def probe_file(path: Path) -> FileProbe:
    """Read what is needed to detect a file's format. Like a runtime, go by a link's own name and folder."""

    def read_sibling(name: str) -> bytes | None:
        with suppress(PersonaError):
            return read_start(path.with_name(name), MAX_FILE_BYTES)
        return None

    content = read_start(path, MAX_FILE_BYTES + 1)
    if content and len(content) > MAX_FILE_BYTES:
        content = read_start(path, size_limit(path.name) + 1)
    return FileProbe(resolved(path.parent) / path.name, content, read_sibling)


def _is_persona(path: Path) -> bool:
    with suppress(PersonaError):
        return detect.recognised(probe_file(path)) is not None
    return False
