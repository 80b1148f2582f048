"""Continuing a Markdown list as the user types."""

import re
from collections.abc import Sequence

from persona_tui.model.patterns import lazy_pattern

_LIST_ITEM = lazy_pattern(
    r"(?![-* ]*$)"  # Not a divider such as `* * *`.
    r"(?P<indent>[ \t]*)"
    r"(?P<number>\d{1,3})?(?P<sign>(?(number)[.)]|[-+*]) +)"  # `1.`, `1)` or a bullet.
    r"(?P<checkbox>\[[ xX]\] )?\S"
)


def next_item_marker(lines: Sequence[str], row: int) -> str:
    """Return the start of a new list item after this line, or "" if the line does not end an item's text."""
    item = _LIST_ITEM.match(lines[_first_row(lines, row)])
    below = lines[row + 1] if row + 1 < len(lines) else ""
    if not item or _continues_an_item(below):
        return ""
    child = _LIST_ITEM.match(below)
    if child and len(child["indent"]) > len(item["indent"]):
        return _marker_like(child, number_step=0)  # A sibling here would take over the nested items.
    return _marker_like(item, number_step=1)


def marker_of_item_at(lines: Sequence[str], row: int, column: int) -> str:
    """Return the indent, marker and checkbox of the item whose text has this place, or "" if none has."""
    first_row = _first_row(lines, row)
    item = _LIST_ITEM.match(lines[first_row])
    if not item:
        return ""
    text_start = item.end() - 1
    is_in_marker = row == first_row and column < text_start
    if is_in_marker or not lines[row][:column].strip():
        return ""
    return item.string[:text_start]


def _first_row(lines: Sequence[str], row: int) -> int:
    while row and _continues_an_item(lines[row]):
        row -= 1
    return row


def _continues_an_item(line: str) -> bool:
    return line[:1].isspace() and not line.isspace() and not _LIST_ITEM.match(line)


def _marker_like(item: re.Match[str], number_step: int) -> str:
    marker = item["indent"]
    if item["number"]:
        width = len(item["number"]) if item["number"].startswith("0") else 1
        marker += str(int(item["number"]) + number_step).zfill(width)
    marker += item["sign"]
    if item["checkbox"]:
        marker += "[ ] "
    return marker
