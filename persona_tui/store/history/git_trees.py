"""Listing all that a commit or the working tree holds: files, links and submodules. No filter is run."""

import hashlib
import os
import re
import stat
from enum import Enum
from pathlib import Path
from typing import NamedTuple

from persona_tui.model.errors import PersonaError
from persona_tui.model.limits import MAX_IMAGE_BYTES
from persona_tui.model.patterns import lazy_pattern
from persona_tui.store.disk import read_start
from persona_tui.store.history import git
from persona_tui.store.history.git_command import git_fields, git_path, git_text, run_git

_SHA1_LENGTH = 40
_SPARSE_TAG = "S"
_INDEX_RECORD = lazy_pattern(
    r"(?P<tag>\S) (?P<mode>\d{6}) (?P<id>[0-9a-f]+) (?P<stage>\d)\t(?P<path>[^\0]+)\0"
    # Git does not promise this part. Without it, the file is read and compared.
    r"(?:  ctime: (?P<ctime>\d+:\d+)\n  mtime: (?P<mtime>\d+:\d+)\n[^\0]*?  size: (?P<size>\d+))?"
)
_SECOND_NS = 1_000_000_000


class Mode(Enum):
    FILE = "100644"
    EXECUTABLE = "100755"
    LINK = "120000"
    SUBMODULE = "160000"


class TreeEntry(NamedTuple):
    mode: Mode
    object_id: str
    """Its blob, or a submodule's commit. Empty for a file that differs from what git has stored."""
    repository: Path
    on_disk: Path | None = None
    """Where to read it, if it is in the working tree."""
    content: bytes | None = None
    """Its bytes, if they are neither in git nor on disk."""
    staged_id: str = ""
    """The blob in the index, for a file that may differ from it."""

    @property
    def is_regular_file(self) -> bool:
        return self.mode in (Mode.FILE, Mode.EXECUTABLE)


def commit_entries(top: Path, commit: str) -> dict[str, TreeEntry]:
    entries = {}
    for record in git_fields(top, "ls-tree", "-r", "-z", commit):
        if record:
            description, _, path = record.partition("\t")
            mode, _type, object_id = description.split()
            entries[path] = TreeEntry(Mode(mode), object_id, top)
    return entries


def working_entries(top: Path) -> dict[str, TreeEntry]:
    """Return what is tracked, or new and not ignored. What a sparse checkout omits is as staged."""
    entries = {}
    disk = _WorkingTree(top)
    index = os.fsdecode(run_git(top, "ls-files", "-z", "-t", "--stage", "--debug"))
    for record in _INDEX_RECORD.finditer(index):
        if entry := disk.tracked_entry(record):
            entries[record["path"]] = entry
    for name in git_fields(top, "ls-files", "-z", "--others", "--exclude-standard"):
        path = name.removesuffix("/")  # A repository inside this one is listed as a folder.
        if path and (entry := disk.untracked_entry(path)):
            entries[path] = entry
    return entries


class _WorkingTree:
    def __init__(self, top: Path) -> None:
        self._top = top
        self._has_executable_bits = git_text(top, "config", "--type=bool", "core.fileMode") != "false"
        index_status = _status(top / git_path(top, "rev-parse", "--git-path", "index"))
        self._indexed_at = index_status.st_mtime_ns if index_status else 0
        self._real_folders = {"": True}

    def tracked_entry(self, record: re.Match[str]) -> TreeEntry | None:
        staged = TreeEntry(Mode(record["mode"]), record["id"], self._top)
        status = self._status(record["path"])
        if status is None:
            return staged if record["tag"] == _SPARSE_TAG else None
        file = self._top / record["path"]
        if stat.S_ISDIR(status.st_mode):
            return self._submodule(file, staged.object_id) if staged.mode is Mode.SUBMODULE else None
        if self._is_as_staged(record, status):
            return staged._replace(on_disk=file)
        mode = _mode_of(status)
        if not self._has_executable_bits and mode is not Mode.LINK and staged.mode is not Mode.SUBMODULE:
            mode = staged.mode
        staged_id = staged.object_id if record["stage"] == "0" else ""
        return TreeEntry(mode, "", self._top, file, staged_id=staged_id)

    def untracked_entry(self, path: str) -> TreeEntry | None:
        status = self._status(path)
        if status is None:
            return None
        if stat.S_ISDIR(status.st_mode):
            return self._submodule(self._top / path, "")
        return TreeEntry(_mode_of(status), "", self._top, self._top / path)

    def _submodule(self, folder: Path, staged_commit: str) -> TreeEntry:
        if not is_checkout(folder):
            return TreeEntry(Mode.SUBMODULE, staged_commit, self._top)
        return TreeEntry(Mode.SUBMODULE, git.commit_of(folder, "HEAD"), self._top, folder)

    def _status(self, path: str) -> os.stat_result | None:
        if not self._is_real_folder(path.rpartition("/")[0]):
            return None
        return _status(f"{self._top}/{path}")

    def _is_real_folder(self, folder: str) -> bool:
        """A link may have taken a tracked folder's place. The files behind it are not the tracked ones."""
        if folder not in self._real_folders:
            status = self._status(folder)
            self._real_folders[folder] = status is not None and stat.S_ISDIR(status.st_mode)
        return self._real_folders[folder]

    def _is_as_staged(self, record: re.Match[str], status: os.stat_result) -> bool:
        """Go by times and size, as git does. Those prove nothing for a file as new as the index."""
        if record["stage"] != "0" or status.st_mtime_ns >= self._indexed_at:
            return False
        actual = (_timestamp(status.st_ctime_ns), _timestamp(status.st_mtime_ns), str(status.st_size))
        return record.group("ctime", "mtime", "size") == actual


def is_checkout(folder: Path) -> bool:
    return os.path.lexists(folder / ".git") and os.path.realpath(folder) == str(folder)


def is_blob_of(content: bytes, blob: str) -> bool:
    """Return whether a file's bytes are those of a blob. Git may have stored CRLF line endings as LF."""
    algorithm = "sha1" if len(blob) == _SHA1_LENGTH else "sha256"
    for variant in (content, content.replace(b"\r\n", b"\n")):
        if hashlib.new(algorithm, b"blob %d\0%s" % (len(variant), variant)).hexdigest() == blob:
            return True
    return False


def read_on_disk(file: Path, size: int = MAX_IMAGE_BYTES) -> bytes | None:
    """Return the start of what git would store, which for a link is its target. None if that fails."""
    try:
        if file.is_symlink():
            return os.fsencode(file.readlink())
        return read_start(file, size)
    except (PersonaError, OSError):
        return None


def _status(path: Path | str) -> os.stat_result | None:
    try:
        return os.lstat(path)
    except OSError:
        return None


def _mode_of(status: os.stat_result) -> Mode:
    if stat.S_ISLNK(status.st_mode):
        return Mode.LINK
    return Mode.EXECUTABLE if status.st_mode & stat.S_IXUSR else Mode.FILE


def _timestamp(nanoseconds: int) -> str:
    seconds, rest = divmod(nanoseconds, _SECOND_NS)
    return f"{seconds}:{rest}"
