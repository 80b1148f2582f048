"""A draft's problems, as the app shows them: the findings of `check`, and risky changes."""

from dataclasses import dataclass

from persona_tui.edits.draft import Draft
from persona_tui.model.errors import PersonaError
from persona_tui.model.findings import Finding
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.text import quoted
from persona_tui.store.reader import PersonaReader
from persona_tui.ui.widgets.cells import Cell

_MAX_QUOTED_CHARACTERS = 200


@dataclass(frozen=True)
class Risk:
    """An unsaved change that a review would flag. The form shows it as it does a finding."""

    message: str
    field: str
    field_line: int | None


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
    from persona_tui.review.flags import risks_between

    risks = []
    for flag in risks_between(draft.saved, draft.document):
        message = flag.message
        if flag.old and flag.line is not None:
            old_text = quoted(flag.old, _MAX_QUOTED_CHARACTERS)
            message = f"{flag.title}: was {old_text}" if flag.new else f"{flag.message}: {old_text}"
        risks.append(Risk(message, flag.field, flag.line))
    return risks


def finding_cell(finding: Finding | Risk, with_line: bool = True) -> Cell:
    if isinstance(finding, Risk):
        return Cell(finding.message, role="warning", gutter=[("⚠ ", "")])
    text = f"line {finding.line}: {finding.message}" if with_line else finding.message
    sign = "✗ " if finding.is_error else "⚠ "
    return Cell(text, role=finding.severity, gutter=[(sign, "")])
