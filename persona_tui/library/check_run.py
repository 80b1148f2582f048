"""Running the checks over many files, and summing up what they found."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from persona_tui.library.check import FileFinding, check_persona, check_together
from persona_tui.library.discovery import LibraryEntry
from persona_tui.library.fixing import fix_persona
from persona_tui.library.selection import select
from persona_tui.model.findings import Finding
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.suggestions import VERY_LIKELY, nearest
from persona_tui.model.text import counted
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.reader import PersonaReader
from persona_tui.store.settings import load_settings


@dataclass(frozen=True)
class CheckOptions:
    format_name: str | None = None
    fix: bool = False
    encoding: str | None = None
    ignored: frozenset[str] = frozenset()


@dataclass(frozen=True)
class CheckReport:
    findings: Sequence[FileFinding]
    persona_count: int
    common: Counter[str]
    """How many personas have each trait that is too usual to report file by file."""

    @property
    def has_errors(self) -> bool:
        return any(finding.is_error for _, finding in self.findings)

    def summary(self, was_fixing: bool) -> list[str]:
        if not self.findings:
            if self.persona_count == 1:
                return ["No problems found."]
            return [f"No problems found in {counted(self.persona_count, 'persona')}."]
        fixes = [finding.fix for _, finding in self.findings if finding.fix]
        certain = sum(fix.certain for fix in fixes)
        lines = []
        if certain and not was_fixing:
            lines.append(f"`check --fix` fixes {certain} of these.")
        if certain < len(fixes):
            lines.append(f"The app offers a likely fix for {len(fixes) - certain} of these, under F8.")
        return lines

    def common_traits(self) -> list[str]:
        lines = []
        for trait, count in self.common.items():
            if self.persona_count == 1:
                lines.append(f"It has {trait}.")
            else:
                verb = "has" if count == 1 else "have"
                lines.append(f"{count} of {self.persona_count} {verb} {trait}.")
        return lines


def run_checks(paths: Sequence[str], options: CheckOptions, notify: Callable[[str], None]) -> CheckReport:
    """Check the personas at these paths, or what the app would open. `notify` gets notes along the way."""
    budget = load_settings().budget
    targets: list[str | None] = list(paths) or [None]
    selections = [select(path, options.format_name) for path in targets]
    persona_count = sum(selection.size for selection in selections)
    findings: list[FileFinding] = []
    entries = []
    for selection in selections:
        for note in selection.notes:
            notify(note)
        for path, error in selection.unreadable.items():
            findings.append((path, Finding.from_error(LintRule.UNREADABLE, error)))
        for reader in selection.personas:
            if options.fix:
                reader = PersonaFile(reader.path, options.format_name)
                for note in fix_persona(reader, options.encoding, options.ignored, persona_count == 1):
                    notify(note)
            findings += _findings_by_file(reader, budget)
            entries.append(_entry_of(reader))
    distinct_entries = list({entry.real_path: entry for entry in entries}.values())
    if persona_count > 1 or selections[0].is_collection:
        findings += check_together(distinct_entries)
    findings = _without_ignored(_without_repeats(findings), options.ignored, notify)
    return _report(findings, entries, persona_count, options.ignored)


def _findings_by_file(reader: PersonaReader, budget: int) -> list[FileFinding]:
    """A persona may span several files, so each finding gets its own file and its line there."""
    document = reader.read() or reader.defaults()
    found = check_persona(reader, document, budget)
    placed = []
    for finding in found.in_document:
        path, line = reader.place_of(document, finding.line)
        placed.append((path, replace(finding, line=line)))
    return placed + found.in_sidecars


def _entry_of(reader: PersonaReader) -> LibraryEntry:
    document = reader.read()
    if document and document.error:
        document = None
    return LibraryEntry(reader.path, "folder", reader, document)


def _without_repeats(findings: list[FileFinding]) -> list[FileFinding]:
    """Personas in one folder share a behavior.yaml, and two paths may lead to one persona."""
    distinct = {}
    for path, finding in findings:
        distinct[path, finding.line, finding.column, finding.rule, finding.message] = (path, finding)
    return list(distinct.values())


def _without_ignored(
    findings: list[FileFinding], ignored: frozenset[str], notify: Callable[[str], None]
) -> list[FileFinding]:
    rules = {finding.rule for _, finding in findings}
    for rule in sorted(ignored - rules):
        meant = nearest(rule, rules - ignored, VERY_LIKELY)
        if meant:
            notify(f"--ignore {rule} left nothing out; did you mean {meant}?")
    return [(path, finding) for path, finding in findings if finding.rule not in ignored]


def _report(
    findings: list[FileFinding], entries: list[LibraryEntry], persona_count: int, ignored: frozenset[str]
) -> CheckReport:
    listed = []
    common: Counter[str] = Counter()
    for path, finding in findings:
        if finding.summary and persona_count > 1:
            common[finding.summary] += 1
        else:
            listed.append((path, finding))
    unlimited = sum(_has_every_tool(entry) for entry in entries)
    already_listed = sum(finding.rule is LintRule.EVERY_TOOL for _, finding in listed)
    if LintRule.EVERY_TOOL not in ignored and unlimited > already_listed:
        common["no tool list, and so every tool"] = unlimited
    return CheckReport(listed, persona_count, common)


def _has_every_tool(entry: LibraryEntry) -> bool:
    """For most runtimes that is too usual to be a finding."""
    if entry.document is None or not entry.document.format.tools:
        return False
    return entry.access is not None and entry.access.has_every_tool
