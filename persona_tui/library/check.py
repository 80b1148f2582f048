"""Checking one persona, with the files around it. The app and the `check` command both call this."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from persona_tui.behavior.file_name import RULES_FILE
from persona_tui.formats.agent_context import preloaded_skill_findings
from persona_tui.formats.document import Document
from persona_tui.library import archive
from persona_tui.library.check_links import link_findings
from persona_tui.library.ignored_findings import is_ignored_in
from persona_tui.lint import checks
from persona_tui.lint.project_access import agent_findings, settings_findings
from persona_tui.model.blocks import SKILLS, TEMPLATE_NAME
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import TOOLSET, items_of
from persona_tui.model.findings import Finding
from persona_tui.model.lint_rules import EDITOR_ONLY_RULES, LintRule
from persona_tui.model.one_pass import one_pass
from persona_tui.store.disk import resolved
from persona_tui.store.locations import beside
from persona_tui.store.project_settings import ProjectSettings, load_project_settings
from persona_tui.store.reader import PersonaReader
from persona_tui.store.scenario_files import existing_scenarios_path
from persona_tui.store.workspace import RosterFile, Workspace


class FileFinding(NamedTuple):
    path: Path
    finding: Finding


@dataclass(frozen=True)
class PersonaFindings:
    in_document: list[Finding]
    """Their lines are those of the document, which may join several files."""
    in_sidecars: list[FileFinding]
    """Those in the scenarios file, in behavior.yaml and in the project's settings."""


def check_persona(
    file: PersonaReader, document: Document, user_budget: int | None, in_editor: bool = False
) -> PersonaFindings:
    """Return the findings that its project does not ignore. `check` passes the saved document."""
    in_sidecars = list(_sidecar_findings(file))
    try:
        project = load_project_settings(file.path)
    except PersonaError as error:
        project = ProjectSettings()
        finding = Finding.from_error(LintRule.PROJECT_SETTINGS, error)
        in_sidecars.append(FileFinding(Path(error.path or file.path), finding))
    findings = _document_findings(file, document, project.budget or user_budget)
    access = None if document.error else document.access_in_project()
    if access:
        findings += agent_findings(document, access)
        in_sidecars += [FileFinding(path, finding) for path, finding in settings_findings(access)]
    in_document = []
    for finding in findings:
        if _is_only_for_editor(finding) and not in_editor:
            continue
        if not is_ignored_in(project, file, document, finding):
            in_document.append(finding)
    in_sidecars = [item for item in in_sidecars if not is_ignored(item.finding.rule, item.path)]
    return PersonaFindings(in_document, in_sidecars)


def is_ignored(rule: LintRule, path: Path) -> bool:
    """Return whether the project that a file is in ignores a rule there."""
    try:
        project = load_project_settings(path)
    except PersonaError:
        return False  # `check_persona` reports the broken file.
    return bool(project.ignore) and project.ignores(rule, resolved(path.parent) / path.name)


def ignored_rules(path: Path) -> set[LintRule]:
    with one_pass():
        return {rule for rule in LintRule if is_ignored(rule, path)}


def _is_only_for_editor(finding: Finding) -> bool:
    is_repeated_tool = finding.rule is LintRule.DUPLICATE_ITEM and finding.field == TOOLSET
    return finding.is_harmless or is_repeated_tool or finding.rule in EDITOR_ONLY_RULES


def _document_findings(file: PersonaReader, document: Document, budget: int | None) -> list[Finding]:
    findings = checks.check(document, budget)
    findings += archive.findings(file)
    if not document.error:
        findings += link_findings(file, document)
        findings += preloaded_skill_findings(document)
        findings += _template_findings(file, document)
        findings += _skill_findings(file, document)
        findings += _roster_findings(file)
    return findings


def _template_findings(file: PersonaReader, document: Document) -> list[Finding]:
    if not document.values.get(TEMPLATE_NAME):
        return []
    from persona_tui.store.template_link import link_of  # It imports the history.

    template_link = link_of(document, file.real_path)
    return template_link.findings(document) if template_link else []


def _skill_findings(file: PersonaReader, document: Document) -> Iterator[Finding]:
    workspace = Workspace.around(file.real_path)
    try:
        if workspace and workspace.skills_folder.is_dir():
            workspace.require_skills(items_of(document.values.get(SKILLS)))
    except PersonaError as error:
        yield Finding(LintRule.MISSING_SKILL, error.message, document.line_of(SKILLS), SKILLS)


def _roster_findings(file: PersonaReader) -> Iterator[Finding]:
    slug = file.real_path.parent.name
    try:
        roster = RosterFile.of(file)
        if roster and roster.live_weight(slug) is None and slug not in roster.read():
            message = f"{roster.path.name} does not list {slug}; the next save adds it"
            yield Finding(LintRule.USER_FILE, message)
    except PersonaError as error:
        yield Finding(LintRule.USER_FILE, str(error))


def _sidecar_findings(file: PersonaReader) -> Iterator[FileFinding]:
    """These are only warnings, as no runtime reads the files. Their parsers are slow to import."""
    scenarios_path = existing_scenarios_path(file.path)
    if scenarios_path:
        from persona_tui.store.sidecars import read_scenarios

        try:
            read_scenarios(scenarios_path)
        except PersonaError as error:
            yield FileFinding(scenarios_path, Finding.from_error(LintRule.SCENARIOS, error))
    rules_path = beside(file.path, RULES_FILE)
    if os.path.lexists(rules_path):
        from persona_tui.behavior.rules_file import RulesFile

        try:
            RulesFile(rules_path).current()
        except PersonaError as error:
            yield FileFinding(rules_path, Finding.from_error(LintRule.RULES, error))
