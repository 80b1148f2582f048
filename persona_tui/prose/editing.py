"""Moving, removing and adding whole instructions and sections, in the text's own style."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, groupby, takewhile
from typing import NamedTuple

from persona_tui.model.errors import PersonaError
from persona_tui.model.suggestions import POSSIBLE, did_you_mean, nearest
from persona_tui.model.text import quoted, shortened
from persona_tui.prose.blocks import MAX_NESTING
from persona_tui.prose.boundary_places import NEW_TITLE, in_new_section, in_own_sections
from persona_tui.prose.force import Force, force_of
from persona_tui.prose.instructions import Instruction, Prose, Section
from persona_tui.prose.qualifiers import (
    exception_to,
    is_qualified,
    opens_exception,
    shares_section_with_qualifier,
)
from persona_tui.prose.reader import parse_prose
from persona_tui.prose.scope import binds_whole_agent, introductions_of, is_general, takes_any_boundary
from persona_tui.prose.sentences import Span, sentence_spans
from persona_tui.prose.wording import words_of

_BULLET = re.compile(r"\A(?:[-*+]|\d{1,3}[.)]) ")
_SECTION_EDGE = re.compile(r"</[\w:-]+>|#{1,6} ")
_NUMBER = re.compile(r"\d+")
_LIST_ITEM = re.compile(
    r"(?![-* ]*$)"  # Not a rule such as `* * *`.
    r"(?P<indent>[ \t]*)(?P<number>\d{1,3})?(?P<sign>(?(number)[.)]|[-+*]) +)(?P<box>\[[ xX]\] )?\S"
)
_OPENS_A_RULE = re.compile(r"(?:you |i )?(?:never|always|must|do not|will not|will never|ask before)\b")
_REFERS_BACK = {"it", "this", "that", "these", "those", "them", "they", "so", "such", "there"}
_NOTHING_HERE = "There is no instruction or heading here", "put the cursor on one"


class NoSuchBoundaryError(PersonaError):
    pass


class Edited(NamedTuple):
    text: str
    cursor: int


def unit_at(prose: Prose, offset: int) -> Instruction | Section:
    """Return the section whose heading is at an offset, else the instruction there."""
    section = prose.section_at(offset)
    if section and offset <= section.body_start:
        return section
    if instruction := prose.instruction_at(offset):
        return instruction
    raise PersonaError(*_NOTHING_HERE)


def extent_of(prose: Prose, unit: Instruction | Section) -> Span:
    if isinstance(unit, Instruction):
        return unit.extent
    return Span(unit.start, unit.start + len(prose.text[unit.start : unit.end].rstrip()))


# Moving


def moved(prose: Prose, unit: Instruction | Section, step: int) -> Edited:
    """Move a unit up (-1) or down (1) past its neighbour. At the end of its list or paragraph, it leaves."""
    siblings = siblings_of(prose, unit)
    return _moved_past(prose, unit, siblings, siblings.index(unit) + step, step)


def moved_sentences(prose: Prose, passage: Instruction, step: int) -> Edited:
    """Move a run of one paragraph's sentences, given as one instruction that spans them."""
    others = [
        other for other in siblings_of(prose, passage) if not passage.start <= other.start < passage.end
    ]
    count_before = sum(other.start < passage.start for other in others)
    return _moved_past(prose, passage, others, count_before + min(step, 0), step)


def _moved_past(
    prose: Prose,
    unit: Instruction | Section,
    siblings: Sequence[Instruction | Section],
    index: int,
    step: int,
) -> Edited:
    if 0 <= index < len(siblings):
        return _swapped(prose, unit, siblings[index])
    # An item stays below the sentence that introduces its list, which it may need for its meaning.
    if isinstance(unit, Instruction) and _is_top_level(prose, unit) and not (unit.lead and step < 0):
        edited = _moved_out(prose, unit, step)
        if edited and _keeps_items(prose, edited.text):
            return edited
    raise PersonaError(
        f"It is already the {'first' if step < 0 else 'last'} here", "cut and paste it instead"
    )


