"""Reducing words to a form in which a search can compare them."""

import re
import unicodedata

from persona_tui.model.patterns import lazy_pattern

_NOT_ASCII = lazy_pattern("[^\0-\x7f]")
_ENDINGS = ("ing", "ed", "es", "ly", "s", "e")
_SHORTEST_STEM = 3
_LONGEST_STEM = 7


def unaccented(text: str) -> str:
    """Remove case and accents. The length does not change."""
    if text.isascii():
        return text.lower()
    return _NOT_ASCII.sub(_base_letter, text).lower()


def stem(word: str) -> str:
    """Return enough of a lower-case English word to match its other forms."""
    for ending in _ENDINGS:
        if word.endswith(ending) and len(word) >= len(ending) + _SHORTEST_STEM:
            return word.removesuffix(ending)[:_LONGEST_STEM]
    return word[:_LONGEST_STEM]


def _base_letter(match: re.Match[str]) -> str:
    return unicodedata.normalize("NFKD", match[0].lower())[0]
