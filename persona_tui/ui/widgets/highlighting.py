"""Syntax colour for files, prompts and replies, as marks on their text."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from persona_tui.review.diffs.sides import CHECKS
from persona_tui.ui.widgets.cells import MARGIN, Cell, Mark, Piece
from persona_tui.ui.widgets.wrapping import line_starts

if TYPE_CHECKING:
    from persona_tui.behavior.labels import Cleaning

_MAX_LEXED_CHARACTERS = 20_000
_TOKEN_ROLES = (
    ("Token.Comment", "comment"),
    ("Token.Name.Tag", "key"),
    ("Token.Name.Label", "number"),
    ("Token.Name.Variable", ""),
    ("Token.Literal.String", "string"),
    ("Token.Literal.Number", "number"),
    ("Token.Keyword", "number"),
    ("Token.Punctuation", "muted"),
)
# Prompts need no more than this, and Pygments' Markdown lexer is slow to load.
# Each group is named for the role that it gets.
_MARKDOWN = re.compile(
    r"(?P<heading>^#{1,6} .*|^\*\*[^*]{1,100}\*\*:?$)"  # A heading, or a line that is all bold.
    r"|(?P<muted>^[ \t>]*(?:[-*+]|\d{1,3}[.)]) )"  # A list item's marker.
    r"|(?P<code>`[^`\n]{1,200}`)"
    r"|(?P<strong>\*\*[^*]{1,200}\*\*)"
    r"|(?P<key></?[A-Za-z][\w-]{0,40}>)"  # An XML tag.
)
_TOP_LEVEL_KEY = re.compile(r"[A-Za-z_]")


class Highlighter:
    """Lexes one top-level entry at a time, so typing in a long file lexes only the entry that changed."""

    def __init__(self, text: str, language: str) -> None:
        self.text = text
        self.language = language

    def marks(self, line: int) -> Sequence[Mark]:
        if line >= len(self._lines) or self.language == "text":
            return ()
        if self.language in ("markdown", CHECKS):
            return markdown_marks(self._lines[line])
        entry = bisect_right(self._entry_starts, line) - 1
        first, end = self._entry_starts[entry : entry + 2]
        entry_text = "\n".join(self._lines[first:end])
        marks_by_line = _lex(entry_text[:_MAX_LEXED_CHARACTERS], self.language)
        if line - first >= len(marks_by_line):
            return ()
        return marks_by_line[line - first]

    @cached_property
    def _lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _entry_starts(self) -> list[int]:
        """The first line of each top-level entry, followed by the number of lines."""
        starts = [0]
        for number, line in enumerate(self._lines):
            if number > 0 and _TOP_LEVEL_KEY.match(line):
                starts.append(number)
        starts.append(len(self._lines))
        return starts


@lru_cache(maxsize=256)
def _lex(text: str, language: str) -> list[list[Mark]]:
    from pygments.lexers import get_lexer_by_name

    starts = line_starts(text)
    lines: list[list[Mark]] = [[] for _ in starts]
    for offset, token, value in get_lexer_by_name(language).get_tokens_unprocessed(text + "\n"):
        if role := _token_role(str(token)):
            line = bisect_right(starts, offset) - 1
            column = offset - starts[line]
            lines[line].append((column, column + len(value), role))
    return lines


def _token_role(token_type: str) -> str:
    for prefix, role in _TOKEN_ROLES:
        if token_type.startswith(prefix):
            return role
    return ""


@lru_cache(maxsize=256)
def markdown_marks(line: str) -> list[Mark]:
    matches = _MARKDOWN.finditer(line[:_MAX_LEXED_CHARACTERS])
    return [(*match.span(), match.lastgroup or "") for match in matches]


def reply_marks(cleaning: "Cleaning") -> list[Mark]:
    """Shade the protected code in a reply, underline its kept phrases, and strike out what is removed."""
    code = [(start, end, "code") for start, end in cleaning.code]
    kept = [(start, end, "kept") for start, end in cleaning.kept]
    return code + kept + [(removal.start, removal.end, "struck") for removal in cleaning.removals]


def prompt_line(line: str, gutter: Sequence[Piece] = MARGIN) -> Cell:
    """Return a cell for one line of a prompt. A bullet gets a hanging indent."""
    if not line.startswith("- "):
        return Cell(line, _LazyMarkdownMarks(line), gutter=gutter, wrap_gutter=gutter)
    text = line.removeprefix("- ")
    return Cell(
        text, _LazyMarkdownMarks(text), gutter=[*gutter, ("- ", "muted")], wrap_gutter=[*gutter, ("  ", "")]
    )


@dataclass(frozen=True, slots=True)
class _LazyMarkdownMarks:
    """Unlike a closure, this compares equal for equal lines, so unchanged rows are not redrawn."""

    line: str

    def __call__(self) -> list[Mark]:
        return markdown_marks(self.line)
