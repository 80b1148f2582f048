"""Finding the code and the comments in an instruction file, which decide what is imported and sent."""

from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from persona_tui.model.patterns import lazy_pattern
from persona_tui.prose.blocks import TooComplexError, block_parser, parse_blocks, warmed_up

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_CODE_SPAN = lazy_pattern(r"(?<!`)(`{1,8})(?!`)(?:[^\n]|\n(?!\n)){1,1000}?(?<!`)\1(?!`)")
_LINE = lazy_pattern(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_MASK = "\0"


class _Blocks(NamedTuple):
    code: list[range]
    comments: list[range]
    """Both hold ranges of line numbers. A comment inside a list or a quote is not a block of its own."""


@lru_cache(maxsize=256)
def code_masked(text: str) -> str:
    """Return the text with its code overwritten, so that an offset in one is an offset in the other."""
    lines = _LINE.findall(text)
    for block in _blocks(text).code:
        for number in block:
            lines[number] = _MASK * (len(lines[number]) - 1) + "\n"
    return _CODE_SPAN.sub(lambda span: _MASK * len(span[0]), "".join(lines))


@lru_cache(maxsize=256)
def without_block_comments(text: str) -> str:
    if "<!--" not in text:
        return text
    lines = _LINE.findall(text)
    for block in reversed(_blocks(text).comments):
        rest = without_comments("".join(lines[block.start : block.stop]))
        end = block.stop
        if not rest.strip():
            rest = ""
            while end < len(lines) and not lines[end].strip():
                end += 1
        lines[block.start : end] = [rest]
    return "".join(lines)


def without_comments(text: str) -> str:
    """Remove each comment that is closed."""
    kept: list[str] = []
    position = 0
    while True:
        start = text.find("<!--", position)
        end = text.find("-->", start) if start >= 0 else -1
        if end < 0:
            return "".join(kept) + text[position:]
        kept.append(text[position:start])
        position = end + len("-->")


def _blocks(text: str) -> _Blocks:
    blocks = _Blocks([], [])
    try:
        tokens = parse_blocks(_parser(), text)
    except TooComplexError:
        return blocks
    for token in tokens:
        if token.map is None:
            continue
        if token.type in ("fence", "code_block"):
            blocks.code.append(range(*token.map))
        elif token.type == "html_block" and token.level == 0 and token.content.lstrip().startswith("<!--"):
            blocks.comments.append(range(*token.map))
    return blocks


@cache
def _parser() -> "MarkdownIt":
    return warmed_up(block_parser())
