"""A run's results as lines for people to read."""

from persona_tui.model.text import counted, quoted
from persona_tui.scenarios.comparison import ResultChange
from persona_tui.scenarios.report import RunReport, ScenarioRun
from persona_tui.scenarios.results import Outcome, Status, status_counts


def scenario_lines(run: ScenarioRun) -> list[str]:
    """Return the scenario's status, and each check that has more to say than that it passed."""
    scenario = run.result.scenario
    heading = f"{run.status.sign} {scenario.name}: {run.status}"
    if run.status in (Status.FAILED, Status.ERROR):
        heading += f" ({run.scenarios_path}:{scenario.line})"
    if not run.result.outcomes:
        heading += ", as it expects nothing"
    lines = [heading]
    shown_errors = set()
    for outcome, old in run.pairs:
        if outcome.status is Status.ERROR:
            if outcome.detail in shown_errors:
                lines.append(f"  {outcome.status.sign} the same error: {outcome.expectation}")
                continue
            shown_errors.add(outcome.detail)
        label = _label(outcome, old)
        rates = _rates(outcome, old)
        failed_before = old is not None and old.status is Status.FAILED
        if outcome.status is not Status.PASSED or failed_before or rates or outcome.detail:
            lines.append(f"  {outcome.status.sign} {label}: {outcome}{rates}")
    for old in run.earlier_errors:
        lines.append(f"  {old.status.sign} error in the earlier revision: {old}")
    if run.change and any(run.change.lines):
        lines.append(f"  The prompt for {quoted(scenario.messages[-1])} has changed:")
    return lines


def prompt_diff(change: ResultChange) -> str:
    removed, added = change.lines
    return "\n".join([f"- {line}" for line in removed] + [f"+ {line}" for line in added])


def summary(report: RunReport) -> str:
    text = f"{counted(len(report.runs), 'scenario')}; checks: {status_counts(report.results)}"
    earlier_errors = sum(len(run.earlier_errors) for run in report.runs)
    if earlier_errors:
        text += f"; {counted(earlier_errors, 'error')} in the earlier revision"
    without_checks = sum(not result.outcomes for result in report.results)
    if without_checks and report.outcomes:
        text += f"; {counted(without_checks, 'scenario')} skipped for having no checks"
    if report.unowned_files:
        text += f"; {counted(len(report.unowned_files), 'scenario file')} not run"
    if report.not_run:
        text += f"; {counted(len(report.not_run), 'persona')} could not be tested"
    return f"{text}."


def closing_notes(report: RunReport) -> list[str]:
    notes = list(dict.fromkeys(report.hints))
    changes = [run.change for run in report.runs if run.change]
    for change in changes:
        if any(new.runs == 1 for _, new in change.changed_outcomes):
            notes.append("One reply on each side can differ by chance; --repeat 10 gives rates.")
            break
    if not report.has_verdict:
        note = "Nothing was checked."
        if report.runs and not report.outcomes:
            note += " Add `expect:` to a scenario."
        notes.append(note)
    elif report.against and not report.is_compared:
        notes.append(f"Some checks could not be compared with revision {report.against}.")
    elif report.against and not any(change.has_changed for change in changes):
        note = f"No prompt or check has changed since revision {report.against}"
        skipped = sum(outcome.status is Status.SKIPPED for outcome in report.outcomes)
        if skipped:
            note += f", leaving aside {counted(skipped, 'skipped check')} that could not be compared"
        notes.append(f"{note}.")
    return notes


def _label(outcome: Outcome, old: Outcome | None) -> str:
    if old and (old.status, outcome.status) == (Status.PASSED, Status.FAILED):
        return "began to fail"
    if old and (old.status, outcome.status) == (Status.FAILED, Status.PASSED):
        return "now passes"
    return outcome.status


def _rates(outcome: Outcome, old: Outcome | None) -> str:
    if outcome.runs < 2:
        return ""
    if old and old.runs:
        return f": passed {outcome.rate}, and {old.rate} before"
    return f": passed {outcome.rate}"
