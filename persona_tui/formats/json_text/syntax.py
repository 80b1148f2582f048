"""Decoding strict JSON, with errors that say how to mend it."""

import json
import re
from typing import Any, NoReturn

from persona_tui.model.errors import PersonaError, error_at
from persona_tui.model.limits import MAX_NESTING

_TOKEN = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?|[\[\]{}]|NaN|-?Infinity', re.DOTALL)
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


def _refuse(constant: str) -> NoReturn:
    raise ValueError(constant)


# As floats, since `int` refuses a long run of digits. A number's spelling is in the text.
DECODER = json.JSONDecoder(parse_int=float, parse_constant=_refuse)


def load(text: str) -> Any:
    try:
        value = DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise _explained(text, error) from error
    except (ValueError, RecursionError) as error:
        raise _unplaced(text) from error
    level = [[value]]
    for _ in range(MAX_NESTING + 1):
        inside = (parent.values() if isinstance(parent, dict) else parent for parent in level)
        level = [child for children in inside for child in children if type(child) in (dict, list)]
    if level:
        raise _unplaced(text)
    return value


def _explained(text: str, error: json.JSONDecodeError) -> PersonaError:
    at, before = error.pos, text[: error.pos].rstrip()
    found = text[at : at + 1]
    problem, mend = next((v for lead, v in _BY_MESSAGE.items() if error.msg.startswith(lead)), _NO_VALUE)
    if not (found or before):
        problem, mend = "the file is empty", "restore a revision, or write `{}`"
    elif not found:
        at, problem, mend = len(before), "the JSON ends too early", "close each open bracket"
    elif "trailing comma" in error.msg or (found in "]}" and before.endswith(",")):
        at, problem, mend = text.rfind(",", 0, at + 1), "nothing follows this comma", "remove it"
    elif found in "/#":
        problem, mend = "JSON has no comments", "remove this one"
    elif found in "'‘’“”":
        problem, mend = f"{found} is not a JSON quote", 'write `"`'
    return error_at(text, at, problem, mend)


def _unplaced(text: str) -> PersonaError:
    """The faults that the decoder gives no place for."""
    depth = at = 0
    for token in _TOKEN.finditer(text):
        at, lead = token.start(), text[token.start()]
        if lead in "NI-":
            return error_at(text, at, f"{token[0]} is not JSON", "write a number, or null")
        depth += (lead in "[{") - (lead in "]}")
        if depth > MAX_NESTING:
            break
    return error_at(text, at, f"the nesting is over the limit of {MAX_NESTING} levels", "flatten it")
