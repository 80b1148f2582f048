"""Parsing TOML within the limits, with errors that give their place."""

import re
import tomllib
from typing import Any

from persona_tui.model.errors import PersonaError, error_at
from persona_tui.model.limits import MAX_DIGITS, MAX_NESTING, limit_error_at, long_number_error, nesting_error
from persona_tui.model.patterns import lazy_pattern
from persona_tui.syntax.pasting import FENCE, ODD_SPACE, odd_space_error

_MAX_TABLES = 50_000
_MULTILINE_BASIC_STRING = r'''"""(?:[^"\\]++|\\.|"(?!""))*+"{0,5}'''
_MULTILINE_LITERAL_STRING = r"""'''(?:[^']++|'(?!''))*+'{0,5}"""
_BASIC_STRING = r'"(?:[^"\\\n]++|\\.)*+"?'
_LITERAL_STRING = r"'[^'\n]*+'?"
_COMMENT = r"#[^\n]*+"
_WORD_OR_PUNCTUATION = r"\w++|[\[\]{}.=,\n]"
# Strings and comments are matched whole, so that the punctuation inside them does not count.
_TOKEN = lazy_pattern(
    f"{_MULTILINE_BASIC_STRING}|{_MULTILINE_LITERAL_STRING}|{_BASIC_STRING}|{_LITERAL_STRING}"
    f"|{_COMMENT}|{_WORD_OR_PUNCTUATION}",
    re.DOTALL,
)


def parse(text: str) -> dict[str, Any]:
    _check_limits(text)
    try:
        table = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise _explained(text, error) from error
    # A header, a dotted key and brackets can each be within the limit, and together pass it.
    if _depth(table) > MAX_NESTING:
        raise nesting_error(text, 0)
    return table


def _check_limits(text: str) -> None:
    """Refuse what would exhaust the parser, whose memory grows with the square of a dotted key's length."""
    open_brackets = 0
    dots_in_key = 0
    tables = 0
    for match in _TOKEN.finditer(text):
        token = match[0]
        if token in ("[", "{"):
            open_brackets += 1
            tables += 1
        elif token in ("]", "}"):
            open_brackets -= 1
        elif token == ".":
            dots_in_key += 1
            tables += 1
        elif token in ("=", ",", "\n"):
            dots_in_key = 0
        elif token[0].isdigit() and len(token) > MAX_DIGITS:
            raise long_number_error(text, match.start())
        if max(open_brackets, dots_in_key) > MAX_NESTING:
            raise nesting_error(text, match.start())
        if tables > _MAX_TABLES:
            problem = f"the file is over the limit of {_MAX_TABLES:,} tables and arrays"
            raise limit_error_at(text, match.start(), problem, "shorten it")


def _depth(table: dict[str, Any]) -> int:
    depth = 0
    level: list[Any] = [table]
    while level:
        depth += 1
        below: list[Any] = []
        for parent in level:
            children = parent.values() if isinstance(parent, dict) else parent
            below.extend(child for child in children if isinstance(child, dict | list))
        level = below
    return depth


def _explained(text: str, error: tomllib.TOMLDecodeError) -> PersonaError:
    # Before Python 3.14, the place is only in the message.
    reason, _, place = str(error).rpartition(" (at ")
    problem = f"this is not valid TOML ({reason})"
    lines = text.split("\n")
    line = len(lines)
    column = 1
    if numbers := re.findall(r"\d+", place):
        line, column = map(int, numbers)
    start = sum(len(earlier) + 1 for earlier in lines[: line - 1])
    if FENCE.match(text, start):
        return error_at(text, start, problem, "delete the Markdown fence lines")
    if space := ODD_SPACE.match(text, start + column - 1):
        return odd_space_error(text, space.start(), "TOML")
    return PersonaError(problem, "correct it", line=line, column=column)
