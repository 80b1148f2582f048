"""The instructions of the saved file that the draft no longer has."""

from typing import NamedTuple

from persona_tui.edits.draft import Draft
from persona_tui.edits.restore import with_instruction_at
from persona_tui.model.fields import Field
from persona_tui.model.sequences import differences
from persona_tui.prose.align import align
from persona_tui.prose.instructions import Instruction
from persona_tui.prose.reader import instructions_in

_MIN_WORDS_TO_FIND_INSIDE_ANOTHER = 3


class DroppedInstruction(NamedTuple):
    field: Field
    position: int
    """Its index among the instructions of the saved field."""
    instruction: Instruction

    @property
    def place(self) -> str:
        """The heading that it was under, or else its field."""
        section = self.instruction.section
        return section.title if section else self.field.label


def dropped_instructions(draft: Draft) -> list[DroppedInstruction]:
    """Return them in the saved order. One that was reworded, moved or joined to another is not dropped."""
    if draft.saved.error or draft.source.error:
        return []
    values = draft.values
    fields = [field for field in draft.saved.format.fields if field.holds_instructions]
    missing: list[DroppedInstruction] = []
    added: list[Instruction] = []
    for field in fields:
        saved_value = draft.saved.values[field.name]
        if field.name not in values or values[field.name] == saved_value:
            continue
        old = instructions_in(field, saved_value)
        removed, new = _removed_and_added(old, instructions_in(field, values[field.name]))
        added += new
        for position, instruction in enumerate(old):
            if instruction in removed:
                missing.append(DroppedInstruction(field, position, instruction))
    if not missing:
        return []

    # What one field lost, another may have gained.
    removed_everywhere, _ = _removed_and_added([item.instruction for item in missing], added, in_place=False)
    remaining = _remaining_wording(draft, fields)
    dropped = []
    for item in missing:
        if item.instruction in removed_everywhere and not _is_still_said(item.instruction, remaining):
            dropped.append(item)
    return dropped


def with_put_back(draft: Draft, dropped: DroppedInstruction) -> Draft:
    name = dropped.field.name
    value = with_instruction_at(dropped.field, draft.saved.values[name], draft.values[name], dropped.position)
    return draft.with_value(name, value)


def _removed_and_added(
    old: list[Instruction], new: list[Instruction], in_place: bool = True
) -> tuple[set[Instruction], list[Instruction]]:
    """Without `in_place`, the two lists are unrelated, so only the same words count as a match."""
    removed = set()
    added = []
    for pair in align(old, new):
        is_match = pair.old and pair.new and (in_place or not pair.is_reworded)
        if pair.old and not is_match:
            removed.add(pair.old)
        if pair.new and not is_match:
            added.append(pair.new)
    if in_place:
        removed -= _with_one_word_replaced(old, new, set(added))
    return removed, added


def _with_one_word_replaced(
    old: list[Instruction], new: list[Instruction], added: set[Instruction]
) -> set[Instruction]:
    """Find rewordings such as "Be warm" to "Be gruff", which share no topic for `align` to go by."""
    reworded = set()
    for old_range, new_range in differences([item.words for item in old], [item.words for item in new]):
        for old_index, new_index in zip(old_range, new_range, strict=False):
            old_words = old[old_index].words
            new_words = new[new_index].words
            if new[new_index] not in added or len(old_words) != len(new_words):
                continue
            if sum(before != after for before, after in zip(old_words, new_words, strict=True)) == 1:
                reworded.add(old[old_index])
    return reworded


def _remaining_wording(draft: Draft, fields: list[Field]) -> str:
    """Return the words of each of the draft's instructions, on a line of its own between spaces."""
    values = draft.values
    lines = []
    for field in fields:
        for instruction in instructions_in(field, values.get(field.name)):
            lines.append(f"\n {' '.join(instruction.words)} \n")
    return "".join(lines)


def _is_still_said(instruction: Instruction, remaining_wording: str) -> bool:
    wording = f" {' '.join(instruction.words)} "
    if len(instruction.words) < _MIN_WORDS_TO_FIND_INSIDE_ANOTHER:
        wording = f"\n{wording}\n"
    return wording in remaining_wording
