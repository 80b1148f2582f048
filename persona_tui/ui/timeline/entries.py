"""The kinds of entry on the timeline: a revision, the draft, a proposal and a git reference."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

from persona_tui.formats.document import Document
from persona_tui.library.proposals import STALE, Proposal
from persona_tui.model.text import quoted, shortened
from persona_tui.review.diffs.changes import FieldChange, changes_between, describe
from persona_tui.review.find_flags import flags_between, risk_titles
from persona_tui.review.flag import Flag
from persona_tui.review.masking.secrets import masked_document
from persona_tui.store.history.revisions import COMMIT, DELETE, FOUND, Revision
from persona_tui.store.history.timeline import Timeline
from persona_tui.ui.flows.revisions import MAX_REASON_CHARACTERS
from persona_tui.ui.widgets.cells import Piece

_DAY_SECONDS = 24 * 60 * 60
_SECONDS_BY_UNIT = {"y": 365 * _DAY_SECONDS, "mo": 30 * _DAY_SECONDS, "d": _DAY_SECONDS, "h": 3600, "min": 60}
_PHRASE_STEP_LABELS = {1: ("+ came in · ", "plus"), -1: ("- went · ", "minus"), 0: ("", "")}
_SHORT_HASH_CHARACTERS = 7
_MAX_SUBJECT_CHARACTERS = 160
_TIE_BREAK_SECONDS = 1e-6  # Orders the revisions that have the same time.


class NamedDocument(NamedTuple):
    """One side of a diff."""

    name: str
    document: Document | None


class TimelineEntry(Protocol):
    """What the list and the diff need from every kind of entry."""

    @property
    def key(self) -> str:
        """Identifies the entry across reloads."""

    @property
    def order(self) -> float:
        """Lower is older."""

    @property
    def tag(self) -> Piece:
        """Its short name in the list."""

    @property
    def age(self) -> str: ...

    @property
    def author(self) -> str: ...

    def summary(self) -> list[Piece]:
        """Return its line in the list."""

    def description(self) -> list[Piece]:
        """Return the text above its diff."""

    def flags(self) -> list[Flag]: ...

    def before(self) -> NamedDocument: ...

    def after(self) -> NamedDocument: ...


@dataclass(slots=True)
class RevisionEntry:
    """A saved revision. It holds only an index, so that listing thousands is cheap."""

    timeline: Timeline
    index: int
    phrase_step: int = 0
    """1 if the revision added the phrase that is searched for, and -1 if it removed it."""

    @property
    def revision(self) -> Revision:
        return self.timeline.revisions[self.index]

    @property
    def document(self) -> Document:
        return self.timeline.document(self.index)

    @property
    def previous(self) -> "RevisionEntry | None":
        parents = self.timeline.parents(self.index)
        if not parents:
            return None
        return RevisionEntry(self.timeline, parents[0])

    @property
    def key(self) -> str:
        return f"r{self.revision.number}"

    @property
    def order(self) -> float:
        return self.revision.time + self.index * _TIE_BREAK_SECONDS

    @property
    def tag(self) -> Piece:
        return self.key, "heading"

    @property
    def age(self) -> str:
        return _age(self.revision.time)

    @property
    def author(self) -> str:
        return self.revision.author

    @property
    def has_long_note(self) -> bool:
        return "\n" in self.revision.note

    @property
    def _labels(self) -> str:
        return "".join(f"[{label}] " for label in self.timeline.labels(self.index))

    @property
    def _subject(self) -> str:
        """The first line of the note stands in until the revision's change has been worked out."""
        if change := self.timeline.changes.get(self.index):
            return change.subject
        return self.revision.note.partition("\n")[0]

    def summary(self) -> list[Piece]:
        pieces = [_PHRASE_STEP_LABELS[self.phrase_step], (self._labels, "accent")]
        if self.timeline.changes_nothing(self.index):
            pieces.append((f"no change · {self._subject}", "muted"))
            return pieces
        if change := self.timeline.changes.get(self.index):
            pieces += _risk_summary(change.flags)
        pieces.append((self._subject, ""))
        return pieces

    @property
    def facts(self) -> str:
        """When, by whom and how the revision was made."""
        revision = self.revision
        facts = f"{revision.local_time} · {revision.author} · "
        if revision.action in (COMMIT, DELETE):
            facts += f"{revision.action} {revision.origin[:_SHORT_HASH_CHARACTERS]} · "
        elif revision.action != FOUND:  # The note of a found revision already says that it was found.
            facts += f"{revision.action} · "
        return facts

    def description(self) -> list[Piece]:
        subject = shortened(self._subject, _MAX_SUBJECT_CHARACTERS)
        if self.has_long_note:
            subject += " …"
        return [(self.facts, "muted"), (subject, "")]

    def flags(self) -> list[Flag]:
        return self.timeline.change(self.index).flags

    def before(self) -> NamedDocument:
        if previous := self.previous:
            return previous.after()
        return NamedDocument("nothing before", None)

    def after(self) -> NamedDocument:
        name = f"{self.key} {self._labels}".strip()
        return NamedDocument(name, self.timeline.after(self.index))


