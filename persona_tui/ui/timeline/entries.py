"""What the timeline lists: proposals, the draft and revisions. Also the rows of the audit log."""

import json
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

from rich.cells import cell_len
from textual.geometry import Size

from persona_tui.edits.draft import Draft
from persona_tui.formats.document import Document
from persona_tui.library.proposals import STALE, Proposal
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Field
from persona_tui.model.sequences import differences
from persona_tui.model.text import quoted, shortened
from persona_tui.review.changes import FieldChange, changes_between, describe
from persona_tui.review.flag_types import Flag
from persona_tui.review.flags import flags_between, risk_titles
from persona_tui.review.secrets import masked_document
from persona_tui.review.text_report import flag_excerpts, flag_sign, inert_line
from persona_tui.store.history import audit
from persona_tui.store.history.audit_table import columns
from persona_tui.store.history.revisions import COMMIT, DELETE, FOUND, Revision
from persona_tui.store.history.timeline import Timeline, searchable
from persona_tui.ui.flows.revisions import MAX_REASON_CHARACTERS
from persona_tui.ui.widgets.bindings import priority_bindings
from persona_tui.ui.widgets.cells import Piece, joined
from persona_tui.ui.widgets.cursor_list import CursorList
from persona_tui.ui.widgets.rows import Row, text_row
from persona_tui.ui.widgets.workers import compute_in_thread
from persona_tui.ui.widgets.wrapping import clipped

NamedDocument = tuple[str, Document | None]

_AGE_UNITS = ((365 * 86400, "y"), (30 * 86400, "mo"), (86400, "d"), (3600, "h"), (60, "min"))
_MIN_ONE_LINE_WIDTH = 54
_CONTEXT_WORDS = 6
_PHRASE_STEPS = {1: ("+ came in · ", "plus"), -1: ("- went · ", "minus"), 0: ("", "")}


class Entry(Protocol):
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
    def age_and_author(self) -> tuple[str, str]: ...

    def summary(self) -> list[Piece]:
        """Return its line in the list."""

    def description(self) -> list[Piece]:
        """Return the text above its diff."""

    def flags(self) -> list[Flag]: ...

    def before(self) -> NamedDocument: ...

    def after(self) -> NamedDocument: ...


def _age(when: float) -> str:
    seconds = time.time() - when
    return next((f"{int(seconds // size)} {unit}" for size, unit in _AGE_UNITS if seconds >= size), "now")


def _flag_pieces(flags: Sequence[Flag]) -> list[Piece]:
    titles = risk_titles(flags)
    more = f", {len(titles) - 1} more" if titles[1:] else ""
    return [(f"⚠ {title}{more} · ", "warning") for title in titles[:1]]


@dataclass(slots=True)
class RevisionEntry:
    timeline: Timeline
    index: int
    phrase_step: int = 0
    """1 if it brought in the phrase that is searched for, and -1 if it took it out."""

    @property
    def revision(self) -> Revision:
        return self.timeline.revisions[self.index]

    @property
    def document(self) -> Document:
        return self.timeline.document(self.index)

    @property
    def previous(self) -> "RevisionEntry | None":
        parents = self.timeline.parents(self.index)
        return RevisionEntry(self.timeline, parents[0]) if parents else None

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
    def age_and_author(self) -> tuple[str, str]:
        return _age(self.revision.time), self.revision.author

    @property
    def _name(self) -> str:
        return "".join(f"[{label}] " for label in self.timeline.labels(self.index))

    @property
    def _subject(self) -> str:
        change = self.timeline.changes.get(self.index)
        return change.subject if change else self.revision.note.partition("\n")[0]

    def summary(self) -> list[Piece]:
        change, subject = self.timeline.changes.get(self.index), self._subject
        pieces = [_PHRASE_STEPS[self.phrase_step], (self._name, "accent")]
        if self.timeline.changes_nothing(self.index):
            return [*pieces, (f"no change · {subject}", "muted")]
        return [
            *pieces,
            *_flag_pieces(change.flags if change else ()),
            (subject, ""),
        ]

    def description(self) -> list[Piece]:
        revision = self.revision
        facts = f"{revision.local_time} · {revision.author} · "
        if revision.action in (COMMIT, DELETE):
            facts += f"{revision.action} {revision.origin[:7]} · "
        elif revision.action != FOUND:  # Its note says so.
            facts += f"{revision.action} · "
        more = " …" if "\n" in revision.note else ""
        return [(facts, "muted"), (shortened(self._subject, 160) + more, "")]

    def flags(self) -> list[Flag]:
        return self.timeline.change(self.index).flags

    def before(self) -> NamedDocument:
        return self.previous.after() if self.previous else ("nothing before", None)

    def after(self) -> NamedDocument:
        return f"{self.key} {self._name}".strip(), self.timeline.after(self.index)


