"""Writing files so that a crash leaves them whole."""

import os
import sys
import zlib
from contextlib import suppress
from pathlib import Path

from persona_tui.model.errors import PersonaError
from persona_tui.store.disk import explained, resolved
from persona_tui.store.permissions import (
    PRIVATE_FILE_MODE,
    PRIVATE_FOLDER_MODE,
    Permissions,
    is_replaceable,
    require_writable,
)

_BINARY = getattr(os, "O_BINARY", 0)  # Only Windows has it.
_PUBLIC_FOLDER_MODE = 0o777  # The umask applies.
_MAX_SCRATCH_STEM_BYTES = 200


def make_folder(path: Path, is_private: bool = True) -> None:
    """Create a folder, and any missing folders above it."""
    if path.is_dir():
        return
    make_folder(path.parent, is_private)
    permissions = Permissions.of(path)
    mode = PRIVATE_FOLDER_MODE if is_private else _PUBLIC_FOLDER_MODE
    path.mkdir(mode=mode, exist_ok=True)
    permissions.apply_ids(path)


def shortened_name(name: str, max_bytes: int) -> str:
    """Cut a file name so that a suffix fits in the limit of 255 bytes. A checksum keeps it unique."""
    data = os.fsencode(name)
    if len(data) <= max_bytes:
        return name
    checksum = f"~{zlib.crc32(data):08x}"
    return data[: max_bytes - len(checksum)].decode(errors="ignore") + checksum


def scratch_path(path: Path) -> Path:
    """Return a temporary name: hidden from runtimes, and fixed so that the next run can remove it."""
    return path.with_name(f".{shortened_name(path.name, _MAX_SCRATCH_STEM_BYTES)}.persona-tui.tmp")


def write_atomically(
    path: Path,
    data: bytes,
    *,
    permissions: Permissions | None = None,
    scratch: Path | None = None,
    mtime_ns: int | None = None,
) -> None:
    """Write to a scratch file, then rename it. Give `scratch` only while holding the folder's lock."""
    if scratch is None:
        scratch = scratch_path(path.with_name(f"{path.name}.{os.getpid()}"))
    make_folder(path.parent)
    remove(scratch)
    try:
        descriptor = os.open(scratch, os.O_WRONLY | os.O_CREAT | os.O_EXCL | _BINARY, PRIVATE_FILE_MODE)
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if mtime_ns is not None:
            os.utime(scratch, ns=(mtime_ns, mtime_ns))
        _copy_extended_attributes(path, scratch)
        if permissions is None:
            permissions = Permissions.of(path)
        permissions.apply(scratch)
        scratch.replace(path)
    except BaseException:
        remove(scratch)
        raise
    _sync_folder(path.parent)


def write_keeping_links(path: Path, data: bytes, permissions: Permissions, is_locked: bool = True) -> None:
    """Write atomically, or in place if replacing the file would lose its hard links, owner or group."""
    if is_replaceable(path):
        scratch = scratch_path(path) if is_locked else None
        write_atomically(path, data, permissions=permissions, scratch=scratch)
        return
    old_data = path.read_bytes()
    try:
        _overwrite(path, data)
    except OSError:
        _overwrite(path, old_data)  # It fits even on a full disk, as the file was not emptied first.
        raise


def write_user_file(path: Path, data: bytes, *, is_locked: bool = False) -> None:
    """Write a file that is not a persona. Follow any link, and keep the file's permissions."""
    real_path = resolved(path)
    with explained(path, "write it"):
        if real_path.exists() and not real_path.is_file():
            raise PersonaError("this is not a file", "give the path of a file", path=path)
        require_writable(real_path)
        write_keeping_links(real_path, data, Permissions.of(real_path, is_private=False), is_locked)


def create_empty(path: Path, permissions: Permissions) -> None:
    """Create a file unless it exists."""
    with suppress(FileExistsError):
        os.close(os.open(path, os.O_RDONLY | os.O_CREAT | os.O_EXCL, PRIVATE_FILE_MODE))
        permissions.apply(path)


def append_line(path: Path, line: str, permissions: Permissions) -> None:
    create_empty(path, permissions)
    with path.open("a+b") as file:
        # A line that a crash cut short must not run into this one.
        if file.tell() > 0:
            file.seek(-1, os.SEEK_END)
            if file.read(1) != b"\n":
                line = f"\n{line}"
        file.write(f"{line}\n".encode())


def remove(path: Path) -> None:
    """Delete a file that is no longer needed, ignoring any error."""
    with suppress(OSError):
        path.unlink()


def _overwrite(path: Path, data: bytes) -> None:
    with path.open("r+b") as file:
        file.write(data)
        file.truncate()
        os.fsync(file.fileno())


def _copy_extended_attributes(source: Path, target: Path) -> None:
    """The attributes include the access control list, which decides who else may read and write the file."""
    if sys.platform == "linux":
        with suppress(OSError):  # The file is new, or its file system has no attributes.
            for name in os.listxattr(source):
                with suppress(OSError):  # Only root can set some of them.
                    os.setxattr(target, name, os.getxattr(source, name))


def _sync_folder(path: Path) -> None:
    with suppress(OSError):  # Not every system can open a folder.
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
