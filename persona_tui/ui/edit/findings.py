"""A draft's problems, and how one is shown."""

from persona_tui.formats.base import Finding
from persona_tui.store.draft import Draft
from persona_tui.ui.widgets.cells import Cell


def findings_of(draft: Draft, budget: int) -> list[Finding]:
    from persona_tui.review.lint import check

    return check(draft.document, budget)


def finding_cell(finding: Finding, with_line: bool = True) -> Cell:
    text = f"line {finding.line}: {finding.message}" if with_line else finding.message
    sign = "✗ " if finding.severity == "error" else "⚠ "
    return Cell(text, role=finding.severity, gutter=[(sign, "")])
