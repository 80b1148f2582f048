"""The mode, owner and group of the files that we write."""

import os
import stat
import sys
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from persona_tui.model.errors import PersonaError

PRIVATE_FILE_MODE = 0o600
PRIVATE_FOLDER_MODE = 0o700
_PUBLIC_FILE_MODE = 0o644
_GROUP_READ_WRITE_BITS = 0o060
_READ_BITS = 0o444
_WRITE_BITS = 0o222
_UNCHANGED_ID = -1


@dataclass(frozen=True)
class Permissions:
    """The mode, owner and group to give a file. By default the system chooses the owner and group."""

    mode: int
    uid: int = _UNCHANGED_ID
    gid: int = _UNCHANGED_ID

    @classmethod
    def of(cls, path: Path, is_private: bool = True) -> "Permissions":
        """Return the permissions that a file has or, if it is missing, should get.

        A private file is closed to other users, apart from a group that it is shared with.
        """
        if not path.exists():
            return cls._for_new_file(path, is_private)
        status = path.stat()
        if not is_private:
            mode = stat.S_IMODE(status.st_mode)
        elif _is_shared(status):
            mode = PRIVATE_FILE_MODE | (status.st_mode & _GROUP_READ_WRITE_BITS)
        else:
            mode = PRIVATE_FILE_MODE
        return cls(mode, status.st_uid, status.st_gid)

    @classmethod
    def _for_new_file(cls, path: Path, is_private: bool) -> "Permissions":
        mode = PRIVATE_FILE_MODE if is_private else _PUBLIC_FILE_MODE
        if not _is_root():
            return cls(mode)
        # Under sudo, a new file belongs to the owner of the folder that it goes in.
        folder = path.absolute().parent
        while not folder.exists():
            folder = folder.parent
        status = folder.stat()
        return cls(mode, status.st_uid, status.st_gid)

    def for_folder(self) -> "Permissions":
        """Return the same permissions for a folder: whoever may read it may also enter it."""
        execute_bits = (self.mode & _READ_BITS) >> 2
        return replace(self, mode=self.mode | execute_bits)

    def apply(self, path: Path) -> None:
        self.apply_ids(path)
        path.chmod(self.mode)

    def apply_ids(self, path: Path) -> None:
        if sys.platform != "win32":
            # A member of the group can set the group. Only root can also set the owner.
            with suppress(OSError):
                os.chown(path, _UNCHANGED_ID, self.gid)
                os.chown(path, self.uid, _UNCHANGED_ID)


def require_writable(path: Path) -> None:
    """Refuse a write-protected file. Replacing it would succeed, as that only needs a writable folder."""
    if not path.exists():
        return
    if not path.stat().st_mode & _WRITE_BITS:
        raise PersonaError("the file is read-only", "allow writing with `chmod u+w`, then save", path=path)
    if not os.access(path, os.W_OK):
        raise PersonaError("you may not write to this file", "ask its owner, or work on a copy", path=path)


def is_replaceable(path: Path) -> bool:
    """Return whether a new file can replace this one and keep its hard links, owner and group."""
    if not path.exists():
        return True
    status = path.stat()
    if status.st_nlink > 1:
        return False
    if sys.platform == "win32" or _is_root():
        return True
    return status.st_uid == os.geteuid() and status.st_gid in (os.getegid(), *os.getgroups())


def _is_root() -> bool:
    return sys.platform != "win32" and os.geteuid() == 0


def _is_shared(status: os.stat_result) -> bool:
    """Return whether a file is another user's, or has a group other than the user's own."""
    if sys.platform == "win32":
        return False
    return status.st_uid != os.geteuid() or status.st_gid not in (os.getegid(), status.st_uid)
