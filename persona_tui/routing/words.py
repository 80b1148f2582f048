"""Comparing a message's words with personas' keywords and descriptions."""

import math
import re
import unicodedata
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from persona_tui.model.text import stem

# Keywords, whatever their case and however their accents are encoded

# Matches, in a string of `_character_class` codes, the clusters whose length may change when folded.
# Normalising a run of marks takes quadratic time, so a run is cut at Unicode's stream-safe length.
_CLUSTER = re.compile(".m{1,30}|x")
_MAX_OCCURRENCES = 50


@dataclass(frozen=True)
class Hit:
    keyword: str
    start: int
    end: int
    is_inside_word: bool


class _Cluster(NamedTuple):
    folded_start: int
    folded_end: int
    source_start: int
    source_end: int


class FoldedText:
    """A case-folded and normalised text, which can map its offsets back to the original."""

    def __init__(self, source: str) -> None:
        alphabet = set(source)
        classes = source.translate({ord(character): _character_class(character) for character in alphabet})
        same_length = source.translate({ord(character): _fold(character)[0] for character in alphabet})
        pieces: list[str] = []
        self._clusters = [_Cluster(0, 0, 0, 0)]
        for found in _CLUSTER.finditer(classes):
            previous = self._clusters[-1]
            start, end = found.span()
            gap, piece = same_length[previous.source_end : start], _fold(source[start:end])
            pieces += [gap, piece]
            folded_start = previous.folded_end + len(gap)
            self._clusters.append(_Cluster(folded_start, folded_start + len(piece), start, end))
        self.text = "".join(pieces) + same_length[self._clusters[-1].source_end :]

    def hits(self, keywords: Iterable[str]) -> tuple[Hit, ...]:
        """Return one hit for each keyword that occurs, in the order of the text."""
        hits = filter(None, map(self._find, keywords))
        return tuple(sorted(hits, key=lambda hit: (hit.start, hit.end)))

    def _find(self, keyword: str) -> Hit | None:
        """Return the first occurrence as a whole word, or else the first occurrence inside a word."""
        needle = folded(keyword)
        if not needle.strip():
            return None
        first = None
        start = -1
        for _ in range(_MAX_OCCURRENCES):
            if (start := self.text.find(needle, start + 1)) < 0:
                break
            end = start + len(needle)
            is_inside = self._splits_word(start) or self._splits_word(end)
            hit = Hit(keyword, self._source_span(start)[0], self._source_span(end - 1)[1], is_inside)
            if not is_inside:
                return hit
            first = first or hit
        return first

    def _splits_word(self, offset: int) -> bool:
        return 0 < offset < len(self.text) and all(map(_is_in_word, self.text[offset - 1 : offset + 1]))

    def _source_span(self, offset: int) -> tuple[int, int]:
        """Return the span of the original text that one folded character came from."""
        index = bisect_right(self._clusters, offset, key=lambda cluster: cluster.folded_start) - 1
        cluster = self._clusters[index]
        if offset < cluster.folded_end:
            return cluster.source_start, cluster.source_end
        start = cluster.source_end + offset - cluster.folded_end
        return start, start + 1


@lru_cache(maxsize=16_384)
def folded(keyword: str) -> str:
    """Return the form in which keywords are compared."""
    return FoldedText(keyword).text


def _fold(cluster: str) -> str:
    lower = unicodedata.normalize("NFD", cluster).casefold()
    # Lowering the Turkish İ leaves a second dot on the i.
    return unicodedata.normalize("NFC", lower.replace("i\u0307", "i"))


def _character_class(character: str) -> str:
    """Return `m` for a combining mark, `x` for a character that folds to several, and `.` otherwise."""
    is_hangul_tail = "\u1160" <= character <= "\u11ff"
    if is_hangul_tail or unicodedata.category(character).startswith("M"):
        return "m"
    return "." if len(_fold(character)) == 1 else "x"


def _is_in_word(character: str) -> bool:
    """Wide characters never count: Chinese and Japanese have no spaces to show where a word ends."""
    return unicodedata.category(character)[0] in "LMN" and unicodedata.east_asian_width(character) != "W"


# Descriptions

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
