"""Comparing agents' descriptions with a message, and with each other, by their words."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from persona_tui.model.text import stem

_WORD = re.compile(r"[^\W_]{2,}")
_COMMON_WORD = re.compile(
    "an|the|and|or|but|of|to|in|on|at|by|for|with|from|as|is|are|be|it|its|this|that|you|we|me|my|our|your|do|can"
    "|could|would|please|when|what|how|use|used|agent|proactively|need|needs|want|help|some|all|any|have|has"
)
_NEARLY_THE_SAME = 0.8
_MIN_WORDS = 4


@lru_cache(maxsize=4096)
def _stems(text: str) -> dict[str, str]:
    """Return each word that says what a text is about, by its stem."""
    words = _WORD.findall(text[:4000].casefold())
    return {stem(word): word for word in words if not _COMMON_WORD.fullmatch(word)}


def word_overlaps(message: str, descriptions: Sequence[str]) -> list[tuple[float, tuple[str, ...]]]:
    """Return each description's share of the message's words, and those words. Rare words count more."""
    wanted, held = _stems(message), [_stems(description) for description in descriptions]
    counts = {word: sum(word in stems for stems in held) for word in wanted}
    weights = {word: math.log(1 + len(held) / max(count, 1)) for word, count in counts.items()}
    total, found = sum(weights.values()) or 1, []
    for stems in held:
        shared = sorted(wanted.keys() & stems.keys(), key=lambda word: (-weights[word], word))
        # Of two that have the same words, the shorter is more about them.
        focus = 1 - min(len(stems), 200) / 1000
        found.append(
            (focus * sum(weights[word] for word in shared) / total, tuple(wanted[word] for word in shared))
        )
    return found


def near_duplicates(descriptions: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Yield the index of each description that is nearly the same as an earlier one, and that one's."""
    held = [set(_stems(description)) for description in descriptions]
    counts = Counter(word for stems in held for word in stems)
    holders: dict[str, list[int]] = defaultdict(list)
    for index, stems in enumerate(held):
        # Two that are this alike must share one of their rarest words.
        rarest = sorted(stems, key=lambda word: (counts[word], word))[: len(stems) // 4 + 1]
        for other in sorted({other for word in rarest for other in holders[word]}):
            is_alike = len(stems & held[other]) >= _NEARLY_THE_SAME * len(stems | held[other])
            if is_alike and len(stems) >= _MIN_WORDS:
                yield index, other
                break
        for word in rarest:
            holders[word].append(index)
