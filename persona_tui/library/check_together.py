"""The checks that compare several personas with each other."""

import os
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from persona_tui.formats.document import Document
from persona_tui.formats.layout import PERSONAS
from persona_tui.library.check import FileFinding
from persona_tui.library.discovery import project_of
from persona_tui.library.entry import LibraryEntry
from persona_tui.lint.collisions import keyword_collisions
from persona_tui.model.errors import PersonaError
from persona_tui.model.findings import Finding
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.text import quoted
from persona_tui.routing.descriptions import near_duplicates
from persona_tui.store.reader import PersonaReader
from persona_tui.store.workspace import RosterFile


class _ActivePersona(NamedTuple):
    """A persona that is neither broken nor archived."""

    entry: LibraryEntry
    document: Document


def check_together(entries: Sequence[LibraryEntry]) -> Iterator[FileFinding]:
    personas = []
    for entry in entries:
        if entry.document and not entry.is_archived:
            personas.append(_ActivePersona(entry, entry.document))
    yield from _colliding_keywords(personas)
    yield from _duplicate_names(personas)
    for group in _groups_called_by_description(personas):
        yield from _similar_descriptions(group)
    rosters = {RosterFile.of(entry.file) for entry in entries if entry.file}
    for roster in rosters:
        if roster:
            yield from _stale_roster_entries(roster)


def _colliding_keywords(personas: Sequence[_ActivePersona]) -> Iterator[FileFinding]:
    documents_with_slugs = [(entry.slug, document) for entry, document in personas]
    for index, finding in keyword_collisions(documents_with_slugs):
        yield FileFinding(personas[index].entry.path, finding)


def _duplicate_names(personas: Sequence[_ActivePersona]) -> Iterator[FileFinding]:
    first_with_name: dict[Hashable, PersonaReader] = {}
    for entry, document in personas:
        name = document.values.get("name")
        if not name or entry.file is None:
            continue
        scope = document.format.name_scope(entry.file.own_path)
        if scope is None:
            continue
        runtime = document.format.label
        first = first_with_name.setdefault((scope, runtime, name), entry.file)
        if first is not entry.file:
            first_path = first.own_path.relative_to(scope)
            message = (
                f"{first_path} is named {quoted(str(name))} too, and {runtime} loads only one; rename it"
            )
            finding = Finding(LintRule.DUPLICATE_NAME, message, document.line_of("name"), "name")
            yield FileFinding(entry.path, finding)


def _groups_called_by_description(personas: Sequence[_ActivePersona]) -> list[list[_ActivePersona]]:
    """Group the agents by runtime and project, as copies of one agent are often kept for several."""
    groups: dict[Hashable, list[_ActivePersona]] = defaultdict(list)
    for persona in personas:
        file_format = persona.document.format
        if file_format.is_called_by_description:
            path = persona.entry.real_path
            scope = project_of(path) or file_format.name_scope(path) or path.parent
            groups[persona.entry.runtime, scope].append(persona)
    return list(groups.values())


def _similar_descriptions(group: Sequence[_ActivePersona]) -> Iterator[FileFinding]:
    descriptions = [str(persona.document.values["description"] or "") for persona in group]
    for index, earlier_index in near_duplicates(descriptions):
        entry, document = group[index]
        earlier_name = group[earlier_index].entry.path.name
        message = (
            f"its description is nearly that of {earlier_name}, so either may be called; "
            "say what sets it apart"
        )
        finding = document.parsed.field_finding("description", LintRule.SIMILAR_DESCRIPTION, message)
        yield FileFinding(entry.path, finding)


def _stale_roster_entries(roster: RosterFile) -> Iterator[FileFinding]:
    try:
        slugs = sorted(roster.read())
    except PersonaError:
        return  # Each persona has already reported that the roster is broken.
    for slug in slugs:
        if not os.path.lexists(roster.path.parent / PERSONAS / slug):
            message = f"{quoted(slug)} is listed, but there is no such persona; remove its entry"
            yield FileFinding(roster.path, Finding(LintRule.USER_FILE, message))
