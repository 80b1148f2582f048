"""Judging whether two texts are versions of the same persona."""

from collections import Counter
from itertools import pairwise
from pathlib import PurePosixPath

from persona_tui.formats.document import Document
from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.secrets import masked

# The share of word pairs that two texts must have in common. Personas from one template share many.
_SHARE_WITH_SAME_NAME = 0.3
_SHARE_WITHOUT_NAME = 0.5
_SHARE_WITH_OTHER_NAME = 0.8

_PROPER_NOUN = lazy_pattern(r"(?<=[a-z,] )[A-Z][a-z]\w*")
"""A capitalised word in the middle of a sentence."""
_WORD = lazy_pattern(r"[^\W_]+")


def likeness(old: Document, new: Document) -> float:
    """Return how alike two texts are, from 0 to 1. It is 0 unless they may well be the same persona."""
    old_pairs = _word_pairs(old)
    new_pairs = _word_pairs(new)
    total = old_pairs.total() + new_pairs.total()
    share = 2 * (old_pairs & new_pairs).total() / (total or 1)
    if share < _SHARE_WITH_SAME_NAME:  # Checked first, as reading the names takes parsing.
        return 0
    old_name = _name_of(old)
    new_name = _name_of(new)
    if not (old_name and new_name):
        needed_share = _SHARE_WITHOUT_NAME
    elif old_name == new_name:
        needed_share = _SHARE_WITH_SAME_NAME
    else:
        needed_share = _SHARE_WITH_OTHER_NAME
    return share if share >= needed_share else 0


def is_same_persona(old: Document, new: Document, old_path: str) -> bool:
    """Return whether a file that git takes for renamed still holds the same persona.

    The name decides. Without a name, the text must not have lost a proper noun or a word of its old path.
    """
    old_name = _name_of(old)
    new_name = _name_of(new)
    if old_name and new_name:
        return old_name.casefold() == new_name.casefold()
    if new_name:  # The old name may be in a companion that git did not follow.
        return _words(new_name) <= _words(f"{old_path} {old.text}")
    path = PurePosixPath(old_path)
    possible_names = " ".join([path.parent.name, path.stem, *_PROPER_NOUN.findall(old.text)])
    lost_words = _words(old.text) - _words(new.text)
    return lost_words.isdisjoint(_words(possible_names))


def _name_of(document: Document) -> str:
    if document.error:
        return ""
    return str(document.values.get("name") or "")


def _word_pairs(document: Document) -> Counter[tuple[str, str]]:
    return Counter(pairwise(["", *masked(document.text).split()]))


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold()))
