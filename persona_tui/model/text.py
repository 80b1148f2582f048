"""Helpers for users' text: showing it safely, shortening it, and making slugs of it."""

import re
import unicodedata

# Controls would act on the terminal, and direction marks would reorder what is around them.
UNSAFE_CHARACTER = re.compile(
    "[\0-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
)


def mark_for(character: str) -> str:
    """The one-cell sign shown in place of an unsafe character."""
    code = ord(character)
    return chr(0x2400 + code) if code < 0x20 else "\ufffd"


def visible(text: str) -> str:
    """Text that is safe to send to a terminal. It is as long as the original, so offsets still hold."""
    return UNSAFE_CHARACTER.sub(lambda found: mark_for(found[0]), text)


def shortened(text: str, limit: int = 40) -> str:
    line = " ".join(text[: limit * 4].split())
    return line if len(line) <= limit and len(text) <= limit * 4 else line[: limit - 1].rstrip() + "…"


def quoted(text: str, limit: int = 40) -> str:
    return f'"{shortened(text, limit)}"'


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


_LONGEST = 60


def unaccented(text: str) -> str:
    """For searching: without case or accents, and as long as it was."""
    return (
        text.lower() if text.isascii() else "".join(unicodedata.normalize("NFKD", c.lower())[0] for c in text)
    )


def numbered_name(name: str, slug: str) -> str:
    """The name, with the number that its slug took in a clash."""
    number = slug.removeprefix(slug_of(name) + "-")
    return f"{name} ({number})" if number != slug and number.isdecimal() else name


def slug_of(name: str, otherwise: str = "persona") -> str:
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    kept = re.sub(r"[^a-z0-9-]", "", re.sub(r"[\s/\\&_]+", "-", letters))
    return re.sub("-+", "-", kept).strip("-")[:_LONGEST].rstrip("-") or otherwise


_PICTURE = (
    "[\xa9\xae\u203c\u2049\u2122\u2139\u2194-\u21aa\u231a-\u23ff\u24c2\u25aa-\u27bf\u2934\u2935"
    "\u2b05-\u2b55\u3030\u303d\u3297\u3299\U0001f000-\U0001f1e5\U0001f200-\U0001faff]"
    "[\ufe0e\ufe0f]?[\U0001f3fb-\U0001f3ff]?[\U000e0020-\U000e007f]{0,8}"
)
_FLAG = "[\U0001f1e6-\U0001f1ff]{2}"
_KEYCAP = "[0-9#*]\ufe0f?\u20e3"
_ONE = re.compile(f"{_FLAG}|{_KEYCAP}|{_PICTURE}(?:\u200d{_PICTURE}){{0,4}}")


def is_one_emoji(text: str) -> bool:
    return _ONE.fullmatch(text) is not None
