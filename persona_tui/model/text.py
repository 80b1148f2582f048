"""Fitting users' text, numbers and lists into a message."""

from collections.abc import Sequence


def shortened(text: str, limit: int = 40) -> str:
    """Return the text on one line, cut to `limit` characters with an ellipsis."""
    # Only the start of a long text is read, with room for the whitespace that will collapse.
    start = text[: limit * 4]
    line = " ".join(start.split())
    if len(line) <= limit and len(start) == len(text):
        return line
    return line[: limit - 1].rstrip() + "…"


def quoted(text: str, limit: int = 40) -> str:
    return f'"{shortened(text, limit)}"'


def counted(number: int, noun: str) -> str:
    """Return a number with its noun, as in "1 file" or "2,000 files"."""
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} {noun}s"


def listed(items: Sequence[str], conjunction: str) -> str:
    """Join items as in "a, b and c"."""
    if len(items) <= 1:
        return "".join(items)
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}"


def first_few(items: Sequence[str], separator: str, limit: int = 3) -> str:
    """Join the first items and count the rest, as in "a, b, c and 2 more"."""
    shown = separator.join(items[:limit])
    if len(items) <= limit:
        return shown
    return f"{shown} and {len(items) - limit} more"
