"""Prose as sections of instructions. An instruction is a list item or a sentence, however it is wrapped."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import pairwise
from textwrap import dedent
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from persona_tui.model.fields import BOUNDARIES, Field, Value, items_of
from persona_tui.prose.blocks import (
    INTERRUPTS,
    MAX_NESTING,
    TooComplexError,
    block_parser,
    parse_blocks,
    warmed_up,
)
from persona_tui.prose.sentences import Span, sentence_spans
from persona_tui.prose.wording import (
    CONDITION,
    Force,
    force_of,
    force_of_title,
    own_wording,
    plain_words,
    words_of,
)

Form = Literal["sentence", "item", "row"]
_LABEL_LEVEL = 7

_TAG_LINE = re.compile(r"<(/?)([A-Za-z][\w:-]*)(?: [^<>]{0,200})?(?<!/)>")
_TAG_CONTENT = re.compile(r"^<[\w-]++>\n((?:[ \t]*+\n|[ \t]++.*+\n)++)", re.MULTILINE)
_INDENTED_CLOSER = re.compile(r"^[ \t]++</([\w-]++)>", re.MULTILINE)
_CLOSING_TAG = re.compile(r"</([A-Za-z][\w:-]*)>")
_LABEL_LINE = re.compile(
    r"(?:[^\w\s*+>-]{1,4} )?(\*\*|__)(?P<title>[^*_\s](?:(?!\1).){0,100})\1(?P<colon>:?)"
)
_MARKERS = re.compile(r"(?:[ \t>]*+(?P<marker>[-+*]|\d{1,9}[.)])(?=\s))*+[\s>]*+")
_LINE_BREAK = re.compile(r"\n[ \t>]*+")
_CODE_OR_COMMENT = re.compile(r"`[^`\n]*+`|<!--")
_EXAMPLE_TAG = re.compile(r"(?<!`)<(/?)(?:\w{1,10}[_-])?examples?(?:[ _-][^<>]{0,80})?>", re.IGNORECASE)
_EXAMPLE_TITLE = re.compile(
    r"^(?:\d+ )?(?:examples?|samples?|for example)\b|^(?:\w+ ){1,2}examples?(?: \d+)?$"
)


@dataclass(eq=False)
class Section:
    title: str
    form: Literal["heading", "label", "tag"]
    level: int
    start: int
    body_start: int
    end: int
    """After its subsections, and after a closing tag."""
    parent: "Section | None"
    is_title: bool = False
    """Whether it is the heading of the whole text, which names the persona and binds it to nothing."""

    @property
    def path(self) -> list["Section"]:
        """The sections that it is in, outermost first, and then itself."""
        path = [self]
        while path[-1].parent:
            path.append(path[-1].parent)
        return path[::-1]

    @cached_property
    def force(self) -> Force:
        own = Force.NONE if self.is_title else force_of_title(self.title)
        return self.parent.force if own is Force.NONE and self.parent else own

    @cached_property
    def is_example(self) -> bool:
        is_own = self.form == "heading" and not self.is_title and _names_examples(self.title)
        return is_own or bool(self.parent and self.parent.is_example)


@dataclass(eq=False)
class Instruction:
    text: str
    """On one line, without its bullet or any comment."""
    start: int
    end: int
    form: Form
    extent: Span
    """What moves with it: for an item, from its bullet to the end of all that is nested in it."""
    group: int
    """The same for the sentences of a paragraph, the items of a list and the rows of a table."""
    section: Section | None = None
    lead: "Instruction | None" = None
    """The item that it is nested in, or the sentence that ends in a colon before its list."""
    marker: str = ""

    @property
    def words(self) -> tuple[str, ...]:
        return words_of(self.text)

    @cached_property
    def inherited_force(self) -> Force:
        """The force that it has from its lead or its heading."""
        if self.lead is None:
            return self.section.force if self.section else Force.NONE
        introduces = self.lead.text.rstrip("*_").endswith(":") or len(plain_words(self.lead.text)) <= 4
        force = force_of_title(self.lead.text) if introduces else Force.NONE
        return self.lead.inherited_force if force is Force.NONE else force

    @property
    def force(self) -> Force:
        own = force_of(self.text)
        return self.inherited_force if own is Force.NONE else own

    @property
    def is_boundary(self) -> bool:
        return self.force is not Force.NONE

    @cached_property
    def is_conditional(self) -> bool:
        """Whether it holds only in some cases, by a lead or a heading such as "When planning"."""
        if self.lead:
            return self.lead.is_conditional or bool(CONDITION.search(own_wording(self.lead.text)))
        sections = self.section.path if self.section else []
        return any(CONDITION.search(own_wording(one.title)) for one in sections if not one.is_title)


@dataclass
class Prose:
    """A parsed text. It is cached, so it must not be changed."""

    text: str
    sections: list[Section]
    instructions: list[Instruction]
    inert: list[tuple[str, Span]]
    """What holds no instructions: each "code", "comment" or "example", and where it is."""
    blocks: list[Span]
    """The top-level paragraphs, lists, headings and so on."""
    unclosed_at: int | None = None
    """The start of a fence, a comment or an example that is never closed. What follows is read as prose."""
    is_too_complex: bool = False
    """Whether the parser gave up, so that each line counts as an instruction and there are no sections."""

    @property
    def boundaries(self) -> list[Instruction]:
        return [one for one in self.instructions if one.is_boundary]

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(newline.end() for newline in re.finditer("\n", self.text))]

    def line_of(self, offset: int) -> int:
        """Return the index of the line that an offset is on."""
        return bisect_right(self.line_starts, offset) - 1

    def section_at(self, offset: int) -> Section | None:
        """Return the innermost section that holds an offset."""
        around = (one for one in reversed(self.sections) if one.start <= offset)
        return next((one for one in around if offset < one.end or one.end == len(self.text)), None)

    def instruction_at(self, offset: int) -> Instruction | None:
        """Return the instruction that holds an offset, else the nearest one on its line."""
        line = self.line_of(offset)
        near = [one for one in self.instructions if self.line_of(one.start) <= line <= self.line_of(one.end)]
        return next((one for one in near if offset <= one.end), near[-1] if near else None)


@lru_cache(maxsize=16)
def parse_prose(text: str) -> Prose:
    try:
        return _Reader(text).read()
    except TooComplexError:
        lines = re.finditer(r"\S(?:.*\S)?", text)
        found = [Instruction(one[0], *one.span(), "sentence", Span(*one.span()), 0) for one in lines]
        return Prose(text, [], found, [], [], is_too_complex=True)


def instructions_in(field: Field, value: Value) -> list[Instruction]:
    """Return a field's instructions. In a list each item is one, and its offset is its index."""
    if not field.holds_instructions:
        return []
    if not field.is_list:
        return parse_prose(str(value or "")).instructions
    items = items_of(value)
    section = Section(field.label, "heading", 1, 0, 0, len(items), None, is_title=field.name != BOUNDARIES)
    return [
        Instruction(" ".join(item.split()), index, index + 1, "item", Span(index, index + 1), 0, section)
        for index, item in enumerate(items)
    ]


