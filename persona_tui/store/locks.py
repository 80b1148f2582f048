"""Folder locks, so that writers take turns. The system frees a lock if its holder is killed."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from persona_tui.model.errors import PersonaError
from persona_tui.model.one_pass import writing
from persona_tui.store.disk import explained

WAIT_SECONDS = 10.0
_RETRY_SECONDS = 0.003


@contextmanager
def locked(*folders: Path) -> Iterator[None]:
    """Lock those of the folders that exist. They are locked in sorted order, to avoid a deadlock."""
    existing_folders = sorted(filter(os.path.isdir, set(folders)))
    with writing(), ExitStack() as held_locks:
        for folder in existing_folders:
            with explained(folder, "lock it"):
                descriptor = _open_lock(folder)
                held_locks.callback(os.close, descriptor)
                _wait_for_lock(descriptor, folder)
        yield


def _open_lock(folder: Path) -> int:
    """Locking the folder itself leaves no file behind, and works across users. Windows needs a file."""
    if sys.platform == "win32":
        from hashlib import sha256
        from tempfile import gettempdir

        name = f"persona-tui-{sha256(os.fsencode(folder)).hexdigest()}.lock"
        return os.open(Path(gettempdir(), name), os.O_RDWR | os.O_CREAT)
    return os.open(folder, os.O_RDONLY)


def _wait_for_lock(descriptor: int, folder: Path) -> None:
    deadline = time.monotonic() + WAIT_SECONDS
    while not _try_lock(descriptor):
        if time.monotonic() > deadline:
            problem = "another program is saving in this folder"
            raise PersonaError(problem, "try again in a moment", path=folder)
        time.sleep(_RETRY_SECONDS)


def _try_lock(descriptor: int) -> bool:
    """Only Windows needs filelock, whose import would add a twentieth to the time of a save."""
    if sys.platform == "win32":
        from filelock import lock_descriptor

        return lock_descriptor(descriptor, blocking=False)
    import fcntl

    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):  # Some network file systems give the second.
        return False
    return True
