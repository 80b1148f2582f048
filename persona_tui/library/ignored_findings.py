"""Leaving out the findings that a project's `.persona-tui.yaml` ignores."""

from collections.abc import Sequence

from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.model.findings import Finding
from persona_tui.store.project_settings import ProjectSettings, load_project_settings
from persona_tui.store.reader import PersonaReader


def is_ignored_in(
    project: ProjectSettings, file: PersonaReader, document: Document, finding: Finding
) -> bool:
    """A persona may span several files, and a glob covers only those that it names."""
    if not project.ignore:
        return False
    path, _ = file.place_of(document, finding.line)
    return project.ignores(finding.rule, file.own_path.with_name(path.name))


def messages_not_ignored(file: PersonaReader, document: Document, findings: Sequence[Finding]) -> list[str]:
    if not findings:
        return []
    project = _settings_of(file)
    return [finding.message for finding in findings if not is_ignored_in(project, file, document, finding)]


def _settings_of(file: PersonaReader) -> ProjectSettings:
    try:
        return load_project_settings(file.path)
    except PersonaError:
        return ProjectSettings()  # `check` reports the broken file.
