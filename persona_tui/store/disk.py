"""Reading and writing files, so that a crash leaves them whole and two writers take turns."""

import errno
import os
import stat
import sys
import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from persona_tui.model.errors import PersonaError, located
from persona_tui.model.limits import MAX_FILE_BYTES, check_file_size

_PRIVATE = 0o600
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
    """Turn an OSError into a PersonaError that says what could not be done."""
    try:
        yield
    except OSError as error:
        hint = _HINTS.get(error.errno or 0, "check the path and try again")
        raise PersonaError(f"cannot {doing}: {error.strerror or error}", hint, path=path) from error


def resolved(path: str | os.PathLike[str]) -> Path:
    """Return the absolute path without links. Unlike Path.resolve, it never raises."""
    return Path(os.path.realpath(path))


def read_file(path: Path, limit: int = MAX_FILE_BYTES) -> bytes | None:
    """Return a file's bytes, or None if it is missing. Refuse one that is over the size limit."""
    data = read_start(path, limit + 1)
    with located(path):
        check_file_size(len(data or b""), limit)
    return data


def read_start(path: Path, size: int) -> bytes | None:
    with explained(path, "read it"), located(path):
        try:
            if not stat.S_ISREG((status := path.stat()).st_mode):
                raise PersonaError("this is not a file", "give the path of a file")
            with path.open("rb") as file:
                # Asking for `size` bytes reserves them all, which is slow for a small file.
                data = file.read(min(size, status.st_size + 1))
                if len(data) > status.st_size:  # It has grown, or its system states no size.
                    data += file.read(size - len(data))
                return data
        except FileNotFoundError:
            return None


def signature(path: Path) -> tuple[int, ...] | None:
    """Return a value that changes whenever the file does, and is cheap enough to poll."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


@dataclass(frozen=True)
class Permissions:
    """The mode, owner and group to give a file. An id of -1 leaves that to the system."""

    mode: int
    uid: int = -1
    gid: int = -1

    @classmethod
    def of(cls, path: Path, is_private: bool = True) -> "Permissions":
        """Return those that a file has or, if it is missing, should get.

        A private file is closed to other users, apart from a group that it is shared with.
        """
        if not path.exists():
            mode = _PRIVATE if is_private else 0o644
            if _user_id() != 0:
                return cls(mode)
            # Under sudo, what is created belongs to the user whose folder it is in.
            folder = next(parent for parent in path.absolute().parents if parent.exists()).stat()
            return cls(mode, folder.st_uid, folder.st_gid)
        status = path.stat()
        mode = stat.S_IMODE(status.st_mode)
        if is_private:
            mode = _PRIVATE | (mode & 0o060 if _is_shared(status) else 0)
        return cls(mode, status.st_uid, status.st_gid)

    def for_folder(self) -> "Permissions":
        """Return them for a folder, which everyone who may read it may also enter."""
        return replace(self, mode=self.mode | (self.mode & 0o444) >> 2)

    def apply(self, path: Path) -> None:
        self.apply_ids(path)
        path.chmod(self.mode)

    def apply_ids(self, path: Path) -> None:
        if sys.platform != "win32":
            # A member of the group can set the group. Only root can also set the owner.
            with suppress(OSError):
                os.chown(path, -1, self.gid)
                os.chown(path, self.uid, -1)


def _user_id() -> int | None:
    return None if sys.platform == "win32" else os.geteuid()


def _is_shared(status: os.stat_result) -> bool:
    """Return whether a file is another user's, or has a group other than the user's own."""
    if sys.platform == "win32":
        return False
    return status.st_uid != os.geteuid() or status.st_gid not in (os.getegid(), status.st_uid)


def require_writable(path: Path) -> None:
    """Refuse a write-protected file. Replacing it would succeed, as that needs only its folder."""
    if not path.exists():
        return
    if not path.stat().st_mode & 0o222:
        raise PersonaError("the file is read-only", "allow writing with `chmod u+w`, then save", path=path)
    if not os.access(path, os.W_OK):
        raise PersonaError("you may not write to this file", "ask its owner, or work on a copy", path=path)


def is_replaceable(path: Path) -> bool:
    """Return whether a new file can take this one's place without splitting a hard link or changing ids."""
    if not path.exists():
        return True
    status = path.stat()
    if status.st_nlink > 1:
        return False
    if sys.platform == "win32" or os.geteuid() == 0:
        return True
    return status.st_uid == os.geteuid() and status.st_gid in (os.getegid(), *os.getgroups())


