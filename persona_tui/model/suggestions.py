"""Suggesting the word that a user meant. Every "did you mean" comes from here."""

import re
from collections.abc import Collection
from difflib import get_close_matches

from persona_tui.model.text import listed

# How alike two words must be, from 0 to 1.
POSSIBLE = 0.6
"""For an unknown word that is an error anyway, so that a wrong suggestion costs little."""
LIKELY = 0.7
VERY_LIKELY = 0.82
"""For places where users often write words of their own."""

_LONGEST_COMPARED = 300  # Long enough for a sentence.
_MOST_LISTED = 10


def nearest(word: str, known: Collection[str], likeness: float = LIKELY) -> str | None:
    """Return the known word that is most like `word`, or None. Case and separators are ignored."""
    known_by_letters = {_letters(known_word): known_word for known_word in known}
    letters = _letters(word)
    # difflib gives a short word with two swapped letters a low score, so swaps are tried first.
    for spelling in [letters, *_with_neighbours_swapped(letters)]:
        if spelling in known_by_letters:
            return known_by_letters[spelling]
    close_matches = get_close_matches(letters, known_by_letters, n=1, cutoff=likeness)
    return known_by_letters[close_matches[0]] if close_matches else None


def did_you_mean(meant: str) -> str:
    return f"did you mean `{meant}`?"


def suggestion(word: str, known: Collection[str], otherwise: str = "remove it") -> str:
    """Return a hint for an unknown word: the nearest known word, or a list of them if they are few."""
    if meant := nearest(word, known):
        return did_you_mean(meant)
    if len(known) <= _MOST_LISTED:
        return f"use {listed(list(known), 'or')}"
    return otherwise


def _letters(word: str) -> str:
    return re.sub(r"[-_\s]", "", word[:_LONGEST_COMPARED]).lower()


def _with_neighbours_swapped(word: str) -> list[str]:
    """Return each spelling of a word that has two neighbouring letters swapped."""
    spellings = []
    for index in range(len(word) - 1):
        spellings.append(word[:index] + word[index + 1] + word[index] + word[index + 2 :])
    return spellings
