"""Where a text's front matter and its body are."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from persona_tui.formats.patch import Patch, line_start, patched

EMPTY = "---\n---\n"

_OPENER = re.compile(r"(?:[ \t\r]*+\n)*+(---)[ \t\r]*+\n")
_CLOSER = re.compile(r"^---(?=[ \t\r]*+$)", re.MULTILINE)
_LOOSE_CLOSER = re.compile("^---", re.MULTILINE)
_NOTES = r"(?:[ \t\r]*+(?:#.*+)?\n)*+"
_KEY = r"""[ {]*+["']?[\w$@][\w.-]*+["']?[ \t]*+:"""
# A blank line after the dashes makes them a rule, unless a key in lower case comes next.
_KEYS = re.compile(rf"(?![ \t\r]*+\n){_NOTES}(?:{_KEY}(?!//)|\Z)|{_NOTES}(?=[a-z]){_KEY}\s|\s*+\Z")
_TOP_KEY = re.compile(r"""^["']?([\w-]++)["']?[ \t]*+:""", re.MULTILINE)


class Dialect(Enum):
    STRICT = auto()
    """It is always there and is real YAML. Any line that starts with three dashes ends it."""
    USUAL = auto()
    """It should be there, but need not be valid YAML."""
    RARE = auto()
    """The same, but dashes that are never closed are only a rule."""


@dataclass(frozen=True)
class Layout:
    text: str
    opener: int | None = None
    """Where the opening dashes are, if there is front matter."""
    start: int = 0
    end: int = 0
    """`start` and `end` span the lines between the dashes."""
    is_closed: bool = False

    @property
    def top_keys(self) -> set[str]:
        """A cheap guess that holds for broken YAML too."""
        return set(_TOP_KEY.findall(self.text, self.start, self.end))

    @property
    def body_span(self) -> tuple[int, int]:
        after = self.end + len("---") if self.is_closed else self.end
        rest = self.text[after:]
        if not rest.strip():
            return (at := after + rest.find("\n") + 1 if self.is_closed else after), at
        first = len(self.text) - len(rest.lstrip())
        return max(after, line_start(self.text, first)), len(self.text.rstrip())

    @property
    def body(self) -> str:
        return self.text[slice(*self.body_span)]

    def with_body(self, body: str) -> str:
        start, end = self.body_span
        if body and self.is_closed and (start == end or self.text[start - 1] != "\n"):
            body = "\n" + body
        if body and start == end and not self.text[end:].endswith("\n"):
            body += "\n"
        return patched(self.text, [Patch(start, end, body)])


def lay_out(text: str, dialect: Dialect) -> Layout:
    if not (opener := _OPENER.match(text)):
        return Layout(text)
    closer = (_LOOSE_CLOSER if dialect is Dialect.STRICT else _CLOSER).search(text, opener.end())
    end = closer.start() if closer else len(text)
    is_rule = dialect is not Dialect.STRICT and not _KEYS.match(text, opener.end(), end)
    if is_rule or (dialect is Dialect.RARE and not closer):
        return Layout(text)
    return Layout(text, opener.start(1), opener.end(), end, bool(closer))


def trimmed(body: str) -> str:
    """Without the blank lines before it and the whitespace after it."""
    return Layout(body).body
