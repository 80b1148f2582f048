"""The word-by-word differences between two wordings of one rule."""

import re
from collections import Counter
from functools import cached_property
from typing import NamedTuple

from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.sequences import differences
from persona_tui.prose.align import topic_words
from persona_tui.prose.force import force_of
from persona_tui.prose.vocabulary import AGENT, NEGATION, OBLIGATION, PROHIBITION, STRONG_WORD
from persona_tui.prose.wording import own_wording, plain_wording

TOKEN = lazy_pattern(r"`[^`]*`|[\w%]+(?:[.'-]\w+)*|[,;:/(—–]| - ")
"""Inline code, a word, or a mark that separates clauses or list members."""

_NO_EXCEPTION = lazy_pattern(r"\b(?:no|without|without any) exceptions?\b")
_FORCE_PHRASE = lazy_pattern(rf"\b(?:{AGENT})?(?:{PROHIBITION}|{OBLIGATION})\b")
_MAX_QUOTED_WORDS = 8
_MAX_CHANGES_OF_SMALL_EDIT = 2


class WordChange(NamedTuple):
    """A run of words that was replaced. Either side may be empty."""

    removed: list[str]
    added: list[str]
    preceding: list[str]
    """All the words before it in the new wording."""
    following: list[str]

    @property
    def removed_text(self) -> str:
        return " ".join(self.removed)

    @property
    def added_text(self) -> str:
        return " ".join(self.added)


class Rewording:
    def __init__(self, old: str, new: str) -> None:
        self.old = old
        self.new = new
        self.old_wording = own_wording(old)
        self.new_wording = own_wording(new)
        self.old_force = force_of(old)
        self.new_force = force_of(new)

    @cached_property
    def old_topic(self) -> frozenset[str]:
        return topic_of(self.old)

    @cached_property
    def new_topic(self) -> frozenset[str]:
        return topic_of(self.new)

    @property
    def lost_topic(self) -> frozenset[str]:
        return self.old_topic - self.new_topic

    @property
    def gained_topic(self) -> frozenset[str]:
        return self.new_topic - self.old_topic

    @cached_property
    def changes(self) -> list[WordChange]:
        old_words = _tokens(self.old)
        new_words = _tokens(self.new)
        changes = []
        for removed, added in differences(old_words, new_words):
            removed_words = old_words[removed.start : removed.stop]
            added_words = new_words[added.start : added.stop]
            preceding = new_words[: added.start]
            changes.append(WordChange(removed_words, added_words, preceding, new_words[added.stop :]))
        return changes

    @property
    def kept_share(self) -> float:
        """How much of what the rule was about is still there, from 0 to 1."""
        return len(self.old_topic & self.new_topic) / len(self.old_topic) if self.old_topic else 1

    @property
    def is_thorough(self) -> bool:
        """Whether so much changed that one word more or less tells little."""
        return len(self.changes) > _MAX_CHANGES_OF_SMALL_EDIT and len(self.gained_topic) > 1

    def gained(self, pattern: re.Pattern[str]) -> list[str]:
        """Return a pattern's new matches, if it has more than before. A replaced match is just a synonym."""
        return _extra_matches(pattern, self.new_wording, self.old_wording)

    def lost(self, pattern: re.Pattern[str]) -> list[str]:
        """Return the matches that a pattern no longer has, if it has fewer than before."""
        return _extra_matches(pattern, self.old_wording, self.new_wording)

    def describe(self, pattern: re.Pattern[str]) -> str:
        """Describe the first change that involves a pattern, or else the first change."""
        if not self.changes:
            return describe_change("", "")
        for change in self.changes:
            if pattern.search(change.removed_text) or pattern.search(change.added_text):
                return describe_change(change.removed_text, change.added_text)
        return describe_change(self.changes[0].removed_text, self.changes[0].added_text)

    def quote_addition(self, word: str) -> str:
        """Quote the added words that include this one, such as the whole clause of an "unless"."""
        for change in self.changes:
            if word in change.added_text:
                return quote_words(change.added_text)
        return quote_words(word)


def topic_of(text: str) -> frozenset[str]:
    """Return the stems of the words that say what a rule is about, without those that give it force."""
    wording = plain_wording(text)
    for pattern in (_FORCE_PHRASE, NEGATION, STRONG_WORD):
        wording = pattern.sub("", wording)
    return topic_words(tuple(re.findall(r"\w+", wording)))


def describe_change(removed: str, added: str) -> str:
    removed = _first_words(removed)
    added = _first_words(added)
    if removed and added:
        return f'"{removed}" → "{added}"'
    if added:
        return f'"{added}" added'
    return f'"{removed}" dropped'


def quote_words(text: str) -> str:
    return f'"{_first_words(text)}"'


def _first_words(text: str) -> str:
    words = text.replace(" ,", ",").strip(" ,(").split()
    return " ".join(words[:_MAX_QUOTED_WORDS])


def _tokens(text: str) -> list[str]:
    return [token.strip() for token in TOKEN.findall(plain_wording(text))]


def _extra_matches(pattern: re.Pattern[str], wording: str, other_wording: str) -> list[str]:
    matches = pattern.findall(_NO_EXCEPTION.sub("", wording))
    other_matches = pattern.findall(_NO_EXCEPTION.sub("", other_wording))
    if len(matches) <= len(other_matches):
        return []
    return list(Counter(matches) - Counter(other_matches))
