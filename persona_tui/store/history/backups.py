"""Backups as Missy keeps them: the last five states of a file, in `persona.d` beside it."""

import re
from datetime import datetime
from pathlib import Path

from persona_tui.store.disk import (
    Permissions,
    explained,
    fitted,
    read_file,
    remove,
    scratch_path,
    write_atomically,
)

FOLDER = "persona.d"
KEPT = 5
_STAMP = "%Y%m%d_%H%M%S"


class Backups:
    def __init__(self, file: Path) -> None:
        self.file = file
        self.folder = file.parent / FOLDER
        self.scratch = scratch_path(self.folder / file.name)
        self.prefix = f"{fitted(file.name, 236)}."
        self._name = re.compile(re.escape(self.prefix) + r"([0-9]{8}_[0-9]{6})(?:_([0-9]+))?")

    def paths(self) -> list[Path]:
        """Return them oldest first: by name, because copying or touching a file changes its mtime."""
        with explained(self.folder, "list the backups"):
            found = list(self.folder.iterdir()) if self.folder.is_dir() else []
            return sorted((p for p in found if self._name.fullmatch(p.name) and p.is_file()), key=self._order)

    def newest(self) -> tuple[Path, bytes] | None:
        paths = self.paths()
        data = read_file(paths[-1]) if paths else None
        return None if data is None else (paths[-1], data)

    def next_path(self) -> Path:
        """Return a name that sorts last, even if the clock has gone back."""
        stamp, clash = datetime.now().strftime(_STAMP), 0
        if (existing := self.paths()) and (newest := self._order(existing[-1]))[0] >= stamp:
            stamp, clash = newest[0], newest[1] + 1
        return self.folder / f"{self.prefix}{stamp}{f'_{clash}' if clash else ''}"

    def write(self, name: str, data: bytes) -> None:
        """Missy orders backups by mtime, so each keeps the file's, raised if need be to stay in order."""
        with explained(self.folder, "write a backup"):
            mtime = max(
                [self.file.stat().st_mtime_ns, *(p.stat().st_mtime_ns + 1_000_000 for p in self.paths())]
            )
            permissions = Permissions.of(self.file)
            if not self.folder.is_dir():
                self.folder.mkdir(mode=0o700)
                permissions.for_folder().apply(self.folder)
            write_atomically(
                self.folder / name, data, permissions=permissions, scratch=self.scratch, mtime_ns=mtime
            )

    def prune(self) -> None:
        for path in self.paths()[:-KEPT]:
            remove(path)

    def saved_at(self, path: Path) -> float:
        """Return when a backup's text was saved: its mtime, unless that is after the time in its name."""
        mtime = path.stat().st_mtime
        try:
            replaced = datetime.strptime(self._order(path)[0], _STAMP).timestamp()
        except (ValueError, OverflowError, OSError):
            return mtime
        return mtime if mtime < replaced + 1 else replaced

    def _order(self, path: Path) -> tuple[str, int]:
        found = self._name.fullmatch(path.name)
        assert found
        return found[1], int(found[2] or 0)
