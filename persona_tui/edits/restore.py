"""Putting back one field, or one instruction, from an earlier revision."""

from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Field, Value, items_of
from persona_tui.model.text import quoted
from persona_tui.prose.align import align
from persona_tui.prose.editing import with_block, with_item
from persona_tui.prose.instructions import Instruction, Prose, Section
from persona_tui.prose.reader import instructions_in, parse_prose

_Survivors = dict[Instruction, Instruction]
"""For each earlier instruction that is still there, perhaps reworded, its current form."""


def with_restored(
    current: Document, earlier: Document, name: str, instruction: str | None = None
) -> Document:
    """Restore a field's earlier value, or only one of its instructions."""
    if instruction is None:
        return current.with_values({name: earlier.values[name]})
    fields = {field.name: field for field in earlier.format.fields}
    old_value = earlier.values[name]
    old_instructions = instructions_in(fields[name], old_value)
    position = old_instructions.index(_instruction_for(instruction, old_instructions))
    value = with_instruction_at(fields[name], old_value, current.values[name], position)
    return current.with_values({name: value})


def with_instruction_at(field: Field, old_value: Value, current_value: Value, position: int) -> Value:
    """Return the current value with one instruction of the old value, given by its index, put back."""
    old_instructions = instructions_in(field, old_value)
    lost = old_instructions[position]
    survivors: _Survivors = {}
    for pair in align(old_instructions, instructions_in(field, current_value)):
        if pair.old and pair.new:
            survivors[pair.old] = pair.new
    if not field.is_list:
        return _in_prose(parse_prose(str(old_value)), parse_prose(str(current_value or "")), lost, survivors)
    # In a list, an instruction's `start` is its index.
    items = list(items_of(current_value))
    lost_item = items_of(old_value)[lost.start]
    if lost in survivors:
        items[survivors[lost].start] = lost_item
    else:
        previous = _last_survivor_before(lost, old_instructions, survivors)
        items.insert(previous.end if previous else 0, lost_item)
    return tuple(items)


def _instruction_for(text: str, instructions: list[Instruction]) -> Instruction:
    """`text` may go on past the instruction, with what is nested in it."""
    for instruction in instructions:
        if text.startswith(instruction.text):
            return instruction
    raise PersonaError(f"that revision does not say {quoted(text)}", "restore the whole field")


def _last_survivor_before(
    lost: Instruction, old_instructions: list[Instruction], survivors: _Survivors
) -> Instruction | None:
    for instruction in reversed(old_instructions):
        if instruction.start < lost.start and instruction in survivors:
            return survivors[instruction]
    return None


def _in_prose(old: Prose, current: Prose, lost: Instruction, survivors: _Survivors) -> str:
    if lost in survivors:
        reworded = survivors[lost]
        return current.text[: reworded.start] + old.text[lost.start : lost.end] + current.text[reworded.end :]
    has_surviving_child = any(instruction.lead is lost for instruction in survivors)
    end = lost.end if has_surviving_child else lost.extent.end
    body = old.text[lost.start : end]
    for sibling in _siblings_by_distance(old, lost):
        anchor = survivors.get(sibling)
        if anchor and anchor.form == lost.form:
            return _beside(current, anchor, body, is_after=sibling.start < lost.start)
    marker = old.text[lost.extent.start : lost.start]
    return _as_new_block(old, current, lost, survivors, marker + body)


def _siblings_by_distance(prose: Prose, instruction: Instruction) -> list[Instruction]:
    """Return the rest of its list, paragraph or table: those before it, nearest first, then those after."""
    earlier = []
    later = []
    for other in prose.instructions:
        if other.group != instruction.group or other.form != instruction.form:
            continue
        if other.start < instruction.start:
            earlier.append(other)
        elif other.start > instruction.start:
            later.append(other)
    return earlier[::-1] + later


def _beside(prose: Prose, anchor: Instruction, body: str, is_after: bool) -> str:
    if anchor.form == "item":
        return with_item(prose, anchor, body, is_after).text
    gap = " "
    if anchor.form == "row":
        line_start = prose.text.rfind("\n", 0, anchor.start) + 1
        gap = "\n" + prose.text[line_start : anchor.start]  # The table may be indented, or quoted.
    if is_after:
        return prose.text[: anchor.end] + gap + body + prose.text[anchor.end :]
    return prose.text[: anchor.start] + body + gap + prose.text[anchor.start :]


def _as_new_block(old: Prose, current: Prose, lost: Instruction, survivors: _Survivors, block: str) -> str:
    """Put back an instruction whose list or paragraph is gone, with its lead and heading if they are too."""
    if lost.lead and lost.lead not in survivors:
        block = f"{lost.lead.text}\n{block}"
    section = _section_titled(current, lost.section.title) if lost.section else None
    previous = _last_survivor_before(lost, old.instructions, survivors)
    if section and not (previous and previous.section is section):
        return with_block(current.text, section.body_start, "", block).text
    offset = _end_of_block(current, previous) if previous else 0
    if lost.section and not section:
        block = _under_heading(old, lost.section, block)
        offset = _end_of_section(current, offset)
    is_after = offset > 0 or not current.text
    return with_block(current.text, offset, "", block, is_after=is_after).text


def _section_titled(prose: Prose, title: str) -> Section | None:
    for section in prose.sections:
        if section.title == title:
            return section
    return None


def _under_heading(prose: Prose, section: Section, block: str) -> str:
    heading = prose.text[section.start : section.body_start]
    if section.form == "tag":
        return f"{heading}\n{block}\n</{section.title}>"
    return f"{heading}\n\n{block}"


def _end_of_block(prose: Prose, instruction: Instruction) -> int:
    for block in prose.blocks:
        if block.end >= instruction.end:
            return block.end
    return 0


def _end_of_section(prose: Prose, offset: int) -> int:
    """Return where the text ends before the first heading at or after an offset."""
    for section in prose.sections:
        if section.start >= offset:
            return len(prose.text[: section.start].rstrip())
    return len(prose.text.rstrip())
