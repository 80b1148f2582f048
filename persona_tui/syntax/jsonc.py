"""JSON with comments and trailing commas."""

import re

from persona_tui.model.patterns import lazy_pattern
from persona_tui.syntax.json_errors import STRING

# Strings are matched too, so that what is inside them is left alone.
_STRING_OR_COMMENT = lazy_pattern(rf"{STRING.pattern}|//[^\n]*+|/\*.*?(?:\*/|\Z)", re.DOTALL)
_STRING_OR_TRAILING_COMMA = lazy_pattern(rf"{STRING.pattern}|,(?=\s*+[\]}}])", re.DOTALL)
_NOT_LINE_BREAK = lazy_pattern(r"[^\n]")


def as_plain_json(text: str) -> str:
    """Put spaces in place of comments and trailing commas, so that every position stays the same."""
    without_comments = _STRING_OR_COMMENT.sub(_blanked_unless_string, text)
    return _STRING_OR_TRAILING_COMMA.sub(_blanked_unless_string, without_comments)


def _blanked_unless_string(match: re.Match[str]) -> str:
    if match[0].startswith('"'):
        return match[0]
    return _NOT_LINE_BREAK.sub(" ", match[0])
