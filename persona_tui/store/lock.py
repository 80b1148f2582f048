"""One writer at a time in a persona's folder. The system frees the lock if its holder is killed."""

import os
import sqlite3
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from persona_tui.model.errors import PersonaError
from persona_tui.store.disk import explained, make_folder
from persona_tui.store.locations import data_folder

WAIT_SECONDS = 10.0
_this_thread = threading.local()


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    with ExitStack() as held:
        try:
            _lock_folder(folder, held)
        except TimeoutError:
            raise _busy(folder) from None
        except OSError:
            _lock_all(folder, held)
        yield


def _lock_folder(folder: Path, held: ExitStack) -> None:
    """Locking the folder itself leaves no file behind, and works across users."""
    if sys.platform == "win32":
        raise OSError("folders cannot be locked here")
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    held.callback(os.close, descriptor)
    deadline = time.monotonic() + WAIT_SECONDS
    while True:
        try:
            return fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if time.monotonic() > deadline:
                raise TimeoutError from None
            time.sleep(0.003)


def _lock_all(folder: Path, held: ExitStack) -> None:
    """Where a folder cannot be locked (Windows, NFS), SQLite's portable lock covers all of them."""
    if getattr(_this_thread, "holds_all", False):
        return
    with explained(data_folder(), "create the data folder"):
        make_folder(data_folder())
    try:
        database = sqlite3.connect(data_folder() / "write.lock", timeout=WAIT_SECONDS)
        held.enter_context(closing(database)).execute("BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        raise _busy(folder) from error
    _this_thread.holds_all = True
    held.callback(setattr, _this_thread, "holds_all", False)


def _busy(folder: Path) -> PersonaError:
    return PersonaError("another program is saving in this folder", "try again in a moment", path=folder)
