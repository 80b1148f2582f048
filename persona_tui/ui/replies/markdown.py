"""A reply's Markdown, as cells. Nothing in it is live: a link shows its address, and HTML stays text."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from persona_tui.ui.widgets.cells import Cell, Mark, Piece

_PARSER = MarkdownIt("commonmark", {"html": False}).enable("strikethrough").disable("reference")
_MAX_PARSED_CHARACTERS = 10_000  # A longer passage would hold up the keys, so it is shown as written.
_MAX_NESTING = 16  # So is a deeper one, which would leave no room for its text.
_TAB_SIZE = 4
_QUOTE_BAR = ("│ ", "muted")
_FENCE = re.compile(r"\s*(`{3,}|~{3,})(.*)")
_INLINE_ROLES = {"strong": "strong", "em": "emphasis", "s": "cut", "link": "key", "image": "key"}


def markdown_cells(text: str, margin: tuple[Piece, ...] = ()) -> list[Cell]:
    """Return a cell for each paragraph, list item or line of code. `margin` is drawn before every line."""
    cells: list[Cell] = []
    for passage in _passages(text):
        if cells:
            cells.append(Cell())
        cells += _passage_cells(passage, margin)
    return cells


def _passages(text: str) -> Iterator[str]:
    """Split at the blank lines between blocks, so that only the end of a streaming reply is parsed again."""
    lines: list[str] = []
    open_fence = ""
    for line in text.replace("\r\n", "\n").split("\n"):
        is_after_gap = bool(lines) and not lines[-1].strip()
        if is_after_gap and not open_fence and line[:1].strip():
            yield "\n".join(lines)
            lines = []
        if lines or line.strip():
            lines.append(line)
        open_fence = _fence_after(line, open_fence)
    if lines:
        yield "\n".join(lines)


def _fence_after(line: str, open_fence: str) -> str:
    match = _FENCE.match(line)
    if match is None:
        return open_fence
    fence, rest = match.groups()
    if not open_fence:
        return "" if "`" in rest else fence
    is_closing = fence.startswith(open_fence) and not rest.strip()
    return "" if is_closing else open_fence


@lru_cache(maxsize=2048)
def _passage_cells(passage: str, margin: tuple[Piece, ...]) -> list[Cell]:
    if len(passage) <= _MAX_PARSED_CHARACTERS:
        tokens = _PARSER.parse(passage)
        if _nesting_of(tokens) <= _MAX_NESTING:
            return _children_cells(SyntaxTreeNode(tokens), margin, margin)
    return [Cell(line, gutter=margin, wrap_gutter=margin) for line in passage.rstrip().split("\n")]


def _nesting_of(tokens: Sequence[Token]) -> int:
    deepest = 0
    for token in tokens:
        deepest = max(deepest, token.level + _nesting_of(token.children or ()))
    return deepest


def _children_cells(parent: SyntaxTreeNode, first: Sequence[Piece], rest: Sequence[Piece]) -> list[Cell]:
    """`first` is the gutter of the first line, such as a bullet, and `rest` is that of the others."""
    cells: list[Cell] = []
    for node in parent.children:
        cells += _block_cells(node, rest if cells else first, rest)
    return cells or [Cell(gutter=first)]


def _block_cells(node: SyntaxTreeNode, first: Sequence[Piece], rest: Sequence[Piece]) -> list[Cell]:
    match node.type:
        case "paragraph" | "heading":
            text, marks = _inline_text(node)
            role = "heading" if node.type == "heading" else ""
            return [Cell(text, marks, role, first, rest)]
        case "fence" | "code_block":
            cells: list[Cell] = []
            for line in node.content.removesuffix("\n").expandtabs(_TAB_SIZE).split("\n"):
                cells.append(Cell(line, (), "code", rest if cells else first, rest))
            return cells
        case "hr":
            return [Cell("───", (), "faint", first, rest)]
        case "blockquote":
            return _children_cells(node, [*first, _QUOTE_BAR], [*rest, _QUOTE_BAR])
        case "list_item":
            marker = f"{node.info}{node.markup} " if node.info else "• "
            return _children_cells(node, [*first, (marker, "muted")], [*rest, (" " * len(marker), "")])
    return _children_cells(node, first, rest)


def _inline_text(parent: SyntaxTreeNode, start: int = 0) -> tuple[str, list[Mark]]:
    """Return the text without its markup, and its styles. `start` is its offset in the cell."""
    text = ""
    marks: list[Mark] = []
    for node in parent.children:
        node_start = start + len(text)
        if node.type in ("softbreak", "hardbreak"):
            text += "\n"
        elif node.type in ("text", "code_inline"):
            text += node.content
        else:
            inner_text, inner_marks = _inline_text(node, node_start)
            text += inner_text
            marks += inner_marks
        role = "code" if node.type == "code_inline" else _INLINE_ROLES.get(node.type)
        if role:
            marks.append((node_start, start + len(text), role))
        if node.type in ("link", "image") and node.markup != "autolink":
            text += f" ({node.attrs.get('href') or node.attrs.get('src', '')})"
    return text, marks
