"""A run's results as `test --json` prints them."""

from persona_tui.scenarios.report import RunReport, ScenarioRun
from persona_tui.scenarios.results import Outcome, Status


def json_report(report: RunReport) -> list[dict[str, object]]:
    rows = [_scenario_row(run) for run in report.runs]
    for path, error in report.not_run.items():
        rows.append(
            {
                "path": str(path.absolute()),
                "name": path.name,
                "status": Status.ERROR,
                "checks": [],
                "error": str(error),
            }
        )
    return rows


def _scenario_row(run: ScenarioRun) -> dict[str, object]:
    scenario = run.result.scenario
    checks = []
    for outcome, old in run.pairs:
        checks.append(_check_row(outcome, old, has_rate=scenario.is_model_check(outcome.expectation)))
    row: dict[str, object] = {
        "path": str(run.persona_path.absolute()),
        "name": scenario.name,
        "status": run.status,
        "checks": checks,
    }
    if run.change:
        row["prompt_removed"], row["prompt_added"] = run.change.lines
    return row


def _check_row(outcome: Outcome, old: Outcome | None, has_rate: bool) -> dict[str, object]:
    row: dict[str, object] = {
        "check": outcome.expectation.check,
        "expected": outcome.expectation.value,
        "status": outcome.status,
        "detail": outcome.detail,
    }
    if old:
        row["was"] = old.status
    if has_rate:
        row |= {"passes": outcome.passes, "runs": outcome.runs}
    if has_rate and old:
        row |= {"was_passes": old.passes, "was_runs": old.runs}
    return row
