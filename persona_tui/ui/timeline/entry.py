"""The kinds of entry on the timeline: a proposal, the draft, and a revision."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from persona_tui.formats.document import Document
from persona_tui.model.text import quoted
from persona_tui.review.changes import FieldChange, changes_between, describe, flags
from persona_tui.store.drafts import Draft
from persona_tui.store.history.revisions import COMMIT, Revision
from persona_tui.store.history.timeline import Timeline, searchable
from persona_tui.store.proposals import STALE, Proposal
from persona_tui.ui.actions import ACTION_WITH_ID
from persona_tui.ui.flows.proposals import REASON_CHARACTERS
from persona_tui.ui.widgets.cells import Piece

Named = tuple[str, Document | None]

_UNITS = ((365 * 86400, "y"), (30 * 86400, "mo"), (86400, "d"), (3600, "h"), (60, "min"))


class Entry(Protocol):
    @property
    def tag(self) -> Piece:
        """What the list calls it."""

    @property
    def key(self) -> str:
        """The same whenever the timeline is read."""

    @property
    def order(self) -> float:
        """Lower is older."""

    @property
    def byline(self) -> tuple[str, str]:
        """When, and by whom."""

    def summary(self) -> list[Piece]: ...

    def about(self) -> list[Piece]: ...

    def side(self) -> Named: ...

    def side_before(self) -> Named: ...


def _ago(when: float) -> str:
    seconds = time.time() - when
    return next((f"{int(seconds // size)} {unit}" for size, unit in _UNITS if seconds >= size), "now")


def _flagged(found: Sequence[str]) -> list[Piece]:
    return [(f"⚠ {flag} · ", "warning") for flag in found]


@dataclass(slots=True)
class RevisionEntry:
    timeline: Timeline
    index: int

    @property
    def revision(self) -> Revision:
        return self.timeline.revisions[self.index]

    @property
    def key(self) -> str:
        return f"r{self.revision.number}"

    @property
    def order(self) -> float:
        return self.revision.time + self.index * 1e-6

    @property
    def tag(self) -> Piece:
        return self.key, "heading"

    @property
    def byline(self) -> tuple[str, str]:
        return _ago(self.revision.time), self.revision.author

    @property
    def _name(self) -> str:
        name = self.timeline.names.get(self.revision.number)
        return f"[{name}] " if name else ""

    def summary(self) -> list[Piece]:
        found = _flagged(self.timeline.flags.get(self.index, ()))
        return [(self._name, "accent"), *found, (self.revision.note.partition("\n")[0], "")]

    def about(self) -> list[Piece]:
        revision = self.revision
        action = f"{COMMIT} {revision.origin[:7]}" if revision.action == COMMIT else revision.action
        facts = f"{revision.local_time} · {revision.author} · {action} · "
        return [(facts, "muted"), (" ".join(revision.note.split()), "")]

    def side(self) -> Named:
        return f"{self.key} {self._name}".strip(), self.timeline.document(self.index)

    def side_before(self) -> Named:
        return RevisionEntry(self.timeline, self.index - 1).side() if self.index else ("nothing before", None)


class _Unsaved:
    """What the draft and a proposal share: two documents, neither of them a revision."""

    def __init__(self, before: Named, old: Document, new: Document) -> None:
        self.before, self.old, self.new = before, old, new

    @cached_property
    def changes(self) -> list[FieldChange]:
        return changes_between(self.old, self.new)

    @cached_property
    def note(self) -> str:
        return describe(self.old, self.new)

    def summary(self) -> list[Piece]:
        return [*_flagged(flags(self.changes)), (self.note, "")]

    def side_before(self) -> Named:
        return self.before


class DraftEntry(_Unsaved):
    key = "draft"
    order = 1e18
    tag = ("draft", "accent")
    byline = ("unsaved", "")

    def __init__(self, draft: Draft) -> None:
        super().__init__(("saved", draft.saved), draft.saved, draft.document)

    def about(self) -> list[Piece]:
        return [("Not saved yet · ", "muted"), (self.note, "")]

    def side(self) -> Named:
        return "draft", self.new


class ProposalEntry(_Unsaved):
    def __init__(self, proposal: Proposal) -> None:
        self.is_stale = proposal.status == STALE
        name = "as it was then" if self.is_stale else "saved"
        super().__init__((name, proposal.base), proposal.base, proposal.result)
        self.proposal = proposal
        self.key = f"proposal {proposal.id}"
        self.order = float("inf")
        self.tag = ("stale", "muted") if self.is_stale else ("asked", "accent")
        self.byline = _ago(proposal.time), proposal.author

    def about(self) -> list[Piece]:
        key = ACTION_WITH_ID["timeline.review"].key
        advice = (
            f"stale, as the persona has changed since; {key} declines it"
            if self.is_stale
            else f"{key} applies or declines it"
        )
        claim = quoted(self.proposal.why, REASON_CHARACTERS)
        return [
            (f"Proposal {self.proposal.id}: {advice}. ", "accent"),
            ("Its reason, an unverified claim: ", "muted"),
            (claim, ""),
        ]

    def side(self) -> Named:
        return self.key, self.new


def listing(timeline: Timeline, draft: Draft, search: str, field: str | None) -> list[Entry]:
    """Open proposals, then the draft, then the revisions, newest first, as far as they match."""
    unsaved: list[ProposalEntry | DraftEntry] = [ProposalEntry(one) for one in reversed(timeline.proposals)]
    unsaved += [DraftEntry(draft)] if draft.dirty else []
    entries: list[Entry] = [
        entry
        for entry in unsaved
        if field in (None, *(change.field.name for change in entry.changes))
        and searchable(search) in searchable(entry.new.text + "".join(text for text, _ in entry.about()))
    ]
    return entries + [RevisionEntry(timeline, index) for index in reversed(timeline.matching(search, field))]
