"""Fitting text into a number of terminal columns."""

import re
from typing import TYPE_CHECKING

from rich.cells import cell_len

from persona_tui.model.unsafe_characters import visible

if TYPE_CHECKING:
    pass

_MIN_WIDTH = 2  # One wide character.
_UP_TO_LAST_CJK = re.compile(r".+[\u3041-\u9fff]")


def clipped(text: str, width: int) -> str:
    """Shorten the text to one line of at most `width` columns."""
    text = visible(text[: max(width, 0) * 2 + 1]).replace("\n", " ")
    if cell_len(text) <= width:
        return text
    return text[: _end_of_fit(text, 0, width - 1)] + "…"


def wrap(text: str, width: int) -> list[tuple[int, int]]:
    """Return the span of each line. Lines break at spaces, or anywhere in Chinese and Japanese."""
    text = printable(text)
    width = max(width, _MIN_WIDTH)
    lines: list[tuple[int, int]] = []
    start = 0
    while True:
        end = _end_of_fit(text, start, width)
        newline = text.find("\n", start, end + 1)
        if newline < 0 and end >= len(text):
            lines.append((start, len(text)))
            return lines
        space = text.rfind(" ", start + _MIN_WIDTH, end + 1)
        if newline >= 0:
            end = newline
            next_start = newline + 1
        elif cjk := _UP_TO_LAST_CJK.match(text, max(space, start) + 1, end + 1):
            end = cjk.end() - 1
            next_start = end
        elif space >= 0:
            end = space
            next_start = space + 1
        else:
            next_start = end
        lines.append((start, end))
        start = next_start


def printable(text: str) -> str:
    """Replace each control character with a symbol, and each tab with a space."""
    return visible(text).replace("\t", " ")


def _end_of_fit(text: str, start: int, width: int) -> int:
    """Return the end of the longest slice from `start` that fits in `width` columns."""
    piece = text[start : start + max(width, 0)]
    while not piece.isascii():
        excess = cell_len(piece) - width
        if excess <= 0:
            break
        # A character is at most two columns wide, so at least this many must go.
        extra_characters = (excess + 1) // 2
        piece = piece[:-extra_characters]
    return start + len(piece)


def line_starts(text: str) -> list[int]:
    return [0] + [newline.end() for newline in re.finditer("\n", text)]
