"""The personas that the app opened last."""

import json
import os
from contextlib import suppress
from pathlib import Path

from persona_tui.model.errors import PersonaError
from persona_tui.model.folders import state_folder
from persona_tui.store.disk import read_file
from persona_tui.store.writing import write_atomically

FORMAT_VERSION = 1
_MAX_PATHS = 20


def recent_paths() -> list[Path]:
    """Return the paths, newest first. The list is only a convenience, so an unreadable one is empty."""
    with suppress(PersonaError, ValueError, KeyError, TypeError, RecursionError):
        record = json.loads(read_file(_list_path()) or b"")
        if record["version"] == FORMAT_VERSION:
            return [Path(path) for path in record["paths"]]
    return []


def remember(path: Path) -> None:
    """Put a persona first in the list."""
    paths = recent_paths()
    if paths[:1] != [path]:
        without_repeats = list(dict.fromkeys([path, *paths]))
        _write(without_repeats[:_MAX_PATHS])


def follow_move(old_path: Path, new_path: Path) -> None:
    paths = recent_paths()
    if old_path in paths:
        paths[paths.index(old_path)] = new_path
        _write(paths)


def is_first_run() -> bool:
    """Return True the first time that this is called for a user."""
    if os.path.lexists(_list_path()):
        return False
    return _write([])


def _write(paths: list[Path]) -> bool:
    """Return whether the list could be written."""
    record = {"version": FORMAT_VERSION, "paths": [str(path) for path in paths]}
    try:
        write_atomically(_list_path(), json.dumps(record).encode())
    except OSError:
        return False
    return True


def _list_path() -> Path:
    return state_folder() / "recent.json"
