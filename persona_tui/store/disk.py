"""Reading, writing and locking files, so that a crash leaves them whole."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from persona_tui.model.errors import MAX_FILE_BYTES, PersonaError, check_file_size, located

PRIVATE = 0o600
_BINARY = getattr(os, "O_BINARY", 0)
_HINTS = {
    errno.ENOSPC: "free some space and try again",
    errno.EDQUOT: "free some space and try again",
    errno.EACCES: "check the permissions of the file and its folder",
    errno.EPERM: "check the permissions of the file and its folder",
    errno.EROFS: "work on a copy in a folder that can be written to",
}


@contextmanager
def explained(path: Path, doing: str) -> Iterator[None]:
    """Turn the system's errors into ours."""
    try:
        yield
    except OSError as error:
        hint = _HINTS.get(error.errno or 0, "check the path and try again")
        raise PersonaError(f"cannot {doing}: {error.strerror or error}", hint, path=path) from error


def read_file(path: Path, limit: int = MAX_FILE_BYTES) -> bytes | None:
    """A file's bytes, or None if there is no such file. Refuses one over the size limit unread."""
    data = read_start(path, limit + 1)
    with located(path):
        check_file_size(len(data or b""), limit)
    return data


def read_start(path: Path, size: int) -> bytes | None:
    with explained(path, "read it"), located(path):
        try:
            if not stat.S_ISREG(path.stat().st_mode):
                raise PersonaError("this is not a file", "give the path of a file")
            with path.open("rb") as file:
                return file.read(size)
        except FileNotFoundError:
            return None


def signature(path: Path) -> tuple[int, ...] | None:
    """Changes whenever the file does, and is cheap enough to poll."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def make_folder(path: Path, is_private: bool = True) -> None:
    """Create a folder, and any missing above it."""
    if not path.is_dir():
        make_folder(path.parent, is_private)
        path.mkdir(mode=0o700 if is_private else 0o777, exist_ok=True)


def scratch_path(path: Path) -> Path:
    """Hidden, so that Missy never takes it for a backup, and fixed, so that the next run can clear it."""
    return path.with_name(f".{path.name[:200]}.persona-tui.tmp")


def write_atomically(
    path: Path, data: bytes, *, scratch: Path | None = None, mode: int = PRIVATE, mtime_ns: int | None = None
) -> None:
    """Without `scratch`, which needs a lock, each process writes through a file of its own."""
    scratch = scratch or scratch_path(path.with_name(f"{path.name}.{os.getpid()}"))
    make_folder(path.parent)
    remove(scratch)
    try:
        with os.fdopen(
            os.open(scratch, os.O_WRONLY | os.O_CREAT | os.O_EXCL | _BINARY, PRIVATE), "wb"
        ) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        scratch.chmod(mode)
        _keep_owner(path, scratch)
        if mtime_ns is not None:
            os.utime(scratch, ns=(mtime_ns, mtime_ns))
        scratch.replace(path)
    except BaseException:
        remove(scratch)
        raise
    _sync_folder(path.parent)


def write_user_file(path: Path, data: bytes, *, is_locked: bool = False) -> None:
    """Write a file that is not a persona: through any link, and keeping its mode."""
    real = Path(os.path.realpath(path))
    with explained(path, "write it"):
        if real.exists() and not real.is_file():
            raise PersonaError("this is not a file", "give the path of a file", path=path)
        write_atomically(real, data, scratch=scratch_path(real) if is_locked else None, mode=mode_of(real))


def mode_of(path: Path) -> int:
    """The mode that a file keeps, or that a new one gets."""
    return stat.S_IMODE(path.stat().st_mode) if path.exists() else 0o644


def append_line(path: Path, line: str) -> None:
    with os.fdopen(os.open(path, os.O_RDWR | os.O_CREAT | os.O_APPEND | _BINARY, PRIVATE), "r+b") as file:
        # A line cut short by a crash must not take the next one with it.
        is_open = file.seek(0, os.SEEK_END) > 0 and file.seek(-1, os.SEEK_END) >= 0 and file.read(1) != b"\n"
        file.write((f"\n{line}\n" if is_open else f"{line}\n").encode())


def remove(path: Path) -> None:
    """Tidying up, which is never worth an error."""
    with suppress(OSError):
        path.unlink()


def _keep_owner(path: Path, scratch: Path) -> None:
    """A save under sudo must not lock the owner out of a file at mode 0600."""
    if hasattr(os, "chown"):
        with suppress(OSError):
            status = path.stat()
            os.chown(scratch, status.st_uid, status.st_gid)


def _sync_folder(path: Path) -> None:
    with suppress(OSError):  # Not every system can open a folder.
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
