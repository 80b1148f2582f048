"""Reading files, with errors that name the file and the fix."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from persona_tui.model.errors import PersonaError, located
from persona_tui.model.limits import MAX_FILE_BYTES, check_file_size
from persona_tui.model.one_pass import once_per_pass

_HINTS = {
    errno.ENOSPC: "free some space and try again",
    errno.EDQUOT: "free some space and try again",
    errno.EACCES: "check the permissions of the file and its folder",
    errno.EPERM: "check the permissions of the file and its folder",
    errno.EROFS: "work on a copy in a folder that can be written to",
}


@contextmanager
def explained(path: Path, action: str) -> Iterator[None]:
    """Turn an OSError into a PersonaError that says "cannot <action>", and why."""
    try:
        yield
    except OSError as error:
        hint = _HINTS.get(error.errno or 0, "check the path and try again")
        raise PersonaError(f"cannot {action}: {error.strerror or error}", hint, path=path) from error


@once_per_pass
def resolved(path: str | os.PathLike[str]) -> Path:
    """Return the absolute path without links. Unlike Path.resolve, it never raises."""
    return Path(os.path.realpath(path))


def read_file(path: Path, limit: int = MAX_FILE_BYTES) -> bytes | None:
    """Return a file's bytes, or None if it is missing. Refuse a file that is over the size limit."""
    data = read_start(path, limit + 1)
    with located(path):
        check_file_size(len(data or b""), limit)
    return data


def read_start(path: Path, size: int) -> bytes | None:
    """Return at most the first `size` bytes of a file, or None if it is missing."""
    with explained(path, "read it"), located(path):
        try:
            status = path.stat()
            if not stat.S_ISREG(status.st_mode):
                raise PersonaError("this is not a file", "give the path of a file")
            with path.open("rb") as file:
                # Asking for `size` bytes reserves them all, which is slow for a small file.
                data = file.read(min(size, status.st_size + 1))
                if len(data) > status.st_size:  # The file has grown, or its file system reports no size.
                    data += file.read(size - len(data))
                return data
        except FileNotFoundError:
            return None
