"""Reading a text into sections and instructions."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from persona_tui.model.fields import BOUNDARIES, Field, Value, items_of
from persona_tui.model.patterns import lazy_pattern
from persona_tui.prose.blocks import MAX_NESTING, TooComplexError
from persona_tui.prose.force import Force, force_of_title
from persona_tui.prose.instructions import (
    InertText,
    Instruction,
    InstructionForm,
    Prose,
    Section,
    SectionForm,
    names_examples,
)
from persona_tui.prose.prompt_parser import prompt_tokens, with_tags_dedented
from persona_tui.prose.sentences import Span, sentence_spans
from persona_tui.prose.wording import plain_words

if TYPE_CHECKING:
    from markdown_it.token import Token

_LABEL_LEVEL = 7  # Below the six levels of heading.
_TAG_LEVEL = 8
_MAX_RULES_TITLE_WORDS = 2

_CLOSING_TAG = lazy_pattern(r"</(?P<name>[A-Za-z][\w:-]*)>")
_ITEM_MARKERS = lazy_pattern(r"(?:[ \t>]*+(?P<marker>[-+*]|\d{1,9}[.)])(?=\s))*+[\s>]*+")
"""All the bullets, numbers and quote signs before an item's text. `marker` is the innermost."""
_LINE_BREAK = lazy_pattern(r"\n[ \t>]*+")
_CODE_OR_COMMENT = lazy_pattern(r"`[^`\n]*+`|<!--")
_LINK_COMMENT = "[//]: #"  # A link's definition, which is another way to write a comment.
_EXAMPLE_TAG = lazy_pattern(
    r"<(?<!`<)(?P<slash>/?)(?:\w{1,10}[_-])?examples?(?:[ _-][^<>]{0,80})?>", re.IGNORECASE
)


@lru_cache(maxsize=16)
def parse_prose(text: str) -> Prose:
    try:
        return _Reader(text).read()
    except TooComplexError:
        return _read_line_by_line(text)


def instructions_in(field: Field, value: Value) -> list[Instruction]:
    """Return a field's instructions. In a list each item is one, and its offset is its index."""
    if not field.holds_instructions:
        return []
    if not field.is_list:
        return parse_prose(str(value or "")).instructions
    items = items_of(value)
    # Only the label of the boundaries gives force to the items under it.
    section = Section(field.label, "heading", 1, 0, 0, len(items), None, is_title=field.name != BOUNDARIES)
    instructions = []
    for index, item in enumerate(items):
        span = Span(index, index + 1)
        instructions.append(Instruction(" ".join(item.split()), *span, "item", span, 0, section))
    return instructions


def _read_line_by_line(text: str) -> Prose:
    instructions = []
    for line in re.finditer(r"\S(?:.*\S)?", text):
        span = Span(*line.span())
        instructions.append(Instruction(line[0], *span, "sentence", span, 0))
    return Prose(text, [], instructions, [], [], is_too_complex=True)


class _Group(NamedTuple):
    """A paragraph, a list or a table."""

    start: int
    lead: Instruction | None


