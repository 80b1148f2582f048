"""Explaining why a text is not JSON, with the place and the fix."""

import json
import re

from persona_tui.model.errors import PersonaError, error_at
from persona_tui.model.limits import MAX_NESTING, nesting_error
from persona_tui.model.patterns import lazy_pattern
from persona_tui.syntax.pasting import FENCE, ODD_SPACE, odd_space_error

STRING = lazy_pattern(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?', re.DOTALL)
"""A JSON string, closed or not."""
_TOKEN = lazy_pattern(
    rf"{STRING.pattern}|(?P<open>[\[{{])|(?P<close>[\]}}])|(?P<constant>NaN|-?Infinity)", re.DOTALL
)

# A problem and a hint, by the start of the decoder's message. Its errors have no other field to tell by.
_BY_MESSAGE = {
    "Unterminated string": ("this text is never closed", 'end it with `"`'),
    "Invalid control": ("a text holds a raw line break or tab", 'write `\\n` or `\\t`, or close it with `"`'),
    "Invalid \\": ("this backslash starts no escape", "write `\\\\` for a backslash"),
    "Extra data": ("there is more after the end of the JSON", "remove it, or the bracket that closes early"),
    "Expecting ','": (
        "a comma or a closing bracket is missing",
        'add it, or write a quote in a text as `\\"`',
    ),
    "Expecting ':'": ("a colon is missing after the key", "add it"),
    "Expecting property": ("a key is expected here", "write it in double quotes"),
}
_NO_VALUE = ("a value is expected here", "write text in double quotes, a number, true, false or null")


def explain_error(text: str, error: json.JSONDecodeError) -> PersonaError:
    offset = error.pos
    before = text[:offset].rstrip()
    character = text[offset : offset + 1]
    is_outside_json = not before or error.msg == "Extra data"
    fence = FENCE.search(text) if is_outside_json else None
    if fence:
        hint = "delete both fence lines, and any text outside them"
        return error_at(text, fence.start(), "a Markdown code fence is not JSON", hint)
    if ODD_SPACE.match(character):
        return odd_space_error(text, offset, "JSON")
    if not character and not before:
        return error_at(text, offset, "the file is empty", "restore a revision, or write `{}`")
    if not character:
        return error_at(text, len(before), "the JSON ends too early", "close each open bracket")
    if "trailing comma" in error.msg or (character in "]}" and before.endswith(",")):
        comma = text.rfind(",", 0, offset + 1)
        return error_at(text, comma, "nothing follows this comma", "remove it")
    problem, hint = _problem_and_hint(character, error.msg)
    return error_at(text, offset, problem, hint)


def constant_or_nesting_error(text: str) -> PersonaError:
    """Find a NaN, an Infinity or too deep a nesting. The decoder gives no position for these."""
    depth = 0
    offset = 0
    for token in _TOKEN.finditer(text):
        offset = token.start()
        if token["constant"]:
            return error_at(text, offset, f"{token[0]} is not JSON", "write a number, or null")
        if token["open"]:
            depth += 1
        elif token["close"]:
            depth -= 1
        if depth > MAX_NESTING:
            break
    return nesting_error(text, offset)


def _problem_and_hint(character: str, decoder_message: str) -> tuple[str, str]:
    if character in "/#":
        return "JSON has no comments", "remove this one"
    if character in "'‘’“”":
        return f"{character} is not a JSON quote", 'write `"`'
    for message_start, problem_and_hint in _BY_MESSAGE.items():
        if decoder_message.startswith(message_start):
            return problem_and_hint
    return _NO_VALUE
