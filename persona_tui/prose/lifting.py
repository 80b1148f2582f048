"""Taking the boundaries out of prose, for a format that keeps them in a list of their own."""

from dataclasses import replace
from itertools import groupby

from persona_tui.prose.editing import cut, without
from persona_tui.prose.force import Force, opens_a_rule
from persona_tui.prose.instructions import Instruction, Prose, Section
from persona_tui.prose.reader import parse_prose
from persona_tui.prose.scope import is_general
from persona_tui.prose.sentences import Span

_REFERS_BACK = {"it", "this", "that", "these", "those", "them", "they", "so", "such", "there"}


def lifted_boundaries(text: str) -> tuple[str, list[str]]:
    """Take out the boundaries that mean the same in a list. Return the remaining text, and the list."""
    lifted = _liftable(parse_prose(text))
    for boundary in reversed(lifted):
        text = cut(text, boundary.extent).text
    titles: set[str] = set()
    boundaries = []
    for boundary in lifted:
        titles.update(section.title for section in boundary.section_path)
        if boundary.forbids_by_heading:
            boundaries.append(f"Never: {boundary.text}")
        else:
            boundaries.append(boundary.text)
    while section := _emptied_section(text, titles):
        text = without(parse_prose(text), section).text
    return text, boundaries


def _liftable(prose: Prose) -> list[Instruction]:
    liftable = []
    for _, group in groupby(prose.instructions, _passage_key):
        passage = list(group)
        if _is_among_rules(passage[0]) and all(_is_whole(sentence) for sentence in passage):
            text = " ".join(sentence.text for sentence in passage)
            extent = Span(passage[0].extent.start, passage[-1].end)
            liftable.append(replace(passage[0], text=text, extent=extent))
            continue
        # Only from a paragraph's end, as a later sentence may explain an earlier one.
        start = len(passage)
        while start and _stands_alone(passage[start - 1]):
            start -= 1
        liftable += passage[start:]
    return liftable


def _passage_key(instruction: Instruction) -> object:
    """The sentences of a paragraph form one passage. Each item or row is a passage by itself."""
    return instruction.group if instruction.form == "sentence" else instruction


def _is_whole(instruction: Instruction) -> bool:
    """Return whether it has nothing nested in it, introduces nothing, and is under no lead."""
    introduces = instruction.extent.end > instruction.end or instruction.ends_in_colon
    return not (introduces or instruction.lead or instruction.form == "row")


def _is_among_rules(instruction: Instruction) -> bool:
    section = instruction.section
    if section is None or section.force is Force.NONE or not is_general(section):
        return False
    return instruction.form == "item" or not instruction.forbids_by_heading


def _stands_alone(instruction: Instruction) -> bool:
    """Return whether it is a rule that needs nothing around it."""
    is_numbered = instruction.marker[:1].isdigit()
    is_in_a_step = any(section.title[:1].isdigit() for section in instruction.section_path)
    if is_numbered or is_in_a_step or instruction.is_conditional or not _is_whole(instruction):
        return False
    return opens_a_rule(instruction.text) and _REFERS_BACK.isdisjoint(instruction.words)


def _emptied_section(text: str, titles: set[str]) -> Section | None:
    """Return the first section with one of these titles that has nothing left in it."""
    for section in parse_prose(text).sections:
        if section.title in titles and not section.is_title:
            body = text[section.body_start : section.end].strip()
            if body in ("", f"</{section.title}>"):
                return section
    return None
