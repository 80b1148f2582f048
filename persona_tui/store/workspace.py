"""A workspace: a folder with `personas/<slug>/` in it, and perhaps skills and a runtime's roster."""

import itertools
import os
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from persona_tui.formats.base import PERSONAS, Format
from persona_tui.formats.registry import registered
from persona_tui.formats.roster import Roster
from persona_tui.model.encoding import Encoding
from persona_tui.model.errors import PersonaError, located
from persona_tui.store.disk import read_file
from persona_tui.store.locks import locked
from persona_tui.store.reader import PersonaReader
from persona_tui.store.writing import write_user_file
from persona_tui.syntax.decoding import decode_file


@dataclass(frozen=True)
class Workspace:
    root: Path

    @classmethod
    def around(cls, persona: Path) -> "Workspace | None":
        collection = persona.parent.parent
        return cls(collection.parent) if collection.name == PERSONAS else None

    def roster_file(self, format: Format | type[Format]) -> "RosterFile | None":
        """Return where this format's runtime keeps its roster, if it keeps one. The file may be missing."""
        if format.workspace is None:
            return None
        roster = format.workspace.roster
        return RosterFile(self.root / roster.file_name, roster)

    def runtime(self) -> type[Format] | None:
        """Return the format whose roster is in this workspace, if there is one."""
        for kind in registered():
            if (roster := self.roster_file(kind)) and roster.exists:
                return kind
        return None

    @property
    def skills_folder(self) -> Path:
        return self.root / "skills"

    def skills(self) -> list[str]:
        with suppress(OSError):
            folders = (path for path in self.skills_folder.iterdir() if path.is_dir())
            return sorted(path.name for path in folders if path.name[0] not in "._")
        return []

    def require_skills(self, wanted: tuple[str, ...]) -> None:
        present = self.skills()
        if missing := [skill for skill in wanted if skill not in present]:
            hint = "put it there first, as nothing is installed for you"
            if present:
                hint = f"choose from {', '.join(present)}"
            raise PersonaError(f"there is no skill {', '.join(missing)}", hint, path=self.skills_folder)


@dataclass(frozen=True)
class RosterFile:
    path: Path
    kind: type[Roster]

    @classmethod
    def of(cls, file: PersonaReader, at: Path | None = None) -> "RosterFile | None":
        """Return the roster that lists a persona, or that would if its main file were `at`."""
        workspace = Workspace.around(at or file.real_path)
        roster = workspace.roster_file(file.format) if workspace else None
        return roster if roster and roster.exists else None

    @property
    def exists(self) -> bool:
        return os.path.isfile(self.path)  # noqa: PTH113 - it never raises.

    def read(self) -> Roster:
        return self._read()[0]

    def live_weight(self, slug: str) -> float | None:
        with located(self.path):
            return self.read().live_weight(slug)

    def change(self, change: Callable[[Roster], Roster]) -> None:
        with locked(self.path.parent), located(self.path):
            roster, encoding = self._read()
            if (text := change(roster).text) != roster.text:
                write_user_file(self.path, encoding.encode(text), is_locked=True)

    def _read(self) -> tuple[Roster, Encoding]:
        text, encoding = decode_file(read_file(self.path) or b"", self.path)
        with located(self.path):
            if isinstance(roster := _parsed(self.kind, text), PersonaError):
                raise copy(roster)
        return roster, encoding


@lru_cache(maxsize=1)
def _parsed(kind: Callable[[str], Roster], text: str) -> Roster | PersonaError:
    """Cached, error included, as routing and checking ask for the roster once for each persona."""
    try:
        return kind(text)
    except PersonaError as error:
        return error


def free_name(slug: str, is_taken: Callable[[str], bool]) -> str:
    names = (slug if number == 1 else f"{slug}-{number}" for number in itertools.count(1))
    return next(name for name in names if not is_taken(name))


def needs_update(file: PersonaReader) -> bool:
    """Return whether a save must update other files, which it does only within a workspace."""
    return RosterFile.of(file) is not None


def update_workspace(file: PersonaReader, old_path: Path, archived_entry: str | None) -> None:
    """Update the roster and the generated files of a persona that was saved, or has moved from `old_path`."""
    old_roster, roster = RosterFile.of(file, old_path), RosterFile.of(file)
    old_slug, slug = old_path.parent.name, file.real_path.parent.name
    if old_roster and old_roster != roster:
        old_roster.change(lambda listed: listed.without(old_slug))
    document = file.read()
    if roster is None or file.format.workspace is None or document is None or document.error:
        return
    listed_as = old_slug if old_roster == roster else slug
    roster.change(lambda listed: listed.with_persona(slug, document.values, listed_as, archived_entry))
    for name, generate in file.format.workspace.generated.items():
        path = file.real_path.with_name(name)
        with located(path):
            data = generate(read_file(path), file.slug(document.values), document.values)
        if data is not None:
            write_user_file(path, data, is_locked=True)
