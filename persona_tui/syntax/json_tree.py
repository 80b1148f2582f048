"""Parsing JSON into nodes that know their positions."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, NoReturn

from persona_tui.model.errors import LimitError
from persona_tui.model.limits import MAX_NESTING
from persona_tui.model.patterns import lazy_pattern
from persona_tui.syntax.json_errors import STRING, constant_or_nesting_error, explain_error

Keys = tuple[str, ...]
"""The path from the root to a value."""

SURROGATE = lazy_pattern("[\ud800-\udfff]")
_SEPARATORS = lazy_pattern(r"[\s,:]*")
_MAX_VALUES = 1_000_000
_MAX_STRINGS = 2 * _MAX_VALUES  # Each value may have a key.


class Member(NamedTuple):
    """An entry of an object, or an item of a list, which has no key."""

    key: str
    start: int
    node: "Node"


@dataclass(eq=False, repr=False)
class Node:
    """A JSON value. Its members are found only when they are asked for."""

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
        if not isinstance(self.value, dict | list):
            return []
        members: list[Member] = []
        closing_bracket = self.end - 1
        offset = _skip_separators(self.text, self.start + 1)
        while offset < closing_bracket:
            member_start = offset
            if isinstance(self.value, dict):
                key, key_end = _DECODER.raw_decode(self.text, offset)
                offset = _skip_separators(self.text, key_end)
                value = self.value[key]
            else:
                key = ""
                value = self.value[len(members)]
            _, value_end = _DECODER.raw_decode(self.text, offset)
            members.append(Member(key, member_start, Node(self.text, offset, value_end, value)))
            offset = _skip_separators(self.text, value_end)
        return members

    @cached_property
    def entries(self) -> dict[str, Member]:
        """Its members by key. If a key is repeated, the last one counts, as in every runtime."""
        if not self.is_object:
            return {}
        return {member.key: member for member in self.members}

    def find(self, keys: Sequence[str]) -> Member | None:
        member = Member("", self.start, self)
        for key in keys:
            if key not in member.node.entries:
                return None
            member = member.node.entries[key]
        return member


def parse(text: str) -> Node:
    value = load_value(text)
    return Node(text, _skip_separators(text, 0), len(text.rstrip()), value)


def without_surrogates(text: str) -> str:
    """Replace each lone surrogate, which JSON can escape but no encoding can hold."""
    return SURROGATE.sub("\ufffd", text)


def _skip_separators(text: str, offset: int) -> int:
    separators = _SEPARATORS.match(text, offset)
    assert separators
    return separators.end()


def _refuse_constant(constant: str) -> NoReturn:
    raise ValueError(constant)


# Integers are read as floats, since `int` refuses a very long number.
_DECODER = json.JSONDecoder(parse_int=float, parse_constant=_refuse_constant)


def _check_value_count(text: str) -> None:
    """Refuse too many values. One of three bytes takes a hundred in memory, so a size limit is not enough."""
    if _separator_count(text) <= _MAX_VALUES:
        return
    # That quick count includes the commas within strings, so count again without them.
    outside_strings, string_count = STRING.subn("", text, count=_MAX_STRINGS)
    if string_count == _MAX_STRINGS or _separator_count(outside_strings) > _MAX_VALUES:
        raise LimitError(f"the file is over the limit of {_MAX_VALUES:,} values", "shorten it")


def _separator_count(text: str) -> int:
    return text.count(",") + text.count("[") + text.count("{")


def load_value(text: str) -> Any:
    _check_value_count(text)
    try:
        value = _DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise explain_error(text, error) from error
    except (ValueError, RecursionError) as error:
        raise constant_or_nesting_error(text) from error
    if _is_too_deep(value):
        raise constant_or_nesting_error(text)
    return value


def _is_too_deep(value: object) -> bool:
    level: list[Any] = [[value]]
    for _ in range(MAX_NESTING + 1):
        next_level = []
        for parent in level:
            children = parent.values() if isinstance(parent, dict) else parent
            for child in children:
                if type(child) in (dict, list):
                    next_level.append(child)
        level = next_level
    return bool(level)
