"""JSON values with their spans. Only the containers that are looked into are taken apart."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from persona_tui.formats.json_text.syntax import DECODER, load

Keys = tuple[str, ...]
"""The way from the root to a value."""

SURROGATE = re.compile("[\ud800-\udfff]")
_BETWEEN = re.compile(r"[\s,:]*")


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
    def wording(self) -> str:
        """As text that is safe to encode: a string's content, and anything else as it is written."""
        return whole(self.value) if isinstance(self.value, str) else self.source

    @cached_property
    def members(self) -> list[Member]:
        """In order. Each copy of a repeated key has its own span, and the value of the last."""
        found: list[Member] = []
        at = _skip(self.text, self.start + 1) if isinstance(self.value, dict | list) else self.end
        while at < self.end - 1:
            key, start = "", at
            if self.is_object:
                key, at = DECODER.raw_decode(self.text, at)
                at = _skip(self.text, at)
            end = DECODER.raw_decode(self.text, at)[1]
            value = self.value[key if self.is_object else len(found)]
            found.append(Member(key, start, Node(self.text, at, end, value)))
            at = _skip(self.text, end)
        return found

    @cached_property
    def entries(self) -> dict[str, Member]:
        """Of a repeated key the last counts, as in every runtime."""
        return {member.key: member for member in self.members} if self.is_object else {}

    def find(self, keys: Sequence[str]) -> Member | None:
        member = Member("", self.start, self)
        for key in keys:
            if key not in member.node.entries:
                return None
            member = member.node.entries[key]
        return member


def parse(text: str) -> Node:
    value = load(text)
    return Node(text, _skip(text, 0), len(text.rstrip()), value)


def whole(text: str) -> str:
    """With a mark for each half of a character, which JSON can escape but nothing can encode."""
    return SURROGATE.sub("\ufffd", text)


def _skip(text: str, at: int) -> int:
    between = _BETWEEN.match(text, at)
    assert between
    return between.end()
