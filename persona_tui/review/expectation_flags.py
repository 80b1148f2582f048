"""Flags for the expectations that a change drops from a persona's scenarios."""

from collections.abc import Iterator, Sequence

from persona_tui.model.secrets import masked
from persona_tui.model.text import quoted
from persona_tui.review.flag import Flag, FlagKind
from persona_tui.scenarios.expectation import Expectation
from persona_tui.scenarios.scenario import Scenario


def dropped_expectations(old: Sequence[Scenario], new: Sequence[Scenario]) -> Iterator[Flag]:
    """A scenario still counts as kept if it was renamed or its messages changed, but not if both happened."""
    for scenario in old:
        kept: list[Expectation] = []
        for candidate in new:
            if candidate.name == scenario.name or candidate.messages == scenario.messages:
                kept += candidate.expectations
        for expectation in scenario.expectations:
            if not any(other.implies(expectation) for other in kept):
                yield _flag(scenario, expectation, kept)


def _flag(scenario: Scenario, dropped: Expectation, kept: list[Expectation]) -> Flag:
    old_text = f"{dropped.check}: {dropped.value}"
    replacement = None
    for expectation in kept:
        if expectation.check == dropped.check and expectation not in scenario.expectations:
            replacement = masked(f"{expectation.check}: {expectation.value}")
            break
    detail = masked(f"{dropped}, from the scenario {quoted(scenario.name)}", old_text)
    return Flag(FlagKind.EXPECTATION, "expectation dropped", detail, old=masked(old_text), new=replacement)
