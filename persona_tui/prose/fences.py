"""Finding the code fences that make instructions look like code."""

import re
from functools import lru_cache
from typing import NamedTuple

from persona_tui.model.patterns import lazy_pattern

_FENCE_LINE = lazy_pattern(
    r"^[ \t>]*+(?:(?:[-+*]|\d{1,9}[.)])[ \t]++)?"  # It may be in a quote, or open a list item.
    r"(?P<marks>`{3,}+(?![^\n]*`)|~{3,}+(?![^\n]*~))"  # More marks on the line make it inline.
    r"(?P<language>[^\n]*+)",
    re.MULTILINE,
)
_ONLY_A_TITLE = lazy_pattern(r"\s*+(?:# [^\n]*+\s*+)?")
_MARKDOWN = ("markdown", "md")


class Fence(NamedTuple):
    """A line that opens or closes a block of code."""

    start: int
    end: int
    marks: str
    language: str


def unclosed_fences(text: str) -> list[Fence]:
    """Return the fences that nothing closes, outermost first."""
    open_fences: list[Fence] = []
    for fence in _fences(text):
        _follow(open_fences, fence)
    return open_fences


def fenced_rows(text: str) -> set[int]:
    """Return the rows, counted from 0, that follow an opening fence, down to its closing one."""
    rows: set[int] = set()
    open_fences: list[Fence] = []
    row = 0
    counted_to = 0
    for fence in _fences(text):
        fence_row = row + text.count("\n", counted_to, fence.start)
        if open_fences:
            rows.update(range(row + 1, fence_row + 1))
        _follow(open_fences, fence)
        row = fence_row
        counted_to = fence.start
    if open_fences:
        rows.update(range(row + 1, text.count("\n") + 1))
    return rows


def wrapping_fences(text: str) -> list[Fence]:
    """Return the two fences around a whole text, as when it is pasted from a chat. Otherwise return none."""
    fences = _fences(text)
    if len(fences) < 2:
        return []
    first, *inner, last = fences
    if not _ONLY_A_TITLE.fullmatch(text, 0, first.start) or text[last.end :].strip():
        return []
    # In a block of Markdown, a bare fence is more likely to open an example than to end the block.
    is_markdown = first.language in _MARKDOWN
    open_fences = [first]
    for fence in inner:
        if is_markdown and open_fences == [first] and fence.marks == first.marks:
            open_fences.append(fence)
        else:
            _follow(open_fences, fence)
        if not open_fences:
            return []
    _follow(open_fences, last)
    return [] if open_fences else [first, last]


def without_fences(text: str, fences: list[Fence]) -> str:
    """Return the text with these fences' lines left empty. The line numbers stay the same."""
    pieces = []
    copied_to = 0
    for fence in fences:
        pieces.append(text[copied_to : fence.start])
        copied_to = fence.end
    return "".join(pieces) + text[copied_to:]


@lru_cache(maxsize=1)
def _fences(text: str) -> list[Fence]:
    if "```" not in text and "~~~" not in text:
        return []
    fences = []
    for line in _FENCE_LINE.finditer(text):
        fences.append(Fence(line.start(), line.end(), line["marks"], line["language"].strip().lower()))
    return fences


def _follow(open_fences: list[Fence], fence: Fence) -> None:
    """Open or close a block. Unlike Markdown, this lets blocks nest, as their authors and models do."""
    if not open_fences:
        open_fences.append(fence)
    elif fence.marks.startswith(open_fences[-1].marks):
        if fence.language:
            open_fences.append(fence)
        else:
            open_fences.pop()
