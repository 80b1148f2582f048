"""Small helpers for putting users' text into messages."""

import re

# Controls would act on the terminal, and direction marks would reorder what is around them.
UNSAFE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def mark_for(character: str) -> str:
    """The one-cell sign shown in place of an unsafe character."""
    code = ord(character)
    return chr(0x2400 + code) if code < 0x20 else "\ufffd"


def visible(text: str) -> str:
    """Text that is safe to send to a terminal. It is as long as the original, so offsets still hold."""
    return UNSAFE.sub(lambda found: mark_for(found[0]), text)


def shortened(text: str, limit: int = 40) -> str:
    line = " ".join(text[: limit * 4].split())
    return line if len(line) <= limit and len(text) <= limit * 4 else line[: limit - 1].rstrip() + "…"


def quoted(text: str, limit: int = 40) -> str:
    return f'"{shortened(text, limit)}"'


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
