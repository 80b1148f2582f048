"""The Markdown parser for prompts, which also knows tags, bold labels and fences that are never closed.

It adds three types of token: "tag", "label" and "unclosed_fence".
"""

import re
from functools import cache
from textwrap import dedent
from typing import TYPE_CHECKING

from persona_tui.model.patterns import lazy_pattern
from persona_tui.prose.blocks import INTERRUPTS, block_parser, parse_blocks, warmed_up
from persona_tui.prose.force import Force, force_of

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock
    from markdown_it.token import Token

_TAG_LINE = lazy_pattern(r"<(?P<slash>/?)(?P<name>[A-Za-z][\w:-]*)(?: [^<>]{0,200})?(?<!/)>")
_TAG_AT_MARGIN = lazy_pattern(r"^<([\w-]++)>", re.MULTILINE)
_INDENTED_TAG_BODY = lazy_pattern(
    r"^(?P<tag><[\w-]++>\n)(?P<body>(?:[ \t]*+\n|[ \t]++.*+\n)++)", re.MULTILINE
)
_INDENTED_CLOSING_TAG = lazy_pattern(r"^[ \t]++</(?P<name>[\w-]++)>", re.MULTILINE)
_LABEL_LINE = lazy_pattern(
    r"(?:[^\w\s*+>-]{1,4} )?"  # An emoji or another sign.
    r"(\*\*|__)(?P<title>[^*_\s](?:(?!\1).){0,100})\1"  # One run of bold text.
    r"(?P<colon>:?)"
)
_MAX_WORDS_OF_BINDING_LABEL = 2


def prompt_tokens(text: str) -> list["Token"]:
    """Parse a text into block tokens, which know their lines but not their columns."""
    return parse_blocks(_parser(), text)


def with_tags_dedented(text: str) -> str:
    """Dedent what is in a tag, and its closing line. The line numbers stay the same."""
    names = set(_TAG_AT_MARGIN.findall(text))
    if not names:
        return text

    def dedent_closing_tag(match: re.Match[str]) -> str:
        return match[0].lstrip() if match["name"] in names else match[0]

    text = _INDENTED_CLOSING_TAG.sub(dedent_closing_tag, text)
    return _INDENTED_TAG_BODY.sub(lambda match: match["tag"] + dedent(match["body"]), text)


@cache
def _parser() -> "MarkdownIt":
    # Prompts indent their text inside tags and quotes, so only a fence makes code.
    parser = block_parser().enable("table").disable(["code", "html_block", "reference"])
    parser.block.ruler.after("budget", "section_line", _section_line, {"alt": INTERRUPTS})
    parser.block.ruler.before("fence", "unclosed_fence", _unclosed_fence)
    return warmed_up(parser)


def _unclosed_fence(state: "StateBlock", line: int, _end: int, _silent: bool) -> bool:
    """A rule that skips a fence with no closing one. Nested fences leave these, and what follows is prose."""
    text = _line_text(state, line).strip()
    if not text.startswith(("```", "~~~")) or text.count("```") > 1:
        return False
    if state.src.find(text[:3], state.eMarks[line]) >= 0:
        return False
    _push_line(state, "unclosed_fence", line)
    return True


def _section_line(state: "StateBlock", line: int, _end: int, is_interrupting: bool) -> bool:
    """A rule for a line that is only a tag, or only a bold label.

    With `is_interrupting`, the parser only asks whether the line ends the block above, and wants no token.
    """
    is_nested = state.level > 0 and state.sCount[line] >= state.blkIndent
    if is_nested:
        return False
    text = _line_text(state, line).strip()
    if not text.endswith((">", "*", "_", ":")):
        return False
    if tag := _TAG_LINE.fullmatch(text):
        if not is_interrupting:
            token = _push_line(state, "tag", line)
            token.markup = tag["slash"]
            token.content = tag["name"]
        return True
    label = _LABEL_LINE.fullmatch(text)
    if label and _is_label(label, state, line, is_interrupting):
        if not is_interrupting:
            _push_line(state, "label", line).content = text.replace("__", "")
        return True
    return False


def _is_label(label: re.Match[str], state: "StateBlock", line: int, is_interrupting: bool) -> bool:
    """Tell a label from a sentence in bold, and from bold words that wrapping left alone on a line."""
    title = label["title"]
    if label["colon"] or title.endswith(":"):
        return True
    if title.endswith((".", "!")):
        return False
    if len(title.split()) > _MAX_WORDS_OF_BINDING_LABEL and force_of(title) is not Force.NONE:
        return False
    if title[0].islower() or _line_text(state, line + 1).lstrip()[:1].islower():
        return False
    follows_a_sentence = _line_text(state, line - 1).rstrip().endswith((".", "!", "?"))
    return not is_interrupting or state.level > 0 or follows_a_sentence


def _line_text(state: "StateBlock", line: int) -> str:
    return state.src[state.bMarks[line] : state.eMarks[line]]


def _push_line(state: "StateBlock", token_type: str, line: int) -> "Token":
    """Add a token for one line, and move the parser past that line."""
    token = state.push(token_type, "", 0)
    token.map = [line, line + 1]
    state.line = line + 1
    return token
