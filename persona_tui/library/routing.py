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
    def of(cls, entries: Iterable[LibraryEntry]) -> "RoutingPool":
        members = {}
        weights: dict[Path, float | None] = {}
        problems = []
        for entry in entries:
            if entry.is_archived or _is_base_personality(entry.path):
                continue
            if entry.error:
                problems.append(entry.error)
            if entry.file is None or entry.document is None:
                continue
            path = entry.file.real_path
            try:
                roster = RosterFile.of(entry.file)
                weights[path] = roster.live_weight(path.parent.name) if roster else None
            except PersonaError as error:
                problems.append(error)
            members[path] = _candidate(entry.file, entry.document.values, weights.get(path))
        # A broken roster fails once for each of its personas, but is reported once.
        distinct_problems = {str(problem): problem for problem in problems}
        return cls(members, weights, tuple(distinct_problems.values()))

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
        searched = folder
        if (folder / PERSONAS).is_dir():
            searched = folder / PERSONAS
        # Even outside a workspace, such a file at the root is the base personality unless it can be routed.
        base_paths = set()
        for format_class in registered():
            if format_class.workspace:
                base_paths.add(folder / format_class.layout.file_name)
        entries = []
        for entry in read_all(under(searched)):
            can_be_routed = entry.document is not None and KEYWORDS in entry.document.values
            if can_be_routed or entry.path not in base_paths:
                entries.append(entry)
        return cls.of(entries)


@dataclass(frozen=True)
class RoutingScope:
    """The folder whose personas compete with a given persona for a message."""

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
        if file.format.is_called_by_description:
            scope = file.format.name_scope(path)
            if scope:
                return cls(scope, is_deep=scope.name in agent_folder_names())
        if file.is_default:
            return cls(library_folder())
        return cls(path.parent, is_deep=_is_base_personality(path))

    def candidates(self) -> Iterator[LibraryEntry]:
        return under(self.folder, is_deep=self.is_deep)


def ready_scorer() -> Scorer | None:
    """Return the embedding model if it is on disk. This never downloads it."""
    folder = load_settings().semantic_model
    if folder or semantic.state(None) == "ready":
        return semantic.load(folder)
    return None


def as_json(routing: matching.Routing) -> list[dict[str, object]]:
    rows: list[dict[str, object]] = []
    for match in routing.active:
        candidate = match.candidate
        row: dict[str, object] = {"slug": candidate.slug, "weight": match.weight, "reason": match.reason}
        if candidate.description:  # Agents of several runtimes often share a slug.
            row["runtime"] = candidate.runtime
            row["path"] = str(candidate.path)
        rows.append(row)
    return rows


def _candidate(file: PersonaReader, values: Values, weight: float | None) -> Candidate:
    description = ""
    if file.format.is_called_by_description:
        description = str(values.get("description") or "")
    candidate = Candidate.of(file.slug(values), file.format.persona(values), weight, description)
    return replace(candidate, runtime=file.format.runtime, path=file.real_path)


def _is_base_personality(path: Path) -> bool:
    """Return whether this is the persona at the root of a workspace, which answers when no other does."""
    if path.parent.parent.name == PERSONAS:
        return False
    for format_class in registered():
        if format_class.workspace and path.name == format_class.layout.file_name:
            neighbours = (PERSONAS, format_class.workspace.roster.file_name)
            return any(os.path.lexists(path.with_name(name)) for name in neighbours)
    return False