def make_folder(path: Path, is_private: bool = True) -> None:
    """Create a folder, and any missing above it."""
    if not path.is_dir():
        make_folder(path.parent, is_private)
        permissions = Permissions.of(path)
        path.mkdir(mode=0o700 if is_private else 0o777, exist_ok=True)
        permissions.apply_ids(path)


def fitted(name: str, room: int) -> str:
    """Return a name of at most `room` bytes, so that more can be added within the system's limit of 255."""
    data = os.fsencode(name)
    if len(data) <= room:
        return name
    return f"{data[: room - 9].decode(errors='ignore')}~{zlib.crc32(data):08x}"


def scratch_path(path: Path) -> Path:
    """Return a name to write under: hidden from runtimes, and fixed so that the next run can remove it."""
    return path.with_name(f".{fitted(path.name, 200)}.persona-tui.tmp")


def write_atomically(
    path: Path,
    data: bytes,
    *,
    permissions: Permissions | None = None,
    scratch: Path | None = None,
    mtime_ns: int | None = None,
) -> None:
    """Write to a scratch file, then rename that. Give `scratch` only while holding the folder's lock."""
    scratch = scratch or scratch_path(path.with_name(f"{path.name}.{os.getpid()}"))
    make_folder(path.parent)
    remove(scratch)
    try:
        descriptor = os.open(scratch, os.O_WRONLY | os.O_CREAT | os.O_EXCL | _BINARY, _PRIVATE)
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if mtime_ns is not None:
            os.utime(scratch, ns=(mtime_ns, mtime_ns))
        _copy_extended_attributes(path, scratch)
        (permissions or Permissions.of(path)).apply(scratch)
        scratch.replace(path)
    except BaseException:
        remove(scratch)
        raise
    _sync_folder(path.parent)


def _copy_extended_attributes(source: Path, target: Path) -> None:
    """They include the access control list, which decides who else may read and write the file."""
    if sys.platform == "linux":
        with suppress(OSError):  # The file is new, or its file system has none.
            for name in os.listxattr(source):
                with suppress(OSError):  # Only root can set some of them.
                    os.setxattr(target, name, os.getxattr(source, name))


def write_keeping_links(path: Path, data: bytes, permissions: Permissions, is_locked: bool = True) -> None:
    """Write a user's file: atomically or, if that would split a hard link or change its ids, in place."""
    if is_replaceable(path):
        write_atomically(
            path, data, permissions=permissions, scratch=scratch_path(path) if is_locked else None
        )
        return
    old = path.read_bytes()
    try:
        _overwrite(path, data)
    except OSError:
        _overwrite(path, old)  # It fits even on a full disk, as the file was not emptied first.
        raise


def _overwrite(path: Path, data: bytes) -> None:
    with path.open("r+b") as file:
        file.write(data)
        file.truncate()
        os.fsync(file.fileno())


def write_user_file(path: Path, data: bytes, *, is_locked: bool = False) -> None:
    """Write a file that is not a persona, through any link and keeping its permissions."""
    real = resolved(path)
    with explained(path, "write it"):
        if real.exists() and not real.is_file():
            raise PersonaError("this is not a file", "give the path of a file", path=path)
        require_writable(real)
        write_keeping_links(real, data, Permissions.of(real, is_private=False), is_locked)


def create_empty(path: Path, permissions: Permissions) -> None:
    """Create a file unless it exists."""
    with suppress(FileExistsError):
        os.close(os.open(path, os.O_RDONLY | os.O_CREAT | os.O_EXCL, _PRIVATE))
        permissions.apply(path)


def append_line(path: Path, line: str, permissions: Permissions) -> None:
    create_empty(path, permissions)
    with path.open("a+b") as file:
        # A line cut short by a crash must not run into this one.
        if file.tell() > 0:
            file.seek(-1, os.SEEK_END)
            if file.read(1) != b"\n":
                line = f"\n{line}"
        file.write(f"{line}\n".encode())


def remove(path: Path) -> None:
    """Delete a file that is no longer needed, ignoring any error."""
    with suppress(OSError):
        path.unlink()


def _sync_folder(path: Path) -> None:
    with suppress(OSError):  # Not every system can open a folder.
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


# One writer at a time. The system frees a lock if its holder is killed.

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
