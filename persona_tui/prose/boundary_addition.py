"""Adding a boundary to prose."""

from itertools import chain

from persona_tui.model.errors import PersonaError
from persona_tui.model.text import quoted
from persona_tui.prose.blocks import MAX_NESTING
from persona_tui.prose.boundary_places import in_new_section, in_own_sections
from persona_tui.prose.boundary_removal import without_instruction
from persona_tui.prose.boundary_search import (
    always_binds,
    instructions_saying,
    item_sentences_saying,
    without_bullet,
)
from persona_tui.prose.force import opens_a_rule
from persona_tui.prose.instructions import Instruction, Prose
from persona_tui.prose.qualifiers import shares_section_with_qualifier
from persona_tui.prose.reader import parse_prose
from persona_tui.prose.scope import introductions_of, takes_any_boundary


def with_boundary(text: str, boundary: str) -> str:
    """Add a boundary where it binds the whole agent, unless it does already.

    Each place is tried and read back. A place is preferred if removing the boundary restores the text.
    """
    prose = parse_prose(text)
    body = without_bullet(boundary)
    if prose.is_too_complex:
        problem = f"the prose has more than {MAX_NESTING} levels of nesting, or too many nested quotes"
        raise PersonaError(problem, "flatten its tags, lists and quotes, or add the boundary by hand")
    if _binding_instruction(prose, body) or _binds_inside_item(prose, body):
        return text
    acceptable = []
    for candidate in chain(in_own_sections(prose, body), in_new_section(prose, body)):
        new_prose = parse_prose(candidate)
        added = _binding_instruction(new_prose, body)
        if added and _reads_as_boundary(new_prose, added) and _changes_nothing_else(prose, new_prose, added):
            if without_instruction(candidate, added.start) == text:
                return candidate
            acceptable.append(candidate)
    if not acceptable:
        problem = f"{quoted(boundary)} would not be read as one instruction"
        raise PersonaError(problem, "write it as a plain sentence, with any markup in backticks")
    return acceptable[0]


def added_boundaries(old_text: str, new_text: str) -> list[str]:
    """Return the boundaries that an edit adds for the whole agent. There are none if it does more."""
    old_words = {instruction.words for instruction in parse_prose(old_text).instructions}
    prose = parse_prose(new_text)
    added = [instruction for instruction in prose.instructions if instruction.words not in old_words]
    if not all(_stands_alone(prose, instruction) for instruction in added):
        return []
    rest = new_text
    for instruction in reversed(added):
        if instruction.start not in [other.start for other in parse_prose(rest).instructions]:
            return []
        rest = without_instruction(rest, instruction.start)
    if rest.split() != old_text.split():
        return []
    return [instruction.text for instruction in added]


def _stands_alone(prose: Prose, instruction: Instruction) -> bool:
    """Return whether it is a boundary that would mean the same in another text."""
    has_nested_text = bool(prose.text[instruction.end : instruction.extent.end].strip())
    if has_nested_text or instruction.forbids_by_heading or instruction.form == "row":
        return False
    return instruction.is_boundary and always_binds(prose, instruction)


def _binding_instruction(prose: Prose, body: str) -> Instruction | None:
    for instruction in instructions_saying(prose, body):
        if always_binds(prose, instruction):
            return instruction
    return None


def _binds_inside_item(prose: Prose, body: str) -> bool:
    """Return whether it is one of several plain rules in an item, as in "- Never lie. Never steal."."""
    for place in item_sentences_saying(prose, body):
        sentences = [*place.earlier_sentences, body, *place.later_sentences]
        if all(opens_a_rule(sentence) for sentence in sentences) and always_binds(prose, place.item):
            return True
    return False


def _reads_as_boundary(prose: Prose, added: Instruction) -> bool:
    if not added.is_boundary or shares_section_with_qualifier(prose, added):
        return False
    return all(takes_any_boundary(text) for text in introductions_of(prose, added))


def _changes_nothing_else(old: Prose, new: Prose, added: Instruction) -> bool:
    before = [_meaning(instruction) for instruction in old.instructions]
    after = [_meaning(instruction) for instruction in new.instructions if instruction is not added]
    return before == after and len(new.inert) == len(old.inert)


def _meaning(instruction: Instruction) -> tuple[object, ...]:
    """Return what must stay equal for an instruction to mean the same."""
    lead = instruction.lead.text if instruction.lead else None
    titles = [section.title for section in instruction.section_path]
    return instruction.text, instruction.form, lead, titles
