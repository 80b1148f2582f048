"""Comparing agents' descriptions by their words, with a message or with each other."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.word_forms import stem

_WORD = lazy_pattern(r"[^\W_]{2,}")
_COMMON_WORD = lazy_pattern(
    "an|the|and|or|but|of|to|in|on|at|by|for|with|from|as|is|are|be|it|its|this|that|you|we|me|my|our|your|do|can"
    "|could|would|please|when|what|how|use|used|agent|proactively|need|needs|want|help|some|all|any|have|has"
)
_MAX_CHARACTERS = 4000
# A description loses a thousandth of its score for each word, up to a limit.
_WORDS_FOR_NO_SCORE = 1000
_MAX_PENALISED_WORDS = 200
# Two descriptions are near duplicates if they have this share of their words in common.
_DUPLICATE_SHARE = 0.8
_MIN_DUPLICATE_WORDS = 4


class WordOverlap(NamedTuple):
    score: float
    """The share of the message's words that the description has. Rare words count more."""
    words: tuple[str, ...]
    """Those words, rarest first."""


def word_overlaps(message: str, descriptions: Sequence[str]) -> list[WordOverlap]:
    message_words = _words_by_stem(message)
    all_stems = [_words_by_stem(description).keys() for description in descriptions]
    weights = {}
    for word in message_words:
        count = sum(word in stems for stems in all_stems)
        weights[word] = math.log(1 + len(descriptions) / max(count, 1))
    total_weight = sum(weights.values()) or 1

    overlaps = []
    for stems in all_stems:
        shared = sorted(message_words.keys() & stems, key=lambda word: (-weights[word], word))
        shared_weight = sum(weights[word] for word in shared)
        # If two descriptions share the same words with the message, the shorter is the better match.
        focus = 1 - min(len(stems), _MAX_PENALISED_WORDS) / _WORDS_FOR_NO_SCORE
        words = tuple(message_words[word] for word in shared)
        overlaps.append(WordOverlap(focus * shared_weight / total_weight, words))
    return overlaps


def near_duplicates(descriptions: Sequence[str]) -> Iterator[tuple[int, int]]:
    """For each description that nearly repeats an earlier one, yield its index and the earlier index."""
    all_stems = [set(_words_by_stem(description)) for description in descriptions]
    counts: Counter[str] = Counter()
    for stems in all_stems:
        counts.update(stems)

    indexes_by_rare_word: dict[str, list[int]] = defaultdict(list)
    for index, stems in enumerate(all_stems):
        # Near duplicates must share a word from the rarest quarter of each, so only those are compared.
        rarest = sorted(stems, key=lambda word: (counts[word], word))[: len(stems) // 4 + 1]
        earlier_indexes: set[int] = set()
        for word in rarest:
            earlier_indexes.update(indexes_by_rare_word[word])
            indexes_by_rare_word[word].append(index)
        for earlier in sorted(earlier_indexes):
            if _nearly_repeats(stems, all_stems[earlier]):
                yield index, earlier
                break


def _nearly_repeats(stems: set[str], earlier: set[str]) -> bool:
    if len(stems) < _MIN_DUPLICATE_WORDS:
        return False
    return len(stems & earlier) >= _DUPLICATE_SHARE * len(stems | earlier)


@lru_cache(maxsize=4096)
def _words_by_stem(text: str) -> dict[str, str]:
    """Return the text's words, except the common ones that say nothing about its subject."""
    words = _WORD.findall(text[:_MAX_CHARACTERS].casefold())
    return {stem(word): word for word in words if not _COMMON_WORD.fullmatch(word)}
