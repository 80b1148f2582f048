"""Running the planned scenarios, with the model's replies where they need them."""

from collections.abc import Callable
from typing import Protocol

from persona_tui.chat.server import Server
from persona_tui.library.suites import Plan, Suite
from persona_tui.model.errors import PersonaError
from persona_tui.model.progress import report_progress, tracked
from persona_tui.model.request import Request
from persona_tui.scenarios.comparison import ResultChange
from persona_tui.scenarios.report import RunReport, ScenarioRun
from persona_tui.scenarios.results import Result
from persona_tui.scenarios.runner import Answer, ScenarioRunner
from persona_tui.scenarios.scenario import Scenario
from persona_tui.store.chat_settings import with_sampling
from persona_tui.store.settings import load_settings

FindServer = Callable[[], Server | None]
"""Returns None if no server is set, and raises PersonaError if the one that is set cannot be used."""


class Listener(Protocol):
    """Is told how a run is going, as it can take minutes."""

    def notify(self, text: str) -> None: ...

    def suite_started(self, suite: Suite) -> None: ...

    def scenario_finished(self, run: ScenarioRun) -> None: ...


def run_suites(plan: Plan, find_server: FindServer, repeat: int, listener: Listener) -> RunReport:
    """Run every scenario. After Ctrl+C the model is asked no more, and the other checks still run."""
    report = RunReport(plan.name, plan.against, not_run=plan.not_run, unowned_files=plan.unowned_files)
    for error in plan.not_run.values():
        listener.notify(f"Not tested: {error}")
    asker = _Asker(find_server, repeat, _count_requests(plan, repeat), listener, report)
    for suite in tracked(plan.suites, "Testing"):
        listener.suite_started(suite)
        for scenario in suite.scenarios:
            result = asker.run(suite.runner, scenario)
            change = None
            if suite.before:
                change = ResultChange(asker.run(suite.before, scenario), result)
            run = ScenarioRun(suite.reader.path, suite.file, result, change)
            report.runs.append(run)
            listener.scenario_finished(run)
    return report


def _answers_needed(scenario: Scenario, repeat: int) -> int:
    if not scenario.needs_model:
        return 0
    return repeat if scenario.reply is None else 1


def _count_requests(plan: Plan, repeat: int) -> int:
    count = 0
    for suite in plan.suites:
        revisions = 2 if suite.before else 1
        count += revisions * sum(_answers_needed(scenario, repeat) for scenario in suite.scenarios)
    return count


class _Asker:
    """Runs a scenario with as many of the model's answers as it needs."""

    def __init__(
        self, find_server: FindServer, repeat: int, request_count: int, listener: Listener, report: RunReport
    ) -> None:
        self._find_server = find_server
        self._repeat = repeat
        self._request_count = request_count
        self._listener = listener
        self._report = report
        self._server: Server | None = None
        self._requests_done = 0
        self._shown_problems: set[str] = set()

    def run(self, runner: ScenarioRunner, scenario: Scenario) -> Result:
        if scenario.reply is not None and self._repeat > 1:
            hint = f"{scenario.name} has a written reply; remove its `reply:` to ask the model."
            self._report.hints.append(hint)
        answers: list[Answer] = []
        for seed in range(1, _answers_needed(scenario, self._repeat) + 1):
            received = self._next_answer(runner, scenario, seed)
            if received is None:
                self._report.hints.append("No model is set. Give --url, or set up a server in the app.")
                return runner.run(scenario, skip_reason="no model is set")
            answers.append(received)
            if received.problem and str(received.problem) not in self._shown_problems:
                self._shown_problems.add(str(received.problem))
                self._listener.notify(f"{scenario.name}: {received.problem}")
            # A server that sent nothing would fail the other runs in the same way.
            if received.is_stopped or (received.problem and not received.text):
                break
        self._show_warnings(scenario, answers)
        return runner.run(scenario, answers)

    def _next_answer(self, runner: ScenarioRunner, scenario: Scenario, seed: int) -> Answer | None:
        """Return None if no server is set."""
        if self._report.is_stopped:
            return Answer(is_stopped=True)
        try:
            self._server = self._server or self._find_server()
            if self._server is None:
                return None
            return self._ask(self._server, runner, scenario, seed)
        except PersonaError as error:
            return Answer(problem=error)
        except KeyboardInterrupt:
            self._report.is_stopped = True
            self._report.hints.append(
                f"Stopped after {self._requests_done} of {self._request_count} requests."
            )
            return Answer(is_stopped=True)

    def _ask(self, server: Server, runner: ScenarioRunner, scenario: Scenario, seed: int) -> Answer:
        # Imported here, as they are slow to import and many scenarios need no model.
        import asyncio

        from persona_tui.chat.waiting import Wait
        from persona_tui.scenarios.asking import answer

        def sampling(request: Request, seed: int) -> Request:
            return with_sampling(request, load_settings(), runner.is_shaped, seed)

        def show_wait(wait: Wait) -> None:
            self._listener.notify(wait.message)
            report_progress(progress, at_once=True)

        progress = f"Asking the model: {self._requests_done + 1} of {self._request_count}. Ctrl+C stops."
        report_progress(progress, at_once=True)
        try:
            received = asyncio.run(answer(server, runner, scenario, sampling, seed, show_wait))
        finally:
            report_progress("")
        self._requests_done += 1
        return received

    def _show_warnings(self, scenario: Scenario, answers: list[Answer]) -> None:
        warnings: list[str] = []
        for received in answers:
            warnings += received.warnings
        for warning in dict.fromkeys(warnings):
            self._listener.notify(f"{scenario.name}: warning: {warning}.")