class _Reader:
    """Turns the parser's tokens, which know only their lines, into sections and instructions with offsets."""

    def __init__(self, text: str) -> None:
        self.prose = Prose(text, [], [], [], [])
        self.line_starts = [*self.prose.line_starts, len(text)]
        # The parser would take a lone carriage return for a line end.
        self.text = self._blank_out_comments(text.replace("\r", " ").replace("\0", " "))
        self.closing_tag_ends: dict[str, list[int]] = defaultdict(list)
        for tag in _CLOSING_TAG.finditer(self.text):
            self.closing_tag_ends[tag["name"]].append(tag.end())
        self.section: Section | None = None
        self.open_groups: list[_Group] = []
        self.open_items: list[Instruction | None] = []  # None for an item with no text of its own.
        self.last_sentence: Instruction | None = None  # Forgotten when a list or a section ends.
        self.sections_with_list: set[Section | None] = set()
        self.example_block = -1  # The index of the block that follows a label such as "Example:".

    def read(self) -> Prose:
        tokens = prompt_tokens(with_tags_dedented(self.text))
        for index, token in enumerate(tokens):
            if token.map and token.level == 0:
                block = self._span(token)
                self.prose.blocks.append(block)
                self._close_sections_before(block.start)
            if token.nesting == 1:
                self._read_opening(tokens, index)
            else:
                self._read_other(token)
        self._mark_title()
        self._set_examples_aside()
        return self.prose

    def _read_opening(self, tokens: list["Token"], index: int) -> None:
        token = tokens[index]
        match token.type:
            case "heading_open":
                self._read_heading(token, tokens[index + 1])
            case "bullet_list_open" | "ordered_list_open" | "table_open":
                self.open_groups.append(_Group(self._span(token).start, self._current_lead()))
            case "list_item_open":
                self.open_items.append(None)
            case "tr_open" if tokens[index + 1].type == "td_open":
                row = self._span(token)
                self._add_instruction(row, "row", row, self.open_groups[-1])
            case "paragraph_open" if index and tokens[index - 1].type == "list_item_open":
                self._read_item(self._span(tokens[index - 1]), self._span(token))
            case "paragraph_open":
                self._read_paragraph(self._span(token))

    def _read_other(self, token: "Token") -> None:
        """Read a token that closes a block, or is a whole block."""
        match token.type:
            case "fence":
                self.prose.inert.append(InertText("code", self._span(token)))
            case "unclosed_fence" if token.level == 0:
                self._note_unclosed(self._span(token).start)
            case "label":
                self._open_section(token.content, "label", _LABEL_LEVEL, self._span(token))
            case "tag" if token.markup != "/":
                self._read_opening_tag(token.content, self._span(token))
            case "bullet_list_close" | "ordered_list_close":
                self.open_groups.pop()
                self.last_sentence = None
            case "table_close":
                self.open_groups.pop()
            case "list_item_close":
                self.open_items.pop()

    def _span(self, token: "Token") -> Span:
        """Return the offsets of a token's lines, without the space around them."""
        assert token.map
        start = self.line_starts[token.map[0]]
        end = self.line_starts[token.map[1]]
        lines = self.text[start:end]
        return Span(end - len(lines.lstrip()), start + len(lines.rstrip()))

    def _current_lead(self) -> Instruction | None:
        if self.open_items:
            return self.open_items[-1]
        if self.last_sentence and self.last_sentence.ends_in_colon:
            return self.last_sentence
        return None

    def _read_item(self, item: Span, paragraph: Span) -> None:
        markers = _ITEM_MARKERS.match(self.text, *paragraph)
        assert markers
        marker = markers["marker"] or ""
        start = markers.start("marker") if marker else item.start
        words = Span(markers.end(), paragraph.end)
        extent = Span(start, item.end)
        self.open_items[-1] = self._add_instruction(words, "item", extent, self.open_groups[-1], marker)

    def _read_paragraph(self, paragraph: Span) -> None:
        unquoted = self.text[paragraph.start : paragraph.end].lstrip("> \t")
        lead = self.open_items[-1] if self.open_items else None
        group = _Group(paragraph.end - len(unquoted), lead)
        for span in sentence_spans(self.text, group.start, paragraph.end):
            self.last_sentence = self._add_instruction(span, "sentence", span, group)

    def _add_instruction(
        self, span: Span, form: InstructionForm, extent: Span, group: _Group, marker: str = ""
    ) -> Instruction | None:
        text = self.text[span.start : span.end]
        if "\n" in text:
            text = _LINE_BREAK.sub(" ", text)
        text = " ".join(text.split())
        if not any(map(str.isalnum, text)):
            return None
        instruction = Instruction(text, *span, form, extent, group.start, self.section, group.lead, marker)
        if form == "item":
            self.sections_with_list.add(self.section)
        elif form == "sentence":
            instruction.follows_list = self.section in self.sections_with_list
        if len(self.prose.blocks) - 1 == self.example_block:
            self.prose.inert.append(InertText("example", span))
        else:
            self.prose.instructions.append(instruction)
        return instruction

    def _read_heading(self, token: "Token", inline: "Token") -> None:
        title = inline.content
        if token.markup == "-" and ("\n" in title or title.endswith((".", "!", "?"))):
            self._read_paragraph(self._span(inline))  # The dashes under it were meant as a divider.
        elif token.level == 0:
            level = int(token.tag.removeprefix("h"))
            self._open_section(title, "heading", level, self._span(token))

    def _read_opening_tag(self, name: str, line: Span) -> None:
        """Open a section that ends at the closing tag. A tag that is never closed acts as a label."""
        ends = self.closing_tag_ends[name]
        index = bisect_left(ends, line.end)
        if index < len(ends):
            section = self._open_section(name, "tag", _TAG_LEVEL, line)
            section.end = ends[index]
            return
        self._open_section(name, "label", _LABEL_LEVEL, line)
        if _EXAMPLE_TAG.match(self.text, line.start):
            self._note_unclosed(line.start)

    def _open_section(self, title: str, form: SectionForm, level: int, line: Span) -> Section:
        start = self.text.rfind("\n", 0, line.start) + 1
        # A tag ends a label before it. A heading inside a tag does not end the tag.
        while self.section and self.section.form != "tag" and self.section.level >= min(level, _LABEL_LEVEL):
            self.section.end = start
            self.section = self.section.parent
        end = self.section.end if self.section else len(self.text)
        title = " ".join(title.replace("**", "").split()).rstrip(":")
        self.section = Section(title, form, level, start, line.end, end, self.section)
        self.last_sentence = None
        if len(self.section.path) > MAX_NESTING:
            raise TooComplexError
        self.prose.sections.append(self.section)
        if form == "label" and names_examples(title):
            self.example_block = len(self.prose.blocks)
        return self.section

    def _close_sections_before(self, offset: int) -> None:
        while self.section and self.section.end <= offset:
            self.section = self.section.parent
            self.last_sentence = None

    def _mark_title(self) -> None:
        """The title is the only level 1 heading, if it opens the text and is not one such as "Rules"."""
        top_headings = [section for section in self.prose.sections if section.level == 1]
        if len(top_headings) != 1:
            return
        heading = top_headings[0]
        is_short = len(plain_words(heading.title)) <= _MAX_RULES_TITLE_WORDS
        names_rules = is_short and force_of_title(heading.title) is not Force.NONE
        heading.is_title = not names_rules and not self.text[: heading.start].strip()

    def _note_unclosed(self, offset: int) -> None:
        if self.prose.unclosed_at is None or offset < self.prose.unclosed_at:
            self.prose.unclosed_at = offset

    def _blank_out_comments(self, text: str) -> str:
        """Record the comments, and return the text with spaces in their place."""
        if "<!--" not in text:
            return text
        code_lines: set[int] = set()
        last_comment = text.rindex("<!--")
        if "```" in text[:last_comment] or "~~~" in text[:last_comment]:
            for token in prompt_tokens(text):
                if token.type == "fence" and token.map:
                    code_lines.update(range(*token.map))
        pieces = []
        copied_to = 0
        position = 0
        while match := _CODE_OR_COMMENT.search(text, position):
            start, position = match.span()
            if match[0] != "<!--" or self.prose.line_of(start) in code_lines:
                continue
            closer = text.find("-->", position)
            if closer < 0:
                self._note_unclosed(start)
                break
            position = closer + len("-->")
            self.prose.inert.append(InertText("comment", Span(start, position)))
            pieces += [text[copied_to:start], re.sub(".", " ", text[start:position])]
            copied_to = position
        pieces.append(text[copied_to:])
        return "".join(pieces)

    def _set_examples_aside(self) -> None:
        """Move examples, and comments that are written as links, from the instructions to the inert text."""
        examples = []
        for opening, closing in pairwise(_EXAMPLE_TAG.finditer(self.text)):
            if not opening["slash"] and closing["slash"]:
                examples.append(Span(opening.start(), closing.end()))
        kept = []
        for instruction in self.prose.instructions:
            if instruction.text.startswith(_LINK_COMMENT):
                self.prose.inert.append(InertText("comment", Span(instruction.start, instruction.end)))
            elif _is_example(instruction, examples):
                self.prose.inert.append(InertText("example", Span(instruction.start, instruction.end)))
            else:
                kept.append(instruction)
        self.prose.instructions = kept


def _is_example(instruction: Instruction, tagged_examples: list[Span]) -> bool:
    if instruction.section and instruction.section.is_example:
        return True
    if not tagged_examples:
        return False
    index = bisect_right(tagged_examples, instruction.start, key=lambda span: span.start) - 1
    return index >= 0 and instruction.start < tagged_examples[index].end
