"""A repository's files at one moment, and a project within them. Nothing here reads the disk."""

import posixpath
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Protocol

from persona_tui.formats.project_files import Listing
from persona_tui.formats.settings.kinds import SettingsKind
from persona_tui.formats.settings.reading import SettingsFiles
from persona_tui.model.errors import PersonaError
from persona_tui.model.omissions import Reason, WithheldError


class Tree(Protocol):
    """Paths are from the repository's root. A link's path gives the files that it leads to."""

    root: Path

    @property
    def paths(self) -> Collection[str]: ...

    def paths_under(self, folder: str) -> list[str]: ...

    def paths_named(self, file_name: str) -> list[str]: ...

    def text(self, path: str) -> str | None:
        """Return a file's text, or None if it is missing or cannot be read."""

    def real_path(self, path: str) -> str:
        """Return the path without links."""


def joined(folder: str, written: str) -> str:
    """Return the path that `written` names from a folder. The root is an empty string."""
    path = posixpath.normpath(posixpath.join(folder, written))
    return "" if path == "." else path


def is_under(path: str, folder: str) -> bool:
    return not folder or path == folder or path.startswith(f"{folder}/")


class StoredProject:
    """The `ProjectFiles` of one folder of a tree."""

    def __init__(self, tree: Tree, folder: str) -> None:
        self._tree = tree
        self._folder = folder
        self._listings: dict[Path, Listing] = {}
        self.root = tree.root / folder
        above = [tree.root / parent for parent in reversed(PurePosixPath(folder).parents)]
        self.folders = [*above, self.root]

    def name(self, path: Path) -> str:
        """Return a path from the tree's root. One outside the tree stays absolute, so it names no file."""
        return joined("", path.as_posix().removeprefix(self._tree.root.as_posix().rstrip("/") + "/"))

    def watch(self, path: Path) -> None:
        """A tree never changes."""

    def exists(self, path: Path) -> bool:
        return self.name(path) in self._tree.paths

    def real_path(self, path: Path) -> Path:
        return self._tree.root / self._tree.real_path(self.name(path))

    def text(self, path: Path, within: Path, is_import: bool = False) -> str:
        return self.local_text(path)

    def local_text(self, path: Path) -> str:
        text = self._tree.text(self.name(path))
        if text is None:
            raise WithheldError(Reason.UNREADABLE)
        return text

    def files_under(self, folder: Path) -> Listing:
        if folder not in self._listings:
            names = self._tree.paths_under("" if folder == self._tree.root else self.name(folder))
            self._listings[folder] = Listing([self._tree.root / name for name in names], [])
        return self._listings[folder]

    def nested(self, file_name: str) -> Listing:
        files = []
        for name in self._tree.paths_named(file_name):
            subfolder = posixpath.dirname(name).removeprefix(self._folder)
            if is_under(name, self._folder) and subfolder and "/." not in f"/{subfolder}":
                files.append(self._tree.root / name)
        return Listing(files, [])

    def read_settings(self, _root: Path, kinds: Sequence[SettingsKind]) -> SettingsFiles:
        applied = []
        for kind in kinds:
            text = self._tree.text(joined(self._folder, kind.pattern))
            if text is not None and kind.interpret:
                with suppress(PersonaError):
                    applied.append(kind.read(kind.pattern, text))
        return SettingsFiles(tuple(applied))
