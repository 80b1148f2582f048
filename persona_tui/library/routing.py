"""The personas that a message is routed among."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from persona_tui.formats.known_names import agent_folder_names
from persona_tui.formats.layout import PERSONAS
from persona_tui.formats.registry import registered
from persona_tui.library.archive import is_archived
from persona_tui.library.discovery import read_all, under
from persona_tui.library.entry import LibraryEntry
from persona_tui.model.blocks import KEYWORDS
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Values
from persona_tui.routing import matching, semantic
from persona_tui.routing.candidate import Candidate, Scorer
from persona_tui.store.locations import library_folder
from persona_tui.store.reader import PersonaReader
from persona_tui.store.settings import load_settings
from persona_tui.store.workspace import RosterFile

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
            if one.error:
                problems.append(one.error)
            if not (one.file and one.document):
                continue
            path = one.file.real_path
            try:
                roster = RosterFile.of(one.file)
                weights[path] = roster.live_weight(path.parent.name) if roster else None
            except PersonaError as error:
                problems.append(error)
            members[path] = _candidate(one.file, one.document.values, weights.get(path))
        return cls(members, weights, tuple({str(problem): problem for problem in problems}.values()))

    def with_drafts(self, drafts: Iterable[tuple[PersonaReader, Values]]) -> list[Candidate]:
        """Return the members, with unsaved values in place of the saved. Other drafts are added."""
        members = dict(self.members)
        for file, values in drafts:
            if not (is_archived(file) or _is_base_personality(file.real_path)):
                weight = self.live_weights.get(file.real_path)
                members[file.real_path] = _candidate(file, values, weight)
        return list(members.values())

    @classmethod
    def under(cls, folder: Path) -> "RoutingPool":
        """Return the personas under a folder or, if it is a workspace, in its `personas` folder."""
        found = read_all(under(folder / PERSONAS if (folder / PERSONAS).is_dir() else folder))
        # Even outside a workspace, such a file at the root is the base personality unless it can be routed.
        bases = {folder / kind.layout.file_name for kind in registered() if kind.workspace}
        return cls.of(
            one
            for one in found
            if one.path not in bases or (one.document and KEYWORDS in one.document.values)
        )


@dataclass(frozen=True)
class RoutingScope:
    """Where the personas are that one is routed among."""

    folder: Path
    is_deep: bool = True

    @classmethod
    def of(cls, file: PersonaReader, opened: Path | None = None) -> "RoutingScope":
        """Return its collection, else the opened folder that it is in, else the files beside it."""
        path = file.real_path
        if file.owns_folder:
            return cls(path.parents[1])
        if opened and path.is_relative_to(opened):
            return cls(opened)
        if scope := file.format.is_called_by_description and file.format.name_scope(path):
            return cls(scope, scope.name in agent_folder_names())
        return cls(library_folder()) if file.is_default else cls(path.parent, _is_base_personality(path))

    def candidates(self) -> Iterator[LibraryEntry]:
        return under(self.folder, is_deep=self.is_deep)


def ready_scorer() -> Scorer | None:
    """Return the embedding model if it is on disk. This never downloads it."""
    folder = load_settings().semantic_model
    return semantic.load(folder) if folder or semantic.state(None) == "ready" else None


def as_json(routing: matching.Routing) -> list[dict[str, object]]:
    rows: list[dict[str, object]] = []
    for match in routing.active:
        rows.append({"slug": match.candidate.slug, "weight": match.weight, "reason": match.reason})
        if match.candidate.description:  # Agents of several runtimes often share a slug.
            rows[-1] |= {"runtime": match.candidate.runtime, "path": str(match.candidate.path)}
    return rows


def _candidate(file: PersonaReader, values: Values, weight: float | None) -> Candidate:
    description = str(values.get("description") or "") if file.format.is_called_by_description else ""
    candidate = Candidate.of(file.slug(values), file.format.persona(values), weight, description)
    return replace(candidate, runtime=file.format.runtime, path=file.real_path)


def _is_base_personality(path: Path) -> bool:
    """Return whether this is the persona at the root of a workspace, which answers when no other does."""
    if path.parent.parent.name == PERSONAS:
        return False
    for kind in registered():
        if kind.workspace and path.name == kind.layout.file_name:
            neighbours = (PERSONAS, kind.workspace.roster.file_name)
            return any(os.path.lexists(path.with_name(name)) for name in neighbours)
    return False
