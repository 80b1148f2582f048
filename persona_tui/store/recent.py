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
_KEPT = 20


def recent_paths() -> list[Path]:
    """Return them newest first. The list is only a convenience, so an unreadable one counts as empty."""
    with suppress(PersonaError, ValueError, KeyError, TypeError, RecursionError):
        record = json.loads(read_file(_path()) or b"")
        if record["version"] == FORMAT_VERSION:
            return [Path(path) for path in record["paths"]]
    return []


def remember(path: Path) -> None:
    known = recent_paths()
    if known[:1] != [path]:
        _write([str(one) for one in dict.fromkeys([path, *known])][:_KEPT])


def follow_move(old_path: Path, path: Path) -> None:
    if old_path in (known := recent_paths()):
        _write([str(path if one == old_path else one) for one in known])


def is_first_run() -> bool:
    """Return True the first time that this is called for a user."""
    return not os.path.lexists(_path()) and _write([])


def _write(paths: list[str]) -> bool:
    with suppress(OSError):
        write_atomically(_path(), json.dumps({"version": FORMAT_VERSION, "paths": paths}).encode())
        return True
    return False


def _path() -> Path:
    return state_folder() / "recent.json"
