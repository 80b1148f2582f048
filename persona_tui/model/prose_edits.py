"""Moving, removing and adding whole instructions and sections, in the text's own style."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from itertools import groupby, takewhile
from typing import NamedTuple

from persona_tui.model.errors import PersonaError
from persona_tui.model.instructions import Instruction, Prose, Section, parse_prose
from persona_tui.model.sentences import Span
from persona_tui.model.text import quoted
from persona_tui.model.wording import RULES_TITLE, Force, force_of, force_of_title, words_of

_NEW_TITLE = "Boundaries"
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
    siblings = _siblings(prose, unit)
    index = siblings.index(unit) + step
    if 0 <= index < len(siblings):
        return _swapped(prose, unit, siblings[index])
    if (
        isinstance(unit, Instruction)
        and _is_top_level(prose, unit)
        and (edited := _moved_out(prose, unit, step))
    ):
        return edited
    raise PersonaError(
        f"It is already the {'first' if step < 0 else 'last'} here", "cut and paste it instead"
    )


def _siblings(prose: Prose, unit: Instruction | Section) -> Sequence[Instruction | Section]:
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
    edited = _cut(prose.text, extent_of(prose, unit))
    if isinstance(unit, Instruction) and unit.form == "item":
        return edited._replace(text=_renumbered(edited.text, prose, unit))
    return edited


def _cut(text: str, span: Span) -> Edited:
    start, end = span
    before, after = text[:start].rstrip(), text[end:].lstrip()
    gap_before, gap_after = text[len(before) : start], text[end : len(text) - len(after)]
    # Of the two gaps the wider one stays, but what follows keeps its own indent.
    if not after:
        gap = gap_after
    elif not before:
        gap = "" if "\n" in gap_after else gap_before
    elif "\n" not in gap_after:
        gap = gap_before
    else:
        wider = max(gap_after, gap_before, key=lambda gap: gap.count("\n"))
        gap = wider[: wider.rfind("\n") + 1] + gap_after.rpartition("\n")[2]
    return Edited(before + gap + after, len(before + gap))


def without_boundary(text: str, boundary: str) -> str:
    """Remove the instruction with these words, whatever its wrapping, emphasis and punctuation."""
    prose, body = parse_prose(text), _without_bullet(boundary)
    found = [one for one in prose.instructions if one.words == words_of(body)]
    found = [one for one in found if one.text == body] or found
    if not found:
        known = {" ".join(one.words): one.text for one in prose.instructions}
        wanted = " ".join(words_of(body))
        close = [key for key in known if wanted and wanted in key] or get_close_matches(wanted, known, 1)
        hint = f"did you mean {quoted(known[close[0]], 300)}?" if close else "give a whole sentence or bullet"
        raise NoSuchBoundaryError(f"the prose has no boundary {quoted(boundary)}", hint)
    if found[1:] and not all(one.is_boundary and not one.is_conditional for one in found):
        raise PersonaError(
            f"{quoted(boundary)} is said in {len(found)} places", "remove the right one in the app"
        )
    for start in (one.start for one in reversed(found)):
        prose = parse_prose(text)
        text = without(prose, unit_at(prose, start)).text
    return _without_emptied(text, {_NEW_TITLE, _NEW_TITLE.lower()})


def _without_bullet(boundary: str) -> str:
    return " ".join(boundary.split()).removeprefix("- ").removeprefix("* ")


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
    is_under_rules = bool(section and section.force is not Force.NONE and _is_general(section))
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
    """Add a boundary under the text's own heading for them, or under a new one, unless it is there."""
    prose, body = parse_prose(text), _without_bullet(boundary)
    if any(one.words == words_of(body) for one in prose.instructions):
        return text
    bullets = Counter(one.marker for one in prose.instructions if one.marker in ("-", "*", "+"))
    marker = f"{max(bullets, key=bullets.__getitem__, default='-')} "
    section = _boundaries_section(prose, body)
    if section is None:
        return with_block(text, len(text.rstrip()), "", _new_section(prose, marker + body)).text
    own = [one for one in prose.instructions if one.section is section]
    # Under a lead such as "You may:", the boundary would mean something else.
    fitting = [one for one in own if one.lead is None or _takes(one.lead.text, body)]
    if items := [one for one in fitting if one.form == "item" and _is_top_level(prose, one)]:
        return with_item(prose, items[-1], body).text
    paragraphs = [one for one in fitting if one.form == "sentence" and not one.text.endswith(":")]
    if paragraphs and _is_top_level(prose, paragraphs[-1]):
        end = next(block.end for block in prose.blocks if block.start == paragraphs[-1].group)
        if section.form != "tag" or end < section.end:
            return with_block(text, end, "", body).text
    return with_block(text, section.body_start, marker, body).text


def _takes(title: str, boundary: str) -> bool:
    """Return whether a boundary keeps its meaning under a heading. "Ask first" under "Never" would not."""
    force = force_of_title(title)
    if force is Force.FORBIDS:
        return force_of(boundary) is Force.FORBIDS
    return bool(RULES_TITLE.search(" ".join(words_of(title))))


def _boundaries_section(prose: Prose, boundary: str) -> Section | None:
    in_use = {one.section for one in prose.instructions}

    def rank(section: Section) -> tuple[bool, bool, bool, int]:
        words = words_of(section.title)
        return (
            section not in in_use,
            "boundaries" not in words,
            force_of_title(section.title) is Force.FORBIDS,
            len(section.path),
        )

    fitting = (one for one in prose.sections if not (one.is_title or one.is_example))
    # A longer title, such as "Rules for naming tests", is about something else.
    short = (one for one in fitting if len(words_of(one.title)) <= 5 and _takes(one.title, boundary))
    return min((one for one in short if _is_general(one)), key=rank, default=None)


_GENERAL_WORDS = re.compile(
    r"(?:\d+|[^\w]+|and|the|my|your|our|what|things|to|i|you|must|follow|hard|core|critical|important|key|general"
    r"|strict|absolute|operating|operational|global|ground|golden|safety|scope|never|do|does|will|not|red|lines"
    r"|boundar(?:y|ies)|constraints|guardrails?|restrictions|rules|limits|limitations|guidelines|behaviou?ral)"
)


def _is_general(section: Section) -> bool:
    words = words_of(section.title)
    # Under a numbered step, even "Rules" belong to that step.
    is_in_step = any(one.title[:1].isdigit() and not _names_rules(one) for one in section.path[:-1])
    return not is_in_step and ("boundaries" in words or _names_rules(section))


def _names_rules(section: Section) -> bool:
    return all(_GENERAL_WORDS.fullmatch(word) for word in words_of(section.title))


def _new_section(prose: Prose, item: str) -> str:
    top = [one for one in prose.sections if not one.is_title and (one.parent is None or one.parent.is_title)]
    form = top[-1].form if top else "heading"
    if form == "tag":
        return f"<{_NEW_TITLE.lower()}>\n{item}\n</{_NEW_TITLE.lower()}>"
    is_tight = bool(top) and not re.match(r"[ \t\r]*\n[ \t\r]*\n", prose.text[top[-1].body_start :])
    heading = (
        f"**{_NEW_TITLE}:**" if form == "label" else f"{'#' * (top[-1].level if top else 2)} {_NEW_TITLE}"
    )
    return heading + ("\n" if is_tight else "\n\n") + item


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
