"""The places where a new boundary could be written, in the text's own style, best first."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from persona_tui.prose.force import Force
from persona_tui.prose.instructions import Instruction, Prose, Section
from persona_tui.prose.scope import is_general, takes_any_boundary
from persona_tui.prose.wording import plain_words

NEW_TITLE = "Boundaries"
_MAX_SECTIONS, _MAX_BLOCKS = 3, 3
_REST_OF_LINE = re.compile(r"[ \t]*+(?=\r?\n)")
_BLANK_LINE = re.compile(r"[ \t\r]*\n[ \t\r]*\n")
_NUMBER = re.compile(r"\d+")


def in_own_sections(prose: Prose, boundary: str) -> Iterator[str]:
    """Yield the text with a boundary at each place in the sections that it has for them."""
    for section in islice(_rules_sections(prose), _MAX_SECTIONS):
        own = [instruction for instruction in prose.instructions if instruction.section is section]
        block_ends = dict(prose.blocks)
        last_of_block = {item.group: item for item in own if item.group in block_ends}
        last_items = [last for last in last_of_block.values() if last.form == "item"]
        for item in last_items[::-1][:_MAX_BLOCKS]:
            yield _inserted(prose.text, item.extent.end, _next_item_start(prose, item) + boundary)
        last_sentences = [last for last in last_of_block.values() if last.form == "sentence"]
        for sentence in last_sentences[::-1][:_MAX_BLOCKS]:
            for start in ("\n\n", f"\n\n{_bullet(prose)}", f"\n{_bullet(prose)}"):
                yield _inserted(prose.text, block_ends[sentence.group], start + boundary)
        gaps = ["\n", "\n\n"] if _is_tight(prose, section) else ["\n\n", "\n"]
        for gap in gaps:
            yield _inserted(prose.text, section.body_start, gap + _bullet(prose) + boundary)
        yield _inserted(prose.text, section.body_start, f"{gaps[0]}{_bullet(prose)}{boundary}\n")


def in_new_section(prose: Prose, boundary: str) -> Iterator[str]:
    """Yield the text with a new section for a boundary: at its end, or else above what the end is inside."""
    text, item = prose.text, _bullet(prose) + boundary
    top = [section for section in prose.sections if _is_top_level(section)]
    section_text = _new_section(prose, top[-1] if top else None, item)
    if not text.strip():
        yield section_text + text
        return
    yield _inserted(text, len(text.rstrip()), f"\n\n{section_text}")
    if top:
        yield _inserted_above(text, top[0].start, _new_section(prose, top[0], item))
    # A heading would take in the text below it, but a tag ends.
    if prose.sections and prose.sections[0].is_title:
        yield _inserted(text, prose.sections[0].body_start, f"\n{_tagged(item)}")
    yield _inserted_above(text, 0, _tagged(item))


def _rules_sections(prose: Prose) -> list[Section]:
    in_use = {instruction.section for instruction in prose.instructions}
    sections = []
    for section in prose.sections:
        is_for_rules = takes_any_boundary(section.title) and not (section.is_title or section.is_example)
        is_under_prohibition = any(outer.force is Force.FORBIDS for outer in section.path)
        if is_for_rules and is_general(section) and not is_under_prohibition:
            sections.append(section)

    def rank(section: Section) -> tuple[bool, bool, int]:
        return "boundaries" not in plain_words(section.title), section not in in_use, len(section.path)

    return sorted(sections, key=rank)


def _inserted(text: str, offset: int, addition: str) -> str:
    """Insert after the spaces that end a line, as they may be a line break in Markdown."""
    spaces = _REST_OF_LINE.match(text, offset)
    if spaces:
        offset = spaces.end()
    return text[:offset] + addition + text[offset:]


def _inserted_above(text: str, line_start: int, block: str) -> str:
    before = text[:line_start].rstrip()
    if before:
        return _inserted(text, len(before), f"\n\n{block}")
    return f"{block}\n\n{text}"


def _bullet(prose: Prose) -> str:
    bullets = Counter(item.marker for item in prose.instructions if item.marker in ("-", "*", "+"))
    return f"{max(bullets, key=bullets.__getitem__, default='-')} "


def _next_item_start(prose: Prose, last: Instruction) -> str:
    """Return the line break, indent and marker of an item that follows the last of a list."""
    text = prose.text
    items = [item for item in prose.instructions if (item.group, item.form) == (last.group, "item")]
    marker = text[text.rfind("\n", 0, last.extent.start) + 1 : last.start]
    if len(items) == 1 or items[-2].marker != last.marker:
        marker = _NUMBER.sub(lambda number: str(int(number[0]) + 1), marker, count=1)
    is_loose = len(items) > 1 and text.count("\n", items[0].extent.end, items[1].extent.start) > 1
    return ("\n\n" if is_loose else "\n") + marker


def _is_top_level(section: Section) -> bool:
    return not section.is_title and (section.parent is None or section.parent.is_title)


def _is_tight(prose: Prose, section: Section) -> bool:
    return not _BLANK_LINE.match(prose.text, section.body_start)


def _new_section(prose: Prose, neighbour: Section | None, item: str) -> str:
    if neighbour is None:
        return f"## {NEW_TITLE}\n\n{item}"
    if neighbour.form == "tag":
        return _tagged(item)
    heading = f"**{NEW_TITLE}:**" if neighbour.form == "label" else f"{'#' * neighbour.level} {NEW_TITLE}"
    return heading + ("\n" if _is_tight(prose, neighbour) else "\n\n") + item


def _tagged(item: str) -> str:
    return f"<{NEW_TITLE.lower()}>\n{item}\n</{NEW_TITLE.lower()}>"
