"""The checks that follow the draft, its problems and its scenarios, and their count in the form's frame."""

from collections.abc import Callable, Sequence

from textual.content import Content
from textual.widget import Widget

from persona_tui.formats.base import Finding
from persona_tui.model.errors import PersonaError
from persona_tui.model.text import counted
from persona_tui.store.drafts import Draft
from persona_tui.ui.actions import ACTION_WITH_ID
from persona_tui.ui.bars import key_hint
from persona_tui.ui.base import Pane
from persona_tui.ui.widgets.background import PAUSE, derive
from persona_tui.ui.widgets.cells import Cell, subtitle


class Checks:
    def __init__(self, pane: Pane, frame: Widget, on_findings: Callable[[], object]) -> None:
        self.pane, self.frame, self.on_findings = pane, frame, on_findings
        self.findings: Sequence[Finding] = ()
        self._statuses: Sequence[str] = ()
        self._checked: object = None
        self._replayed: object = None

    def follow(self) -> None:
        pane = self.pane
        draft, scenarios, budget = pane.session.draft, pane.session.scenarios, pane.desk.settings.budget
        if (checked := (draft, pane.session.link)) != self._checked:
            self._checked = checked
            derive(pane, "findings", lambda: _findings(draft, budget), self._show_findings, PAUSE)
        state = (draft, scenarios, pane.desk.routing_state) if scenarios and not draft.source.error else None
        if state != self._replayed:
            from persona_tui.ui.scenarios.running import stage_of

            self._replayed, stage = state, stage_of(pane.app)

            def run() -> list[str]:
                return [stage().run(scenario).status for scenario in scenarios if state]

            derive(pane, "scenarios", run, self._show_statuses, PAUSE * 2)

    def _show_findings(self, findings: Sequence[Finding]) -> None:
        if findings != self.findings:
            self.findings = findings
            self.on_findings()
        self._show_counts()

    def _show_statuses(self, statuses: Sequence[str]) -> None:
        self._statuses = statuses
        self._show_counts()

    def _show_counts(self) -> None:
        link, failed = self.pane.session.link, self._statuses.count("failed")
        hints = [("app.problems", f"⚠ {counted(len(self.findings), 'problem')}", "$text-warning")] * bool(
            self.findings
        )
        if self._statuses:
            words = f"✗ {counted(failed, 'scenario')} failing" if failed else "no scenario fails"
            hints.append(("app.scenarios", words, "$text-error" * bool(failed)))
        if link:
            hints.append(("edit.templates", f"from {link.name}{'' if link.latest else ' (missing)'}", ""))
        shown = (key_hint(ACTION_WITH_ID[id], words).stylize_before(look) for id, words, look in hints)
        subtitle(self.frame, Content(" · ").join(shown))


def _findings(draft: Draft, budget: int) -> list[Finding]:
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
