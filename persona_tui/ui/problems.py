"""A draft's problems, as the app shows them: the findings of `check`, and risky changes."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from persona_tui.edits.draft import Draft
from persona_tui.model.errors import PersonaError
from persona_tui.model.findings import Finding
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.text import first_few, quoted
from persona_tui.store.reader import PersonaReader
from persona_tui.ui.widgets.cells import Cell

if TYPE_CHECKING:
    from persona_tui.review.flag import Flag

_MAX_QUOTED_CHARACTERS = 200
_MAX_PART_CHARACTERS = 50


class Risk(NamedTuple):
    """An unsaved change that a review would flag. The form shows it as it does a finding."""

    message: str
    field: str
    field_line: int | None
    source_line: int


def find_problems(file: PersonaReader, draft: Draft, budget: int | None) -> list[Finding]:
    """Return the draft's findings. If the file cannot hold a value in the form, report only that."""
    from persona_tui.library.check import check_persona

    if draft.document.refusal:
        for name, value in draft.edits.items():
            try:
                draft.source.with_values({name: value})
            except PersonaError as error:
                return [Finding(LintRule.BAD_VALUE, error.message, draft.source.line_of(name), name)]
    return check_persona(file, draft.document, budget, in_editor=True).in_document


def find_risks(draft: Draft) -> list[Risk]:
    """Return the draft's risky changes, so that the form shows each at its line."""
    if not draft.dirty or draft.document.error:
        return []
    from persona_tui.review.find_flags import risks_between

    flags = risks_between(draft.saved, draft.document)
    if not flags:
        return []
    from persona_tui.review.prose.flag_groups import grouped
    from persona_tui.review.result import FileChange
    from persona_tui.ui.branch_review.file_diff import FileDiff

    flags_by_line = defaultdict(list)
    for flag in flags:
        flags_by_line[flag.field, flag.line].append(flag)
    merged = []  # Deleting a section gives one warning, and not one for each of its rules.
    for same_line in flags_by_line.values():
        merged += grouped(same_line)

    file_diff = FileDiff(FileChange(Path(), "", "", draft.saved, draft.document, merged), "", "")
    risks = []
    for flag in merged:
        source_line = file_diff.line_to_open(file_diff.first_stop(flag))
        risks.append(Risk(_warning(flag), flag.field, flag.line, source_line))
    return risks


def _warning(flag: "Flag") -> str:
    """The editor shows the new text, so a warning quotes only the old."""
    if flag.parts and flag.is_about_prose:
        texts = [quoted(part.old or part.new or "", _MAX_PART_CHARACTERS) for part in flag.parts]
        return f"{flag}: {first_few(texts, ', ')}"
    if not flag.old or not flag.is_about_prose:
        return flag.message
    old_text = quoted(flag.old, _MAX_QUOTED_CHARACTERS)
    return f"{flag.title}: was {old_text}" if flag.new else f"{flag.message}: {old_text}"


def note_cell(finding: Finding | Risk) -> Cell:
    """Return a finding as it is shown under its line."""
    return replace(finding_cell(finding, with_line=False), gutter=[("↳ ", "")])


def finding_cell(finding: Finding | Risk, with_line: bool = True) -> Cell:
    if isinstance(finding, Risk):
        return Cell(finding.message, role="warning", gutter=[("⚠ ", "")])
    text = f"line {finding.line}: {finding.message}" if with_line else finding.message
    sign = "✗ " if finding.is_error else "⚠ "
    return Cell(text, role=finding.severity, gutter=[(sign, "")])
