"""Comparing one scenario's results for two versions of a persona."""

from dataclasses import dataclass
from functools import cached_property

from persona_tui.model.secrets import masked
from persona_tui.model.sequences import differences
from persona_tui.scenarios.results import Outcome, Result, Status


@dataclass(frozen=True)
class ResultChange:
    old: Result
    new: Result

    @cached_property
    def lines(self) -> tuple[list[str], list[str]]:
        """The lines removed from the prompt, and the lines added to it."""
        old_lines = masked(self.old.prompt).split("\n")
        new_lines = masked(self.new.prompt).split("\n")
        removed = []
        added = []
        for old_range, new_range in differences(old_lines, new_lines):
            removed += [old_lines[index] for index in old_range if old_lines[index].strip()]
            added += [new_lines[index] for index in new_range if new_lines[index].strip()]
        return removed, added

    @property
    def changed_outcomes(self) -> list[tuple[Outcome, Outcome]]:
        """The old and new outcomes of each check that passed on one side and failed on the other."""
        changed = []
        for old, new in zip(self.old.outcomes, self.new.outcomes, strict=True):
            if {old.status, new.status} == {Status.PASSED, Status.FAILED}:
                changed.append((old, new))
        return changed

    @property
    def new_failures(self) -> list[Outcome]:
        return [new for _, new in self.changed_outcomes if new.status is Status.FAILED]

    @property
    def has_changed(self) -> bool:
        """Whether the prompt differs, or a check's verdict or rate."""
        if any(self.lines) or self.changed_outcomes:
            return True
        pairs = zip(self.old.outcomes, self.new.outcomes, strict=True)
        return self.is_complete and any(old.passes != new.passes for old, new in pairs)

    @property
    def is_complete(self) -> bool:
        """Whether every check got a verdict on both sides. If not, a change may have been missed."""
        return all(outcome.status.is_verdict for outcome in (*self.old.outcomes, *self.new.outcomes))