def _names_examples(title: str) -> bool:
    return bool(_EXAMPLE_TITLE.search(" ".join(plain_words(title))))


class _Reader:
    """Turns the parser's tokens, which know only their lines, into sections and instructions with offsets."""

    def __init__(self, text: str) -> None:
        self.prose = Prose(text, [], [], [], [])
        self.starts = [*self.prose.line_starts, len(text)]
        # The parser would take a lone carriage return for a line end.
        self.text = self._without_comments(text.replace("\r", " ").replace("\0", " "))
        self.examples = list(self._example_spans())
        self.closing_tags: dict[str, list[int]] = defaultdict(list)
        for tag in _CLOSING_TAG.finditer(self.text):
            self.closing_tags[tag[1]].append(tag.end())
        self.section: Section | None = None
        self.lists: list[tuple[int, Instruction | None]] = []  # The start and the lead of each open list.
        self.items: list[Instruction | None] = []  # The instruction of each open list item.
        self.last: Instruction | None = None  # The one that ended the block before this one.
        self.example_block = -1  # The index of the block that follows a label such as "Example:".

    def read(self) -> Prose:
        tokens = parse_blocks(_parser(), _with_tags_dedented(self.text))
        for index, token in enumerate(tokens):
            if token.map and token.level == 0:
                self.prose.blocks.append(self._span(token))
                self._close_tags(self.prose.blocks[-1].start)
            self._read_token(token, tokens, index)
        sections = self.prose.sections
        if sections and sections[0].level == 1 and not any(one.level == 1 for one in sections[1:]):
            sections[0].is_title = not self.text[: sections[0].start].strip() and not _is_rules_title(
                sections[0]
            )
        self._set_examples_aside()
        return self.prose

    def _read_token(self, token: Token, tokens: list[Token], index: int) -> None:
        match token.type:
            case "fence":
                self.prose.inert.append(("code", self._span(token)))
            case "unclosed_fence" if token.level == 0:
                self._note_unclosed(self._span(token).start)
            case "heading_open":
                self._heading(token, tokens[index + 1])
            case "label":
                self._open(token.content, "label", _LABEL_LEVEL, self._span(token))
            case "tag":
                self._tag(token)
            case "bullet_list_open" | "ordered_list_open":
                self.lists.append((self._span(token).start, self._lead()))
            case "bullet_list_close" | "ordered_list_close":
                self.lists.pop()
                self.last = None
            case "list_item_open":
                self.items.append(None)
            case "list_item_close":
                self.items.pop()
            case "table_open":
                self.lists.append((self._span(token).start, self._lead()))
            case "table_close":
                self.lists.pop()
            case "tr_open" if tokens[index + 1].type == "td_open":
                span = self._span(token)
                self._add(span, "row", span, *self.lists[-1])
            case "paragraph_open" if index and tokens[index - 1].type == "list_item_open":
                self._item(self._span(tokens[index - 1]), self._span(token))
            case "paragraph_open":
                self._paragraph(self._span(token))

    def _span(self, token: Token) -> Span:
        assert token.map
        start, end = (self.starts[line] for line in token.map)
        lines = self.text[start:end]
        return Span(end - len(lines.lstrip()), start + len(lines.rstrip()))

    # Instructions

    def _lead(self) -> Instruction | None:
        if self.items:
            return self.items[-1]
        return self.last if self.last and self.last.text.rstrip("*_").endswith(":") else None

    def _item(self, item: Span, paragraph: Span) -> None:
        markers = _MARKERS.match(self.text, *paragraph)
        assert markers
        marker = markers["marker"] or ""
        extent = Span(markers.start("marker") if marker else item.start, item.end)
        self.items[-1] = self._add(
            Span(markers.end(), paragraph.end), "item", extent, *self.lists[-1], marker
        )

    def _paragraph(self, paragraph: Span) -> None:
        start = paragraph.end - len(self.text[slice(*paragraph)].lstrip("> \t"))
        for span in sentence_spans(self.text, start, paragraph.end):
            self.last = self._add(span, "sentence", span, start, self.items[-1] if self.items else None)

    def _add(
        self, span: Span, form: Form, extent: Span, group: int, lead: Instruction | None, marker: str = ""
    ) -> Instruction | None:
        text = " ".join(_LINE_BREAK.sub(" ", self.text[slice(*span)]).split())
        if not any(map(str.isalnum, text)):
            return None
        instruction = Instruction(text, *span, form, extent, group, self.section, lead, marker)
        if len(self.prose.blocks) - 1 == self.example_block:
            self.prose.inert.append(("example", span))
        else:
            self.prose.instructions.append(instruction)
        return instruction

    # Sections

    def _heading(self, token: Token, inline: Token) -> None:
        title = inline.content
        if token.markup == "-" and ("\n" in title or title.endswith((".", "!", "?"))):
            self._paragraph(self._span(inline))  # Its author meant the dashes under it as a rule.
        elif token.level == 0:
            self._open(title, "heading", int(token.tag[1]), self._span(token))

    def _tag(self, token: Token) -> None:
        span = self._span(token)
        if token.markup != "/":
            closers = self.closing_tags[token.content]
            index = bisect_left(closers, span.end)
            if index < len(closers):
                self._open(token.content, "tag", _LABEL_LEVEL + 1, span).end = closers[index]
            else:
                self._open(token.content, "label", _LABEL_LEVEL, span)
                if _EXAMPLE_TAG.match(self.text, span.start):
                    self._note_unclosed(span.start)

    def _open(self, title: str, form: Literal["heading", "label", "tag"], level: int, line: Span) -> Section:
        start = self.text.rfind("\n", 0, line.start) + 1
        # A tag stands beside a label, not under it. A heading inside a tag stays inside it.
        while self.section and self.section.form != "tag" and self.section.level >= min(level, _LABEL_LEVEL):
            self.section.end, self.section = start, self.section.parent
        end = self.section.end if self.section else len(self.text)
        title = " ".join(title.replace("**", "").split()).rstrip(":")
        self.section, self.last = Section(title, form, level, start, line.end, end, self.section), None
        if len(self.section.path) > MAX_NESTING:
            raise TooComplexError
        self.prose.sections.append(self.section)
        if form == "label" and _names_examples(title):
            self.example_block = len(self.prose.blocks)
        return self.section

    def _close_tags(self, offset: int) -> None:
        while self.section and self.section.end <= offset:
            self.section, self.last = self.section.parent, None

    # What holds no instructions

    def _note_unclosed(self, offset: int) -> None:
        if self.prose.unclosed_at is None or offset < self.prose.unclosed_at:
            self.prose.unclosed_at = offset

    def _without_comments(self, text: str) -> str:
        """Record the comments, and return the text with spaces in their place."""
        if "<!--" not in text:
            return text
        fences = (token.map for token in parse_blocks(_parser(), text) if token.type == "fence" and token.map)
        code_lines = {line for first, end in fences for line in range(first, end)}
        pieces, done, position = [], 0, 0
        while found := _CODE_OR_COMMENT.search(text, position):
            position = found.end()
            if found[0] == "<!--" and self.prose.line_of(found.start()) not in code_lines:
                if (closer := text.find("-->", position)) < 0:
                    self._note_unclosed(found.start())
                    break
                position = closer + len("-->")
                self.prose.inert.append(("comment", Span(found.start(), position)))
                pieces += [text[done : found.start()], re.sub(".", " ", text[found.start() : position])]
                done = position
        return "".join([*pieces, text[done:]])

    def _example_spans(self) -> Iterator[Span]:
        for opening, closing in pairwise(_EXAMPLE_TAG.finditer(self.text)):
            if not opening[1] and closing[1]:
                yield Span(opening.start(), closing.end())

    def _set_examples_aside(self) -> None:
        kept = []
        for one in self.prose.instructions:
            index = bisect_right(self.examples, one.start, key=lambda span: span.start) - 1
            if one.text.startswith(
                "[//]: #"
            ):  # A link's definition, which is another way to write a comment.
                self.prose.inert.append(("comment", Span(one.start, one.end)))
            elif (index >= 0 and one.start < self.examples[index].end) or (
                one.section and one.section.is_example
            ):
                self.prose.inert.append(("example", Span(one.start, one.end)))
            else:
                kept.append(one)
        self.prose.instructions = kept


