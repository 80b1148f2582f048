"""Listing the files under one of a project's folders, within limits, and without leaving the project."""

import os
from collections import deque
from pathlib import Path

from persona_tui.formats.project_files import Listing
from persona_tui.model.file_signature import signature
from persona_tui.model.omissions import Omission, Reason
from persona_tui.store.disk import resolved

NEVER_SEARCHED = {".git", ".venv", "venv", "node_modules", "__pycache__", "site-packages"}
_MAX_FOLDERS = 2_000
_MAX_WATCHED_FOLDERS = 300


class FolderSearch:
    """With a `suffix`, it searches the whole project for nested instruction files that end so.

    It then skips hidden folders and links to folders.
    """

    def __init__(self, root: Path, suffix: str | None) -> None:
        self.signatures: dict[Path, object] = {}
        """Of the nearest folders. One changes when a file is added or removed."""
        self._root = root
        self._is_whole_project = suffix is not None
        self._suffix = suffix or ""
        self._files: list[Path] = []
        self._omissions: list[Omission] = []
        self._waiting: deque[Path] = deque()

    def run(self, start: Path) -> Listing:
        if is_folder(start):
            self._waiting.append(start)
        visited: set[Path] = set()
        # The nearest folders come first, so that the limit drops only the deepest.
        while self._waiting and len(visited) < _MAX_FOLDERS:
            folder = self._waiting.popleft()
            target = resolved(folder)
            if not target.is_relative_to(self._root):
                self._omit(folder, Reason.OUTSIDE)
            elif target not in visited:
                visited.add(target)
                self._list(folder)
        if self._waiting:
            self._omit(start, Reason.UNKNOWN, f"only its first {_MAX_FOLDERS:,} folders were searched")
        return Listing(sorted(self._files), self._omissions)

    def _list(self, folder: Path) -> None:
        if len(self.signatures) < _MAX_WATCHED_FOLDERS:
            self.signatures[folder] = signature(folder)
        try:
            with os.scandir(folder) as scan:
                entries = sorted(scan, key=lambda entry: entry.name)
        except OSError as error:
            self._omit(folder, Reason.UNREADABLE, error.strerror or "")
            return
        for entry in entries:
            if self._is_whole_project and entry.name.startswith("."):
                continue
            if self._is_searched_folder(entry):
                if entry.name not in NEVER_SEARCHED:
                    self._waiting.append(folder / entry.name)
            elif entry.name.endswith(self._suffix):
                self._files.append(folder / entry.name)

    def _is_searched_folder(self, entry: os.DirEntry[str]) -> bool:
        try:
            return entry.is_dir(follow_symlinks=not self._is_whole_project)
        except OSError:
            return False

    def _omit(self, folder: Path, reason: Reason, detail: str = "") -> None:
        name = Path(os.path.relpath(folder, self._root)).as_posix()
        self._omissions.append(Omission(f"{name}/", reason, detail))


def is_folder(path: Path) -> bool:
    try:
        return path.is_dir()
    except OSError:
        return False
