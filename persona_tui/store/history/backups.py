"""Backups as Missy keeps them: the last five states of a file, in `persona.d` beside it."""

import re
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from persona_tui.store.disk import explained, read_file
from persona_tui.store.permissions import PRIVATE_FOLDER_MODE, Permissions
from persona_tui.store.writing import remove, scratch_path, shortened_name, write_atomically

FOLDER = "persona.d"
KEPT = 5
_TIMESTAMP_FORMAT = "%Y%m%d_%H%M%S"
_SUFFIX_PATTERN = r"(?P<timestamp>[0-9]{8}_[0-9]{6})(?:_(?P<counter>[0-9]+))?"
_MAX_STEM_BYTES = 236
_MILLISECOND_NS = 1_000_000


class _Suffix(NamedTuple):
    """The end of a backup's name, which gives its order."""

    timestamp: str
    counter: int
    """It tells apart the backups of one second. The first has none, which counts as 0."""

    def __str__(self) -> str:
        return f"{self.timestamp}_{self.counter}" if self.counter else self.timestamp


def backed_up_files(folder: Path) -> list[Path]:
    """Return the files in a folder that have backups, also those that have been deleted since."""
    names = set()
    for backup in folder.glob(f"{FOLDER}/*"):
        name, _, suffix = backup.name.rpartition(".")
        if name and re.fullmatch(_SUFFIX_PATTERN, suffix):
            names.add(name)
    return [folder / name for name in sorted(names)]


class Backups:
    def __init__(self, file: Path) -> None:
        self.file = file
        self.folder = file.parent / FOLDER
        self.scratch = scratch_path(self.folder / file.name)
        self.prefix = f"{shortened_name(file.name, _MAX_STEM_BYTES)}."
        self._name_pattern = re.compile(re.escape(self.prefix) + _SUFFIX_PATTERN)

    def paths(self) -> list[Path]:
        """Return the backups, oldest first. They go by name, as copying a file changes its mtime."""
        with explained(self.folder, "list the backups"):
            if not self.folder.is_dir():
                return []
            return sorted(filter(self._is_backup, self.folder.iterdir()), key=self._suffix)

    def newest(self) -> tuple[Path, bytes] | None:
        """Return the path and the bytes of the newest backup, if there is one."""
        paths = self.paths()
        if not paths:
            return None
        data = read_file(paths[-1])
        return None if data is None else (paths[-1], data)

    def next_path(self) -> Path:
        """Return a name that sorts last, even if the clock has gone back."""
        suffix = _Suffix(datetime.now().strftime(_TIMESTAMP_FORMAT), 0)
        if paths := self.paths():
            newest = self._suffix(paths[-1])
            suffix = max(suffix, _Suffix(newest.timestamp, newest.counter + 1))
        return self.folder / f"{self.prefix}{suffix}"

    def write(self, name: str, data: bytes) -> None:
        with explained(self.folder, "write a backup"):
            # Missy orders backups by mtime. Each gets the file's, raised if need be to keep the order.
            mtime_ns = self.file.stat().st_mtime_ns
            for path in self.paths():
                mtime_ns = max(mtime_ns, path.stat().st_mtime_ns + _MILLISECOND_NS)
            permissions = Permissions.of(self.file)
            if not self.folder.is_dir():
                self.folder.mkdir(mode=PRIVATE_FOLDER_MODE)
                permissions.for_folder().apply(self.folder)
            write_atomically(
                self.folder / name, data, permissions=permissions, scratch=self.scratch, mtime_ns=mtime_ns
            )

    def prune(self) -> None:
        for path in self.paths()[:-KEPT]:
            remove(path)

    def saved_at(self, path: Path) -> float:
        """Return when a backup's text was saved: its mtime, unless that is after the time in its name."""
        mtime = path.stat().st_mtime
        try:
            replaced_at = datetime.strptime(self._suffix(path).timestamp, _TIMESTAMP_FORMAT).timestamp()
        except (ValueError, OverflowError, OSError):
            return mtime
        return mtime if mtime < replaced_at + 1 else replaced_at

    def _is_backup(self, path: Path) -> bool:
        return self._name_pattern.fullmatch(path.name) is not None and path.is_file()

    def _suffix(self, path: Path) -> _Suffix:
        match = self._name_pattern.fullmatch(path.name)
        assert match
        return _Suffix(match["timestamp"], int(match["counter"] or 0))
