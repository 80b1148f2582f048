"""The places where a new boundary could be written, in the text's own style, best first."""

from collections import Counter
from collections.abc import Iterator

from persona_tui.model.patterns import lazy_pattern
from persona_tui.prose.editing import BLANK_LINE, gap_between_items
from persona_tui.prose.force import Force
from persona_tui.prose.instructions import Instruction, Prose, Section
from persona_tui.prose.scope import is_general, takes_any_boundary
from persona_tui.prose.wording import plain_words

NEW_TITLE = "Boundaries"
_MAX_SECTIONS = 3
_MAX_BLOCKS = 3
_REST_OF_LINE = lazy_pattern(r"[ \t]*+(?=\r?\n)")
_NUMBER = lazy_pattern(r"\d+")


def in_own_sections(prose: Prose, boundary: str) -> Iterator[str]:
    """Yield the text with a boundary at each place in the sections that it has for them."""
    for section in _rules_sections(prose)[:_MAX_SECTIONS]:
        yield from _after_blocks(prose, section, boundary)
        yield from _under_heading(prose, section, boundary)


def _after_blocks(prose: Prose, section: Section, boundary: str) -> Iterator[str]:
    """Yield the text with a boundary after each of a section's last lists, then its last paragraphs."""
    block_ends = dict(prose.blocks)
    last_of_block = {}
    for instruction in prose.instructions:
        if instruction.section is section and instruction.group in block_ends:
            last_of_block[instruction.group] = instruction
    last_items = [last for last in last_of_block.values() if last.form == "item"]
    for item in reversed(last_items[-_MAX_BLOCKS:]):
        yield _inserted(prose.text, item.extent.end, _next_item_start(prose, item) + boundary)
    bullet = _bullet(prose)
    last_sentences = [last for last in last_of_block.values() if last.form == "sentence"]
    for sentence in reversed(last_sentences[-_MAX_BLOCKS:]):
        for start in ("\n\n", f"\n\n{bullet}", f"\n{bullet}"):
            yield _inserted(prose.text, block_ends[sentence.group], start + boundary)


def _under_heading(prose: Prose, section: Section, boundary: str) -> Iterator[str]:
    """Yield the text with a boundary as a section's first item, trying the section's own spacing first."""
    item = _bullet(prose) + boundary
    gaps = ["\n\n", "\n"]
    if _is_tight(prose, section):
        gaps.reverse()
    for gap in gaps:
        yield _inserted(prose.text, section.body_start, gap + item)
    yield _inserted(prose.text, section.body_start, f"{gaps[0]}{item}\n")


def in_new_section(prose: Prose, boundary: str) -> Iterator[str]:
    """Yield the text with a new section for a boundary: first at the end, then higher up.

    The end will not do if it is inside something, such as an example or a fence that is never closed.
    """
    text = prose.text
    item = _bullet(prose) + boundary
    top_sections = [section for section in prose.sections if _is_top_level(section)]
    last_section = top_sections[-1] if top_sections else None
    section_text = _new_section(prose, last_section, item)
    if not text.strip():
        yield section_text + text
        return
    yield _inserted(text, len(text.rstrip()), f"\n\n{section_text}")
    if top_sections:
        first_section = top_sections[0]
        yield _inserted_above(text, first_section.start, _new_section(prose, first_section, item))
    # The text below a new heading would become part of its section, so these places use a tag.
    if prose.sections and prose.sections[0].is_title:
        yield _inserted(text, prose.sections[0].body_start, f"\n{_tagged(item)}")
    yield _inserted_above(text, 0, _tagged(item))


def _rules_sections(prose: Prose) -> list[Section]:
    """Return the sections that suit any boundary: one named Boundaries first, and empty ones last."""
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
    """Return the text's most common bullet, and a space."""
    bullets = Counter(item.marker for item in prose.instructions if item.marker in ("-", "*", "+"))
    return f"{max(bullets, key=bullets.__getitem__, default='-')} "


def _next_item_start(prose: Prose, last: Instruction) -> str:
    """Return the line break, indent and marker of an item that follows the last of a list."""
    text = prose.text
    items = prose.list_items(last.group)
    marker = text[text.rfind("\n", 0, last.extent.start) + 1 : last.start]
    if len(items) == 1 or items[-2].marker != last.marker:
        marker = _NUMBER.sub(lambda number: str(int(number[0]) + 1), marker, count=1)
    return gap_between_items(text, items) + marker


def _is_top_level(section: Section) -> bool:
    return not section.is_title and (section.parent is None or section.parent.is_title)


def _is_tight(prose: Prose, section: Section) -> bool:
    """Return whether a section has no blank line under its heading."""
    return not BLANK_LINE.match(prose.text, section.body_start)


def _new_section(prose: Prose, neighbour: Section | None, item: str) -> str:
    """Return a section with one item, in the style of the section beside it."""
    if neighbour is None:
        return f"## {NEW_TITLE}\n\n{item}"
    if neighbour.form == "tag":
        return _tagged(item)
    if neighbour.form == "label":
        heading = f"**{NEW_TITLE}:**"
    else:
        heading = f"{'#' * neighbour.level} {NEW_TITLE}"
    gap = "\n" if _is_tight(prose, neighbour) else "\n\n"
    return heading + gap + item


def _tagged(item: str) -> str:
    return f"<{NEW_TITLE.lower()}>\n{item}\n</{NEW_TITLE.lower()}>"
