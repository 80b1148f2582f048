"""Editing many personas at once. Every change is checked before any is written."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError, located
from persona_tui.model.text import first_few
from persona_tui.review.changes import changes_between
from persona_tui.review.edits import Edits, NotThereError
from persona_tui.review.flags import Flag, flags_between
from persona_tui.review.lint import new_findings
from persona_tui.review.reverting import reverted
from persona_tui.store.agents import refuse_agents
from persona_tui.store.disk import require_writable, resolved
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.save import Change, ChangedOnDiskError, Saved


@dataclass(frozen=True)
class Planned:
    file: PersonaFile
    before: Document
    after: Document
    warnings: tuple[str, ...] = ()

    @property
    def is_change(self) -> bool:
        return self.after != self.before

    @cached_property
    def flags(self) -> list[Flag]:
        return flags_between(self.before, self.after)

    def check(self) -> None:
        if self.after.error:
            raise self.after.error
        for change in changes_between(self.before, self.after):
            change.field.accept(change.new)
        for path in self.file.paths.values() if self.is_change else ():
            require_writable(resolved(path))

    def save(self, action: str, note: str) -> Saved:
        def plan(current: Document, _: object) -> Change | None:
            if current != self.before:
                raise ChangedOnDiskError
            return Change(self.after, action, note) if self.is_change else None

        return self.file.save(plan)


def plan_edits(files: Sequence[PersonaFile], edits: Edits) -> list[Planned]:
    """Raise if any change is invalid, or if a text to remove or replace is in none of the personas."""
    planned, misses, refusals = [], [], []
    for file in {file.real_path: file for file in files}.values():
        file.require_file()
        missed: dict[int, NotThereError] = {}
        try:
            with located(file.path):
                planned.append(_plan(file, edits, missed))
        except PersonaError as error:
            refusals.append(error)
        misses.append(missed)
    if refusals:
        first, others = refusals[0], [Path(error.path or "").name for error in refusals[1:]]
        also = f", and it cannot be done to {first_few(others, ', ')} either" if others else ""
        raise PersonaError(first.problem + also, first.hint, path=first.path, line=first.line)
    for position, miss in misses[0].items() if misses else ():
        if all(position in missed for missed in misses):
            raise PersonaError(f"in none of these personas: {miss.problem}", miss.hint)
    return planned


def _plan(file: PersonaFile, edits: Edits, missed: dict[int, NotThereError]) -> Planned:
    before = file.load()
    after = edits.applied_to(before, missed)
    Planned(file, before, after).check()
    findings = new_findings(before, after)
    if error := next((found for found in findings if found.severity == "error"), None):
        raise PersonaError(f"nothing was written, as then {error.message}")
    warnings = (*(found.message for found in findings), *edits.remaining_abilities(after))
    return Planned(file, before, after, warnings)


def plan_undo(done: Sequence[Planned]) -> list[Planned]:
    """Return the changes that take a batch back, and keep any later work."""
    planned = []
    for one in (one for one in done if one.is_change):
        with located(one.file.path):
            current = one.file.load()
            planned.append(Planned(one.file, current, reverted(one.before, one.after, current)))
            planned[-1].check()
    return planned


def save_all(planned: Sequence[Planned], action: str = "save", note: str = "") -> list[Saved]:
    """Give each its own revision. If one cannot be written, those before it are taken back."""
    refuse_agents()
    saved: list[Saved] = []
    try:
        for one in planned:
            saved.append(one.save(action, note))
    except PersonaError as error:
        outcome = "the batch is half written, as `review` or `history` shows"
        with suppress(PersonaError):
            for undo in plan_undo(planned[: len(saved)]):
                undo.save("revert", "a batch that failed was taken back")
            outcome = "no persona was left changed"
        raise PersonaError(f"{error.problem}, so {outcome}", error.hint, path=error.path) from error
    return saved
