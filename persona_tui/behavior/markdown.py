"""Finding the prose, code and quotations in a Markdown reply, by CommonMark's rules."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from persona_tui.behavior.spans import LINE_END, Span, SpanSet, text_at
from persona_tui.model.patterns import lazy_pattern
from persona_tui.prose.blocks import TooComplexError, block_parser, parse_blocks, warmed_up

_BLOCK_MARKERS = lazy_pattern(r"(?:\s*+(?:[-+*]|\d{1,9}[.)]|#{1,6})(?=\s))*+\s*+")
_BACKTICKS = lazy_pattern(r"`+")
# In a tag or a link's target, a backtick may or may not open code.
_AMBIGUOUS_BACKTICK = lazy_pattern(r"<[A-Za-z/!?][^<>`]*+`[^<>]*+>|\]\([^\[\]`)]*+`")
_QUOTE_MARKS = lazy_pattern(r"""["“”„«»「」『』]|(?<!\w)['‘](?=\w)|(?<=\S)['’](?!\w)|</?(?:code|kbd|q)>""")
_CLOSING_QUOTES = {
    '"': ('"', "”"),
    "“": ('"', "”"),
    "'": ("'", "’"),
    "‘": ("'", "’"),
    "„": ("“",),
    "«": ("»",),
    "「": ("」",),
    "『": ("』",),
    "<code>": ("</code>",),
    "<kbd>": ("</kbd>",),
    "<q>": ("</q>",),
}
_TABLE_DELIMITER_ROW = lazy_pattern(r"^[ |:]*+-[- :]*+\|[- |:]*+$|^ *+\|[- :]++\|", re.MULTILINE)
_LINE = lazy_pattern(r"[^\r\n]++")


class _BlockKind(Enum):
    PARAGRAPH = auto()
    HEADING_OR_LIST_ITEM = auto()
    QUOTE = auto()
    CODE = auto()
    HTML = auto()
    DIVIDER = auto()


_KINDS_BY_TOKEN_TYPE = {
    "one_line": _BlockKind.PARAGRAPH,
    "fence": _BlockKind.CODE,
    "code_block": _BlockKind.CODE,
    "html_block": _BlockKind.HTML,
}


class ProseSpan(NamedTuple):
    """The text of a paragraph, heading or list item, without its marker."""

    start: int
    end: int
    line_start: int
    is_paragraph: bool
    """False for a heading, and for anything in a list."""


@dataclass
class Layout:
    prose: list[ProseSpan] = field(default_factory=list)
    code: list[Span] = field(default_factory=list)
    code_texts: list[str] = field(default_factory=list)
    """The content of each piece of code, for checking that an edit changed none."""
    verbatim: list[Span] = field(default_factory=list)
    """Blocks of code or HTML, whose blank lines must be kept."""
    quoted: list[Span] = field(default_factory=list)
    """Quotations, table rows and reasoning, whose words must be kept."""
    dividers: list[Span] = field(default_factory=list)
    """Horizontal rules, such as `---`."""
    answer_start: int = 0
    """Where the leading reasoning block ends, if there is one."""


def parse_markdown(text: str, answer_start: int) -> Layout | None:
    """Parse from `answer_start`. Return None if it is nested too deeply, or would not take linear time."""
    try:
        tokens = parse_blocks(_parser(), text[answer_start:])
    except TooComplexError:
        return None
    line_starts = [answer_start]
    line_starts += [match.end() for match in LINE_END.finditer(text, answer_start)]
    line_starts.append(len(text))

    layout = Layout(answer_start=answer_start)
    for kind, (first_line, end_line), content in _blocks(tokens):
        start = line_starts[first_line]
        end = line_starts[end_line]
        if kind is _BlockKind.DIVIDER:
            layout.dividers.append((start, start + len(text[start:end].rstrip())))
        elif kind is _BlockKind.HTML:
            layout.verbatim.append((start, end))
        elif kind is _BlockKind.CODE:
            layout.verbatim.append((start, end))
            layout.code.append((start, start + len(text[start:end].rstrip("\r\n"))))
            # The line break tells a block from inline code with the same characters.
            layout.code_texts.append("\n" + content.rstrip("\n"))
        else:
            _add_code_and_tables(layout, text, start, end, content)
            if kind is not _BlockKind.QUOTE:
                _add_prose(layout, text, start, end, is_paragraph=kind is _BlockKind.PARAGRAPH)
    layout.quoted += _quotations(text, layout.prose, SpanSet(layout.code))
    return layout


def _add_code_and_tables(layout: Layout, text: str, start: int, end: int, content: str) -> None:
    for code_start, code_end in _inline_code(text, start, end):
        layout.code.append((code_start, code_end))
        layout.code_texts.append(text[code_start:code_end])
    if "|" in content and _TABLE_DELIMITER_ROW.search(content):  # CommonMark has no tables.
        for line in _LINE.finditer(text, start, end):
            if "|" in line[0]:
                layout.quoted.append(line.span())