class _UnsavedEntry:
    """The base of the draft and a proposal, which are changes that are not yet revisions."""

    key: str

    def __init__(self, old_name: str, old: Document, new: Document) -> None:
        self.old_name, self.old, self.new = old_name, masked_document(old), masked_document(new)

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
        return [*_flag_pieces(self._flags), (self.note, "")]

    def before(self) -> NamedDocument:
        return self.old_name, self.old

    def after(self) -> NamedDocument:
        return self.key, self.new


class DraftEntry(_UnsavedEntry):
    key = "draft"
    order = 1e18
    tag = ("draft", "accent")
    age_and_author = ("unsaved", "")

    def description(self) -> list[Piece]:
        return [("Not saved yet · ", "muted"), (self.note, "")]


class ProposalEntry(_UnsavedEntry):
    order = float("inf")

    def __init__(self, proposal: Proposal, review_key: str) -> None:
        self.is_stale = proposal.status == STALE
        super().__init__("as it was then" if self.is_stale else "saved", proposal.base, proposal.result)
        self.proposal, self.review_key = proposal, review_key
        self.key = f"proposal {proposal.id}"
        self.tag = ("stale", "muted") if self.is_stale else ("asked", "accent")
        self.age_and_author = _age(proposal.time), proposal.author

    def description(self) -> list[Piece]:
        advice = f"{self.review_key} applies or declines it"
        if self.is_stale:
            advice = f"stale, as the persona has changed since; {self.review_key} declines it"
        return [
            (f"Proposal {self.proposal.id}: {advice}. ", "accent"),
            ("Its reason, an unverified claim: ", "muted"),
            (quoted(self.proposal.why, MAX_REASON_CHARACTERS), ""),
        ]


class ReferenceEntry(_UnsavedEntry):
    """A git reference, which need not be on this branch. It is only ever marked, never listed."""

    order = 0
    age_and_author = ("", "")

    def __init__(self, name: str, document: Document) -> None:
        super().__init__(name, document, document)
        self.key, self.tag = name, (name, "accent")

    def description(self) -> list[Piece]:
        return []


class Filter(NamedTuple):
    search: str = ""
    field: Field | None = None
    shows_unchanged: bool = False


def list_entries(
    timeline: Timeline, proposals: Sequence[Proposal], draft: Draft, wanted: Filter, review_key: str
) -> list[Entry]:
    """Return the matching proposals, then the draft, then the revisions, newest first."""
    search, field, shows_unchanged = wanted
    unsaved: list[ProposalEntry | DraftEntry] = []
    unsaved += (ProposalEntry(proposal, review_key) for proposal in reversed(proposals))
    if draft.dirty:
        unsaved.append(DraftEntry("saved", draft.saved, draft.document))
    entries: list[Entry] = []
    for entry in unsaved:
        changed_fields = [change.field.name for change in entry.changes]
        text = entry.new.text + "".join(text for text, _ in entry.description())
        if (field is None or field.name in changed_fields) and searchable(search) in searchable(text):
            entry.flags()  # Worked out here, off the UI thread.
            entries.append(entry)
    steps = timeline.search(search) if search else dict.fromkeys(range(len(timeline.revisions)), 0)
    folded = set() if shows_unchanged else timeline.folded()
    for index, step in reversed(steps.items()):
        if index not in folded and (field is None or field.name in timeline.change(index).fields):
            entries.append(RevisionEntry(timeline, index, step))
    return entries


def flag_summary(flags: Sequence[Flag], size: Size) -> list[Row]:
    """Return a line for each of the worst flags, and a count of the rest, which leaves room for the diff."""
    risks = [flag for flag in flags if flag.is_risk]
    shown = risks[: 4 if size.height >= 32 else 2]
    rows = [text_row(clipped(str(flag), size.width - 3), "warning", [("⚠ ", "")]) for flag in shown]
    if rest := Counter(flag.title for flag in flags[len(shown) :]):
        titles = ", ".join(title if count == 1 else f"{title} ({count})" for title, count in rest.items())
        sign, role = ("⚠ ", "warning") if len(risks) > len(shown) else ("· ", "muted")
        rows.append(text_row(clipped(titles, size.width - 3), role, [(sign, "")]))
    return rows


def flag_rows(flags: Sequence[Flag]) -> Iterator[Row]:
    """Yield each flag with the whole instruction before and after."""
    for flag in flags:
        role = "warning" if flag.is_risk else "muted"
        yield text_row(inert_line(flag.message), role, [(f"{flag_sign(flag)} ", "")])
        for excerpt in flag_excerpts(flag):
            sign_role = "minus" if excerpt.is_old else "plus"
            yield text_row(excerpt.text, "", [(f"  {excerpt.sign} ", sign_role)])


