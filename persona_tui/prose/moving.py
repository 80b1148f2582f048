"""Moving an instruction or a section up or down. A `step` is -1 for up and 1 for down."""

from collections.abc import Sequence

from persona_tui.model.errors import PersonaError
from persona_tui.prose.editing import EditedText, Unit, extent_of, with_block, with_item, without
from persona_tui.prose.instructions import Instruction, Prose, Section
from persona_tui.prose.reader import parse_prose
from persona_tui.prose.sentences import Span


def moved(prose: Prose, unit: Unit, step: int) -> EditedText:
    """Move a unit past its neighbour. At the end of its list or paragraph, it moves out of that."""
    siblings = siblings_of(prose, unit)
    return _moved_past(prose, unit, siblings, siblings.index(unit) + step, step)


def moved_sentences(prose: Prose, passage: Instruction, step: int) -> EditedText:
    """Move a run of one paragraph's sentences, given as one instruction that spans them."""
    siblings = siblings_of(prose, passage)
    before = [sentence for sentence in siblings if sentence.start < passage.start]
    after = [sentence for sentence in siblings if sentence.start >= passage.end]
    neighbour_index = len(before) - 1 if step < 0 else len(before)
    return _moved_past(prose, passage, before + after, neighbour_index, step)


def siblings_of(prose: Prose, unit: Unit) -> list[Unit]:
    """Return the units that a unit can swap places with, and the unit itself, in order."""
    siblings: list[Unit] = []
    if isinstance(unit, Section):
        for section in prose.sections:
            # A label cannot pass a heading, as it would become a part of that heading's section.
            if section.parent is unit.parent and section.level == unit.level:
                siblings.append(section)
    else:
        for instruction in prose.instructions:
            if instruction.group == unit.group and instruction.form == unit.form:
                siblings.append(instruction)
    return siblings


def _moved_past(prose: Prose, unit: Unit, siblings: Sequence[Unit], index: int, step: int) -> EditedText:
    """Swap a unit with the sibling at an index. If there is none, move it out of its block."""
    if 0 <= index < len(siblings):
        return _swapped(prose, unit, siblings[index])
    if isinstance(unit, Instruction):
        edited = _moved_out(prose, unit, step)
        if edited and _keeps_items(prose, edited.text):
            return edited
    position = "first" if step < 0 else "last"
    raise PersonaError(f"It is already the {position} here", "cut and paste it instead")


def _swapped(prose: Prose, unit: Unit, other: Unit) -> EditedText:
    # An instruction starts after its bullet or number, so those stay in place.
    unit_span = Span(unit.start, extent_of(prose, unit).end)
    other_span = Span(other.start, extent_of(prose, other).end)
    first, second = sorted([unit_span, other_span])
    text = prose.text
    head = text[: first.start] + text[second.start : second.end] + text[first.end : second.start]
    tail = text[first.start : first.end] + text[second.end :]
    cursor = len(head) if unit_span == first else first.start
    return EditedText(head + tail, cursor)


def _moved_out(prose: Prose, instruction: Instruction, step: int) -> EditedText | None:
    """Move an instruction past the block next to its own. An item joins a list that it lands beside."""
    is_up = step < 0
    block_starts = [block.start for block in prose.blocks]
    if instruction.form == "row" or instruction.group not in block_starts:
        return None
    if instruction.lead and is_up:
        return None  # An item may need the sentence that introduces its list for its meaning.
    index = block_starts.index(instruction.group) + step
    if not 0 <= index < len(prose.blocks):
        return None
    rest = parse_prose(without(prose, instruction).text)
    if not is_up:
        index -= len(prose.blocks) - len(rest.blocks)  # The removal may have taken its whole block.
    if not 0 <= index < len(rest.blocks):
        return None

    body = prose.text[instruction.start : instruction.extent.end]
    if instruction.form == "item":
        items = _items_of_block(rest, index) or _items_of_block(rest, index + step)
        if items:
            neighbour = items[-1] if is_up else items[0]
            return with_item(rest, neighbour, body, is_after=is_up)
    marker = prose.text[instruction.extent.start : instruction.start]
    block = rest.blocks[index]
    offset = block.start if is_up else block.end
    return with_block(rest.text, offset, marker, body, is_after=not is_up)


def _items_of_block(prose: Prose, index: int) -> list[Instruction]:
    if 0 <= index < len(prose.blocks):
        return prose.list_items(prose.blocks[index].start)
    return []


def _keeps_items(prose: Prose, new_text: str) -> bool:
    """Return whether no list item has become part of a paragraph in a new text."""
    new_prose = parse_prose(new_text)
    kept = {item.text for item in new_prose.instructions if item.form == "item"}
    for kind, (start, end) in new_prose.inert:
        if kind == "example":
            kept.add(" ".join(new_text[start:end].split()))
    return all(item.text in kept for item in prose.instructions if item.form == "item")
