"""The result of reviewing a branch. The `*_report` modules write it as text, Markdown or HTML."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from pathlib import Path

from persona_tui.formats.base import FileKind
from persona_tui.formats.document import Document
from persona_tui.model.text import counted, shortened
from persona_tui.render.kind_counts import counted_kinds
from persona_tui.review.accepting.trailers import UnusedTrailer
from persona_tui.review.diffs.changes import describe
from persona_tui.review.diffs.sides import Side, View, side
from persona_tui.review.flag import Flag, Stakes

WORKING_TREE = "the working tree"
"""The `end` of a review that has no commit there."""

_MAX_SUMMARY_CHARACTERS = 200
_NO_SIDE = Side("", "text")


class ChangeStatus(StrEnum):
    """The values are part of the JSON output."""

    ADDED = "added"
    DELETED = "deleted"
    MODIFIED = "modified"
    RENAMED = "renamed"


@dataclass(frozen=True)
class PlainSides:
    """Both states of a file that no format reads, such as settings or a script. Secrets are masked."""

    kind: FileKind
    old: Side | None
    new: Side | None
    """None where the file does not exist. The text is empty where it could not be read."""


@dataclass(frozen=True)
class FileChange:
    path: Path
    name: str
    """Its path from the root of the repository."""
    old_name: str
    old: Document | None
    new: Document | None
    flags: Sequence[Flag]
    plain: PlainSides | None = None
    """Set for a file that no format reads. `old` and `new` are then None."""
    reaches: tuple[str, ...] = ()
    """For a shared file, the names of the agents that are told it, run it or are bound by it."""
    remarks: tuple[str, ...] = ()
    """What a diff of the text does not show, such as "now executable"."""
    is_supporting: bool = False
    """True for prose that no runtime loads by itself, such as a skill's reference."""

    @property
    def status(self) -> ChangeStatus:
        states = self.plain or self
        if states.old is None:
            return ChangeStatus.ADDED
        if states.new is None:
            return ChangeStatus.DELETED
        if self.name != self.old_name:
            return ChangeStatus.RENAMED
        return ChangeStatus.MODIFIED

    @property
    def kind(self) -> FileKind:
        if self.plain:
            return self.plain.kind
        if self.is_supporting:
            return FileKind.SUPPORTING
        document = self.new or self.old
        return document.format.kind if document else FileKind.PERSONA

    @property
    def risks(self) -> list[Flag]:
        return [flag for flag in self.flags if flag.is_risk]

    @property
    def stakes(self) -> Stakes:
        """The highest stakes of its risks."""
        return min((flag.stakes for flag in self.risks), default=Stakes.OTHER)

    @property
    def summary(self) -> str:
        parts = []
        if self.status is ChangeStatus.RENAMED:
            parts.append(f"from {self.old_name}")
        if self.old and self.new and self.old.text != self.new.text:
            parts.append(shortened(describe(self.old, self.new), _MAX_SUMMARY_CHARACTERS))
        return "; ".join([*parts, *self.remarks])

    @cached_property
    def sides(self) -> tuple[Side, Side]:
        """Both texts, masked as its flags are."""
        if self.plain:
            return (self.plain.old or _NO_SIDE).shown(), (self.plain.new or _NO_SIDE).shown()
        return side(self.old, View.SOURCE), side(self.new, View.SOURCE)


@dataclass(frozen=True)
class Review:
    start: str
    end: str
    changes: Sequence[FileChange]
    """The highest stakes first, and then the most risks."""
    unexamined: Sequence[str] = ()
    """The other files that changed. No runtime is known to load them, so they were not read."""
    unused_trailers: Sequence[UnusedTrailer] = ()
    is_in_git: bool = True
    """Without git there are no trailers, so no risk can be accepted."""

    @property
    def is_uncommitted(self) -> bool:
        """Whether no commit is under review, so that a trailer belongs in the commit still to be made."""
        return self.start == "HEAD" and self.end == WORKING_TREE

    @property
    def risks(self) -> list[Flag]:
        """Every risk, whether it is open, accepted or ignored."""
        risks = []
        for change in self.changes:
            risks += change.risks
        return risks

    @property
    def open_count(self) -> int:
        return sum(flag.is_open for flag in self.risks)

    @property
    def accepted_count(self) -> int:
        return sum(flag.accepted is not None for flag in self.risks)

    @property
    def totals(self) -> str:
        """One line that claims nothing about what was not examined."""
        if self.changes:
            kinds = counted_kinds(change.kind for change in self.changes)
            flags: list[Flag] = []
            for change in self.changes:
                flags += change.flags
            totals = f"{kinds} changed: {tally(flags)}"
        elif self.unexamined:
            totals = "Nothing flagged"
        else:
            return "No file changed"
        if self.unexamined:
            totals += f"; {counted(len(self.unexamined), 'other changed file')} not examined"
        return totals


def tally(flags: Sequence[Flag]) -> str:
    """Count flags in words, as in "2 open risks, 1 accepted risk, 1 note"."""
    risks = [flag for flag in flags if flag.is_risk]
    open_count = sum(flag.is_open for flag in risks)
    accepted_count = sum(flag.accepted is not None for flag in risks)
    counts = {
        "open risk": open_count,
        "accepted risk": accepted_count,
        "ignored risk": len(risks) - open_count - accepted_count,
        "note": len(flags) - len(risks),
    }
    phrases = [counted(number, noun) for noun, number in counts.items() if number]
    return ", ".join(phrases) or "nothing flagged"
