"""The list of personas. Finding likely files is quick; reading them comes after, one at a time."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from persona_tui.formats import ETHOS_YAML, FILE_NAME, PROSE_SUFFIXES, SOUL, YAML_SUFFIXES, detect
from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import items_of
from persona_tui.model.routing import DOMAINS, KEYWORDS
from persona_tui.model.text import numbered_name, unaccented
from persona_tui.store.clues import probe_file
from persona_tui.store.library.archive import ARCHIVE, is_archived
from persona_tui.store.library.recent import recent_paths
from persona_tui.store.locations import (
    FOLDER_FILES,
    PERSONAS,
    data_folder,
    expanded,
    library_folder,
    persona_path,
)
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.reader import COLLECTIONS, PersonaReader

_SUFFIXES = (*PROSE_SUFFIXES, *YAML_SUFFIXES, ".json", ".png")
_SURE_NAMES = (FILE_NAME, SOUL, "Modelfile")
_SEARCHED = ("description", "profile.role", DOMAINS, KEYWORDS)
_SKIPPED = {"node_modules", "__pycache__", "site-packages", "venv", "vendor", "target", "dist", "persona.d"}
_HIDDEN_HOMES = {ARCHIVE, ".claude", ".ethos", ".hermes", ".missy", ".openclaw"}


@dataclass(frozen=True)
class LibraryEntry:
    path: Path
    origin: str
    """Why it is listed: `folder`, `library`, `missy` or `recent`."""
    file: PersonaReader | None = None
    document: Document | None = None
    """None until it is read, and if it is broken."""
    error: PersonaError | None = None
    signature: object = None

    @property
    def is_sure(self) -> bool:
        """Whether it is a persona, whatever it holds."""
        name, folder = self.path.name, self.path.parent
        is_placed = folder.parent.name in COLLECTIONS and name in FOLDER_FILES and name not in ETHOS_YAML
        is_known = self.origin == "recent" or folder.name == ARCHIVE or self.file is not None
        return name in _SURE_NAMES or is_placed or is_known

    @property
    def is_read(self) -> bool:
        return bool(self.document or self.error)

    @cached_property
    def words(self) -> str:
        """What a search looks through, besides its name."""
        values = self.document.values if self.document else {}
        told = (item for name in _SEARCHED for item in items_of(values.get(name)))
        kind = self.file.format.name if self.file else ""
        return unaccented(" ".join([self.slug, kind, self.path.name, *told])[:2000])

    @cached_property
    def is_archived(self) -> bool:
        return is_archived(self.file) if self.file else ARCHIVE in self.path.parts[-4:]

    @cached_property
    def slug(self) -> str:
        if self.file:
            return self.file.slug(self.document.values if self.document else {})
        return self.path.parent.name if self.path.name in FOLDER_FILES else self.path.stem

    @cached_property
    def name(self) -> str:
        return " ".join(str((self.document and self.document.values.get("name")) or self.slug).split())

    @cached_property
    def label(self) -> str:
        return numbered_name(self.name, self.slug)

    def read(self) -> "LibraryEntry | None":
        """None if it turns out to be no persona. It is read again only if it has changed."""
        if self.file and self.signature == self.file.signature:
            return self
        file = None
        try:
            probe = probe_file(self.path)
            format = detect.recognised(probe) or (detect.detected(probe) if self.is_sure else None)
            if format is None or not (file := PersonaReader(self.path, format)).exists:
                return None
            file = PersonaFile(self.path, format) if file.is_unsettled else file
            signature = file.signature
            return LibraryEntry(file.path, self.origin, file, file.load(), None, signature)
        except PersonaError as error:
            is_listed = file or (self.is_sure and not isinstance(error, detect.NotAPersonaError))
            broken = replace(
                self, path=file.path if file else self.path, file=file, document=None, error=error
            )
            return broken if is_listed else None


def is_collection(given: str | None) -> bool:
    """Whether a PATH means a folder of personas, rather than one persona's own."""
    if given is None or not (folder := expanded(given)).is_dir():
        return False
    path = persona_path(folder)
    if not (os.path.lexists(path) and (own := LibraryEntry(path, "folder").read())):
        return True
    # A SOUL.md or a Modelfile at the root of a repository must not hide the others in it.
    others = (one for one in read_all(under(folder)) if one.path != own.path)
    return path.name != FILE_NAME and ((folder / PERSONAS).is_dir() or any(others))


def require_folder(given: str) -> Path:
    folder = expanded(given)
    if not os.path.isdir(folder):  # noqa: PTH112 - it never raises.
        raise PersonaError("there is no such folder", "check the path", path=folder)
    return Path(os.path.realpath(folder))


def under(folder: Path, origin: str = "folder", is_deep: bool = True) -> Iterator[LibraryEntry]:
    """Files that may be personas, not yet read. Links to folders are followed only within a collection."""
    for parent, folders, names in os.walk(folder):
        here = Path(parent)
        searched = (name for name in folders if here.name in COLLECTIONS or not _is_skipped(name))
        folders[:] = sorted(searched) if is_deep else []
        for name in sorted(names):
            if name[0] != "." and (name.lower().endswith(_SUFFIXES) or "modelfile" in name.lower()):
                yield LibraryEntry(here / name, origin)
        linked = (here / name for name in folders if here.name in COLLECTIONS and os.path.islink(here / name))  # noqa: PTH114
        yield from (LibraryEntry(persona_path(link), origin) for link in linked)


def likely(folder: Path | None, opened: Iterable[LibraryEntry] = ()) -> Iterator[LibraryEntry]:
    """All that the library may list, not yet read."""
    yield from under(folder) if folder else ()
    yield from under(library_folder(), "library")
    yield from under(Path(os.path.realpath(data_folder())) / ARCHIVE, "library")
    elsewhere = [
        LibraryEntry(Path.home() / ".missy" / FILE_NAME, "missy"),
        *(LibraryEntry(p, "recent") for p in recent_paths()),
    ]
    yield from (one for one in [*elsewhere, *opened] if os.path.lexists(one.path))


def read_all(found: Iterable[LibraryEntry]) -> Iterator[LibraryEntry]:
    """The personas among them, each once."""
    seen: set[str] = set()
    for one in found:
        if os.path.realpath(one.path) not in seen and (listed := one.read()):
            if (real := os.path.realpath(listed.path)) not in seen:
                yield listed
            seen |= {real, *map(os.path.realpath, listed.file.paths.values() if listed.file else ())}


def _is_skipped(folder: str) -> bool:
    return folder in _SKIPPED or (folder.startswith(".") and folder not in _HIDDEN_HOMES)
