"""Compiling the notation in which the built-in phrases are written. `data/words.yaml` explains it.

A phrase is a row of slots, each filled by one word.
"""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from persona_tui.model.patterns import lazy_pattern

WORD_FORMS = ("_ing", "_ed", "_ly", "_s", "_bare")
"""Slots that match a word by its ending, so that a phrase can cover verbs that no list holds."""
# The vowel keeps out "bring" and "shed"; the exceptions keep out "feed", "apply" and "process".
_ENDING = lazy_pattern(r"[aeiouy].*?(ing|(?<!e)ed|(?<!p)ly|(?<![su])s)$")
_MAX_STEM_LENGTH = 12
# In a phrase, `..` skips a few words and `...` skips more.
_SHORT_GAP_WORDS = 3
_LONG_GAP_WORDS = 8


@lru_cache(maxsize=4096)
def word_form(word: str) -> str:
    """Return which of `WORD_FORMS` a word has, or "" for a number, a symbol or another script."""
    if not (word.isascii() and word.isalpha()):
        return ""
    ending = _ENDING.search(word[-_MAX_STEM_LENGTH:])
    return f"_{ending[1]}" if ending else "_bare"


class Slot(NamedTuple):
    words: frozenset[str] | None
    """None matches any word."""
    optional: bool = False
    repeats: bool = False


class Vocabulary:
    """Compiles the notation into slots, using the named word lists and the alternative spellings."""

    def __init__(self, lists: Mapping[str, str], spellings: Mapping[str, str]) -> None:
        self._lists = lists
        self._spellings = spellings
        self._slots: dict[str, Slot] = {}
        self._expanded_lists: dict[str, frozenset[str]] = {}

    def word_list(self, name: str) -> frozenset[str]:
        if name not in self._expanded_lists:
            self._expanded_lists[name] = self._expand(self._lists[name].split())
        return self._expanded_lists[name]

    def slot(self, raw: str) -> Slot:
        if raw not in self._slots:
            self._slots[raw] = self._compile(raw)
        return self._slots[raw]

    def _compile(self, raw: str) -> Slot:
        repeats = raw.endswith("*")
        optional = repeats or raw.startswith("(")
        choices = raw.strip("()*") if optional else raw
        if choices == "_":
            return Slot(None, optional, repeats)
        return Slot(self._expand(choices.split("|")), optional, repeats)

    def _expand(self, choices: Iterable[str]) -> frozenset[str]:
        words: set[str] = set()
        for choice in choices:
            if choice.startswith("<"):
                words.update(self.word_list(choice[1:-1]))
            elif choice.endswith("+"):
                words.update(_inflections(choice[:-1]))
            else:
                words.add(choice)
                words.update(self._spellings.get(choice, "").split())
        return frozenset(words)


def _inflections(word: str) -> list[str]:
    """Return the word's regular forms, along with some harmless misspellings."""
    forms = [word, word + "s"]
    for stem in (word.removesuffix("e"), word + word[-1]):
        forms += [stem + "es", stem + "ed", stem + "ing"]
    if word.endswith("y"):
        forms += [word[:-1] + "ies", word[:-1] + "ied"]
    return forms


def slots_of(phrase: str) -> list[str]:
    """Split a phrase into its slots. A gap becomes a row of optional slots for any word."""
    phrase = phrase.replace(" ... ", " (_)" * _LONG_GAP_WORDS + " ")
    phrase = phrase.replace(" .. ", " (_)" * _SHORT_GAP_WORDS + " ")
    return phrase.split()


def literal_slot(word: str) -> Slot:
    """Return a slot for exactly this word. Authors' phrases do not use the notation."""
    return Slot(frozenset([word]))
