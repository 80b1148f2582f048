"""Where a reply's prose, code and quotations lie, by CommonMark's rules."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

_STEPS_A_LINE = 4
_CHARACTERS_A_STEP = 20
_SPARE_STEPS = 5000
_MAX_NESTING = 64

Kind = Literal["paragraph", "nested", "quote", "code", "html"]
"""`nested` is the text of a heading or a list item."""
_KINDS: dict[str, Kind] = {
    "one_line": "paragraph",
    "fence": "code",
    "code_block": "code",
    "html_block": "html",
}


class Block(NamedTuple):
    kind: Kind
    first_line: int
    end_line: int
    content: str = ""


class _OverBudgetError(Exception):
    pass


@dataclass
class _Budget:
    steps: int


def _spend(state: StateBlock, _line: int, _end: int, _silent: bool) -> bool:
    """A rule that never matches. Some quotes make the parser rescan the rest, in quadratic time."""
    budget: _Budget = state.env["budget"]
    budget.steps -= 1
    # At its limit of nesting the parser skips the rest, code and all. A list item takes two levels.
    if budget.steps < 0 or state.level + 2 >= _MAX_NESTING:
        raise _OverBudgetError
    return False


def _one_line(state: StateBlock, line: int, end: int, _silent: bool) -> bool:
    """A short cut for the commonest block: a line that starts with a letter, before a blank one."""
    if state.level or not state.src[state.bMarks[line]].isalpha():
        return False
    if line + 1 < end and not state.isEmpty(line + 1):
        return False
    state.push("one_line", "", 0).map = [line, line + 1]
    state.line = line + 1
    return True


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": _MAX_NESTING}).disable(["inline", "text_join"])
    parser.block.ruler.before("table", "budget", _spend, {"alt": ["paragraph", "reference", "blockquote"]})
    parser.block.ruler.after("budget", "one_line", _one_line)
    parser.parse("a\nb", {"budget": _Budget(_SPARE_STEPS)})  # Its lazy set-up is not safe among threads.
    return parser


def parse_blocks(text: str) -> list[Block] | None:
    """The blocks that hold text, or None if they take too long to find or lie too deep."""
    lines = max(text.count("\n"), text.count("\r"))
    budget = _Budget(_SPARE_STEPS + _STEPS_A_LINE * lines + len(text) // _CHARACTERS_A_STEP)
    try:
        tokens = _parser().parse(text, {"budget": budget})
    except _OverBudgetError:
        return None
    blocks = []
    quotes = 0
    for index, token in enumerate(tokens):
        kind: Kind
        if token.tag == "blockquote":
            quotes += token.nesting
            continue
        if token.type == "inline":
            plain = token.level == 1 and tokens[index - 1].type == "paragraph_open"
            kind = "quote" if quotes else "paragraph" if plain else "nested"
        elif token.type in _KINDS:
            kind = _KINDS[token.type]
        else:
            continue
        assert token.map
        blocks.append(Block(kind, token.map[0], token.map[1], token.content.rstrip("\n")))
    return blocks


Span = tuple[int, int]

LINE_END = re.compile(r"\r\n?|\n")
_MARKERS = re.compile(r"(?:\s*+(?:[-+*]|\d{1,9}[.)]|#{1,6})(?=\s))*+\s*+")
_BACKTICKS = re.compile(r"`+")
# In a tag or a link's target, a backtick may or may not open code.
_DOUBTFUL = re.compile(r"<[A-Za-z/!?][^<>`]*+`[^<>]*+>|\]\([^\[\]`)]*+`")
_QUOTE_MARKS = re.compile(r"""["“”„«»「」『』]|(?<!\w)['‘](?=\w)|(?<=\S)['’](?!\w)|</?(?:code|kbd|q)>""")
_CLOSERS = {
    **dict.fromkeys('"“', ('"', "”")),
    **dict.fromkeys("'‘", ("'", "’")),
    **{opener: (closer,) for opener, closer in ("„“", "«»", "「」", "『』")},
    **{f"<{tag}>": (f"</{tag}>",) for tag in ("code", "kbd", "q")},
}


