"""A row in the table of a kind of file: which files it covers, and what their runtime makes of them."""

from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from pathlib import PurePath
from typing import NamedTuple

from persona_tui.formats.front_matter_keys import Key


class Source(NamedTuple):
    label: str
    """For a column or a menu, such as "Cursor rule"."""
    runtime: str | None
    """None if several runtimes load these files."""
    file_name: str
    """A glob for the file's name."""
    folders: tuple[str, ...] = ()
    """The file is somewhere under one of these, such as ".tool/rules". With none, it can be anywhere."""
    keys: tuple[Key, ...] = ()
    """The keys that are fields even in a file that lacks them."""
    mistaken_keys: Mapping[str, str] = {}
    """Keys that the runtime ignores, each with the key that the author probably meant."""
    reads_yaml: bool = True
    """False if the runtime reads no front matter, or reads it as something other than YAML."""
    has_imports: bool = False
    """True if the runtime reads in the file that an `@path` names."""
    byte_limit: int | None = None
    """How much of the file the runtime reads."""

    def covers(self, posix_path: str) -> bool:
        if self.folders and not any(f"/{folder}/" in f"/{posix_path}" for folder in self.folders):
            return False
        return fnmatchcase(posix_path.rpartition("/")[2], self.file_name)


def folders_of(sources: Iterable[Source]) -> tuple[str, ...]:
    folders: list[str] = []
    for source in sources:
        folders += source.folders
    return tuple(folders)


def first_covering(sources: Iterable[Source], path: PurePath) -> Source | None:
    posix_path = path.as_posix()
    for source in sources:
        if source.covers(posix_path):
            return source
    return None
