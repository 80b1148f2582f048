"""What a run of several personas' scenarios found, and whether that is a success."""

from dataclasses import dataclass, field
from pathlib import Path

from persona_tui.model.errors import PersonaError
from persona_tui.scenarios.comparison import ResultChange
from persona_tui.scenarios.results import Outcome, Result, Status


@dataclass(frozen=True)
class ScenarioRun:
    persona_path: Path
    scenarios_path: Path
    result: Result
    change: ResultChange | None = None
    """The comparison with an earlier revision, if there is one."""

    @property
    def pairs(self) -> list[tuple[Outcome, Outcome | None]]:
        """Each check's outcome, and its outcome for the earlier revision."""
        if self.change is None:
            return [(outcome, None) for outcome in self.result.outcomes]
        return list(zip(self.result.outcomes, self.change.old.outcomes, strict=True))

    @property
    def earlier_errors(self) -> list[Outcome]:
        """The checks that could not be made on the earlier revision."""
        if self.change is None:
            return []
        return [outcome for outcome in self.change.old.outcomes if outcome.status is Status.ERROR]

    @property
    def status(self) -> Status:
        if self.earlier_errors and self.result.status is not Status.FAILED:
            return Status.ERROR
        return self.result.status


@dataclass
class RunReport:
    name: str
    against: str | None = None
    runs: list[ScenarioRun] = field(default_factory=list)
    not_run: dict[Path, PersonaError] = field(default_factory=dict)
    """The personas whose scenarios could not run, as some file is broken."""
    unowned_files: list[Path] = field(default_factory=list)
    """The scenario files that belong to no persona, and so were not run."""
    is_stopped: bool = False
    hints: list[str] = field(default_factory=list)

    @property
    def results(self) -> list[Result]:
        return [run.result for run in self.runs]

    @property
    def outcomes(self) -> list[Outcome]:
        outcomes: list[Outcome] = []
        for run in self.runs:
            outcomes += run.result.outcomes
        return outcomes

    @property
    def has_verdict(self) -> bool:
        return any(outcome.status.is_verdict for outcome in self.outcomes)

    @property
    def is_compared(self) -> bool:
        """Whether every scenario ran on both revisions without an error. Some checks may be skipped."""
        if self.not_run or self.is_stopped:
            return False
        if any(outcome.status is Status.ERROR for outcome in self.outcomes):
            return False
        return all(run.change and not run.earlier_errors for run in self.runs)

    def is_success(self, strict: bool) -> bool:
        """A run must have checked something. A skip beside a pass is allowed, unless it is strict."""
        if self.is_stopped or self.not_run or not self.has_verdict:
            return False
        if strict and self.unowned_files:
            return False
        if strict and self.against and not self.is_compared:
            return False
        allowed = {Status.PASSED} if strict else {Status.PASSED, Status.SKIPPED}
        return all(run.status in allowed for run in self.runs)
