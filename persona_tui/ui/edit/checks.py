"""The checks that run on the draft in the background while it is edited."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from persona_tui.model.findings import Finding
from persona_tui.ui.pane import Pane
from persona_tui.ui.problems import Risk, find_problems, find_risks
from persona_tui.ui.widgets.workers import compute_in_thread

if TYPE_CHECKING:  # It is imported on first use, so that it does not delay the first paint.
    from persona_tui.edits.dropped_instructions import DroppedInstruction


class _Problems(NamedTuple):
    findings: Sequence[Finding]
    risks: Sequence[Risk]
    dropped: Sequence["DroppedInstruction"]


class BackgroundChecks:
    """Runs each check after a pause in typing, keeps its latest result, and then calls back."""

    def __init__(
        self, pane: Pane, after_problems: Callable[[bool], None], after_scenarios: Callable[[], None]
    ) -> None:
        self._pane = pane
        self._after_problems = after_problems  # It is told whether the problems have changed.
        self._after_scenarios = after_scenarios
        self._scenario_inputs: object = None
        self.findings: Sequence[Finding] = ()
        self.risks: Sequence[Risk] = ()
        self.dropped: Sequence[DroppedInstruction] = ()
        self.scenario_statuses: Sequence[str] = ()

    @property
    def problems(self) -> list[Finding | Risk]:
        return [*self.findings, *self.risks]

    def check_draft(self) -> None:
        file = self._pane.session.file
        draft = self._pane.session.draft
        budget = self._pane.state.settings.budget

        def check() -> _Problems:
            findings = find_problems(file, draft, budget)
            if not draft.dirty:
                return _Problems(findings, [], [])
            from persona_tui.edits.dropped_instructions import dropped_instructions

            return _Problems(findings, find_risks(draft), dropped_instructions(draft))

        compute_in_thread(self._pane, "findings", check, self._keep_problems, debounce=True)

    def run_scenarios(self) -> None:
        """Run the scenarios, unless nothing that they depend on has changed."""
        app = self._pane.app
        draft = app.session.draft
        scenarios = app.session.scenarios
        inputs = None
        if scenarios and not draft.source.error:
            inputs = (draft, scenarios, app.routing_status, app.session.is_shaping)
        if inputs == self._scenario_inputs:
            return
        from persona_tui.ui.scenarios.running import runner_factory

        self._scenario_inputs = inputs
        new_runner = runner_factory(app)

        def run() -> list[str]:
            if inputs is None:
                return []
            return [new_runner().run(scenario).status for scenario in scenarios]

        compute_in_thread(self._pane, "scenarios", run, self._keep_scenario_statuses, debounce=True)

    def _keep_problems(self, problems: _Problems) -> None:
        have_changed = problems != _Problems(self.findings, self.risks, self.dropped)
        self.findings = problems.findings
        self.risks = problems.risks
        self.dropped = problems.dropped
        self._after_problems(have_changed)

    def _keep_scenario_statuses(self, statuses: Sequence[str]) -> None:
        self.scenario_statuses = statuses
        self._after_scenarios()
