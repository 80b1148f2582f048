"""The file in which `check` keeps its results between runs. If it cannot be used, `check` is only slower."""

import hashlib
import json
import os
import stat
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path

from persona_tui.model.errors import PersonaError
from persona_tui.model.folders import cache_folder
from persona_tui.model.result_cache import Results, reusing
from persona_tui.store.disk import read_file, resolved
from persona_tui.store.permissions import PRIVATE_FILE_MODE, Permissions
from persona_tui.store.writing import write_atomically

MAX_BYTES = 2_000_000
MAX_FILES = 4
"""Each version of the program has a file of its own."""

_PACKAGE = Path(__file__).parents[1]
_FOLDERS_NOT_HASHED = ("__pycache__", "ui")
_PARSERS = ("markdown_it", "tomlkit", "yaml")
_OTHER_USERS_BITS = 0o077


@contextmanager
def check_cache(checked_folders: Collection[Path]) -> Iterator[None]:
    """Reuse earlier results within this, and then keep the new ones."""
    path = _cache_path(checked_folders)
    if path is None:
        yield
        return
    results = _load(path)
    old_keys = set(results)
    with reusing(results):
        yield
    # If the program was edited meanwhile, the results may be those of either version.
    if results.keys() != old_keys and path == _cache_path(checked_folders):
        with suppress(OSError):
            _save(path, results)


def _cache_path(checked_folders: Collection[Path]) -> Path | None:
    """Return None if the cache would be in what is checked, as a project could then bring its own results."""
    try:
        folder = cache_folder() / "check"
        for place in (folder, resolved(folder)):
            if any(place.is_relative_to(checked) for checked in checked_folders):
                return None
        return folder / _program_hash()
    except OSError:
        return None


def _program_hash() -> str:
    """Hash the content of the program's code and data, as a checkout changes without a new version."""
    paths = _files_under(str(_PACKAGE))
    for name in _PARSERS:
        spec = find_spec(name)
        if spec and spec.origin:
            paths.append(spec.origin)  # It states the version, which is slow to get in any other way.
    digest = hashlib.sha256(sys.version.encode())
    for path in paths:
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123 - a Path for each would double the time.
            content = file.readall()
        digest.update(os.fsencode(f"{path}:{len(content)}:"))
        digest.update(content)
    return digest.hexdigest()


def _files_under(folder: str) -> list[str]:
    paths = []
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_file():
                paths.append(entry.path)
            elif entry.is_dir() and entry.name not in _FOLDERS_NOT_HASHED:
                paths += _files_under(entry.path)
    return sorted(paths)


def _load(path: Path) -> Results:
    """The file is a checksum on one line, and then the results as JSON."""
    try:
        if not _is_private(path.lstat()):
            return {}
        checksum, _, body = (read_file(path, 2 * MAX_BYTES) or b"").partition(b"\n")
        if checksum != _checksum(body):
            return {}
        results: Results = json.loads(body)
    except (OSError, PersonaError):
        return {}
    return results


def _is_private(status: os.stat_result) -> bool:
    if not stat.S_ISREG(status.st_mode):
        return False
    if sys.platform == "win32":
        return True
    return status.st_uid == os.geteuid() and not status.st_mode & _OTHER_USERS_BITS


def _save(path: Path, results: Results) -> None:
    """Of two runs at once, the later one's file stays, whole."""
    body = json.dumps(results).encode()
    while len(body) > MAX_BYTES:
        items = list(results.items())
        results = dict(items[len(items) // 4 + 1 :])  # Those that were used longest ago go.
        body = json.dumps(results).encode()
    write_atomically(path, _checksum(body) + b"\n" + body, permissions=Permissions(PRIVATE_FILE_MODE))
    files = sorted(path.parent.iterdir(), key=lambda file: file.lstat().st_mtime)
    for file in files[:-MAX_FILES]:
        file.unlink()


def _checksum(body: bytes) -> bytes:
    return hashlib.sha256(body).hexdigest().encode()
