"""The check that an agent has the boundaries of its copies, and can do no more than they can."""

from collections.abc import Iterator, Sequence

from persona_tui.formats.document import Document
from persona_tui.library.check import FileFinding, is_ignored
from persona_tui.library.copies import copies_of, copies_on_disk, path_in_project
from persona_tui.library.entry import LibraryEntry
from persona_tui.model.access import EDIT, READ, SEARCH, SHELL, Access
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import PROSE, TOOLSET
from persona_tui.model.findings import Finding
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.text import first_few, listed, quoted
from persona_tui.render.conversion import converted
from persona_tui.render.foreign_references import foreign_paths, foreign_tools
from persona_tui.render.widening import access_of, wider_tools
from persona_tui.store.reader import PersonaReader

_QUOTED_LENGTH = 80


def check_copies(entries: Sequence[LibraryEntry]) -> Iterator[FileFinding]:
    """Compare each of these with its copies, whether or not those are being checked too."""
    copies = copies_on_disk(entries)
    for entry in entries:
        if entry.document and entry.real_path in copies:
            for finding in copy_findings(entry.document, copies[entry.real_path]):
                yield FileFinding(entry.path, finding)


def findings_against_copies(file: PersonaReader, document: Document) -> list[Finding]:
    """Compare one agent, which may be a draft, with its saved copies, unless its project ignores the rule."""
    copies = [] if document.error else copies_of(file, document)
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
            message = f"it lacks {quotations}, which its copy {path} has; make them agree"
            yield document.parsed.field_finding(PROSE, LintRule.COPIES_DIFFER, message)
        extra = _extra_abilities(document, copy.document)
        abilities = [ability for ability in extra if ability not in reported_abilities]
        if abilities:
            reported_abilities.update(abilities)
            message = f"it can do more than its copy {path}: {listed(abilities, 'and')}; make them agree"
            if TOOLSET in document.values:
                yield document.parsed.field_finding(TOOLSET, LintRule.COPIES_DIFFER, message)
            else:
                yield Finding(LintRule.COPIES_DIFFER, message)


def _lacking_boundaries(document: Document, copy: Document, copy_path: str, reported: list[str]) -> list[str]:
    """Leave out those that are reported already, also if another copy words them differently."""
    # This is slow to import, and most agents have no copies.
    from persona_tui.review.missing_boundaries import missing_boundaries

    prose = str(document.values[PROSE] or "")
    if copy_path in prose:
        return []  # It tells the agent to follow that file.
    copy_prose = str(copy.values[PROSE] or "")
    lacking = missing_boundaries(copy_prose, prose)
    if lacking and reported:
        unreported = missing_boundaries(copy_prose, "\n\n".join(reported))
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


def _extra_abilities(document: Document, copy: Document) -> list[str]:
    """Return the abilities in which an agent exceeds its copy, and which its runtime could limit alike."""
    copy_access = access_of(copy)
    wider = list(dict.fromkeys(grant.kind for grant in wider_tools(copy, document)))
    if not (wider and copy_access and document.format.tools and document.format.tools.can_be_limited):
        return []
    if copy_access.has_every_tool and not copy_access.denied and not copy_access.held_back:
        return []  # The copy sets no limit. Its runtime just has fewer tools.
    try:
        # A conversion is the nearest that this runtime comes to the copy's limits.
        nearest = converted(copy, document.format).document
    except PersonaError:
        return []
    avoidable = {grant.kind for grant in wider_tools(nearest, document)}
    abilities = []
    for ability in wider:
        if ability in avoidable and _is_same_limit_possible(ability, copy, nearest):
            abilities.append(ability)
    return abilities


def _is_same_limit_possible(ability: str, copy: Document, nearest: Document) -> bool:
    """A conversion drops an ability whose limit it cannot express. That is not the same limit."""
    access = access_of(copy) or Access()
    tools = copy.format.tools
    if tools is None or not tools.usual.get(ability):
        return False  # The copy's runtime has no such ability to give.
    if ability in (READ, SEARCH) and any(not grant.limit for grant in access.of_kind(SHELL)):
        return False  # The copy can do as much through its shell.
    is_declared_read_only = ability == EDIT and EDIT in access.held_back and not tools.can_be_limited
    if is_declared_read_only or not access.of_kind(ability):
        return True
    return bool((access_of(nearest) or Access()).of_kind(ability))
