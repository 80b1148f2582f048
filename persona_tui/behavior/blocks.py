"""CommonMark's blocks, from markdown-it, within a budget of work."""

from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

_STEPS_A_LINE = 12
_SPARE_STEPS = 5000


class Block(NamedTuple):
    kind: Literal["paragraph", "nested", "quote", "code", "html"]
    """`nested` is the text of a heading or a list item."""
    first_line: int
    end_line: int
    content: str = ""


class _OverBudgetError(Exception):
    pass


@dataclass
class _Budget:
    steps: int


def _spend(state: StateBlock, _first: int, _end: int, _silent: bool) -> bool:
    """A rule that never matches. Some quotes make the parser rescan the rest, in quadratic time."""
    budget: _Budget = state.env["budget"]
    budget.steps -= 1
    if budget.steps < 0:
        raise _OverBudgetError
    return False


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").disable(["inline", "text_join"])
    parser.block.ruler.before("table", "budget", _spend, {"alt": ["paragraph", "reference", "blockquote"]})
    parser.parse("a\nb", {"budget": _Budget(_SPARE_STEPS)})  # Its lazy set-up is not safe among threads.
    return parser


def parse_blocks(text: str) -> list[Block] | None:
    """The blocks that hold text, or None if finding them takes too long."""
    budget = _Budget(_SPARE_STEPS + _STEPS_A_LINE * (text.count("\n") + text.count("\r")))
    try:
        tokens = _parser().parse(text, {"budget": budget})
    except _OverBudgetError:
        return None
    blocks = []
    quotes = 0
    for index, token in enumerate(tokens):
        if token.tag == "blockquote":
            quotes += token.nesting
        elif token.map is None:
            continue
        elif token.type in ("fence", "code_block"):
            blocks.append(Block("code", token.map[0], token.map[1], token.content.rstrip("\n")))
        elif token.type == "html_block":
            blocks.append(Block("html", token.map[0], token.map[1]))
        elif token.type == "inline":
            plain = token.level == 1 and tokens[index - 1].type == "paragraph_open"
            blocks.append(Block("quote" if quotes else "paragraph" if plain else "nested", *token.map))  # type: ignore[arg-type]
    return blocks