def _keeps_items(prose: Prose, text: str) -> bool:
    """Return whether no list item has become part of a paragraph in a new text."""
    items = {item.text for item in prose.instructions if item.form == "item"}
    moved_prose = parse_prose(text)
    new_items = {item.text for item in moved_prose.instructions if item.form == "item"}
    examples = [text[start:end] for kind, (start, end) in moved_prose.inert if kind == "example"]
    return items <= new_items | {" ".join(example.split()) for example in examples}


def siblings_of(prose: Prose, unit: Instruction | Section) -> Sequence[Instruction | Section]:
    if isinstance(unit, Section):
        # A label cannot pass a heading, as it would become a part of that heading's section.
        return [one for one in prose.sections if one.parent is unit.parent and one.level == unit.level]
    return [one for one in prose.instructions if (one.group, one.form) == (unit.group, unit.form)]


def _is_top_level(prose: Prose, instruction: Instruction) -> bool:
    return instruction.form != "row" and any(block.start == instruction.group for block in prose.blocks)


def _swapped(prose: Prose, unit: Instruction | Section, other: Instruction | Section) -> Edited:
    def span(one: Instruction | Section) -> Span:
        start, end = extent_of(prose, one)
        return Span(one.start if isinstance(one, Instruction) else start, end)  # Bullets and numbers stay.

    text, own = prose.text, span(unit)
    first, second = sorted([own, span(other)])
    head = text[: first.start] + text[slice(*second)] + text[first.end : second.start]
    return Edited(head + text[slice(*first)] + text[second.end :], len(head) if own == first else first.start)


def _moved_out(prose: Prose, instruction: Instruction, step: int) -> Edited | None:
    """Move an instruction past the block next to its own. An item joins a list that it lands beside."""
    index = next(index for index, block in enumerate(prose.blocks) if block.start == instruction.group) + step
    if not 0 <= index < len(prose.blocks):
        return None
    rest = parse_prose(without(prose, instruction).text)
    # The removal changes no block on the far side, so they are counted from that end.
    index = index if step < 0 else index - len(prose.blocks) + len(rest.blocks)
    if not 0 <= index < len(rest.blocks):
        return None
    body = prose.text[instruction.start : instruction.extent.end]
    if instruction.form == "item":
        for block in (rest.blocks[at] for at in (index, index + step) if 0 <= at < len(rest.blocks)):
            if items := [one for one in rest.instructions if (one.group, one.form) == (block.start, "item")]:
                return with_item(rest, items[-1] if step < 0 else items[0], body, is_after=step < 0)
    marker = prose.text[instruction.extent.start : instruction.start]
    block = rest.blocks[index]
    return with_block(rest.text, block.start if step < 0 else block.end, marker, body, is_after=step > 0)


# Removing


def without(prose: Prose, unit: Instruction | Section) -> Edited:
    text = prose.text
    if isinstance(unit, Instruction) and unit.form == "item":
        text = _with_numbers_moved_down(prose, unit)
    return _cut(text, extent_of(prose, unit))


def _with_numbers_moved_down(prose: Prose, leaving: Instruction) -> str:
    """Give each later item the number of the one before it, if the list counts up.

    Otherwise only a new first item changes, as a list directly under a sentence must start at 1.
    """
    items = [item for item in prose.instructions if (item.group, item.form) == (leaving.group, "item")]
    numbers = [_NUMBER.match(prose.text, item.extent.start) for item in items]
    values = [int(number[0]) for number in numbers if number]
    if len(values) < len(items) or leaving not in items:
        return prose.text
    position = items.index(leaving)
    if values == list(range(values[0], values[0] + len(values))):
        changing = range(position + 1, len(items))
    else:
        changing = range(position + 1, 2)
    text = prose.text
    for index in reversed(changing):
        if number := numbers[index]:
            text = f"{text[: number.start()]}{values[index - 1]}{text[number.end() :]}"
    return text


def _cut(text: str, span: Span) -> Edited:
    start, end = span
    before, after = text[:start].rstrip(), text[end:].lstrip()
    gap_before, gap_after = text[len(before) : start], text[end : len(text) - len(after)]
    if not before and after:
        gap = gap_before if "\n" not in gap_after else ""
    elif after and "\n" not in gap_after:
        gap = gap_before
    elif "\n" not in gap_before or "\n" not in gap_after:
        gap = gap_after
    else:
        # Of the two gaps the wider one stays, but the lines on each side keep their own spaces.
        kept = max(gap_after, gap_before, key=lambda gap: gap.count("\n"))
        if not after or _SECTION_EDGE.match(after):
            kept = gap_after
        line_breaks = kept[kept.find("\n") : kept.rfind("\n") + 1]
        gap = gap_before.partition("\n")[0] + line_breaks + gap_after.rpartition("\n")[2]
    return Edited(before + gap + after, len(before + gap))


