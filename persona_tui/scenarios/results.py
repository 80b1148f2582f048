"""The results of a scenario's checks."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from persona_tui.model.text import counted
from persona_tui.scenarios.expectation import Expectation
from persona_tui.scenarios.scenario import Scenario


class Status(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    ERROR = "error"
    """The check was tried, and could not be made."""
    SKIPPED = "skipped"
    """The check was not tried."""

    @property
    def sign(self) -> str:
        return _SIGNS[self]

    @property
    def is_verdict(self) -> bool:
        return self in (Status.PASSED, Status.FAILED)


_SIGNS = {Status.PASSED: "✓", Status.FAILED: "✗", Status.ERROR: "!", Status.SKIPPED: "–"}
_WORST_FIRST = (Status.FAILED, Status.ERROR, Status.SKIPPED, Status.PASSED)


def worst(statuses: Iterable[Status]) -> Status:
    """Return the status of a group of checks. It passes only if it has checks, and all of them passed."""
    return min(statuses, key=_WORST_FIRST.index, default=Status.SKIPPED)


@dataclass(frozen=True)
class Outcome:
    expectation: Expectation
    status: Status
    detail: str = ""
    passes: int = 0
    runs: int = 0
    """For a check that needs the model, how many replies got a verdict."""

    @property
    def rate(self) -> str:
        return f"{self.passes} of {self.runs}"

    def __str__(self) -> str:
        return f"{self.expectation} ({self.detail})" if self.detail else str(self.expectation)


@dataclass(frozen=True)
class Result:
    scenario: Scenario
    prompt: str
    outcomes: tuple[Outcome, ...]

    @property
    def status(self) -> Status:
        return worst(outcome.status for outcome in self.outcomes)


def tally(results: Sequence[Result]) -> str:
    """Count the checks by status, and say so if none of them got a verdict."""
    statuses: set[Status] = set()
    for result in results:
        statuses.update(outcome.status for outcome in result.outcomes)
    if statuses and not any(status.is_verdict for status in statuses):
        return f"{status_counts(results)}, so nothing was checked"
    return status_counts(results)


def status_counts(results: Sequence[Result]) -> str:
    """Count the checks by status, as in "3 passed, 1 failed"."""
    counts: Counter[Status] = Counter()
    for result in results:
        counts.update(outcome.status for outcome in result.outcomes)
    if not counts:
        return "no checks"
    parts = []
    for status in Status:
        if counts[status] and status is Status.ERROR:
            parts.append(counted(counts[status], "error"))
        elif counts[status]:
            parts.append(f"{counts[status]} {status}")
    return ", ".join(parts)
