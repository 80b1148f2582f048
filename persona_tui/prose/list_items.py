"""Finding the items of Markdown lists, line by line.

A CommonMark parser would misread a list that is being typed: to it, an empty nested bullet is a heading.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from persona_tui.model.patterns import lazy_pattern
from persona_tui.prose.fences import fenced_rows

_MARKER = lazy_pattern(
    r"(?![ \t]*(?:[-*][ \t]*){3,}$)"  # Not a divider such as `* * *`.
    r"(?P<indent>[ \t]*)(?:(?P<number>\d{1,3})[.)]|[-+*])[ \t]+"
)
_NEW_BLOCK = lazy_pattern(r"[ \t]*(?:#|<|>|```|~~~|(?:[-*_][ \t]*){3,}$)")
_TAB_COLUMNS = 4
_CODE_COLUMNS = 4


@dataclass(eq=False)
class ListItem:
    row: int
    end_row: int  # The row after its last, nested items included.
    indent: str
    marker_width: int  # With the spaces after the marker.
    number: int | None
    parent: "ListItem | None"
    siblings: list["ListItem"]  # Its whole list, itself included.
    children: list["ListItem"] = field(default_factory=list)

    @property
    def numbered_siblings(self) -> list["ListItem"]:
        return [item for item in self.siblings if item.number is not None]

    @property
    def repeats_one_number(self) -> bool:
        """Whether its list has the same number, usually 1, on every item."""
        numbers = [item.number for item in self.numbered_siblings]
        return len(numbers) > 1 and len(set(numbers)) == 1


def list_items(lines: Sequence[str]) -> list[ListItem]:
    """Return the items in the order of their rows, leaving out those in code."""
    code_rows = fenced_rows("\n".join(lines))
    items = []
    open_items: list[ListItem] = []
    for row, line in enumerate(lines):
        if not line.strip():
            continue
        if row not in code_rows:
            follows_blank = row == 0 or not lines[row - 1].strip()
            is_indented_code = not open_items and follows_blank and _indent_width(line) >= _CODE_COLUMNS
            marker = _MARKER.match(line)
            if is_indented_code:
                code_rows.update(_indented_rows(lines, row))
            elif marker:
                items.append(_open_item(open_items, marker, row))
            elif follows_blank or _NEW_BLOCK.match(line):
                _close_items(open_items, line)
        for item in open_items:
            item.end_row = row + 1
    return items


def item_at(items: Sequence[ListItem], row: int) -> ListItem | None:
    """Return the innermost item that holds this row."""
    for item in reversed(items):
        if item.row <= row < item.end_row:
            return item
    return None


def _open_item(open_items: list[ListItem], marker: re.Match[str], row: int) -> ListItem:
    previous = _close_items(open_items, marker.string)
    parent = open_items[-1] if open_items else None
    siblings = previous.siblings if previous else []
    number = int(marker["number"]) if marker["number"] else None
    marker_width = marker.end() - marker.end("indent")
    item = ListItem(row, row + 1, marker["indent"], marker_width, number, parent, siblings)
    siblings.append(item)
    if parent:
        parent.children.append(item)
    open_items.append(item)
    return item


def _close_items(open_items: list[ListItem], line: str) -> ListItem | None:
    """Close the items that this line is not indented under, and return the outermost of them."""
    closed = None
    while open_items and _indent_width(open_items[-1].indent) >= _indent_width(line):
        closed = open_items.pop()
    return closed


def _indented_rows(lines: Sequence[str], first_row: int) -> range:
    row = first_row
    while row < len(lines) and (not lines[row].strip() or _indent_width(lines[row]) >= _CODE_COLUMNS):
        row += 1
    return range(first_row, row)


def _indent_width(line: str) -> int:
    indent = line[: len(line) - len(line.lstrip(" \t"))]
    return len(indent.expandtabs(_TAB_COLUMNS))
