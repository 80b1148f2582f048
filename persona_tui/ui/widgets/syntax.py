"""Syntax colour, worked out only for the lines that are shown."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from persona_tui.review.diff import CHECKS
from persona_tui.ui.widgets.cells import Cell, Piece
from persona_tui.ui.widgets.palette import Mark

_LEXED_CHARACTERS = 20_000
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
_MARKDOWN = re.compile(r"(?P<heading>^#{1,6} .*)|(?P<muted>^ *[-*] )|(?P<code>`[^`\n]{1,200}`)")
_ENTRY_START = re.compile(r"[A-Za-z_]")


class Highlighter:
    """Lexes one top-level entry at a time, so typing in a long file lexes only the entry that changed."""

    def __init__(self, text: str, language: str) -> None:
        self.text = text
        self.language = language

    @cached_property
    def _lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _starts(self) -> list[int]:
        return [
            0,
            *(n for n, line in enumerate(self._lines) if n and _ENTRY_START.match(line)),
            len(self._lines),
        ]

    def marks(self, line: int) -> Sequence[Mark]:
        if line >= len(self._lines) or self.language == "text":
            return ()
        if self.language in ("markdown", CHECKS):
            return markdown_marks(self._lines[line])
        entry = bisect_right(self._starts, line) - 1
        first, end = self._starts[entry : entry + 2]
        lexed = _lex("\n".join(self._lines[first:end])[:_LEXED_CHARACTERS], self.language)
        return lexed[line - first] if line - first < len(lexed) else ()


@dataclass(frozen=True, slots=True)
class _Later:
    """A line's marks, found when asked for. Unlike a closure, it equals another for the same line."""

    line: str

    def __call__(self) -> list[Mark]:
        return markdown_marks(self.line)


def prompt_line(line: str, rail: Sequence[Piece]) -> Cell:
    """A line of a prompt. A bullet's text hangs."""
    text = line.removeprefix("- ")
    bullet = [("- ", "muted")] if text != line else []
    marks = _Later(text)
    return Cell(text, marks, gutter=[*rail, *bullet], rail=[*rail, ("  " * len(bullet), "")])


def markdown_marks(line: str) -> list[Mark]:
    return [(*found.span(), found.lastgroup or "") for found in _MARKDOWN.finditer(line[:_LEXED_CHARACTERS])]


@lru_cache(maxsize=256)
def _lex(text: str, language: str) -> list[list[Mark]]:
    from pygments.lexers import get_lexer_by_name

    starts = [0, *(found.end() for found in re.finditer("\n", text))]
    lines: list[list[Mark]] = [[] for _ in starts]
    for offset, token, value in get_lexer_by_name(language).get_tokens_unprocessed(text + "\n"):
        role = next((role for prefix, role in _TOKEN_ROLES if str(token).startswith(prefix)), "")
        if role:
            line = bisect_right(starts, offset) - 1
            lines[line].append((offset - starts[line], offset - starts[line] + len(value), role))
    return lines
