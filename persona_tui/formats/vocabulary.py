"""Comparing a word with those that a runtime knows, to suggest the one that was meant."""

import re
from collections.abc import Collection
from difflib import get_close_matches

from persona_tui.model.text import listed

_LONGEST_COMPARED = 60
_MOST_LISTED = 10
LIKELY, VERY_LIKELY = 0.7, 0.82
"""How alike two words must be. The second is for places where words of the user's own are usual."""


def nearest(word: str, known: Collection[str], likeness: float = LIKELY) -> str | None:
    """Return the known word that is most like this one, ignoring case and separators, if any is close."""
    by_letters = {_letters(one): one for one in known}
    letters = _letters(word[:_LONGEST_COMPARED])
    # Two letters that are swapped count heavily against a short word, so those are tried first.
    swaps = (
        letters[:at] + letters[at + 1] + letters[at] + letters[at + 2 :] for at in range(len(letters) - 1)
    )
    close = [one for one in (letters, *swaps) if one in by_letters]
    close = close or get_close_matches(letters, by_letters, 1, likeness)
    return by_letters[close[0]] if close else None


def suggestion(word: str, known: Collection[str], otherwise: str = "remove it") -> str:
    """Return a hint: the nearest known word, else all of them if they are few."""
    if close := nearest(word, known):
        return f"did you mean `{close}`?"
    return f"use {listed(list(known), 'or')}" if len(known) <= _MOST_LISTED else otherwise


def _letters(word: str) -> str:
    return re.sub(r"[-_\s]", "", word).lower()
