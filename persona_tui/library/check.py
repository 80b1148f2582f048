"""The checks that need more than a persona's text: its template, its workspace and its neighbours."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from persona_tui.formats.base import PERSONAS, Ability
from persona_tui.formats.document import Document
from persona_tui.library import archive
from persona_tui.library.discovery import LibraryEntry, project_of
from persona_tui.lint import checks
from persona_tui.model.blocks import SKILLS
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import items_of
from persona_tui.model.findings import Finding
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.text import quoted
from persona_tui.routing.descriptions import near_duplicates
from persona_tui.store.reader import PersonaReader
from persona_tui.store.scenario_files import existing_scenarios_path
from persona_tui.store.sidecars import read_scenarios, rules_for, rules_path
from persona_tui.store.templates import link_of
from persona_tui.store.workspace import RosterFile, Workspace

FileFinding = tuple[Path, Finding]


@dataclass(frozen=True)
class PersonaFindings:
    in_document: list[Finding]
    """Their lines are those of the document, which may join several files."""
    in_sidecars: list[FileFinding]


def check_persona(file: PersonaReader, document: Document, budget: int) -> PersonaFindings:
    """Return all that is wrong with one persona. `check` gives the file's document, and the app its draft."""
    findings = checks.check(document, budget)
    findings += archive.findings(file)
    if not document.error:
        link = link_of(document, file.real_path)
        if link:
            findings += link.findings(document)
        findings += _workspace_findings(file, document)
    return PersonaFindings(findings, list(_sidecar_findings(file)))


def _sidecar_findings(file: PersonaReader) -> Iterator[FileFinding]:
    """These are only warnings, as no runtime reads the files."""
    scenarios_path = existing_scenarios_path(file.path)
    if scenarios_path:
        try:
            read_scenarios(scenarios_path)
        except PersonaError as error:
            yield scenarios_path, Finding.from_error(LintRule.SCENARIOS, error)
    try:
        rules_for(file.path)
    except PersonaError as error:
        yield rules_path(file.path), Finding.from_error(LintRule.RULES, error)


def check_together(entries: Sequence[LibraryEntry]) -> Iterator[FileFinding]:
    """Yield the findings that concern several personas."""
    valid = [(one, one.document) for one in entries if one.document and not one.is_archived]
    for index, finding in checks.collisions([(one.slug, document) for one, document in valid]):
        yield valid[index][0].path, finding
    yield from _duplicate_names(valid)
    yield from _similar_descriptions(valid)
    for roster in filter(None, {RosterFile.of(one.file) for one in entries if one.file}):
        with suppress(PersonaError):  # Each persona has reported a broken roster already.
            for slug in sorted(roster.read()):
                if not os.path.lexists(roster.path.parent / PERSONAS / slug):
                    message = f"{quoted(slug)} is listed, but there is no such persona; remove its entry"
                    yield roster.path, Finding(LintRule.USER_FILE, message)


def _duplicate_names(personas: Sequence[tuple[LibraryEntry, Document]]) -> Iterator[FileFinding]:
    first_with_name: dict[tuple[Path, str, object], LibraryEntry] = {}
    for one, document in personas:
        format, name = document.format, document.values.get("name")
        if name and one.file and (scope := format.name_scope(one.file.own_path)):
            other = first_with_name.setdefault((scope, format.label, name), one)
            if other is not one and other.file:
                place = other.file.own_path.relative_to(scope)
                message = (
                    f"{place} is named {quoted(str(name))} too, and {format.label} loads only one; rename it"
                )
                yield one.path, Finding(LintRule.DUPLICATE_NAME, message, document.line_of("name"), "name")


def _similar_descriptions(personas: Sequence[tuple[LibraryEntry, Document]]) -> Iterator[FileFinding]:
    """The same agent is often kept for several runtimes, or in several projects, so those are apart."""
    groups: dict[object, list[tuple[LibraryEntry, Document]]] = defaultdict(list)
    for one, document in personas:
        if document.format.has(Ability.CALLED_BY_DESCRIPTION):
            scope = (
                project_of(one.real_path) or document.format.name_scope(one.real_path) or one.real_path.parent
            )
            groups[one.runtime, scope].append((one, document))
    for group in groups.values():
        for index, earlier in near_duplicates(
            [str(document.values["description"] or "") for _, document in group]
        ):
            one, document = group[index]
            problem = (
                f"its description is nearly that of {group[earlier][0].path.name}, so either may be called"
            )
            yield (
                one.path,
                document.parsed.field_finding(
                    "description", LintRule.SIMILAR_DESCRIPTION, f"{problem}; say what sets it apart"
                ),
            )


def _workspace_findings(file: PersonaReader, document: Document) -> Iterator[Finding]:
    workspace, slug = Workspace.around(file.real_path), file.real_path.parent.name
    try:
        if workspace and workspace.skills_folder.is_dir():
            workspace.require_skills(items_of(document.values.get(SKILLS)))
    except PersonaError as error:
        yield Finding(LintRule.MISSING_SKILL, error.message, document.line_of(SKILLS), SKILLS)
    try:
        roster = RosterFile.of(file)
        if roster and roster.live_weight(slug) is None and slug not in roster.read():
            yield Finding(
                LintRule.USER_FILE, f"{roster.path.name} does not list {slug}; the next save adds it"
            )
    except PersonaError as error:
        yield Finding(LintRule.USER_FILE, str(error))
