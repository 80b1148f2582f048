"""Finding the prose, code, quotations and reasoning in a Markdown reply, by CommonMark's rules."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

from persona_tui.prose.blocks import TooComplexError, block_parser, parse_blocks, warmed_up

Span = tuple[int, int]

LINE_END = re.compile(r"\r\n?|\n")
_BLOCK_MARKERS = re.compile(r"(?:\s*+(?:[-+*]|\d{1,9}[.)]|#{1,6})(?=\s))*+\s*+")
_BACKTICKS = re.compile(r"`+")
# In a tag or a link's target, a backtick may or may not open code.
_AMBIGUOUS_BACKTICK = re.compile(r"<[A-Za-z/!?][^<>`]*+`[^<>]*+>|\]\([^\[\]`)]*+`")
_QUOTE_MARKS = re.compile(r"""["“”„«»「」『』]|(?<!\w)['‘](?=\w)|(?<=\S)['’](?!\w)|</?(?:code|kbd|q)>""")
_CLOSING_QUOTES = {
    **dict.fromkeys('"“', ('"', "”")),
    **dict.fromkeys("'‘", ("'", "’")),
    **{opener: (closer,) for opener, closer in ("„“", "«»", "「」", "『』")},
    **{f"<{tag}>": (f"</{tag}>",) for tag in ("code", "kbd", "q")},
}
_TABLE_DELIMITER_ROW = re.compile(r"^[ |:]*+-[- :]*+\|[- |:]*+$|^ *+\|[- :]++\|", re.MULTILINE)
_LINE = re.compile(r"[^\r\n]++")


_BLOCK_KINDS = {"one_line": "paragraph", "fence": "code", "code_block": "code", "html_block": "html"}


class Prose(NamedTuple):
    """The text of a paragraph, heading or list item, without its marker."""

    start: int
    end: int
    line_start: int
    is_paragraph: bool
    """False for a heading, and for anything in a list."""


@dataclass
class Layout:
    prose: list[Prose] = field(default_factory=list)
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


class SpanSet:
    """Spans, merged and sorted for quick overlap tests."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self._starts: list[int] = []
        self._ends: list[int] = []
        for start, end in sorted(spans):
            if self._ends and start <= self._ends[-1]:
                self._ends[-1] = max(end, self._ends[-1])
            else:
                self._starts.append(start)
                self._ends.append(end)

    def overlaps(self, start: int, end: int) -> bool:
        index = bisect_right(self._ends, start)
        return index < len(self._starts) and self._starts[index] < end


def _parse_from(text: str, answer_start: int) -> Layout | None:
    try:
        blocks = list(_parse_blocks(text[answer_start:]))
    except TooComplexError:
        return None
    line_starts = [answer_start, *(match.end() for match in LINE_END.finditer(text, answer_start)), len(text)]
    layout = Layout(answer_start=answer_start)
    for kind, (first_line, end_line), content in blocks:
        start, end = line_starts[first_line], line_starts[end_line]
        if kind == "divider":
            layout.dividers.append((start, start + len(text[start:end].rstrip())))
            continue
        if kind in ("code", "html"):
            layout.verbatim.append((start, end))
            if kind == "code":
                layout.code.append((start, start + len(text[start:end].rstrip("\r\n"))))
                # The line break tells a block from inline code with the same characters.
                layout.code_texts.append("\n" + content.rstrip("\n"))
            continue
        spans = list(_inline_code(text, start, end))
        layout.code += spans
        layout.code_texts += [text[first:last] for first, last in spans]
        if "|" in content and _TABLE_DELIMITER_ROW.search(content):  # CommonMark has no tables.
            layout.quoted += [line.span() for line in _LINE.finditer(text, start, end) if "|" in line[0]]
        if kind != "quote":
            markers = _BLOCK_MARKERS.match(text, start, end)
            first = markers.end() if markers else start
            last = start + len(text[start:end].rstrip())
            if first < last:
                layout.prose.append(Prose(first, last, start, is_paragraph=kind == "paragraph"))
    layout.quoted += _quotations(text, layout.prose, SpanSet(layout.code))
    return layout


def _inline_code(text: str, start: int, end: int) -> Iterator[Span]:
    """Yield each code span: a run of backticks, up to the next run of the same length."""
    runs = [match.span() for match in _BACKTICKS.finditer(text, start, end)]
    if len(runs) < 2:
        return
    by_length: dict[int, list[int]] = defaultdict(list)
    for first, last in runs:
        by_length[last - first].append(first)
    position = start
    for first, last in runs:
        if first < position:
            continue
        gap = text[position:first]
        if ("<" in gap or "](" in gap) and _is_ambiguous(text, position, first, end):
            yield first, runs[-1][1]  # To be safe, everything up to the last backtick counts as code.
            return
        backslashes = len(gap) - len(gap.rstrip("\\"))
        if backslashes % 2:
            first += 1  # The first backtick is escaped.
        closers = by_length.get(last - first, [])
        index = bisect_left(closers, last)
        position = last
        if index < len(closers):
            position = closers[index] + last - first
            yield first, position


def _is_ambiguous(text: str, start: int, backtick: int, end: int) -> bool:
    openings = (text.rfind(mark, start, backtick) for mark in ("<", "]("))
    return any(opening >= 0 and _AMBIGUOUS_BACKTICK.match(text, opening, end) for opening in openings)


def _quotations(text: str, prose: list[Prose], code: SpanSet) -> Iterator[Span]:
    """Yield each quotation. An unclosed one runs to the end of its paragraph, or to a later closing mark."""
    opened = 0
    closers: tuple[str, ...] = ()
    for block in prose:
        for match in _QUOTE_MARKS.finditer(text, block.start, block.end):
            mark, start, end = match[0], match.start(), match.end()
            if code.overlaps(start, end):
                continue
            # A straight quote can open or close, so the character before it decides.
            is_straight = mark in "\"'"
            can_open = not is_straight or start == block.start or text[start - 1] in " \t\r\n([*_—:"
            if mark in closers and not (is_straight and can_open):
                yield opened, end
                closers = ()
            elif can_open and mark in _CLOSING_QUOTES and (not closers or opened < block.start):
                opened, closers = start, _CLOSING_QUOTES[mark]
        if closers and opened >= block.start:
            yield opened, block.end
            if "'" in closers:  # It may have been an apostrophe, so it ends with its paragraph.
                closers = ()


def _parse_blocks(text: str) -> Iterator[tuple[str, list[int], str]]:
    """Yield the kind, line range and content of each block that holds text."""
    tokens = parse_blocks(_parser(), text)
    quote_depth = 0
    for index, token in enumerate(tokens):
        if token.tag == "blockquote":
            quote_depth += token.nesting
        elif token.map and token.type in _BLOCK_KINDS:
            yield _BLOCK_KINDS[token.type], token.map, token.content
        elif token.map and token.type == "hr" and token.level == 0:
            yield "divider", token.map, ""
        elif token.map and token.type == "inline":
            if quote_depth:
                yield "quote", token.map, token.content
            elif token.level == 1 and tokens[index - 1].type == "paragraph_open":
                yield "paragraph", token.map, token.content
            else:
                yield "heading or list item", token.map, token.content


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
