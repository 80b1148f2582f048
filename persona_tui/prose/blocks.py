"""A CommonMark parser for blocks alone, which gives up rather than take more than linear time."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock
    from markdown_it.token import Token

INTERRUPTS = ["paragraph", "reference", "blockquote"]
"""A parser rule is tried on every line only if it is allowed to interrupt these blocks."""

# Some block quotes take the parser quadratic time, so it gets a budget of steps that is linear in the text.
_BASE_STEPS = 5000
_STEPS_PER_LINE = 4
_CHARACTERS_PER_STEP = 20
MAX_NESTING = 64


class TooComplexError(Exception):
    """The text is nested too deeply, or would take too long to parse."""


def block_parser() -> "MarkdownIt":
    """Return a new parser, to which rules can be added after the one named "budget"."""
    from markdown_it import MarkdownIt  # It is slow to import, and many runs parse no Markdown.

    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING}).disable(["inline", "text_join"])
    parser.block.ruler.before("table", "budget", _count_step, {"alt": INTERRUPTS})
    return parser


def parse_blocks(parser: "MarkdownIt", text: str) -> list["Token"]:
    lines = max(text.count("\n"), text.count("\r"))
    steps = _BASE_STEPS + _STEPS_PER_LINE * lines + len(text) // _CHARACTERS_PER_STEP
    return parser.parse(text, {"steps_left": steps})


def warmed_up(parser: "MarkdownIt") -> "MarkdownIt":
    """Finish a parser once it has all its rules. This runs its lazy set-up, which is not thread-safe."""
    from persona_tui.prose.quick_ruler import QuickRuler

    parser.block.ruler = QuickRuler(parser.block.ruler)
    parse_blocks(parser, "a\nb")
    return parser


def _count_step(state: "StateBlock", _line: int, _end: int, _silent: bool) -> bool:
    """A parser rule that never matches, and stops the parser when it runs out of steps."""
    state.env["steps_left"] -= 1
    # At its nesting limit the parser silently skips the rest, including code. A list item takes two levels.
    if state.env["steps_left"] < 0 or state.level + 2 >= MAX_NESTING:
        raise TooComplexError
    return False