def without_boundary(text: str, boundary: str) -> str:
    """Remove the instruction with these words, whatever its wrapping, emphasis and punctuation.

    If it binds the whole agent and is also said for one task or case, it stays there.
    """
    prose, body = parse_prose(text), _without_bullet(boundary)
    found = [one for one in prose.instructions if one.words == words_of(body)]
    general = [instruction for instruction in found if _always_binds(prose, instruction)]
    found = general or [instruction for instruction in found if instruction.text == body] or found
    if not found and (places := _places_inside_items(prose, body)):
        return _without_item_sentence(prose, places, boundary)
    if not found:
        known = {" ".join(one.words): one.text for one in prose.instructions}
        wanted = " ".join(words_of(body))
        containing = [key for key in known if wanted and wanted in key]
        meant = containing[0] if containing else nearest(wanted, known, POSSIBLE)
        hint = did_you_mean(shortened(known[meant], 300)) if meant else "give a whole sentence or bullet"
        raise NoSuchBoundaryError(f"the prose has no boundary {quoted(boundary)}", hint)
    if found[1:] and not general and not all(one.is_boundary and not one.is_conditional for one in found):
        raise PersonaError(
            f"{quoted(boundary)} is said in {len(found)} places", "remove the right one in the app"
        )
    for instruction in reversed(found):
        exception = exception_to(prose, instruction)
        if exception and exception.start >= instruction.extent.end:
            raise _stranded_exception_error(boundary, exception.text)
        text = _without_instruction(text, instruction.start)
    return text


class _ItemSentence(NamedTuple):
    item: Instruction
    span: Span
    later_sentences: list[str]


def _places_inside_items(prose: Prose, body: str) -> list[_ItemSentence]:
    """Return each place where these words are one sentence of a list item that has several."""
    words = words_of(body)
    places = []
    for item in prose.instructions:
        if item.form != "item" or not set(words) <= set(item.words):
            continue
        spans = list(sentence_spans(prose.text, item.start, item.end))
        sentences = [prose.text[span.start : span.end] for span in spans]
        for position, sentence in enumerate(sentences):
            if len(sentences) > 1 and words_of(sentence) == words:
                places.append(_ItemSentence(item, spans[position], sentences[position + 1 :]))
    return places


def _without_item_sentence(prose: Prose, places: list[_ItemSentence], boundary: str) -> str:
    if len(places) > 1:
        problem = f"{quoted(boundary)} is part of {len(places)} longer items"
        raise PersonaError(problem, "remove the right one in the app, or all with --replace")
    item, span, later_sentences = places[0]
    text = prose.text
    if later_sentences and opens_exception(later_sentences[0]):
        raise _stranded_exception_error(boundary, later_sentences[0])
    if span.start == item.start:
        return text[: span.start] + text[span.end :].lstrip()
    return text[: span.start].rstrip() + text[span.end :]


def _stranded_exception_error(boundary: str, exception: str) -> PersonaError:
    problem = f"{quoted(boundary)} has an exception, {quoted(exception)}, which would be left alone"
    return PersonaError(problem, "remove both with --replace, or in the app")


def _without_instruction(text: str, start: int) -> str:
    """Remove the instruction at an offset, and its section if adding it would have made that."""
    prose = parse_prose(text)
    instruction = next(instruction for instruction in prose.instructions if instruction.start == start)
    section = instruction.section
    if section and section.title.lower() == NEW_TITLE.lower():
        rest = without(prose, section).text
        if text in in_new_section(parse_prose(rest), instruction.text):
            return rest
    return without(prose, instruction).text


def _without_bullet(boundary: str) -> str:
    return _BULLET.sub("", " ".join(boundary.split()))