class UnsavedEntry:
    """The base class of the entries that are not revisions. Each holds its own two documents."""

    key: str

    def __init__(self, old_name: str, old: Document, new: Document) -> None:
        self.old_name = old_name
        self.old = masked_document(old)
        self.new = masked_document(new)

    @cached_property
    def changes(self) -> list[FieldChange]:
        return changes_between(self.old, self.new)

    @cached_property
    def note(self) -> str:
        return describe(self.old, self.new)

    @cached_property
    def _flags(self) -> list[Flag]:
        return flags_between(self.old, self.new)

    def flags(self) -> list[Flag]:
        return self._flags

    def summary(self) -> list[Piece]:
        return [*_risk_summary(self._flags), (self.note, "")]

    def before(self) -> NamedDocument:
        return NamedDocument(self.old_name, self.old)

    def after(self) -> NamedDocument:
        return NamedDocument(self.key, self.new)


class DraftEntry(UnsavedEntry):
    """The user's unsaved edits."""

    key = "draft"
    order = 1e18  # Newer than any revision, and older than a proposal.
    tag = ("draft", "accent")
    age = "unsaved"
    author = ""

    def description(self) -> list[Piece]:
        return [("Not saved yet · ", "muted"), (self.note, "")]


class ProposalEntry(UnsavedEntry):
    """A proposed change that waits to be applied or declined."""

    order = float("inf")

    def __init__(self, proposal: Proposal, review_key: str) -> None:
        self.is_stale = proposal.status == STALE
        if self.is_stale:
            old_name = "as it was then"
            self.tag = ("stale", "muted")
        else:
            old_name = "saved"
            self.tag = ("asked", "accent")
        super().__init__(old_name, proposal.base, proposal.result)
        self.proposal = proposal
        self.review_key = review_key
        self.key = f"proposal {proposal.id}"
        self.age = _age(proposal.time)
        self.author = proposal.author

    def description(self) -> list[Piece]:
        if self.is_stale:
            advice = f"stale, as the persona has changed since; {self.review_key} declines it"
        else:
            advice = f"{self.review_key} applies or declines it"
        return [
            (f"Proposal {self.proposal.id}: {advice}. ", "accent"),
            ("Its reason, an unverified claim: ", "muted"),
            (quoted(self.proposal.why, MAX_REASON_CHARACTERS), ""),
        ]


class ReferenceEntry(UnsavedEntry):
    """A git reference, which need not be on this branch. It can be the marked entry, but is never listed."""

    order = 0
    age = ""
    author = ""

    def __init__(self, name: str, document: Document) -> None:
        super().__init__(name, document, document)
        self.key = name
        self.tag = (name, "accent")

    def description(self) -> list[Piece]:
        return []


def _age(timestamp: float) -> str:
    """Return the time since then in its largest unit, such as "3 d"."""
    seconds = time.time() - timestamp
    for unit, unit_seconds in _SECONDS_BY_UNIT.items():
        if seconds >= unit_seconds:
            return f"{int(seconds // unit_seconds)} {unit}"
    return "now"


def _risk_summary(flags: Sequence[Flag]) -> list[Piece]:
    """Name the first risk, and count the others."""
    titles = risk_titles(flags)
    if not titles:
        return []
    text = titles[0]
    if len(titles) > 1:
        text += f", {len(titles) - 1} more"
    return [(f"⚠ {text} · ", "warning")]
