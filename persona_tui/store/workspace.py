"""A workspace: a folder with `personas/<slug>/` in it, and perhaps skills and a runtime's roster."""

import os
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from persona_tui.formats.base import Format
from persona_tui.formats.layout import PERSONAS
from persona_tui.formats.registry import registered
from persona_tui.formats.roster import Roster
from persona_tui.model.encoding import Encoding
from persona_tui.model.errors import PersonaError, located
from persona_tui.store.disk import read_file
from persona_tui.store.locks import locked
from persona_tui.store.reader import PersonaReader
from persona_tui.store.writing import write_user_file
from persona_tui.syntax.decoding import decode_file
from persona_tui.syntax.encoder import encode_text


@dataclass(frozen=True)
class Workspace:
    root: Path

    @classmethod
    def around(cls, persona: Path) -> "Workspace | None":
        """Return the workspace that a persona's main file is in, if any."""
        collection = persona.parent.parent
        if collection.name != PERSONAS:
            return None
        return cls(collection.parent)

    def roster_file(self, persona_format: Format | type[Format]) -> "RosterFile | None":
        """Return where this format's runtime keeps its roster, if it keeps one. The file may be missing."""
        if persona_format.workspace is None:
            return None
        roster_class = persona_format.workspace.roster
        return RosterFile(self.root / roster_class.file_name, roster_class)

    def runtime(self) -> type[Format] | None:
        """Return the format whose roster is in this workspace, if there is one."""
        for format_class in registered():
            roster = self.roster_file(format_class)
            if roster and roster.exists:
                return format_class
        return None

    @property
    def skills_folder(self) -> Path:
        return self.root / "skills"

    def skills(self) -> list[str]:
        """Return the names of the skills in this workspace."""
        with suppress(OSError):
            names = [path.name for path in self.skills_folder.iterdir() if path.is_dir()]
            return sorted(name for name in names if not name.startswith((".", "_")))
        return []

    def require_skills(self, wanted: tuple[str, ...]) -> None:
        present = self.skills()
        missing = [skill for skill in wanted if skill not in present]
        if not missing:
            return
        hint = "put it there first, as nothing is installed for you"
        if present:
            hint = f"choose from {', '.join(present)}"
        raise PersonaError(f"there is no skill {', '.join(missing)}", hint, path=self.skills_folder)


@dataclass(frozen=True)
class RosterFile:
    """The file in which a runtime lists the personas of a workspace."""

    path: Path
    roster_class: type[Roster]

    @classmethod
    def of(cls, file: PersonaReader, at: Path | None = None) -> "RosterFile | None":
        """Return the roster that lists a persona, or that would if its main file were `at`."""
        workspace = Workspace.around(at or file.real_path)
        if workspace is None:
            return None
        roster = workspace.roster_file(file.format)
        return roster if roster and roster.exists else None

    @property
    def exists(self) -> bool:
        return os.path.isfile(self.path)  # noqa: PTH113 - it never raises.

    def read(self) -> Roster:
        roster, _encoding = self._read_with_encoding()
        return roster

    def live_weight(self, slug: str) -> float | None:
        with located(self.path):
            return self.read().live_weight(slug)

    def change(self, edit: Callable[[Roster], Roster]) -> None:
        """Apply an edit under the folder's lock. Nothing is written if it changes nothing."""
        with locked(self.path.parent), located(self.path):
            roster, encoding = self._read_with_encoding()
            new_text = edit(roster).text
            if new_text != roster.text:
                write_user_file(self.path, encode_text(new_text, encoding), is_locked=True)

    def _read_with_encoding(self) -> tuple[Roster, Encoding]:
        text, encoding = decode_file(read_file(self.path) or b"", self.path)
        with located(self.path):
            result = _parse_roster(self.roster_class, text)
            if isinstance(result, PersonaError):
                raise copy(result)  # The cached error must not get this path.
        return result, encoding


@lru_cache(maxsize=1)
def _parse_roster(roster_class: Callable[[str], Roster], text: str) -> Roster | PersonaError:
    """The result is cached, even an error, as routing and checking read the roster for each persona."""
    try:
        return roster_class(text)
    except PersonaError as error:
        return error


def free_name(slug: str, is_taken: Callable[[str], bool]) -> str:
    """Return the first of `slug`, `slug-2`, `slug-3` and so on that is not taken."""
    name = slug
    number = 1
    while is_taken(name):
        number += 1
        name = f"{slug}-{number}"
    return name
