"""Adding or removing one instruction or section, in the text's own style."""

from collections.abc import Sequence
from typing import NamedTuple

from persona_tui.model.errors import PersonaError
from persona_tui.model.patterns import lazy_pattern
from persona_tui.prose.instructions import Instruction, Prose, Section
from persona_tui.prose.reader import parse_prose
from persona_tui.prose.sentences import Span

Unit = Instruction | Section
"""What can be moved or removed as a whole."""

BLANK_LINE = lazy_pattern(r"[ \t\r]*\n[ \t\r]*\n")
_SECTION_EDGE = lazy_pattern(r"</[\w:-]+>|#{1,6} ")
_NUMBER = lazy_pattern(r"\d+")


class EditedText(NamedTuple):
    text: str
    cursor: int


def unit_at(prose: Prose, offset: int) -> Unit:
    """Return the section whose heading is at an offset, else the instruction there."""
    section = prose.section_at(offset)
    if section and offset <= section.body_start:
        return section
    if instruction := prose.instruction_at(offset):
        return instruction
    raise PersonaError("There is no instruction or heading here", "put the cursor on one")


def extent_of(prose: Prose, unit: Unit) -> Span:
    if isinstance(unit, Instruction):
        return unit.extent
    return Span(unit.start, unit.start + len(prose.text[unit.start : unit.end].rstrip()))


def without(prose: Prose, unit: Unit) -> EditedText:
    text = prose.text
    if isinstance(unit, Instruction) and unit.form == "item":
        text = _with_later_items_renumbered(prose, unit)
    return cut(text, extent_of(prose, unit))


def _with_later_items_renumbered(prose: Prose, removed: Instruction) -> str:
    """Give each item after the removed one the number of the item before it, if the list counts up.

    Otherwise only a new first item changes, as a list directly under a sentence must start at 1.
    """
    text = prose.text
    items = prose.list_items(removed.group)
    if removed not in items:
        return text
    numbers = []
    for item in items:
        number = _NUMBER.match(text, item.extent.start)
        if number is None:
            return text
        numbers.append(number)
    values = [int(number[0]) for number in numbers]
    last_changed = len(items) - 1
    if not _counts_up(values):
        last_changed = 1
    for index in range(last_changed, items.index(removed), -1):
        start, end = numbers[index].span()
        text = f"{text[:start]}{values[index - 1]}{text[end:]}"
    return text


def _counts_up(numbers: list[int]) -> bool:
    return numbers == list(range(numbers[0], numbers[0] + len(numbers)))


def cut(text: str, span: Span) -> EditedText:
    """Remove a span, and merge the space before it with the space after it."""
    before = text[: span.start].rstrip()
    after = text[span.end :].lstrip()
    gap_before = text[len(before) : span.start]
    gap_after = text[span.end : len(text) - len(after)]
    if after and "\n" not in gap_after:
        gap = gap_before
    elif after and not before:
        gap = ""
    elif "\n" not in gap_before or "\n" not in gap_after:
        gap = gap_after
    else:
        # The wider gap stays, except at the end of a section. The lines on each side keep their own spaces.
        kept = gap_after
        is_last_in_section = not after or _SECTION_EDGE.match(after)
        if gap_before.count("\n") > gap_after.count("\n") and not is_last_in_section:
            kept = gap_before
        line_breaks = kept[kept.find("\n") : kept.rfind("\n") + 1]
        gap = gap_before.partition("\n")[0] + line_breaks + gap_after.rpartition("\n")[2]
    return EditedText(before + gap + after, len(before + gap))


def with_item(prose: Prose, neighbour: Instruction, body: str, is_after: bool = True) -> EditedText:
    """Add a list item beside another, with the same indent, bullet and spacing."""
    text = prose.text
    line_start = text.rfind("\n", 0, neighbour.extent.start) + 1
    marker = text[line_start : neighbour.start]
    gap = gap_between_items(text, prose.list_items(neighbour.group))
    if is_after:
        head = text[: neighbour.extent.end] + gap + marker
        tail = text[neighbour.extent.end :]
    else:
        head = text[:line_start] + marker
        tail = gap + text[line_start:]
    return EditedText(_renumbered(head + body + tail, prose, neighbour.group), len(head))


def gap_between_items(text: str, items: Sequence[Instruction]) -> str:
    """Return the line break, or the blank line, that separates the items of a list."""
    if len(items) > 1 and text.count("\n", items[0].extent.end, items[1].extent.start) > 1:
        return "\n\n"
    return "\n"


def _renumbered(text: str, old_prose: Prose, group: int) -> str:
    """Number a list again in the new text, if its numbers counted up before."""
    old_numbers = []
    for item in old_prose.list_items(group):
        number = _NUMBER.match(item.marker)
        if number is None:
            return text
        old_numbers.append(int(number[0]))
    if not old_numbers or not _counts_up(old_numbers):
        return text
    numbered_items = list(enumerate(parse_prose(text).list_items(group), old_numbers[0]))
    for value, item in reversed(numbered_items):
        if number := _NUMBER.match(text, item.extent.start):
            text = f"{text[: number.start()]}{value}{text[number.end() :]}"
    return text


def with_block(text: str, offset: int, marker: str, body: str, is_after: bool = True) -> EditedText:
    """Add a paragraph or a list of one item, after the block that ends at `offset` or before one there."""
    head = text[:offset]
    if is_after:
        tail = text[offset:]
        if tail.strip() and not BLANK_LINE.match(tail):
            tail = "\n" + tail
    else:
        line_start = head.rfind("\n") + 1
        tail = "\n\n" + text[line_start:]
        head = head.rstrip()
    if head:
        head += "\n\n"
    return EditedText(head + marker + body + tail, len(head + marker))
