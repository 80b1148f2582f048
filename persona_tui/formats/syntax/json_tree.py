"""Parsing strict JSON into nodes with positions, and explaining its errors."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, NoReturn

from persona_tui.formats.base import FileProbe
from persona_tui.model.errors import MAX_FILE_BYTES, MAX_NESTING, PersonaError, error_at

Keys = tuple[str, ...]
"""The path from the root to a value."""

SURROGATE = re.compile("[\ud800-\udfff]")
_TOKEN = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?|[\[\]{}]|NaN|-?Infinity', re.DOTALL)
_BETWEEN = re.compile(r"[\s,:]*")
_OPENS_OBJECT = re.compile(r"[\s\ufeff]*+\{")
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


class Member(NamedTuple):
    """An entry of an object, or an item of a list, which has no key."""

    key: str
    start: int
    node: "Node"


@dataclass(eq=False, repr=False)
class Node:
    text: str
    """The whole text that it is in."""
    start: int
    end: int
    value: Any

    @property
    def source(self) -> str:
        return self.text[self.start : self.end]

    @property
    def is_object(self) -> bool:
        return isinstance(self.value, dict)

    @property
    def as_text(self) -> str:
        """A string's content, or any other value's source. It is always safe to encode."""
        return without_surrogates(self.value) if isinstance(self.value, str) else self.source

    @cached_property
    def members(self) -> list[Member]:
        """Its members in order. Each copy of a repeated key has its own span, but the last copy's value."""
        found: list[Member] = []
        at = _skip(self.text, self.start + 1) if isinstance(self.value, dict | list) else self.end
        while at < self.end - 1:
            key, start = "", at
            if self.is_object:
                key, at = _DECODER.raw_decode(self.text, at)
                at = _skip(self.text, at)
            end = _DECODER.raw_decode(self.text, at)[1]
            value = self.value[key if self.is_object else len(found)]
            found.append(Member(key, start, Node(self.text, at, end, value)))
            at = _skip(self.text, end)
        return found

    @cached_property
    def entries(self) -> dict[str, Member]:
        """Its members by key. If a key is repeated, the last one counts, as in every runtime."""
        return {member.key: member for member in self.members} if self.is_object else {}

    def find(self, keys: Sequence[str]) -> Member | None:
        member = Member("", self.start, self)
        for key in keys:
            if key not in member.node.entries:
                return None
            member = member.node.entries[key]
        return member


def parse(text: str) -> Node:
    value = _load(text)
    return Node(text, _skip(text, 0), len(text.rstrip()), value)


def without_surrogates(text: str) -> str:
    """Replace each lone surrogate, which JSON can escape but no encoding can hold."""
    return SURROGATE.sub("\ufffd", text)


def object_text(probe: FileProbe) -> str:
    """Return a file's text if it opens a JSON object, else an empty string."""
    # The start of a file that is over the size limit is enough to recognise it, and then report its size.
    text = probe.text or (probe.content or b"")[:MAX_FILE_BYTES].decode(errors="replace")
    return text if _OPENS_OBJECT.match(text) else ""


def object_in(text: str) -> dict[str, Any] | None:
    """Return the object that a text holds, or None if it holds none or is broken."""
    try:
        value = _load(text)
    except PersonaError:
        return None
    return value if isinstance(value, dict) else None


def _skip(text: str, at: int) -> int:
    between = _BETWEEN.match(text, at)
    assert between
    return between.end()


def _refuse_constant(constant: str) -> NoReturn:
    raise ValueError(constant)


# Integers are read as floats, since `int` refuses a very long number.
_DECODER = json.JSONDecoder(parse_int=float, parse_constant=_refuse_constant)


def _load(text: str) -> Any:
    try:
        value = _DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise _explained(text, error) from error
    except (ValueError, RecursionError) as error:
        raise _error_without_position(text) from error
    level = [[value]]
    for _ in range(MAX_NESTING + 1):
        inside = (parent.values() if isinstance(parent, dict) else parent for parent in level)
        level = [child for children in inside for child in children if type(child) in (dict, list)]
    if level:
        raise _error_without_position(text)
    return value


def _explained(text: str, error: json.JSONDecodeError) -> PersonaError:
    at, before = error.pos, text[: error.pos].rstrip()
    found = text[at : at + 1]
    problem, hint = next((v for k, v in _BY_MESSAGE.items() if error.msg.startswith(k)), _NO_VALUE)
    if not (found or before):
        problem, hint = "the file is empty", "restore a revision, or write `{}`"
    elif not found:
        at, problem, hint = len(before), "the JSON ends too early", "close each open bracket"
    elif "trailing comma" in error.msg or (found in "]}" and before.endswith(",")):
        at, problem, hint = text.rfind(",", 0, at + 1), "nothing follows this comma", "remove it"
    elif found in "/#":
        problem, hint = "JSON has no comments", "remove this one"
    elif found in "'‘’“”":
        problem, hint = f"{found} is not a JSON quote", 'write `"`'
    return error_at(text, at, problem, hint)


def _error_without_position(text: str) -> PersonaError:
    """Find the NaN, Infinity or excessive nesting for which the decoder gives no position."""
    depth = at = 0
    for token in _TOKEN.finditer(text):
        at, first = token.start(), token[0][0]
        if first in "NI-":
            return error_at(text, at, f"{token[0]} is not JSON", "write a number, or null")
        depth += {"[": 1, "{": 1, "]": -1, "}": -1}.get(first, 0)
        if depth > MAX_NESTING:
            break
    return error_at(text, at, f"the nesting is over the limit of {MAX_NESTING} levels", "flatten it")
