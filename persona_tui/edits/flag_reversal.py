"""Putting back what a flag says was lost: an instruction, or a field's earlier value."""

from collections.abc import Iterable

from persona_tui.edits.restore import with_instruction_at
from persona_tui.formats.document import Document
from persona_tui.model.fields import Field
from persona_tui.prose.instructions import Instruction
from persona_tui.prose.reader import instructions_in
from persona_tui.review.flag import Flag, FlagKind
from persona_tui.review.masking.secrets import masked_document


def can_reverse(flag: Flag, earlier: Document, current: Document) -> bool:
    if not flag.is_risk or earlier.error or current.error or earlier.format.name != current.format.name:
        return False
    field = _field_of(flag, current)
    if field is None or field.name not in earlier.values:
        return False
    if flag.is_about_prose:
        # Under a changed heading, the instruction itself is as it was.
        return bool(flag.old) and flag.kind is not FlagKind.HEADING
    return not field.holds_instructions and earlier.values[field.name] != current.values.get(field.name)


def with_reversed(current: Document, earlier: Document, flags: Iterable[Flag]) -> Document:
    """Return the document with the earlier text of each flag that `can_reverse`. All else stays."""
    values = dict(current.values)
    masked_values = masked_document(earlier).values  # Flags quote the masked text.
    for flag in flags:
        field = _field_of(flag, current)
        if field is None:
            continue
        name = field.name
        if not flag.is_about_prose:
            values[name] = earlier.values[name]
            continue
        for position in _positions_of(flag, instructions_in(field, masked_values[name])):
            values[name] = with_instruction_at(field, earlier.values[name], values[name], position)
    changed = {name: value for name, value in values.items() if value != current.values[name]}
    return current.with_values(changed) if changed else current


def _field_of(flag: Flag, document: Document) -> Field | None:
    for field in document.format.fields:
        if field.name == flag.field and field.editable:
            return field
    return None


def _positions_of(flag: Flag, instructions: list[Instruction]) -> list[int]:
    """A flag quotes one whole instruction, or several joined by spaces."""

    def fit(position: int) -> tuple[int, bool]:
        instruction = instructions[position]
        return len(instruction.text), instruction.heading == flag.heading

    positions = []
    rest = f"{flag.old} "
    while rest:
        matches = [index for index, item in enumerate(instructions) if rest.startswith(f"{item.text} ")]
        if not matches:
            break
        positions.append(max(matches, key=fit))
        rest = rest[len(instructions[positions[-1]].text) + 1 :]
    return positions