def _with_tags_dedented(text: str) -> str:
    """Dedent what is in a tag, and its closing line. Only the tokens' lines are used, so columns may move."""
    at_margin = set(re.findall(r"(?m)^<([\w-]++)>", text))
    if not at_margin:
        return text
    text = _INDENTED_CLOSER.sub(lambda tag: tag[0].lstrip() if tag[1] in at_margin else tag[0], text)
    return _TAG_CONTENT.sub(lambda tag: tag[0].removesuffix(tag[1]) + dedent(tag[1]), text)


def _is_rules_title(section: Section) -> bool:
    return len(plain_words(section.title)) <= 2 and force_of_title(section.title) is not Force.NONE


@cache
def _parser() -> MarkdownIt:
    # Prompts indent their text inside tags and quotes, so only a fence makes code.
    parser = block_parser().enable("table").disable(["code", "html_block", "reference"])
    parser.block.ruler.after("budget", "section_line", _section_line, {"alt": INTERRUPTS})
    parser.block.ruler.before("fence", "unclosed_fence", _unclosed_fence)
    return warmed_up(parser)


def _unclosed_fence(state: StateBlock, line: int, _end: int, _silent: bool) -> bool:
    """A parser rule that skips a last fence. It is left over from nested ones, and what follows is prose."""
    text = state.src[state.bMarks[line] : state.eMarks[line]].strip()
    if not text.startswith(("```", "~~~")) or text.count("```") > 1:
        return False
    if state.src.find(text[:3], state.eMarks[line]) >= 0:
        return False
    state.push("unclosed_fence", "", 0).map, state.line = [line, line + 1], line + 1
    return True


