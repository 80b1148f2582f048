"""Chooses the entries that the timeline lists, in their order."""

from collections.abc import Sequence
from typing import NamedTuple

from persona_tui.edits.draft import Draft
from persona_tui.library.proposals import Proposal
from persona_tui.model.fields import Field
from persona_tui.store.history.timeline import Timeline, searchable
from persona_tui.ui.timeline.entries import DraftEntry, ProposalEntry, RevisionEntry, TimelineEntry


class EntryFilter(NamedTuple):
    search: str = ""
    field: Field | None = None
    """Only the entries that change this field are listed."""
    shows_unchanged: bool = False
    """Whether to list the revisions that change nothing."""


def list_entries(
    timeline: Timeline, proposals: Sequence[Proposal], draft: Draft, wanted: EntryFilter, review_key: str
) -> list[TimelineEntry]:
    """Return the matching proposals, then the draft, then the revisions, newest first. Runs in a thread."""
    unsaved: list[ProposalEntry | DraftEntry] = []
    for proposal in reversed(proposals):
        unsaved.append(ProposalEntry(proposal, review_key))
    if draft.dirty:
        unsaved.append(DraftEntry("saved", draft.saved, draft.document))

    entries: list[TimelineEntry] = []
    for entry in unsaved:
        if _matches(entry, wanted):
            entry.flags()  # Cache them now, so that the UI thread does not have to find them.
            entries.append(entry)
    entries += _matching_revisions(timeline, wanted)
    return entries


def _matches(entry: ProposalEntry | DraftEntry, wanted: EntryFilter) -> bool:
    changed_fields = [change.field.name for change in entry.changes]
    if wanted.field is not None and wanted.field.name not in changed_fields:
        return False
    description = "".join(text for text, _role in entry.description())
    return searchable(wanted.search) in searchable(entry.new.text + description)


def _matching_revisions(timeline: Timeline, wanted: EntryFilter) -> list[RevisionEntry]:
    if wanted.search:
        phrase_steps = timeline.search(wanted.search)
    else:
        phrase_steps = dict.fromkeys(range(len(timeline.revisions)), 0)
    hidden = set() if wanted.shows_unchanged else timeline.folded()
    field = wanted.field

    entries = []
    for index, phrase_step in reversed(phrase_steps.items()):
        if index in hidden:
            continue
        if field is None or field.name in timeline.change(index).fields:
            entries.append(RevisionEntry(timeline, index, phrase_step))
    return entries
