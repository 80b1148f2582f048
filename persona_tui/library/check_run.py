"""Running the checks on every persona at the paths given to `check`."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from persona_tui.formats.document import Document
from persona_tui.formats.project_root import folders_down_to, project_root
from persona_tui.library.archive import is_archived
from persona_tui.library.check import FileFinding, check_persona, ignored_rules, is_ignored
from persona_tui.library.check_copies import check_copies
from persona_tui.library.check_descriptions import description_findings
from persona_tui.library.check_links import absent_files, ask_git_about
from persona_tui.library.check_report import CheckReport
from persona_tui.library.check_together import check_together
from persona_tui.library.entry import LibraryEntry
from persona_tui.library.origin import Origin
from persona_tui.library.selection import Selection, select
from persona_tui.lint.text_checks import wording_findings
from persona_tui.model.findings import Finding
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.one_pass import one_pass, writing
from persona_tui.model.progress import tracked
from persona_tui.store.check_cache import check_cache
from persona_tui.store.disk import resolved
from persona_tui.store.locations import expanded
from persona_tui.store.reader import PersonaReader
from persona_tui.store.settings import load_settings


@dataclass(frozen=True)
class CheckOptions:
    format_name: str | None = None
    fix: bool = False
    encoding: str | None = None
    ignored: frozenset[LintRule] = frozenset()
    is_strict: bool = False


def run_checks(paths: Sequence[str], options: CheckOptions, notify: Callable[[str], None]) -> CheckReport:
    """Check the files at these paths, or what the app would open. `notify` gets notes along the way."""
    budget = load_settings().budget
    with one_pass():
        targets: Sequence[str | None] = paths or [None]
        selections = [select(path, options.format_name, every_kind=True) for path in targets]
        persona_count = sum(selection.size for selection in selections)
        for selection in selections:
            for note in selection.notes:
                notify(note)
            if options.fix:
                with writing():
                    _fix_all(selection, options, persona_count, notify)
        with check_cache(_checked_folders(paths, selections)):
            is_batch = persona_count > 1 or selections[0].is_collection
            findings, entries = _check_all(selections, budget, is_batch)
        return _report(_without_repeats(findings), entries, persona_count, options)


def _check_all(
    selections: list[Selection], budget: int | None, is_batch: bool
) -> tuple[list[FileFinding], list[LibraryEntry]]:
    documents: dict[PersonaReader, Document] = {}
    entries = []
    for selection in selections:
        for reader in selection.personas:
            document = reader.read()
            documents[reader] = document or reader.defaults()
            if document and document.error:
                document = None
            entries.append(LibraryEntry(reader.path, Origin.FOLDER, reader, document))
    _read_all_prose(entries)
    findings: list[FileFinding] = []
    for selection in selections:
        findings += _unreadable_findings(selection)
        for reader in tracked(selection.personas, "Checking files"):
            findings += _findings_by_file(reader, documents[reader], budget)
    return findings + _findings_together(entries, is_batch), entries


def _read_all_prose(entries: list[LibraryEntry]) -> None:
    """Work ahead, so that each prompt is parsed once and git is run once. The pass keeps the answers."""
    absent = []
    for entry in tracked(entries, "Checking prompts"):
        if entry.file and entry.document:
            wording_findings(entry.document)
            absent += absent_files(entry.file, entry.document)
    ask_git_about(absent)


def _checked_folders(paths: Sequence[str], selections: list[Selection]) -> set[Path]:
    """Return the folders that were given, and the project or repository of each file."""
    folders = {resolved(expanded(path)) for path in paths}
    for selection in selections:
        for reader in selection.personas:
            folders.add(project_root(reader.real_path) or reader.real_path.parent)
    return {folders_down_to(folder)[0] for folder in folders}


def _unreadable_findings(selection: Selection) -> Iterator[FileFinding]:
    for path, error in selection.unreadable.items():
        if not is_ignored(LintRule.UNREADABLE, path):
            yield FileFinding(path, Finding.from_error(LintRule.UNREADABLE, error))


def _findings_together(entries: list[LibraryEntry], is_batch: bool) -> list[FileFinding]:
    entries_by_path = {entry.real_path: entry for entry in entries}
    distinct_entries = list(entries_by_path.values())
    findings = list(check_copies(distinct_entries))  # A lone agent has copies too.
    if is_batch:
        findings += check_together(distinct_entries)
        findings += description_findings(distinct_entries)
    return [item for item in findings if not is_ignored(item.finding.rule, item.path)]


def _fix_all(
    selection: Selection, options: CheckOptions, persona_count: int, notify: Callable[[str], None]
) -> None:
    readers = tracked(selection.personas, "Fixing")
    selection.personas = [_fixed(reader, options, persona_count, notify) for reader in readers]


def _fixed(
    reader: PersonaReader, options: CheckOptions, persona_count: int, notify: Callable[[str], None]
) -> PersonaReader:
    """Fix a persona, and return a reader for the result. A fix may move the file."""
    from persona_tui.library.fixing import fix_persona  # A plain check need not import saving.
    from persona_tui.store.persona_file import PersonaFile

    file = PersonaFile(reader.path, options.format_name)
    ignored = set(options.ignored)
    for path in file.paths.values():
        ignored |= ignored_rules(path)
    for note in fix_persona(file, options.encoding, ignored, is_alone=persona_count == 1):
        notify(note)
    return file


def _findings_by_file(reader: PersonaReader, document: Document, budget: int | None) -> list[FileFinding]:
    """A persona may span several files, so each finding gets its own file and its line there."""
    findings = check_persona(reader, document, budget)
    placed = []
    for finding in findings.in_document:
        path, line = reader.place_of(document, finding.line)
        placed.append(FileFinding(path, replace(finding, line=line)))
    for path, finding in findings.in_sidecars:
        # A project's settings are found by their full path. Name them as the persona is named.
        is_shortened = not reader.path.is_absolute() and path.is_relative_to(Path.cwd())
        placed.append(FileFinding(path.relative_to(Path.cwd()) if is_shortened else path, finding))
    return placed


def _without_repeats(findings: list[FileFinding]) -> list[FileFinding]:
    """Personas in one folder share a behavior.yaml, and two paths may lead to one persona."""
    distinct = {}
    for path, finding in findings:
        key = (path, finding.line, finding.column, finding.rule, finding.message)
        distinct[key] = FileFinding(path, finding)
    return list(distinct.values())


def _report(
    findings: list[FileFinding], entries: list[LibraryEntry], persona_count: int, options: CheckOptions
) -> CheckReport:
    listed = []
    common_traits: Counter[str] = Counter()
    for path, finding in findings:
        if finding.rule in options.ignored:
            continue
        # A strict run fails on each of these, so it has to say where they are.
        if finding.summary and persona_count > 1 and not options.is_strict:
            common_traits[finding.summary] += 1
        else:
            listed.append(FileFinding(path, finding))
    # For most runtimes, having every tool is too common to be a finding, so it is only counted.
    every_tool_count = sum(_has_every_tool(entry) for entry in entries)
    already_listed = sum(finding.rule is LintRule.EVERY_TOOL for _, finding in listed)
    if LintRule.EVERY_TOOL not in options.ignored and every_tool_count > already_listed:
        common_traits["no tool list, and so every tool"] = every_tool_count
    archived_count = sum(is_archived(entry.file) for entry in entries if entry.file)
    other_kinds = [entry.kind for entry in entries if not entry.is_persona]
    return CheckReport(listed, persona_count - len(other_kinds), common_traits, archived_count, other_kinds)


def _has_every_tool(entry: LibraryEntry) -> bool:
    if entry.document is None or not entry.document.format.tools:
        return False
    if entry.access is None or not entry.access.has_every_tool:
        return False
    if set(entry.access.denied) - set(entry.access.denied_by_default):
        return False
    return not is_ignored(LintRule.EVERY_TOOL, entry.path)
