"""The scenarios of the persona in front, run on its draft or on two of its revisions."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from persona_tui.formats.document import Document
from persona_tui.model.text import quoted
from persona_tui.review.diff import CHECKS, Side
from persona_tui.review.replay import SIGNS, ResultChange, ScenarioRunner
from persona_tui.review.scenarios import Scenario
from persona_tui.ui.base import BaseApp
from persona_tui.ui.colleagues import Colleagues


def stage_of(app: BaseApp) -> Callable[[], ScenarioRunner]:
    """For the draft. The function is safe in a thread, where loading the rules holds no key up."""
    session, router = app.session, None
    if any(one.check == "routes_to" for scenario in session.scenarios for one in scenario.expectations):
        colleagues = Colleagues.of(app)
        if colleagues.team is None and not colleagues.is_reading:
            colleagues.read()
        router = colleagues.router()
    draft = session.draft
    return lambda: ScenarioRunner(
        session.file.format, {} if draft.source.error else draft.values, session.rules, router
    )


def behaviour(
    stage: ScenarioRunner, scenarios: Sequence[Scenario], old: Document, new: Document
) -> tuple[Side, Side, list[str]]:
    """Under each message, the checks and the prompt's lines that differ; and what began to fail."""
    stages = [replace(stage, values=document.values) for document in (old, new)]
    shifts = [ResultChange(*(one.run(scenario) for one in stages)) for scenario in scenarios]
    sides: tuple[list[str], list[str]] = ([], [])
    for shift in sorted(shifts, key=lambda shift: (not shift.changed_outcomes, not any(shift.lines))):
        scenario, is_same = shift.new.scenario, not (shift.changed_outcomes or any(shift.lines))
        heading = f"# {scenario.name}" + f": {quoted(scenario.messages[-1])}" * (
            scenario.name != scenario.messages[-1]
        )
        for index, lines in enumerate(sides):
            checks = (
                f"{SIGNS[pair[index].status]} {pair[index].expectation}" for pair in shift.changed_outcomes
            )
            lines += [heading + " (no change)" * is_same, *checks, *shift.lines[index]]
    failing = [
        f"began to fail in {s.new.scenario.name}: {one.expectation}"
        for s in shifts
        for one in s.changed_to("failed")
    ]
    return Side("\n".join(sides[0]), CHECKS), Side("\n".join(sides[1]), CHECKS), failing