class EntryList(CursorList[Entry], can_focus=True):
    BINDINGS = priority_bindings({"k": "step(-1)", "j": "step(1)", "home": "newest", "end": "oldest"})

    def __init__(self) -> None:
        super().__init__("entries", "frame")
        self.marked: Entry | None = None
        self.waits_for_diff = True
        self.empty_text = "Reading the history…"

    @property
    def item_height(self) -> int:
        return 1 if self.text_width >= _MIN_ONE_LINE_WIDTH else 2

    def show_entries(self, entries: Sequence[Entry], keep_cursor: bool) -> None:
        def index_of(wanted: Entry | None) -> int | None:
            if wanted is None:
                return None
            return next((index for index, entry in enumerate(entries) if entry.key == wanted.key), None)

        if (index := index_of(self.marked)) is not None:
            self.marked = entries[index]
        elif isinstance(
            self.marked, DraftEntry | ProposalEntry
        ):  # A revision stays marked while a search hides it.
            self.marked = None
        cursor = index_of(self.current) if keep_cursor else None
        self.waits_for_diff = True
        self.show(entries, cursor or 0)

    def load_flags(self) -> None:
        """The flags wait for the diff, which for a long persona they would hold up."""
        self.waits_for_diff = False
        self._load_visible_flags()

    def is_marked(self, item: Entry) -> bool:
        return self.marked is not None and self.marked.key == item.key

    def item_line(self, item: Entry, line: int) -> Sequence[Piece]:
        if line == 1:
            return [("  ", ""), *item.summary()]
        (tag, role), (age, author) = item.tag, item.age_and_author
        author = clipped(author, 12 if self.item_height == 1 else 20)
        pieces = [(f"{tag:<6}", role), (f"{age:<8}{author}{' ' * (13 - cell_len(author))}", "muted")]
        return pieces + item.summary() if self.item_height == 1 else pieces

    def action_newest(self) -> None:
        self.move_to(0)

    def action_oldest(self) -> None:
        self.move_to(len(self.items))

    def on_resize(self) -> None:
        self._load_visible_flags()

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self._load_visible_flags()

    def _load_visible_flags(self) -> None:
        """Finding a revision's flags means parsing it, so do that only for those on screen."""
        top = self.scroll_offset.y // self.item_height
        missing = [
            entry
            for entry in self.items[top : top + self.size.height]
            if isinstance(entry, RevisionEntry) and entry.index not in entry.timeline.changes
        ]

        def load() -> None:
            with suppress(PersonaError):  # The diff reports what is wrong with the history.
                for entry in missing:
                    entry.timeline.change(entry.index)

        if missing and not self.waits_for_diff:
            compute_in_thread(self, "flags", load, lambda _: self.repaint())


# The audit log


def audit_rows(entry: audit.AuditEntry) -> Iterator[Row]:
    when, action, version, name, details = columns(entry)
    lead = (when, "muted"), (f"  {action:<8} ", "heading")
    yield Row([joined(*lead, (f"{version:<5}{name}", ""), (f"  {details}", "muted"))])
    changes = entry["details"].get("changes")
    if isinstance(changes, list):
        for change in changes:
            if isinstance(change, dict):
                yield from _audit_change_rows(str(change.get("path")), change.get("old"), change.get("new"))


def _audit_change_rows(path: str, old_value: object, new_value: object) -> Iterator[Row]:
    old, new = _as_items(old_value), _as_items(new_value)
    if len(old) == len(new) == 1:
        old, new = [_changed_excerpt(old[0], new[0])], [_changed_excerpt(new[0], old[0])]
    label = shortened(".".join(path.split(".")[-2:]), 34)
    for sign, role, items, other_items in (("-", "minus", old, set(new)), ("+", "plus", new, set(old))):
        for item in items:
            if item not in other_items:
                yield text_row(shortened(item, 400), "", [(f"  {sign} ", role), (f"{label}: ", "muted")])


def _changed_excerpt(text: str, other: str) -> str:
    """Return the words that differ from the other text, with a few on either side."""
    words = text.split(" ")
    changed = [removed for removed, _ in differences(words, other.split(" "))] or [range(len(words))]
    start, end = max(0, changed[0].start - _CONTEXT_WORDS), changed[-1].stop + _CONTEXT_WORDS
    prefix = "…" if start > 0 else ""
    suffix = "…" if end < len(words) else ""
    return prefix + " ".join(words[start:end]) + suffix


def _as_items(value: object) -> list[str]:
    if value is None:
        return []
    if isinstance(value, dict):
        return [f"{key}: {item}" for key, item in value.items()]
    if isinstance(value, list):
        return [str(item) for item in value]
    return [json.dumps(value) if isinstance(value, bool) else str(value)]
