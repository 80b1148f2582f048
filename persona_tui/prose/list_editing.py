"""Adding, splitting, indenting and outdenting Markdown list items, keeping their numbers in order."""

from collections.abc import Sequence

from persona_tui.model.errors import PersonaError
from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.sequences import shared_ends
from persona_tui.prose.fences import fenced_rows
from persona_tui.prose.list_items import ListItem, item_at, list_items
from persona_tui.prose.list_markers import marker_of_item_at, next_item_marker

_NUMBER = lazy_pattern(r"\d+")
_INDENT_AND_DIGITS = " \t0123456789"


def with_next_item(lines: Sequence[str], row: int) -> list[str] | None:
    """Return the lines with an empty item after this row, or None if the row does not end an item's text."""
    marker = next_item_marker(lines, row)
    if not marker:
        return None
    return _with_room_for_item([*lines[: row + 1], marker, *lines[row + 1 :]], row + 1)


def with_item_split(lines: Sequence[str], row: int, column: int) -> list[str] | None:
    """Return the lines with an item cut in two at this place, or None if it is not in an item's text."""
    marker = marker_of_item_at(lines, row, column)
    if not marker:
        return None
    first_half = lines[row][:column]
    second_half = marker + lines[row][column:].lstrip()
    if first_half != marker:
        first_half = first_half.rstrip()
    edited = [*lines[:row], first_half, second_half, *lines[row + 1 :]]
    new_item = item_at(list_items(edited), row + 1)
    if new_item and new_item.number is not None:
        _set_number(edited, new_item, new_item.number + 1)
    return _with_room_for_item(edited, row + 1)


def without_renumbered_end(old: Sequence[str], new: Sequence[str]) -> tuple[Sequence[str], Sequence[str]]:
    """Drop the last lines that were only renumbered or shifted, so that both end with the edit itself."""
    first_change, _ = shared_ends(old, new)
    old_texts = [line.lstrip(_INDENT_AND_DIGITS) for line in old[first_change:]]
    new_texts = [line.lstrip(_INDENT_AND_DIGITS) for line in new[first_change:]]
    dropped, _ = shared_ends(old_texts[::-1], new_texts[::-1])
    if old_texts and old_texts == new_texts:
        dropped -= 1  # The edit was to a number or an indent.
    return old[: len(old) - dropped], new[: len(new) - dropped]


def _with_room_for_item(edited: list[str], row: int) -> list[str] | None:
    """Renumber the items after the new one on this row. Return None if that is in code, and so no item."""
    new_item = item_at(list_items(edited), row)
    if new_item is None or new_item.row != row:
        return None
    if new_item.number is None:
        return edited
    others = [item for item in new_item.numbered_siblings if item is not new_item]
    if len(others) > 1 and len({item.number for item in others}) == 1:
        _set_number(edited, new_item, others[0].number or 0)
        return edited
    last_number = new_item.number
    last_old_number = new_item.number - 1
    for item in others:
        if item.row < new_item.row:
            continue
        if item.number is None or not last_old_number <= item.number <= last_number:
            break  # The numbers skip ahead or start again, as their author meant.
        last_old_number = item.number
        last_number += 1
        _set_number(edited, item, last_number)
    return edited


def selected_items(lines: Sequence[str], rows: range) -> list[ListItem]:
    """Return the items on these rows, without those that are nested in another of them."""
    items = list_items(lines)
    selected = []
    first = item_at(items, rows.start)
    if first and rows.start not in fenced_rows("\n".join(lines)):
        selected.append(first)
    for item in items:
        if item.row in rows and (not selected or item.row >= selected[-1].end_row):
            selected.append(item)
    return selected


def indented(lines: Sequence[str], rows: range) -> list[str]:
    """Nest the items on these rows, with all that is under them, in the item above."""
    selected = selected_items(lines, rows)
    indents: dict[ListItem, str] = {}
    for item in selected:
        position = item.siblings.index(item)
        above = item.siblings[position - 1] if position else None
        if above in indents:
            indents[item] = indents[above]
        elif above and above not in selected:
            indents[item] = _child_indent(above)
    if not indents:
        raise PersonaError("Only a list item with another above it can be indented")
    return _with_indents(lines, indents)


def outdented(lines: Sequence[str], rows: range) -> list[str]:
    """Move the items on these rows, with all that is under them, out to the level of their parent."""
    indents = {}
    for item in selected_items(lines, rows):
        if item.parent:
            indents[item] = item.parent.indent
    if not indents:
        raise PersonaError("Only a nested list item can be outdented")
    return _with_indents(lines, indents)


def _child_indent(parent: ListItem) -> str:
    if parent.children:
        return parent.children[-1].indent
    for item in parent.siblings:
        if "\t" in item.indent or (item.children and "\t" in item.children[0].indent):
            return parent.indent + "\t"
    return parent.indent + " " * parent.marker_width


def _with_indents(lines: Sequence[str], indents: dict[ListItem, str]) -> list[str]:
    edited = list(lines)
    for item, indent in indents.items():
        _replace_indent(edited, range(item.row, item.end_row), item.indent, indent)

    old_items = {item.row: item for item in list_items(lines)}
    changed_rows: set[int] = set()
    for item in indents:
        changed_rows.update(sibling.row for sibling in item.siblings if sibling.row >= item.row)
    moved_rows = {item.row for item in indents}
    # Inner lists come first, because a wider number shifts the lines under it.
    for item in reversed(list_items(edited)):
        if item is item.siblings[0]:
            _renumber(edited, item.numbered_siblings, old_items, changed_rows, moved_rows)
    return edited


def _renumber(
    lines: list[str],
    items: Sequence[ListItem],
    old_items: dict[int, ListItem],
    changed_rows: set[int],
    moved_rows: set[int],
) -> None:
    """Number a list in order, from the first of its items whose place has changed."""
    known = [old_items.get(item.row, item) for item in items]
    unmoved = [item for item in known if item.row not in moved_rows]
    repeats_one_number = any(item.repeats_one_number for item in unmoved or known)
    number = 0
    is_after_change = False
    for item in items:
        is_after_change = is_after_change or item.row in changed_rows
        if not is_after_change:
            number = item.number or 0
            continue
        if item is items[0] or not repeats_one_number:
            number += 1
        _set_number(lines, item, number)


def _set_number(lines: list[str], item: ListItem, number: int) -> None:
    """Write an item's number. If that changes its width, the lines under it stay aligned with its text."""
    old_line = lines[item.row]
    old_digits = _NUMBER.findall(old_line)[0]
    digits = str(number).zfill(len(old_digits)) if old_digits.startswith("0") else str(number)
    lines[item.row] = old_line.replace(old_digits, digits, 1)
    growth = len(digits) - len(old_digits)
    old_indent = item.indent + " " * item.marker_width
    new_indent = item.indent + " " * (item.marker_width + growth)
    _replace_indent(lines, range(item.row + 1, item.end_row), old_indent, new_indent)


def _replace_indent(lines: list[str], rows: range, old: str, new: str) -> None:
    for row in rows:
        if lines[row].strip() and lines[row].startswith(old):
            lines[row] = new + lines[row].removeprefix(old)