def lifted_boundaries(text: str) -> tuple[str, list[str]]:
    """Take out the boundaries that mean the same in a list of their own. Return the rest, and those."""
    prose = parse_prose(text)
    lifted: list[Instruction] = []
    for _, group in groupby(prose.instructions, lambda one: one.group if one.form == "sentence" else one):
        passage = list(group)
        if _is_among_rules(passage[0]) and all(map(_is_whole, passage)):
            extent = Span(passage[0].extent.start, passage[-1].end)
            lifted.append(replace(passage[0], text=" ".join(one.text for one in passage), extent=extent))
        else:  # Only from a paragraph's end, as a later sentence may explain an earlier one.
            lifted += reversed(list(takewhile(_stands_alone, reversed(passage))))
    for one in reversed(lifted):
        text = _cut(text, one.extent).text
    titles = {section.title for one in lifted if one.section for section in one.section.path}
    prefixes = ("Never: " if _needs_its_heading(one) else "" for one in lifted)
    return _without_emptied(text, titles), [
        prefix + one.text for prefix, one in zip(prefixes, lifted, strict=True)
    ]


def _needs_its_heading(boundary: Instruction) -> bool:
    return boundary.inherited_force is Force.FORBIDS and force_of(boundary.text) is not Force.FORBIDS


def _is_whole(instruction: Instruction) -> bool:
    """Return whether it has nothing nested in it, introduces nothing, and is under no lead."""
    introduces = instruction.extent.end > instruction.end or instruction.text.rstrip("*_").endswith(":")
    return not (introduces or instruction.lead or instruction.form == "row")


def _is_among_rules(instruction: Instruction) -> bool:
    section = instruction.section
    is_under_rules = bool(section and section.force is not Force.NONE and is_general(section))
    return is_under_rules and (instruction.form == "item" or not _needs_its_heading(instruction))


def _stands_alone(instruction: Instruction) -> bool:
    titles = [one.title for one in instruction.section.path] if instruction.section else []
    is_step = any(text[:1].isdigit() for text in (instruction.marker, *titles))
    if is_step or instruction.is_conditional or not _is_whole(instruction):
        return False
    return bool(_OPENS_A_RULE.match(" ".join(instruction.words))) and _REFERS_BACK.isdisjoint(
        instruction.words
    )


def _without_emptied(text: str, titles: set[str]) -> str:
    """Remove the sections with these titles that have nothing left in them."""
    while empty := next((one for one in parse_prose(text).sections if _is_emptied(text, one, titles)), None):
        text = without(parse_prose(text), empty).text
    return text


def _is_emptied(text: str, section: Section, titles: set[str]) -> bool:
    rest = text[section.body_start : section.end].strip()
    return section.title in titles and not section.is_title and rest in ("", f"</{section.title}>")


def _renumbered(text: str, prose: Prose, changed: Instruction) -> str:
    """Number the list of `changed` again in the new text, if its numbers counted up before."""
    old = [one for one in prose.instructions if (one.group, one.form) == (changed.group, "item")]
    numbers = [int(found[0]) for one in old if (found := _NUMBER.match(one.marker))]
    if not numbers or numbers != list(range(numbers[0], numbers[0] + len(old))):
        return text
    items = [
        one for one in parse_prose(text).instructions if (one.group, one.form) == (changed.group, "item")
    ]
    for number, item in reversed(list(enumerate(items, numbers[0]))):
        if found := _NUMBER.match(text, item.extent.start):
            text = f"{text[: found.start()]}{number}{text[found.end() :]}"
    return text


# Adding


def with_item(prose: Prose, neighbour: Instruction, body: str, is_after: bool = True) -> Edited:
    """Add a list item beside another, with the same indent, bullet and spacing."""
    text = prose.text
    line_start = text.rfind("\n", 0, neighbour.extent.start) + 1
    marker = text[line_start : neighbour.start]
    items = [one for one in prose.instructions if (one.group, one.form) == (neighbour.group, "item")]
    is_loose = len(items) > 1 and text.count("\n", items[0].extent.end, items[1].extent.start) > 1
    gap = "\n\n" if is_loose else "\n"
    if is_after:
        head, tail = text[: neighbour.extent.end] + gap + marker, text[neighbour.extent.end :]
    else:
        head, tail = text[:line_start] + marker, gap + text[line_start:]
    return Edited(_renumbered(head + body + tail, prose, neighbour), len(head))


