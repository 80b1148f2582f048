"""Helpers for users' text: showing it safely, shortening it, making slugs, and suggesting words."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from difflib import get_close_matches

# Controls would act on the terminal, and direction marks would reorder what is around them.
UNSAFE_CHARACTER = re.compile(
    "[\0-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
)
_NOT_ASCII = re.compile("[^\0-\x7f]")
_MAX_SLUG_LENGTH = 60


def mark_for(character: str) -> str:
    """Return the one-cell symbol that is shown in place of an unsafe character."""
    code = ord(character)
    return chr(0x2400 + code) if code < 0x20 else "\ufffd"


def visible(text: str) -> str:
    """Replace the characters that are unsafe in a terminal. The length and offsets do not change."""
    return UNSAFE_CHARACTER.sub(lambda found: mark_for(found[0]), text)


def shortened(text: str, limit: int = 40) -> str:
    """Return the text on one line, cut to `limit` characters with an ellipsis."""
    line = " ".join(text[: limit * 4].split())
    return line if len(line) <= limit and len(text) <= limit * 4 else line[: limit - 1].rstrip() + "…"


def quoted(text: str, limit: int = 40) -> str:
    return f'"{shortened(text, limit)}"'


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(items: Sequence[str], conjunction: str) -> str:
    """Join items as in "a, b and c"."""
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}" if len(items) > 1 else "".join(items)


def first_few(items: Sequence[str], separator: str, limit: int = 3) -> str:
    """Join the first items and count the rest, as in "a, b, c and 2 more"."""
    shown = separator.join(items[:limit])
    return f"{shown} and {len(items) - limit} more" if len(items) > limit else shown


def unaccented(text: str) -> str:
    """Remove case and accents, for searching. The length does not change."""
    if text.isascii():
        return text.lower()
    return _NOT_ASCII.sub(lambda found: unicodedata.normalize("NFKD", found[0].lower())[0], text).lower()


def stem(word: str) -> str:
    """Return enough of an English word in lower case to match its other forms."""
    for ending in ("ing", "ed", "es", "ly", "s", "e"):
        if word.endswith(ending) and len(word) > len(ending) + 2:
            return word.removesuffix(ending)[:7]
    return word[:7]


def numbered_name(name: str, slug: str) -> str:
    """Return "Ada (2)" if the slug was numbered to make it unique, as in `ada-2`."""
    number = slug.removeprefix(slug_of(name) + "-")
    return f"{name} ({number})" if number != slug and number.isdecimal() else name


def slug_of(name: str, otherwise: str = "persona") -> str:
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    kept = re.sub(r"[^a-z0-9-]", "", re.sub(r"[\s/\\&_]+", "-", letters))
    return re.sub("-+", "-", kept).strip("-")[:_MAX_SLUG_LENGTH].rstrip("-") or otherwise


_PICTOGRAPH = (
    "[\xa9\xae\u203c\u2049\u2122\u2139\u2194-\u21aa\u231a-\u23ff\u24c2\u25aa-\u27bf\u2934\u2935"
    "\u2b05-\u2b55\u3030\u303d\u3297\u3299\U0001f000-\U0001f1e5\U0001f200-\U0001faff]"
    "[\ufe0e\ufe0f]?[\U0001f3fb-\U0001f3ff]?[\U000e0020-\U000e007f]{0,8}"
)
_FLAG = "[\U0001f1e6-\U0001f1ff]{2}"
_KEYCAP = "[0-9#*]\ufe0f?\u20e3"
_EMOJI = re.compile(f"{_FLAG}|{_KEYCAP}|{_PICTOGRAPH}(?:\u200d{_PICTOGRAPH}){{0,4}}")


def is_one_emoji(text: str) -> bool:
    return _EMOJI.fullmatch(text) is not None


# Suggesting the word that was meant

_LONGEST_COMPARED = 60
_MOST_LISTED = 10
LIKELY, VERY_LIKELY = 0.7, 0.82
"""How alike two words must be. The second is for places where words of the user's own are usual."""


def nearest(word: str, known: Collection[str], likeness: float = LIKELY) -> str | None:
    """Return the known word that is most like this one, ignoring case and separators, if any is close."""
    by_letters = {_letters(one): one for one in known}
    letters = _letters(word[:_LONGEST_COMPARED])
    # Two letters that are swapped count heavily against a short word, so those are tried first.
    swaps = (
        letters[:at] + letters[at + 1] + letters[at] + letters[at + 2 :] for at in range(len(letters) - 1)
    )
    close = [one for one in (letters, *swaps) if one in by_letters]
    close = close or get_close_matches(letters, by_letters, 1, likeness)
    return by_letters[close[0]] if close else None


def suggestion(word: str, known: Collection[str], otherwise: str = "remove it") -> str:
    """Return a hint: the nearest known word, else all of them if they are few."""
    if close := nearest(word, known):
        return f"did you mean `{close}`?"
    return f"use {listed(list(known), 'or')}" if len(known) <= _MOST_LISTED else otherwise


def _letters(word: str) -> str:
    return re.sub(r"[-_\s]", "", word).lower()
