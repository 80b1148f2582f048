"""The check that an agent has the boundaries of its copies, and can do no more than they can."""

import shlex
from collections.abc import Iterator, Sequence

from persona_tui.formats.document import Document
from persona_tui.library.check import FileFinding, is_ignored
from persona_tui.library.copies import copies_on_disk, path_in_project
from persona_tui.library.entry import LibraryEntry
from persona_tui.model.fields import PROSE, TOOLSET
from persona_tui.model.findings import Finding
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.progress import tracked
from persona_tui.model.result_cache import cached
from persona_tui.model.text import first_few, listed, quoted
from persona_tui.render.foreign_references import foreign_paths, foreign_tools
from persona_tui.store.reader import PersonaReader

_QUOTED_LENGTH = 80


def check_copies(entries: Sequence[LibraryEntry]) -> Iterator[FileFinding]:
    """Compare each of these with its copies, whether or not those are being checked too."""
    copies = copies_on_disk(entries)
    for entry in tracked(entries, "Comparing copies"):
        if entry.document and entry.real_path in copies:
            for finding in copy_findings(entry.document, copies[entry.real_path]):
                yield FileFinding(entry.path, finding)


def findings_against_copies(
    file: PersonaReader, document: Document, copies: Sequence[LibraryEntry]
) -> list[Finding]:
    """Compare one agent, which may be a draft, with its saved copies, unless its project ignores the rule."""
    if not copies or is_ignored(LintRule.COPIES_DIFFER, file.path):
        return []
    return list(copy_findings(document, copies))


def copy_findings(document: Document, copies: Sequence[LibraryEntry]) -> Iterator[Finding]:
    """Yield what an agent lacks, or can do, beside its copies. Each difference is reported once."""
    reported_boundaries: list[str] = []
    reported_abilities: set[str] = set()
    for copy in copies:
        if copy.document is None:
            continue
        path = path_in_project(copy)
        boundaries = _lacking_boundaries(document, copy.document, path, reported_boundaries)
        if boundaries:
            reported_boundaries += boundaries
            quotations = first_few([quoted(boundary, _QUOTED_LENGTH) for boundary in boundaries], ", ")
            command = f'edit {shlex.quote(path)} --copies --add "boundaries=TEXT"'
            message = f"it lacks {quotations}, which its copy {path} has; add each with `{command}`"
            yield document.parsed.field_finding(PROSE, LintRule.COPIES_DIFFER, message)
        extra = _extra_abilities(document, copy.document)
        abilities = [ability for ability in extra if ability not in reported_abilities]
        if abilities:
            reported_abilities.update(abilities)
            message = f"it can do more than its copy {path}: {listed(abilities, 'and')}"
            # Neither `edit --copies` nor `convert --update` changes what a copy can do.
            if TOOLSET in document.values:
                message += "; limit it with `edit --remove tools=NAME`"
                yield document.parsed.field_finding(TOOLSET, LintRule.COPIES_DIFFER, message)
            else:
                message += "; limit it with `edit --set KEY=VALUE`"
                yield Finding(LintRule.COPIES_DIFFER, message)


def _lacking_boundaries(document: Document, copy: Document, copy_path: str, reported: list[str]) -> list[str]:
    """Leave out those that are reported already, also if another copy words them differently."""
    prose = str(document.values[PROSE] or "")
    if copy_path in prose:
        return []  # It tells the agent to follow that file.
    copy_prose = str(copy.values[PROSE] or "")
    lacking = _missing_boundaries(copy_prose, prose)
    if lacking and reported:
        unreported = _missing_boundaries(copy_prose, "\n\n".join(reported))
        still_new = set(unreported) - set(reported)
        lacking = [boundary for boundary in lacking if boundary in still_new]
    boundaries = []
    for boundary in lacking:
        is_for_its_runtime = foreign_tools(boundary, copy.format, document.format) or foreign_paths(
            boundary, copy.format
        )
        if not is_for_its_runtime:
            boundaries.append(boundary)
    return boundaries


def _missing_boundaries(prose: str, other_prose: str) -> list[str]:
    def compare() -> list[str]:
        # This is slow to import, and most agents have no copies.
        from persona_tui.review.prose.missing_boundaries import missing_boundaries

        return missing_boundaries(prose, other_prose)

    return cached("boundaries", [prose, other_prose], compare)


def _extra_abilities(document: Document, copy: Document) -> list[str]:
    def compare() -> list[str]:
        from persona_tui.render.extra_abilities import extra_abilities

        return extra_abilities(document, copy)

    return cached("abilities", [*document.cache_inputs, "its copy", *copy.cache_inputs], compare)
