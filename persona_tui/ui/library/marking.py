"""Decides which of the library's matches "mark all" takes."""

from collections.abc import Sequence
from typing import NamedTuple

from persona_tui.library.entry import LibraryEntry
from persona_tui.library.search import Query
from persona_tui.render.kind_counts import counted_kinds


class Markable(NamedTuple):
    entries: list[LibraryEntry]
    note: str
    """Says what was left out, if anything was."""


def marked_by_all(matches: Sequence[LibraryEntry], query: Query) -> Markable:
    """Take the home folder's agents, and files that are not personas, only if the search asks for them."""
    editable = []
    for entry in matches:
        if entry.document and not entry.is_archived:
            editable.append(entry)
    notes = []
    if not query.asks_for_users and any(entry.is_users for entry in editable):
        editable = [entry for entry in editable if not entry.is_users]
        notes.append("Your own agents are not marked; search for is:user to mark them.")
    personas = [entry for entry in editable if entry.is_persona]
    other_kinds = [entry.kind for entry in editable if not entry.is_persona]
    if personas and other_kinds and not (query.words or query.asks_for_kind):
        editable = personas
        notes.append(f"Not marked: {counted_kinds(other_kinds)}. Search by a word or kind: to mark them.")
    return Markable(editable, " ".join(notes))
