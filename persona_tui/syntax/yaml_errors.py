"""Explaining why a text is not YAML, with the place and the fix.

PyYAML's errors have no codes, so they are told apart by words in their messages.
"""

import re
from typing import NamedTuple

import yaml

from persona_tui.model.errors import PersonaError, error_at
from persona_tui.model.patches import line_end, line_start
from persona_tui.model.patterns import lazy_pattern
from persona_tui.syntax.pasting import ODD_SPACE, odd_space_error

_LONGEST_LINE_EXAMINED = 2000
_QUOTE_IT = "put quotes around the whole text"
# An odd space in a line's indent, or straight after its dash or its key.
_ODD_INDENT = lazy_pattern(rf"^ *+(?:- ++)*+(?:-|[\w-]++:)?({ODD_SPACE.pattern})", re.MULTILINE)
_BEFORE_VALUE = r"\s*(?:- +|[\w -]+: +)"


class _Mistake(NamedTuple):
    pattern: str
    """It is matched against the line with the error. Group 1 gives the column."""
    problem: str
    hint: str


_COMMON_MISTAKES = (
    _Mistake(r" *(\t)", "a tab cannot indent YAML", "use spaces"),
    _Mistake(r"(<{7}|={7}|>{7})", "a merge conflict is unresolved", "keep one side and delete the markers"),
    _Mistake(r" *([*•]) ", "an item of a list starts with a dash", "write `- ` in its place"),
    _Mistake(r"(```|~~~)", "a Markdown fence is not YAML", "delete both fence lines"),
    _Mistake(
        _BEFORE_VALUE + r"(\{\{|\{.*\} *[^\s#]|\[.*\] *[^\s#])", "text cannot start with a bracket", _QUOTE_IT
    ),
    _Mistake(_BEFORE_VALUE + r"([@`%*]|[>|] *[^\s#\d+-])", "text cannot start with this sign", _QUOTE_IT),
    _Mistake(
        _BEFORE_VALUE + r"(\"[^\"]*\" *[^\s#]|'[^']*' *[^\s#])",
        "text goes on after its closing quote",
        _QUOTE_IT,
    ),
    _Mistake(r"[\w-]+(:)[^\s]", "a space must follow the colon", "add one"),
    _Mistake(r" *(-)[^\s-]", "a space must follow the dash", "add one"),
)


def explain_error(text: str, error: yaml.MarkedYAMLError) -> PersonaError:
    problem = error.problem or ""
    context = error.context or ""
    offset = error.problem_mark.index if error.problem_mark else 0
    context_offset = error.context_mark.index if error.context_mark else offset
    if "simple key" in context:
        offset = context_offset
    elif "flow" in context and "cannot start any token" not in problem:
        if unclosed := _unclosed_bracket_error(text, offset, context_offset):
            return unclosed
    elif "quoted scalar" in context:
        if "escape" in problem:
            hint = "double it, or use single quotes"
            return error_at(text, offset, "this backslash starts no escape", hint)
        hint = f"end the text with {text[context_offset]}"
        return error_at(text, context_offset, "this quote is not closed", hint)
    return _common_mistake_error(text, offset) or _general_error(text, offset, problem, context)


def _unclosed_bracket_error(text: str, offset: int, context_offset: int) -> PersonaError | None:
    if text.startswith(("[", "{"), context_offset):
        opener = context_offset
    else:
        opener = max(text.rfind("[", 0, offset), text.rfind("{", 0, offset))
    # Two braces start a template's slot, which is one of the common mistakes.
    if opener < 0 or text.startswith("{{", opener):
        return None
    closer = "]" if text[opener] == "[" else "}"
    hint = f"close it with `{closer}`, and put quotes around any item that holds punctuation"
    return error_at(text, opener, f"this `{text[opener]}` is not closed", hint)


def _common_mistake_error(text: str, offset: int) -> PersonaError | None:
    if text.startswith("\t", offset):
        return error_at(text, offset, "a tab cannot indent or separate YAML", "use spaces")
    start = line_start(text, offset)
    line = text[start : start + _LONGEST_LINE_EXAMINED].partition("\n")[0]
    for mistake in _COMMON_MISTAKES:
        if match := re.match(mistake.pattern, line):
            return error_at(text, start + match.start(1), mistake.problem, mistake.hint)
    if odd_indent := _ODD_INDENT.search(text, 0, line_end(text, offset)):
        return odd_space_error(text, odd_indent.start(1), "YAML")
    return None


def _general_error(text: str, offset: int, problem: str, context: str) -> PersonaError:
    if "mapping values are not allowed" in problem:
        hint = f"{_QUOTE_IT}, or, if this is a key, line it up with the others"
        return error_at(text, offset, "a colon here starts a new key", hint)
    if "simple key" in context:
        hint = "write `key: value` or `- item`, or indent the line to continue the text above"
        return error_at(text, offset, "this line is neither a key nor an item", hint)
    if "block" in context:
        hint = "line it up with its neighbours, and check the quotes above it"
        return error_at(text, offset, "this does not fit the lines before it", hint)
    return error_at(text, offset, f"this is not valid YAML ({problem})", _QUOTE_IT)
