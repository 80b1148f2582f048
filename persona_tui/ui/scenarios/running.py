"""Running scenarios for any screen, on the draft or on two revisions."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.model.text import quoted
from persona_tui.review.diffs.sides import CHECKS, Side
from persona_tui.scenarios.comparison import ResultChange
from persona_tui.scenarios.runner import ScenarioRunner
from persona_tui.scenarios.scenario import Scenario, needs_routing
from persona_tui.ui.base_app import BaseApp


def runner_factory(app: BaseApp) -> Callable[[], ScenarioRunner]:
    """Return a function that makes a runner for the draft. Call it in a thread, as loading rules is slow."""
    session = app.session
    draft = session.draft
    router = None
    problems: Sequence[PersonaError] = ()
    if needs_routing(session.scenarios):
        routing = app.start_routing()
        if routing.pool is None and not routing.is_loading_pool:
            routing.reload_pool()
        router = routing.router()
        problems = routing.pool.problems if routing.pool else ()
    return lambda: ScenarioRunner(draft, session.rules, session.is_shaping, router, problems)


def compare_behaviour(
    runner: ScenarioRunner, scenarios: Sequence[Scenario], old: Document, new: Document
) -> tuple[Side, Side, list[str]]:
    """Return the checks and prompt lines that differ on each side, and a warning for each new failure."""
    old_runner = replace(runner, persona=old)
    new_runner = replace(runner, persona=new)
    changes = [ResultChange(old_runner.run(scenario), new_runner.run(scenario)) for scenario in scenarios]
    old_lines: list[str] = []
    new_lines: list[str] = []
    failures = []
    # First those whose checks changed, then those whose prompt did.
    changes.sort(key=lambda change: (not change.changed_outcomes, not any(change.lines)))
    for change in changes:
        old_lines.append(_heading_of(change))
        new_lines.append(_heading_of(change))
        for old_outcome, new_outcome in change.changed_outcomes:
            old_lines.append(f"{old_outcome.status.sign} {old_outcome.expectation}")
            new_lines.append(f"{new_outcome.status.sign} {new_outcome.expectation}")
        removed, added = change.lines
        old_lines += removed
        new_lines += added
        for outcome in change.new_failures:
            failures.append(f"began to fail in {change.new.scenario.name}: {outcome.expectation}")
    return Side("\n".join(old_lines), CHECKS), Side("\n".join(new_lines), CHECKS), failures


def _heading_of(change: ResultChange) -> str:
    scenario = change.new.scenario
    heading = f"# {scenario.name}"
    if not scenario.is_named_after_message:
        heading += f": {quoted(scenario.messages[-1])}"
    if not change.is_complete:
        return f"{heading} (some checks were not run)"
    return heading if change.has_changed else f"{heading} (no change)"
