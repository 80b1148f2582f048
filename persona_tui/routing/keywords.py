"""Finds keywords in a message, whatever their case and however their accents are encoded."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

# Over a text's shape: `m` joins the character before it, and `x` folds to several characters.
# Normalising a run of marks takes quadratic time, so a run is cut at Unicode's stream-safe length.
_UNEVEN = re.compile(".m{1,30}|x")
_OCCURRENCES_TRIED = 50


@dataclass(frozen=True)
class Hit:
    keyword: str
    start: int
    end: int
    is_inside_word: bool


class Folded:
    """A text in the form in which it is compared, with the way back to its own offsets."""

    def __init__(self, source: str) -> None:
        alphabet = set(source)
        shape = source.translate({ord(character): _shape(character) for character in alphabet})
        even = source.translate({ord(character): _fold(character)[0] for character in alphabet})
        pieces: list[str] = []
        # For each cluster that may change length: its span when folded, then its span in the source.
        self._clusters = [(0, 0, 0, 0)]
        for found in _UNEVEN.finditer(shape):
            _, length, _, done = self._clusters[-1]
            start, end = found.span()
            piece = _fold(source[start:end])
            pieces += even[done:start], piece
            length += start - done
            self._clusters.append((length, length + len(piece), start, end))
        self.text = "".join(pieces) + even[self._clusters[-1][3] :]

    def hits(self, keywords: Iterable[str]) -> tuple[Hit, ...]:
        """One for each keyword that is there, in the order of the message."""
        hits = filter(None, map(self._hit, keywords))
        return tuple(sorted(hits, key=lambda hit: (hit.start, hit.end)))

    def _hit(self, keyword: str) -> Hit | None:
        """The first place where it stands as a word, or else the first place."""
        needle = folded(keyword)
        first = None
        start = -1
        for _ in range(_OCCURRENCES_TRIED if needle.strip() else 0):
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
        """Where one folded character came from."""
        index = bisect_right(self._clusters, offset, key=lambda cluster: cluster[0]) - 1
        _, folded_end, start, end = self._clusters[index]
        if offset < folded_end:
            return start, end
        start = end + offset - folded_end
        return start, start + 1


@lru_cache(maxsize=16_384)
def folded(keyword: str) -> str:
    """Two keywords are the same keyword if these are equal."""
    return Folded(keyword).text


def _fold(cluster: str) -> str:
    lower = unicodedata.normalize("NFD", cluster).casefold()
    # Lowering the Turkish İ leaves a second dot on the i.
    return unicodedata.normalize("NFC", lower.replace("i\u0307", "i"))


def _shape(character: str) -> str:
    is_hangul_tail = "\u1160" <= character <= "\u11ff"
    if is_hangul_tail or unicodedata.category(character).startswith("M"):
        return "m"
    return "." if len(_fold(character)) == 1 else "x"


def _is_in_word(character: str) -> bool:
    """Chinese and Japanese put no spaces between words, so there it cannot be told."""
    return unicodedata.category(character)[0] in "LMN" and unicodedata.east_asian_width(character) != "W"
