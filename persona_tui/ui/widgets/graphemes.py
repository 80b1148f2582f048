"""Finding the edges of what a reader sees as one character: a joined emoji, a flag, an accented letter."""

import re
import unicodedata

_JOINER = "\u200d"
# Besides marks: the two joiners, the later parts of a Korean syllable, skin tones, and a region's tags.
_EXTENDER = re.compile("[\u200c\u200d\u1160-\u11ff\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]")
_PICTURE = re.compile("[\u2190-\u2bff\U0001f000-\U0001faff]")
_FLAG_LETTER = re.compile("[\U0001f1e6-\U0001f1ff]")


def grapheme_start(text: str, index: int) -> int:
    """Return the nearest edge of a character at or before this index."""
    while _is_inside(text, index):
        index -= 1
    return index


def grapheme_end(text: str, index: int) -> int:
    """Return the nearest edge of a character at or after this index."""
    while _is_inside(text, index):
        index += 1
    return index


def _is_inside(text: str, index: int) -> bool:
    if not 0 < index < len(text) or text[index].isascii():
        return False
    character = text[index]
    if unicodedata.category(character).startswith("M") or _EXTENDER.match(character):
        return True
    if _FLAG_LETTER.match(character):
        first = index
        while first and _FLAG_LETTER.match(text[first - 1]):
            first -= 1
        return (index - first) % 2 == 1  # A flag is two letters.
    return text[index - 1] == _JOINER and bool(_PICTURE.match(character))
