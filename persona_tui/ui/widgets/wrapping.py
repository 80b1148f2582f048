"""TODO."""

import re
from typing import TYPE_CHECKING

from rich.cells import cell_len

from persona_tui.model.unsafe_characters import visible

if TYPE_CHECKING:
    pass

_UP_TO_LAST_CJK = re.compile(r".+[\u3041-\u9fff]")


def clipped(text: str, width: int) -> str:
    """Shorten the text to one line of at most `width` columns."""
    text = visible(text[: max(width, 0) * 2 + 1]).replace("\n", " ")
    if cell_len(text) <= width:
        return text
    return text[: _end_of_fit(text, 0, width - 1)] + "…"


def wrap(text: str, width: int) -> list[tuple[int, int]]:
    """Return the span of each line. Lines break at spaces, or anywhere in Chinese and Japanese."""
    text, width = _printable(text), max(width, 2)
    lines: list[tuple[int, int]] = []
    start = 0
    while True:
        end = _end_of_fit(text, start, width)
        newline = text.find("\n", start, end + 1)
        if newline < 0 and end >= len(text):
            return [*lines, (start, len(text))]
        space = text.rfind(" ", start + 2, end + 1)
        if newline >= 0:
            end, next_start = newline, newline + 1
        elif cjk := _UP_TO_LAST_CJK.match(text, max(space, start) + 1, end + 1):
            end = next_start = cjk.end() - 1
        elif space >= 0:
            end, next_start = space, space + 1
        else:
            next_start = end
        lines.append((start, end))
        start = next_start


def _printable(text: str) -> str:
    return visible(text).replace("\t", " ")


def _end_of_fit(text: str, start: int, width: int) -> int:
    """Return the end of the longest slice from `start` that fits in `width` columns."""
    piece = text[start : start + max(width, 0)]
    while not piece.isascii() and (excess := cell_len(piece) - width) > 0:
        piece = piece[: -((excess + 1) // 2)]
    return start + len(piece)


def line_starts(text: str) -> list[int]:
    return [0, *(newline.end() for newline in re.finditer("\n", text))]
