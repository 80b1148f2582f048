"""One writer at a time in a folder. The system frees the lock if its holder is killed."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from persona_tui.model.errors import PersonaError
from persona_tui.store.disk import explained

WAIT_SECONDS = 10.0


@contextmanager
def locked(*folders: Path) -> Iterator[None]:
    """Lock those of the folders that exist. The fixed order keeps two writers from blocking each other."""
    with ExitStack() as held:
        for folder in sorted(filter(os.path.isdir, set(folders))):
            with explained(folder, "lock it"):
                descriptor = _open(folder)
                held.callback(os.close, descriptor)
                _wait_for_lock(descriptor, folder)
        yield


def _open(folder: Path) -> int:
    """Locking the folder itself leaves no file behind, and works across users. Windows needs a file."""
    if sys.platform == "win32":
        from hashlib import sha256
        from tempfile import gettempdir

        name = f"persona-tui-{sha256(os.fsencode(folder)).hexdigest()}.lock"
        return os.open(Path(gettempdir(), name), os.O_RDWR | os.O_CREAT)
    return os.open(folder, os.O_RDONLY)


def _wait_for_lock(descriptor: int, folder: Path) -> None:
    from filelock import lock_descriptor  # It takes 40 ms to import, which the app's start cannot spare.

    deadline = time.monotonic() + WAIT_SECONDS
    while not lock_descriptor(descriptor, blocking=False):
        if time.monotonic() > deadline:
            raise PersonaError(
                "another program is saving in this folder", "try again in a moment", path=folder
            )
        time.sleep(0.003)