def with_block(text: str, offset: int, marker: str, body: str, is_after: bool = True) -> Edited:
    """Add a paragraph or a list of one item, after the block that ends at `offset` or before one there."""
    before, after = text[:offset], text[offset:]
    if is_after:
        head = f"{before}\n\n" if before else ""
        is_set_apart = not after.strip() or re.match(r"[ \t\r]*\n[ \t\r]*\n", after)
        tail = after if is_set_apart else f"\n{after}"
    else:
        line_start = before.rfind("\n") + 1
        head = before.rstrip() + "\n\n" if before.strip() else ""
        tail = "\n\n" + text[line_start:]
    return Edited(head + marker + body + tail, len(head + marker))


def with_boundary(text: str, boundary: str) -> str:
    """Add a boundary where it binds the whole agent, unless it does already.

    Each place is tried and read back. The first from which removing it gives back the text is taken.
    """
    prose, body = parse_prose(text), _without_bullet(boundary)
    if prose.is_too_complex:
        problem = f"the prose has more than {MAX_NESTING} levels of nesting, or too many nested quotes"
        raise PersonaError(problem, "flatten its tags, lists and quotes, or add the boundary by hand")
    if _binding_instruction(prose, body) or _binds_inside_item(prose, body):
        return text
    sound = []
    for candidate in chain(in_own_sections(prose, body), in_new_section(prose, body)):
        new_prose = parse_prose(candidate)
        added = _binding_instruction(new_prose, body)
        if added and _reads_rightly(new_prose, added) and _changes_nothing_else(prose, new_prose, added):
            if _without_instruction(candidate, added.start) == text:
                return candidate
            sound.append(candidate)
    if not sound:
        problem = f"{quoted(boundary)} would not be read as one instruction"
        raise PersonaError(problem, "write it as a plain sentence, with any markup in backticks")
    return sound[0]


def _binding_instruction(prose: Prose, body: str) -> Instruction | None:
    words = words_of(body)
    for instruction in prose.instructions:
        if instruction.words == words and _always_binds(prose, instruction):
            return instruction
    return None


def _always_binds(prose: Prose, instruction: Instruction) -> bool:
    return binds_whole_agent(prose, instruction) and not is_qualified(prose, instruction)


def _binds_inside_item(prose: Prose, body: str) -> bool:
    """Return whether it is one of several plain rules in an item, as in "- Never lie. Never steal."."""
    for item, _, _ in _places_inside_items(prose, body):
        spans = sentence_spans(prose.text, item.start, item.end)
        sentences = [" ".join(words_of(prose.text[start:end])) for start, end in spans]
        if all(map(_OPENS_A_RULE.match, sentences)) and _always_binds(prose, item):
            return True
    return False


def _reads_rightly(prose: Prose, added: Instruction) -> bool:
    if shares_section_with_qualifier(prose, added):
        return False
    return added.is_boundary and all(map(takes_any_boundary, introductions_of(prose, added)))


def _changes_nothing_else(old: Prose, new: Prose, added: Instruction) -> bool:
    def meaning(instruction: Instruction) -> tuple[object, ...]:
        path = instruction.section.path if instruction.section else []
        lead = instruction.lead.text if instruction.lead else None
        return instruction.text, instruction.form, lead, [section.title for section in path]

    others = [instruction for instruction in new.instructions if instruction is not added]
    is_same = list(map(meaning, others)) == list(map(meaning, old.instructions))
    return is_same and len(new.inert) == len(old.inert)


def next_item_marker(lines: Sequence[str], row: int) -> str:
    """Return the start of a new list item after this line, or "" if the line does not end an item's text."""

    def is_continuation(line: str) -> bool:
        return line[:1].isspace() and not line.isspace() and not _LIST_ITEM.match(line)

    below, first = lines[row + 1] if row + 1 < len(lines) else "", row
    while first and is_continuation(lines[first]):
        first -= 1
    item, child = _LIST_ITEM.match(lines[first]), _LIST_ITEM.match(below)
    if not item or is_continuation(below):
        return ""
    step = 1
    if child and len(child["indent"]) > len(item["indent"]):
        item, step = child, 0  # A sibling here would take over the nested items.
    number = int(item["number"]) + step if item["number"] else ""
    return f"{item['indent']}{number}{item['sign']}{'[ ] ' if item['box'] else ''}"
