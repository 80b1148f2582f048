"""Finding keywords in a message, whatever their case and however their accents are encoded."""

import unicodedata
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from persona_tui.model.patterns import lazy_pattern

# Matches, in a string of `_character_class` codes, the clusters whose length may change when folded.
# Normalising a run of marks takes quadratic time, so a run is cut at Unicode's stream-safe length.
_CLUSTER = lazy_pattern(".m{1,30}|x")
_MAX_OCCURRENCES = 50


@dataclass(frozen=True)
class KeywordHit:
    """Where a keyword occurs, as offsets into the original text."""

    keyword: str
    start: int
    end: int
    is_inside_word: bool


class _Cluster(NamedTuple):
    """Characters that are folded together, with their span in each text."""

    folded_start: int
    folded_end: int
    source_start: int
    source_end: int


class FoldedText:
    """A case-folded and normalised text, which can map its offsets back to the original."""

    def __init__(self, source: str) -> None:
        alphabet = set(source)
        classes = source.translate({ord(character): _character_class(character) for character in alphabet})
        # Outside the clusters, each character folds to exactly one.
        same_length = source.translate({ord(character): _fold(character)[0] for character in alphabet})
        pieces: list[str] = []
        self._clusters = [_Cluster(0, 0, 0, 0)]
        for match in _CLUSTER.finditer(classes):
            previous = self._clusters[-1]
            start, end = match.span()
            gap = same_length[previous.source_end : start]
            folded_cluster = _fold(source[start:end])
            pieces += [gap, folded_cluster]
            folded_start = previous.folded_end + len(gap)
            self._clusters.append(_Cluster(folded_start, folded_start + len(folded_cluster), start, end))
        self.text = "".join(pieces) + same_length[self._clusters[-1].source_end :]

    def hits(self, keywords: Iterable[str]) -> tuple[KeywordHit, ...]:
        """Return one hit for each keyword that occurs, in the order of the text."""
        hits = []
        for keyword in keywords:
            if hit := self._find(keyword):
                hits.append(hit)
        return tuple(sorted(hits, key=lambda hit: (hit.start, hit.end)))

    def _find(self, keyword: str) -> KeywordHit | None:
        """Return the first occurrence as a whole word, or else the first occurrence inside a word."""
        needle = folded(keyword)
        if not needle.strip():
            return None
        first_hit = None
        start = -1
        for _ in range(_MAX_OCCURRENCES):
            start = self.text.find(needle, start + 1)
            if start < 0:
                break
            end = start + len(needle)
            is_inside_word = self._splits_word(start) or self._splits_word(end)
            source_start, _ = self._source_span(start)
            _, source_end = self._source_span(end - 1)
            hit = KeywordHit(keyword, source_start, source_end, is_inside_word)
            if not is_inside_word:
                return hit
            first_hit = first_hit or hit
        return first_hit

    def _splits_word(self, offset: int) -> bool:
        if not 0 < offset < len(self.text):
            return False
        return _is_in_word(self.text[offset - 1]) and _is_in_word(self.text[offset])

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
    is_letter_mark_or_number = unicodedata.category(character)[0] in "LMN"
    return is_letter_mark_or_number and unicodedata.east_asian_width(character) != "W"