def _section_line(state: StateBlock, line: int, _end: int, is_interrupting: bool) -> bool:
    """A parser rule for a line that is only a tag, or only a bold label."""
    if state.level and state.sCount[line] >= state.blkIndent:
        return False
    text = state.src[state.bMarks[line] : state.eMarks[line]].strip()
    tag = _TAG_LINE.fullmatch(text)
    label = None if tag else _LABEL_LINE.fullmatch(text)
    if not (tag or (label and _is_label(label, state, line, is_interrupting))):
        return False
    if not is_interrupting:
        token = state.push("tag" if tag else "label", "", 0)
        token.map, state.line = [line, line + 1], line + 1
        token.markup, token.content = (tag[1], tag[2]) if tag else ("", text.replace("__", ""))
    return True


def _is_label(label: re.Match[str], state: StateBlock, line: int, is_interrupting: bool) -> bool:
    """Tell a label from a sentence in bold, and from bold words that wrapping left alone on a line."""
    title = label["title"]
    if label["colon"] or title.endswith(":"):
        return True
    if title.endswith((".", "!")) or (len(title.split()) > 2 and force_of(title) is not Force.NONE):
        return False
    following = state.src[state.bMarks[line + 1] : state.eMarks[line + 1]].lstrip()
    previous = state.src[state.bMarks[line - 1] : state.eMarks[line - 1]].rstrip()
    starts_anew = not is_interrupting or state.level > 0 or previous.endswith((".", "!", "?"))
    return starts_anew and not (title[0].islower() or following[:1].islower())


# Aligning two texts' instructions, which shows what was moved, reworded, added and removed

_ALIKE, _ALIKE_IN_PLACE = 0.5, 0.3
