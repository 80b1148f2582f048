"""The sidebar's panel that says what the agent can do."""

from collections.abc import Sequence

from persona_tui.model.findings import Finding
from persona_tui.model.lint_rules import LintRule
from persona_tui.ui.widgets.cells import MARGIN
from persona_tui.ui.widgets.rows import text_row
from persona_tui.ui.widgets.text_view import TextView


class AccessPanel(TextView, can_focus=False):
    """Below the facts, it warns of each instruction that contradicts them."""

    def __init__(self) -> None:
        super().__init__(classes="frame")
        self.border_title = "Can"
        self._facts: Sequence[str] = ()
        self._contradictions: Sequence[Finding] = ()

    def show_facts(self, facts: Sequence[str]) -> None:
        self._facts = facts
        self._show_rows()

    def show_findings(self, findings: Sequence[Finding]) -> None:
        self._contradictions = [
            finding for finding in findings if finding.rule is LintRule.CONTRADICTS_ACCESS
        ]
        self._show_rows()

    def _show_rows(self) -> None:
        rows = [text_row(fact, "", MARGIN) for fact in self._facts]
        for finding in self._contradictions:
            rows.append(text_row(finding.problem, "warning", [(" ⚠ ", "")]))
        self.show(rows)
