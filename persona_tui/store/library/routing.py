"""The personas that a message is routed among."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from persona_tui.formats import SOUL, USER_FILE
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Values
from persona_tui.model.routing import KEYWORDS
from persona_tui.routing import matching, semantic
from persona_tui.routing.matching import Candidate
from persona_tui.store.library.archive import is_archived
from persona_tui.store.library.listing import LibraryEntry, read_all, under
from persona_tui.store.locations import PERSONAS, library_folder
from persona_tui.store.reader import PersonaReader
from persona_tui.store.settings import load_settings
from persona_tui.store.workspace import Workspace

INSTALL_SEMANTIC = 'run `pip install ".[semantic]"` in the clone'
BASE_PERSONALITY = "There are no personas here, so the base personality answers"


@dataclass(frozen=True)
class RoutingPool:
    members: Mapping[Path, Candidate]
    """By real path."""
    live_weights: Mapping[Path, float | None]
    problems: tuple[PersonaError, ...]
    """What could not be read, and so is left out."""

    @classmethod
    def of(cls, personas: Iterable[LibraryEntry]) -> "RoutingPool":
        members, weights, problems = {}, dict[Path, float | None](), []
        for one in personas:
            if one.is_archived or _is_base_personality(one.path):
                continue
            if one.error or not (one.file and one.document):
                if one.error:
                    problems.append(one.error)
                continue
            path = one.file.real_path
            try:
                workspace = Workspace.of_bastion(one.file)
                weights[path] = workspace.live_weight(path.parent.name) if workspace else None
            except PersonaError as error:
                problems.append(error)
            members[path] = Candidate.of(one.slug, one.document.persona, weights.get(path))
        return cls(members, weights, tuple({str(problem): problem for problem in problems}.values()))

    def with_drafts(self, drafts: Iterable[tuple[PersonaReader, Values]]) -> list[Candidate]:
        """The members, with these values standing in for their files. One from elsewhere joins them."""
        members = dict(self.members)
        for file, values in drafts:
            if not (is_archived(file) or _is_base_personality(file.real_path)):
                weight = self.live_weights.get(file.real_path)
                members[file.real_path] = Candidate.of(file.slug(values), file.format.persona(values), weight)
        return list(members.values())

    @classmethod
    def under(cls, folder: Path) -> "RoutingPool":
        """Of a workspace, those in its `personas`. A SOUL.md with no routing at its root is the base."""
        found = read_all(under(folder / PERSONAS if (folder / PERSONAS).is_dir() else folder))
        return cls.of(
            one
            for one in found
            if one.path != folder / SOUL or (one.document and KEYWORDS in one.document.values)
        )


@dataclass(frozen=True)
class RoutingScope:
    """Where the personas are that one is routed among."""

    folder: Path
    is_deep: bool = True

    @classmethod
    def of(cls, file: PersonaReader, opened: Path | None = None) -> "RoutingScope":
        """Its collection, else the opened folder that it is in, else the files beside it."""
        path = file.real_path
        if file.owns_folder:
            return cls(path.parents[1])
        if opened and path.is_relative_to(opened):
            return cls(opened)
        return cls(library_folder()) if file.is_default else cls(path.parent, _is_base_personality(path))

    def likely(self) -> Iterator[LibraryEntry]:
        return under(self.folder, is_deep=self.is_deep)


def ready_scorer() -> matching.Scorer | None:
    """The embedding model, if it is at hand. It is never downloaded from here."""
    folder = load_settings().semantic_model
    return semantic.load(folder) if folder or semantic.state(None) == "ready" else None


def as_json(routing: matching.Routing) -> list[dict[str, object]]:
    return [{"slug": m.candidate.slug, "weight": m.weight, "reason": m.reason} for m in routing.active]


def _is_base_personality(path: Path) -> bool:
    """The SOUL.md at the root of a workspace."""
    is_root = any(os.path.lexists(path.with_name(name)) for name in (PERSONAS, USER_FILE))
    return path.name == SOUL and is_root and path.parent.parent.name != PERSONAS
