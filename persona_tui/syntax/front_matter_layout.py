"""Finding where a Markdown text's front matter and body are, without parsing either."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from persona_tui.model.patches import Patch, line_start, patched
from persona_tui.model.patterns import lazy_pattern

EMPTY = "---\n---\n"

_OPENER = lazy_pattern(r"(?:[ \t\r]*+\n)*+(---)[ \t\r]*+\n")  # Blank lines may come first.
_CLOSER = lazy_pattern(r"^---(?=[ \t\r]*+$)", re.MULTILINE)
_LOOSE_CLOSER = lazy_pattern("^---", re.MULTILINE)
_INDENTED_CLOSER = lazy_pattern(r"(?<=\n[ \t])---|(?<=\n  )---")
_COMMENT_LINES = r"(?:[ \t\r]*+(?:#.*+)?\n)*+"
_KEY = r"""[ {]*+["']?[\w$@][\w.-]*+["']?[ \t]*+:"""
# Dashes open front matter if a key or nothing follows. After a blank line they are a horizontal rule,
# unless the key is in lower case.
_STARTS_WITH_KEY = rf"(?![ \t\r]*+\n){_COMMENT_LINES}(?:{_KEY}(?!//)|\Z)"
_STARTS_WITH_LOWER_CASE_KEY = rf"{_COMMENT_LINES}(?=[a-z]){_KEY}\s"
_LOOKS_LIKE_YAML = lazy_pattern(rf"{_STARTS_WITH_KEY}|{_STARTS_WITH_LOWER_CASE_KEY}|\s*+\Z")
_TOP_KEY = lazy_pattern(r"""^["']?([\w-]++)["']?[ \t]*+:""", re.MULTILINE)


class Dialect(Enum):
    """How a runtime reads front matter."""

    STRICT = auto()
    """Front matter is required and must be valid YAML. Any line that starts with three dashes ends it."""
    USUAL = auto()
    """Front matter is expected, and ends in the same way, but need not be valid YAML."""
    RARE = auto()
    """Like USUAL, but only a line of just three dashes ends it. Unclosed dashes are a horizontal rule."""


class FrontMatterLayout(NamedTuple):
    text: str
    opener: int | None = None
    """Where the opening dashes are, if there is front matter."""
    start: int = 0
    end: int = 0
    """`start` and `end` span the lines between the dashes."""
    is_closed: bool = False

    @property
    def top_keys(self) -> set[str]:
        """The top-level keys, found without parsing, so that invalid YAML has them too."""
        return set(_TOP_KEY.findall(self.text, self.start, self.end))

    @property
    def body_span(self) -> tuple[int, int]:
        """Where the body is, without the blank lines around it. If it is empty, where it would go."""
        after_closer = self.end
        if self.is_closed:
            after_closer += len("---")
        rest = self.text[after_closer:]
        if not rest.strip():
            offset = after_closer
            if self.is_closed:
                offset += rest.find("\n") + 1
            return offset, offset
        first_character = len(self.text) - len(rest.lstrip())
        start = max(after_closer, line_start(self.text, first_character))
        return start, len(self.text.rstrip())

    @property
    def body(self) -> str:
        start, end = self.body_span
        return self.text[start:end]

    def with_body(self, body: str) -> str:
        """Return the whole text with another body."""
        start, end = self.body_span
        had_body = start < end
        if body:
            if self.is_closed and (not had_body or self.text[start - 1] != "\n"):
                body = "\n" + body
            if not had_body:
                body += "\n"
        elif had_body:
            # Remove the line breaks that are added around a new body, too.
            if self.is_closed and self.text.endswith("\n\n", 0, start):
                start -= 1
            if self.text.startswith("\n", end):
                end += 1
        return patched(self.text, [Patch(start, end, body)])


@lru_cache(maxsize=8)
def find_layout(text: str, dialect: Dialect) -> FrontMatterLayout:
    opener = _OPENER.match(text)
    if opener is None:
        return FrontMatterLayout(text)
    start = opener.end()
    closer = _find_closer(text, start, dialect)
    if dialect is Dialect.RARE and closer is None:
        return FrontMatterLayout(text)
    end = closer.start() if closer else len(text)
    if dialect is not Dialect.STRICT and not _LOOKS_LIKE_YAML.match(text, start, end):
        return FrontMatterLayout(text)
    return FrontMatterLayout(text, opener.start(1), start, end, is_closed=closer is not None)


def trimmed(body: str) -> str:
    """Return a body without its leading blank lines and trailing whitespace."""
    return FrontMatterLayout(body).body


def _find_closer(text: str, start: int, dialect: Dialect) -> re.Match[str] | None:
    if dialect is Dialect.RARE:
        return _CLOSER.search(text, start)
    closer = _LOOSE_CLOSER.search(text, start)
    if closer is None and dialect is Dialect.USUAL:
        return _INDENTED_CLOSER.search(text, start)
    return closer
