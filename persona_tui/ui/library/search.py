"""Fuzzy search over the list."""

from collections.abc import Iterable
from typing import NamedTuple

from persona_tui.model.text import unaccented
from persona_tui.store.library.listing import LibraryEntry

_ORIGINS = ("folder", "library", "missy", "recent")


class Found(NamedTuple):
    listed: LibraryEntry
    letters: tuple[int, ...] = ()
    """The places in its name that the search matched."""


def search(personas: Iterable[LibraryEntry], query: str) -> list[Found]:
    """The best first. With no query: by origin, then name, and the archived last."""
    words = unaccented(query).split()
    ranked = []
    for listed in personas:
        name = unaccented(listed.name)
        matches = [_match(word, name, listed) for word in words]
        if None not in matches:
            cost = sum(match[0] for match in matches if match)
            letters = tuple(place for match in matches if match for place in match[1])
            ranked.append(
                ((listed.is_archived, cost, _ORIGINS.index(listed.origin), name), Found(listed, letters))
            )
    return [found for _, found in sorted(ranked, key=lambda pair: pair[0])]


def _match(word: str, name: str, listed: LibraryEntry) -> tuple[int, Iterable[int]] | None:
    """In the name as it stands, else in its other words, else with gaps in the name."""
    if (start := name.find(word)) >= 0:
        return (0 if start == 0 else 1 if name[start - 1] in " -_" else 2), range(start, start + len(word))
    if word in listed.words:
        return 5, ()
    places = [-1]
    for letter in word:
        places.append(name.find(letter, places[-1] + 1))
        if places[-1] < 0:
            return None
    return 3 + places[-1] - places[1] - len(word), places[1:]
