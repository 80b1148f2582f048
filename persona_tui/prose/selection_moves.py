"""Moving all the instructions or sections that a selection touches, as one."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from persona_tui.model.errors import PersonaError
from persona_tui.prose.editing import Unit, extent_of, unit_at
from persona_tui.prose.instructions import Instruction, Prose, Section
from persona_tui.prose.moving import moved, moved_sentences, siblings_of
from persona_tui.prose.reader import parse_prose
from persona_tui.prose.sentences import Span


class MovedSelection(NamedTuple):
    text: str
    selection: Span


def moved_selection(prose: Prose, selection: Span, step: int) -> MovedSelection:
    """Move what is selected up (-1) or down (1). It stays selected, so that it can be moved again."""
    units = _selected_units(prose, selection)
    first = units[0]
    last = units[-1]
    siblings = siblings_of(prose, first)
    if all(unit in siblings for unit in units):
        if isinstance(first, Instruction) and first.form == "sentence":
            passage = replace(first, end=last.end, extent=Span(first.start, last.end))
            text, start = moved_sentences(prose, passage, step)
            return MovedSelection(text, Span(start, start + last.end - first.start))
    elif not all(_is_alone_in_its_block(prose, unit) for unit in units):
        raise PersonaError("What is selected is not all in one list or paragraph", "cut and paste it instead")
    return _moved_in_turn(prose, units, step)


def _is_alone_in_its_block(prose: Prose, unit: Unit) -> bool:
    return isinstance(unit, Instruction) and len(siblings_of(prose, unit)) == 1


def _selected_units(prose: Prose, selection: Span) -> list[Unit]:
    """Return the outermost units whose own words, or whose heading, the selection touches."""
    touched: list[Unit] = []
    for section in prose.sections:
        if section.start < selection.end and selection.start < section.body_start:
            touched.append(section)
    for instruction in prose.instructions:
        if instruction.extent.start < selection.end and selection.start < instruction.end:
            touched.append(instruction)
    units: list[Unit] = []
    for unit in sorted(touched, key=lambda unit: unit.start):
        if not units or unit.start >= extent_of(prose, units[-1]).end:
            units.append(unit)
    return units or [unit_at(prose, selection.start)]


def _moved_in_turn(prose: Prose, units: list[Unit], step: int) -> MovedSelection:
    """Move the leading unit first. A move changes offsets, but not the indexes of the units behind it."""

    def all_units(parsed: Prose) -> Sequence[Unit]:
        return parsed.sections if isinstance(units[0], Section) else parsed.instructions

    before = all_units(prose)
    indexes = [before.index(unit) for unit in units]
    if step > 0:
        indexes.reverse()
    new_indexes = []
    for index in indexes:
        text, cursor = moved(prose, all_units(prose)[index], step)
        prose = parse_prose(text)
        if len(all_units(prose)) != len(before):
            raise PersonaError("What is selected cannot move there together", "cut and paste it instead")
        new_indexes.append(sum(unit.start < cursor for unit in all_units(prose)))
    after = all_units(prose)
    start = extent_of(prose, after[min(new_indexes)]).start
    return MovedSelection(prose.text, Span(start, extent_of(prose, after[max(new_indexes)]).end))
