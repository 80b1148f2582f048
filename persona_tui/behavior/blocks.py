"""CommonMark's blocks, from markdown-it, within a budget of work."""

from dataclasses import dataclass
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
