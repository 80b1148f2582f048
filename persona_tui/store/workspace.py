"""A folder with `personas/<slug>/` in it."""

import itertools
import json
import os
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path

from persona_tui.formats import USER_FILE
from persona_tui.formats.bastion.roster import Roster
from persona_tui.formats.syntax.yaml_splice import Change
from persona_tui.formats.text import Encoding, decode
from persona_tui.model.errors import PersonaError, located
from persona_tui.model.fields import Values, items_of
from persona_tui.model.routing import BASE_WEIGHT, CURRENT_WEIGHT, DEFAULT_WEIGHT, SKILLS
from persona_tui.store.disk import read_file, write_user_file
from persona_tui.store.locations import PERSONAS
from persona_tui.store.lock import locked
from persona_tui.store.reader import PersonaReader

BASTION = "bastion"


@dataclass(frozen=True)
class Workspace:
    root: Path

    @classmethod
    def around(cls, persona: Path) -> "Workspace | None":
        collection = persona.parent.parent
        return cls(collection.parent) if collection.name == PERSONAS else None

    @classmethod
    def of_bastion(cls, file: PersonaReader, at: Path | None = None) -> "Workspace | None":
        workspace = cls.around(at or file.real_path)
        return workspace if workspace and file.format.name == BASTION and workspace.is_bastion else None

    @property
    def user_file(self) -> Path:
        return self.root / USER_FILE

    @property
    def is_bastion(self) -> bool:
        return os.path.isfile(self.user_file)  # noqa: PTH113 - it never raises.

    @property
    def skills_folder(self) -> Path:
        return self.root / "skills"

    def skills(self) -> list[str]:
        with suppress(OSError):
            return sorted(
                p.name for p in self.skills_folder.iterdir() if p.is_dir() and p.name[0] not in "._"
            )
        return []

    def require_skills(self, wanted: tuple[str, ...]) -> None:
        present = self.skills()
        if missing := [skill for skill in wanted if skill not in present]:
            hint = (
                f"choose from {', '.join(present)}"
                if present
                else "put it there first, as nothing is installed for you"
            )
            raise PersonaError(f"there is no skill {', '.join(missing)}", hint, path=self.skills_folder)

    def roster(self) -> Roster:
        return self._read()[0]

    def live_weight(self, slug: str) -> float | None:
        with located(self.user_file):
            return self.roster().live_weight(slug)

    def change_roster(self, change: Callable[[Roster], Roster]) -> None:
        with locked(self.root), located(self.user_file):
            roster, encoding = self._read()
            if (text := change(roster).text) != roster.text:
                write_user_file(self.user_file, encoding.encode(text), is_locked=True)

    def _read(self) -> tuple[Roster, Encoding]:
        with located(self.user_file):
            text, encoding = decode(read_file(self.user_file) or b"")
            if isinstance(roster := _parsed(text), PersonaError):
                raise copy(roster)
            return roster, encoding


@lru_cache(maxsize=1)
def _parsed(text: str) -> Roster | PersonaError:
    """Kept, sound or not, as routing and checking ask for it once for each persona."""
    try:
        return Roster(text)
    except PersonaError as error:
        return error


def free_name(slug: str, is_taken: Callable[[str], bool]) -> str:
    names = (slug if number == 1 else f"{slug}-{number}" for number in itertools.count(1))
    return next(name for name in names if not is_taken(name))


def keep_in_step(file: PersonaReader, was: Path, archived_entry: str | None) -> None:
    """After a Bastion persona has been saved, or has come here from `was`."""
    left, workspace = Workspace.of_bastion(file, was), Workspace.of_bastion(file)
    old, slug = was.parent.name, file.real_path.parent.name
    if left and left != workspace:
        left.change_roster(lambda roster: roster.without(old))
    document = file.read()
    if workspace is None or document is None or document.error:
        return
    values = document.values
    weight = values[BASE_WEIGHT] if isinstance(values[BASE_WEIGHT], float) else DEFAULT_WEIGHT
    changes: dict[str, Change] = {"slug": slug, "name": values["name"] or slug, "base_weight": weight}

    def change(roster: Roster) -> Roster:
        if left == workspace and old != slug and old in roster:
            roster = roster.without(slug)  # Left by a persona that was deleted by hand.
        known = old if left == workspace and old in roster else slug
        entry = roster.entry(known) or archived_entry or ""
        # From then on the live weight is Bastion's to change.
        live = weight if values[CURRENT_WEIGHT] is None else values[CURRENT_WEIGHT]
        return roster.with_entry(known, entry, changes if entry else {**changes, "current_weight": live})

    workspace.change_roster(change)
    _record_skills(file.real_path.with_name("skills.json"), slug, values)


def _record_skills(path: Path, slug: str, values: Values) -> None:
    """A skill that stays keeps its record, and so does any key that is not ours."""
    now, names = datetime.now(UTC).isoformat(timespec="seconds"), items_of(values[SKILLS])
    try:
        record = json.loads(read_file(path) or "{}")
        known = {skill["name"]: skill for skill in record.get("skills", [])}
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise PersonaError("this is not a list of skills", "fix or delete it", path=path) from error
    if (record.get("persona"), tuple(known)) != (slug, names):
        fresh = {"version": "local", "source": "local", "installed_at": now}
        skills = [known.get(name, {"name": name, **fresh}) for name in names]
        record |= {"persona": slug, "updated_at": now, "skills": skills}
        write_user_file(path, json.dumps(record, indent=2).encode() + b"\n", is_locked=True)
