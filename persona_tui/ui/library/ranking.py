"""Ranks the personas that match the library's search."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from textual.fuzzy import FuzzySearch

from persona_tui.library.entry import LibraryEntry
from persona_tui.library.origin import Origin
from persona_tui.library.search import Query

_ORIGIN_ORDER = {
    Origin.FOLDER: 0,
    Origin.USER: 1,
    Origin.LIBRARY: 1,
    Origin.HOME: 2,
    Origin.RECENT: 3,
    Origin.DRAFT: 4,
}
_MAX_FUZZY_CHARACTERS = 32  # The matcher tries every placement of the letters, which is slow in a long name.


class SearchHit(NamedTuple):
    entry: LibraryEntry
    score: float
    offsets: Sequence[int]
    """Where the matched letters are in the persona's name."""


def search(entries: Iterable[LibraryEntry], text: str, changed: Collection[Path] = ()) -> list[SearchHit]:
    """Return the matches, by kind, score, origin and name. Name matches come first, archived last."""
    query = Query.of(text)
    allowed = [entry for entry in entries if query.lets_through(entry, changed)]
    exact = [entry for entry in allowed if _has_every_word(entry, query)]
    # Scattered letters of a name are a last resort, or "mark all" would take personas that lack the word.
    candidates = exact or allowed

    matcher = FuzzySearch()
    hits = []
    for entry in candidates:
        if hit := _match(entry, query, matcher):
            hits.append(hit)
    return sorted(hits, key=_sort_key)


def _has_every_word(entry: LibraryEntry, query: Query) -> bool:
    return all(query.has_word(entry, word) for word in query.words)


def _match(entry: LibraryEntry, query: Query, matcher: FuzzySearch) -> SearchHit | None:
    """Score the words against the name. A word found elsewhere in the persona matches, with no score."""
    name = entry.folded_name
    total_score = 0.0
    matched_offsets: list[int] = []
    for word in query.words:
        if word in name:
            searched_name = name
        elif query.has_word(entry, word):
            continue
        elif word[0] in name:
            searched_name = name[:_MAX_FUZZY_CHARACTERS]
        else:
            return None
        score, offsets = matcher.match(word, searched_name)
        if not score:
            return None
        total_score += score
        matched_offsets += offsets
    return SearchHit(entry, total_score, matched_offsets)


def _sort_key(hit: SearchHit) -> tuple[bool, bool, int, float, int, str]:
    entry = hit.entry
    origin_rank = _ORIGIN_ORDER[entry.origin]
    return entry.is_archived, not hit.score, entry.kind.rank, -hit.score, origin_rank, entry.folded_name
