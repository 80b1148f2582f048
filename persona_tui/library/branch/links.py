"""Following a snapshot's links as a runtime would, but never out of the repository."""

import os
import posixpath
from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from persona_tui.formats.stored.names import may_load_from
from persona_tui.formats.stored.tree import joined
from persona_tui.store.history.git_trees import Mode, TreeEntry

_MAX_HOPS = 40
_MAX_LINKED_FILES = 50_000
_OUTSIDE = "it is a link out of the repository, which is never followed"
_DANGLING = "it is a link to something that git does not hold"
_TOO_MANY = "it is a link to too many files"


class Target(NamedTuple):
    """What a runtime finds at a path."""

    real_path: str
    """The entry that it is. For a link that was not followed, that is the link."""
    problem: str = ""
    """Why a link was not followed."""
    destination: str = ""
    """Where that link leads, through any other links."""


def paths_under(sorted_paths: Sequence[str], folder: str) -> list[str]:
    if not folder:
        return list(sorted_paths)
    # "0" is the character after the slash.
    return list(
        sorted_paths[bisect_left(sorted_paths, f"{folder}/") : bisect_left(sorted_paths, f"{folder}0")]
    )


class Links:
    def __init__(
        self, root: Path, entries: Mapping[str, TreeEntry], read: Callable[[str], bytes | None]
    ) -> None:
        self._root = root
        self._entries = entries
        self._read = read
        self._sorted_paths = sorted(entries)
        self._targets: dict[str, Target] = {}

    def targets(self) -> dict[str, Target]:
        """Return what is at each path. A link to a folder gives a path for each file in that folder."""
        links = [path for path, entry in self._entries.items() if entry.mode is Mode.LINK]
        # Those that a runtime loads come first, so that others cannot use up the limit.
        for link in sorted(links, key=lambda path: not may_load_from(path)):
            self._add(link, link, folders_entered=())
        for path, entry in self._entries.items():
            if entry.mode is not Mode.LINK:
                self._targets[path] = Target(path)
        return self._targets

    def _add(self, path: str, real_path: str, folders_entered: tuple[str, ...]) -> None:
        if self._entries[real_path].mode is not Mode.LINK:
            self._targets[path] = Target(real_path)
            return
        end = self.resolved(real_path)
        if _is_outside(end):
            self._targets[path] = Target(real_path, _OUTSIDE, end)
        elif end in self._entries and self._entries[end].mode is not Mode.LINK:
            self._targets[path] = Target(end)
        elif end not in folders_entered:
            self._add_folder(path, real_path, end, (*folders_entered, end))

    def _add_folder(self, path: str, link: str, folder: str, folders_entered: tuple[str, ...]) -> None:
        files = paths_under(self._sorted_paths, folder)
        if not files:
            self._targets[path] = Target(link, _DANGLING, folder)
        elif len(self._targets) + len(files) > _MAX_LINKED_FILES:
            self._targets[path] = Target(link, _TOO_MANY, folder)
        else:
            for file in files:
                self._add(f"{path}/{file.removeprefix(folder).lstrip('/')}", file, folders_entered)

    def resolved(self, path: str) -> str:
        """Return a path without links, as far as it stays in the repository. A loop ends at a link."""
        waiting = path.split("/")[::-1]
        current = ""
        hops = 0
        while waiting:
            current = joined(current, waiting.pop())
            if _is_outside(current):
                return "/".join([current, *reversed(waiting)])
            entry = self._entries.get(current)
            if entry is None or entry.mode is not Mode.LINK or hops == _MAX_HOPS:
                continue
            hops += 1
            written = os.fsdecode(self._read(current) or b"")
            current = posixpath.dirname(current)
            if posixpath.isabs(written):
                if not written.startswith(f"{self._root}/"):
                    return "/".join([written, *reversed(waiting)])
                current = ""
                written = written.removeprefix(f"{self._root}/")
            waiting += written.split("/")[::-1]
        return current


def _is_outside(path: str) -> bool:
    return path.partition("/")[0] == ".." or posixpath.isabs(path)