def _add_prose(layout: Layout, text: str, start: int, end: int, is_paragraph: bool) -> None:
    prose_start = start + len(text_at(_BLOCK_MARKERS, text, start, end))
    prose_end = start + len(text[start:end].rstrip())
    if prose_start < prose_end:
        layout.prose.append(ProseSpan(prose_start, prose_end, start, is_paragraph))


def _inline_code(text: str, start: int, end: int) -> Iterator[Span]:
    """Yield each code span: a run of backticks, up to the next run of the same length."""
    runs = [match.span() for match in _BACKTICKS.finditer(text, start, end)]
    if len(runs) < 2:
        return
    starts_by_length: dict[int, list[int]] = defaultdict(list)
    for run_start, run_end in runs:
        starts_by_length[run_end - run_start].append(run_start)
    position = start
    for run_start, run_end in runs:
        if run_start < position:
            continue
        gap = text[position:run_start]
        if ("<" in gap or "](" in gap) and _is_ambiguous(text, position, run_start, end):
            yield run_start, runs[-1][1]  # To be safe, everything up to the last backtick counts as code.
            return
        backslashes = len(gap) - len(gap.rstrip("\\"))
        code_start = run_start
        if backslashes % 2:
            code_start += 1  # The first backtick is escaped.
        length = run_end - code_start
        closers = starts_by_length.get(length, [])
        index = bisect_left(closers, run_end)
        position = run_end
        if index < len(closers):
            position = closers[index] + length
            yield code_start, position


def _is_ambiguous(text: str, start: int, backtick: int, end: int) -> bool:
    """Whether the backtick is inside a tag or a link's target."""
    for mark in ("<", "]("):
        opening = text.rfind(mark, start, backtick)
        if opening >= 0 and _AMBIGUOUS_BACKTICK.match(text, opening, end):
            return True
    return False


def _quotations(text: str, prose: list[ProseSpan], code: SpanSet) -> Iterator[Span]:
    """Yield each quotation. An unclosed one runs to the end of its paragraph, or to a later closing mark."""
    quote_start = 0
    closers: tuple[str, ...] = ()  # The marks that can close the open quotation, if there is one.
    for block in prose:
        for match in _QUOTE_MARKS.finditer(text, block.start, block.end):
            mark = match[0]
            start, end = match.span()
            if code.overlaps(start, end):
                continue
            # A straight quote can open or close, so the character before it decides.
            is_straight = mark in "\"'"
            can_open = not is_straight or start == block.start or text[start - 1] in " \t\r\n([*_—:"
            if mark in closers and not (is_straight and can_open):
                yield quote_start, end
                closers = ()
            elif can_open and mark in _CLOSING_QUOTES and (not closers or quote_start < block.start):
                quote_start = start
                closers = _CLOSING_QUOTES[mark]
        if closers and quote_start >= block.start:
            yield quote_start, block.end
            if "'" in closers:  # It may have been an apostrophe, so it ends with its paragraph.
                closers = ()


def _blocks(tokens: Sequence[Token]) -> Iterator[tuple[_BlockKind, list[int], str]]:
    """Yield the kind, line range and content of each block that holds text, and of each divider."""
    quote_depth = 0
    for index, token in enumerate(tokens):
        if token.tag == "blockquote":
            quote_depth += token.nesting
        elif not token.map:
            continue
        elif token.type in _KINDS_BY_TOKEN_TYPE:
            yield _KINDS_BY_TOKEN_TYPE[token.type], token.map, token.content
        elif token.type == "hr" and token.level == 0:
            yield _BlockKind.DIVIDER, token.map, ""
        elif token.type == "inline":
            if quote_depth:
                yield _BlockKind.QUOTE, token.map, token.content
            elif token.level == 1 and tokens[index - 1].type == "paragraph_open":
                yield _BlockKind.PARAGRAPH, token.map, token.content
            else:
                yield _BlockKind.HEADING_OR_LIST_ITEM, token.map, token.content


@cache
def _parser() -> MarkdownIt:
    parser = block_parser()
    parser.block.ruler.after("budget", "one_line", _one_line_paragraph)
    return warmed_up(parser)


def _one_line_paragraph(state: StateBlock, line: int, end: int, _silent: bool) -> bool:
    """A fast parser rule for the commonest block: a line that starts with a letter, before a blank line."""
    if state.level or not state.src[state.bMarks[line]].isalpha():
        return False
    if line + 1 < end and not state.isEmpty(line + 1):
        return False
    state.push("one_line", "", 0).map = [line, line + 1]
    state.line = line + 1
    return True
