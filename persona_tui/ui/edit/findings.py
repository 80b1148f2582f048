"""A draft's problems, and how one is shown."""

from persona_tui.formats.base import Finding
from persona_tui.model.errors import PersonaError
from persona_tui.store.draft import Draft
from persona_tui.ui.widgets.cells import Cell


def findings_of(draft: Draft, budget: int) -> list[Finding]:
    from persona_tui.review.lint import check

    for name, value in draft.edits.items() if draft.document.refusal else ():
        try:
            draft.source.with_values({name: value})
        except PersonaError as error:
            return [Finding("bad-value", error.message, draft.source.line_of(name), name, "error")]
    return check(draft.document, budget)


def finding_cell(finding: Finding, with_line: bool = True) -> Cell:
    text = f"line {finding.line}: {finding.message}" if with_line else finding.message
    sign = "✗ " if finding.severity == "error" else "⚠ "
    return Cell(text, role=finding.severity, gutter=[(sign, "")])