class Prose(NamedTuple):
    """The text of a paragraph, heading or list item, without its marker."""

    start: int
    end: int
    line_start: int
    is_plain: bool
    """A paragraph that is not in a list."""


class Spans:
    """Spans that can be asked whether they touch another."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self._starts: list[int] = []
        self._ends: list[int] = []
        for start, end in sorted(spans):
            if self._ends and start <= self._ends[-1]:
                self._ends[-1] = max(end, self._ends[-1])
            else:
                self._starts.append(start)
                self._ends.append(end)

    def touch(self, start: int, end: int) -> bool:
        index = bisect_right(self._ends, start)
        return index < len(self._starts) and self._starts[index] < end


@dataclass
class Layout:
    prose: list[Prose] = field(default_factory=list)
    code: list[Span] = field(default_factory=list)
    content: list[str] = field(default_factory=list)
    """The code as a reader gets it, for telling whether an edit has changed any."""
    verbatim: list[Span] = field(default_factory=list)
    """Blocks of code or HTML, whose blank lines count."""
    quoted: list[Span] = field(default_factory=list)


def lay_out(text: str) -> Layout | None:
    """None for text too tangled to parse in linear time."""

    blocks = parse_blocks(text)
    if blocks is None:
        return None
    lines = [0, *(match.end() for match in LINE_END.finditer(text)), len(text)]
    layout = Layout()
    for block in blocks:
        start, end = lines[block.first_line], lines[block.end_line]
        if block.kind in ("code", "html"):
            layout.verbatim.append((start, end))
            if block.kind == "code":
                layout.code.append((start, start + len(text[start:end].rstrip("\r\n"))))
                layout.content.append(block.content)
            continue
        spans = list(_code_spans(text, start, end))
        layout.code += spans
        layout.content += [text[first:last] for first, last in spans]
        if block.kind != "quote":
            markers = _MARKERS.match(text, start, end)
            first = markers.end() if markers else start
            last = start + len(text[start:end].rstrip())
            if first < last:
                layout.prose.append(Prose(first, last, start, block.kind == "paragraph"))
    layout.quoted = list(_quotations(text, layout.prose, Spans(layout.code)))
    return layout


def _code_spans(text: str, start: int, end: int) -> Iterator[Span]:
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
        if ("<" in gap or "](" in gap) and _is_doubtful(text, position, first, end):
            yield first, runs[-1][1]
            return
        first += (len(gap) - len(gap.rstrip("\\"))) % 2
        closers = by_length.get(last - first, [])
        index = bisect_left(closers, last)
        position = last
        if index < len(closers):
            position = closers[index] + last - first
            yield first, position


def _is_doubtful(text: str, start: int, backtick: int, end: int) -> bool:
    openings = (text.rfind(mark, start, backtick) for mark in ("<", "]("))
    return any(opening >= 0 and _DOUBTFUL.match(text, opening, end) for opening in openings)


def _quotations(text: str, prose: list[Prose], code: Spans) -> Iterator[Span]:
    """A quotation left open runs to the end of its paragraph, and on to a later closing mark if any."""
    opened = 0
    closers: tuple[str, ...] = ()
    for block in prose:
        for match in _QUOTE_MARKS.finditer(text, block.start, block.end):
            mark, start, end = match[0], *match.span()
            if code.touch(start, end):
                continue
            opens = mark not in "\"'" or start == block.start or text[start - 1] in " \t\r\n([*_—:"
            if mark in closers and not (opens and mark in "\"'"):
                yield opened, end
                closers = ()
            elif opens and mark in _CLOSERS and (not closers or opened < block.start):
                opened, closers = start, _CLOSERS[mark]
        if closers and opened >= block.start:
            yield opened, block.end
            closers = () if "'" in closers else closers
