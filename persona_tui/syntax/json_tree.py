"""Parsing JSON with positions, and changing its values in place."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, NoReturn

from persona_tui.model.encoding import Encoding
from persona_tui.model.errors import LimitError, PersonaError, error_at
from persona_tui.model.limits import MAX_NESTING, nesting_error
from persona_tui.model.patches import Patch
from persona_tui.syntax.pasting import FENCE, ODD_SPACE, odd_space_error

# Parsing

Keys = tuple[str, ...]
"""The path from the root to a value."""

SURROGATE = re.compile("[\ud800-\udfff]")
_TOKEN = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?|[\[\]{}]|NaN|-?Infinity', re.DOTALL)
_STRING = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?', re.DOTALL)
_MAX_VALUES = 1_000_000
MAX_PREAMBLE = 2_000
_BETWEEN = re.compile(r"[\s,:]*")
OPENS_OBJECT = re.compile(r"[\s\ufeff]*+\{")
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
    value = load_value(text)
    return Node(text, _skip(text, 0), len(text.rstrip()), value)


def without_surrogates(text: str) -> str:
    """Replace each lone surrogate, which JSON can escape but no encoding can hold."""
    return SURROGATE.sub("\ufffd", text)


def _skip(text: str, at: int) -> int:
    between = _BETWEEN.match(text, at)
    assert between
    return between.end()


def _refuse_constant(constant: str) -> NoReturn:
    raise ValueError(constant)


# Integers are read as floats, since `int` refuses a very long number.
_DECODER = json.JSONDecoder(parse_int=float, parse_constant=_refuse_constant)


def _check_value_count(text: str) -> None:
    """A value of three bytes takes a hundred in memory, so the limit on bytes is not enough."""
    if _separator_count(text) <= _MAX_VALUES:
        return
    # Only now is it worth the time to leave out the commas within strings.
    outside_strings, string_count = _STRING.subn("", text, count=2 * _MAX_VALUES)
    if string_count == 2 * _MAX_VALUES or _separator_count(outside_strings) > _MAX_VALUES:
        raise LimitError(f"the file is over the limit of {_MAX_VALUES:,} values", "shorten it")


def _separator_count(text: str) -> int:
    return text.count(",") + text.count("[") + text.count("{")


def load_value(text: str) -> Any:
    _check_value_count(text)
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
    is_outside_json = not before or error.msg == "Extra data"
    if is_outside_json and (fence := FENCE.search(text)):
        hint = "delete both fence lines, and any text outside them"
        return error_at(text, fence.start(), "a Markdown code fence is not JSON", hint)
    if ODD_SPACE.match(found):
        return odd_space_error(text, at, "JSON")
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
    return nesting_error(text, at)


# Changing values

Changes = Mapping[str, object]
"""New values by key. None removes the key, a mapping changes the keys inside it, and a Node is copied."""

_MAX_COMPARED = 50
_MARGIN = re.compile(r"\r?\n[ \t]*+\Z")
_ESCAPE = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.")
_BEYOND_ASCII = re.compile(r"\\u(?!00[0-7])[0-9a-fA-F]{4}")
_PADDED = re.compile(r"-?[0-9]+\.([0-9]{0,15}0)")


@dataclass(frozen=True)
class Records:
    """A whole list of objects. Each keeps what it can of the source of the old one that is most like it."""

    items: Sequence[Mapping[str, object]]


class _Piece(NamedTuple):
    text: str
    gap: str = ""
    """The comma and whitespace before it in the old text."""


def splice(root: Node, changes: Changes, encoding: Encoding) -> str:
    changed = Splicer(root, encoding).changed(root, changes, "\n")
    return root.text[: root.start] + changed + root.text[root.end :]


class Splicer:
    """Writes values in the file's own layout. A `margin` is the line break and indent before a key."""

    def __init__(self, root: Node, encoding: Encoding) -> None:
        self.text = root.text
        self.encoding = encoding
        self.indent, self.colon, self.comma = "  ", ": ", ", "
        if root.members:
            _, start, value = root.members[0]
            self.indent = _margin(self.text[root.start + 1 : start]).lstrip("\r\n")
            self.colon = self.text[start : value.start].rpartition('"')[2]
            self.comma = "," if self.colon.endswith(":") else ", "

    def patch(self, old: Node, value: object) -> Patch:
        return Patch(old.start, old.end, self._value(value, old, "", ()))

    def changed(self, old: Node | None, changes: Changes, margin: str) -> str:
        inner = self._inner_margin(old, margin)
        members, entries = (old.members, old.entries) if old else ([], {})
        neighbours = [member.node for member in members]
        pieces = []
        for member, gap in zip(members, self._gaps(old), strict=True):
            key, start, node = member
            if key in changes and changes[key] is None:
                continue
            is_changed = key in changes and entries[key] is member
            source = self._value(changes[key], node, inner, neighbours) if is_changed else node.source
            pieces.append(_Piece(self.text[start : node.start] + source, gap))
        for key, value in changes.items():
            if key not in entries and not _only_removes(value):
                source = self._value(value, None, inner, neighbours)
                pieces.append(_Piece(self._string(key) + self.colon + source))
        return self._enclosed("{}", old, pieces, margin)

    def _list(self, old: Node | None, items: Sequence[str], margin: str) -> str:
        nodes = [member.node for member in old.members] if old else []
        kept = {node.as_text: node.source for node in nodes if isinstance(node.value, str)}
        gaps = self._gaps(old)
        pieces = []
        for index, item in enumerate(items):
            was, gap = (nodes[index].source, gaps[index]) if index < len(nodes) else ("", "")
            if was and nodes[index].value == item:
                pieces.append(_Piece(was, gap))
            else:
                pieces.append(_Piece(kept.get(item) or self._string(item, was), gap))
        return self._enclosed("[]", old, pieces, margin)

    def _records(self, old: Node | None, records: Records, margin: str) -> str:
        unused: dict[str, list[Node]] = {}
        for member in old.members if old else []:
            unused.setdefault(json.dumps(json.loads(member.node.source)), []).append(member.node)
        same = [nodes.pop(0) if (nodes := unused.get(json.dumps(item))) else None for item in records.items]
        edited = [node for nodes in unused.values() for node in nodes][:_MAX_COMPARED]
        inner, gaps = self._inner_margin(old, margin), self._gaps(old)
        pieces = []
        for index, (item, node) in enumerate(zip(records.items, same, strict=True)):
            source = node.source if node else self._record(item, edited, inner)
            pieces.append(_Piece(source, gaps[index] if index < len(gaps) else ""))
        return self._enclosed("[]", old, pieces, margin)

    def _record(self, item: Mapping[str, object], candidates: list[Node], margin: str) -> str:
        """Return an object's source, as changes to the most similar candidate, which is then used up."""
        old = max(
            candidates, key=lambda node: sum(node.value.get(k) == v for k, v in item.items()), default=None
        )
        before = json.loads(old.source) if old else {}
        changes: dict[str, object] = dict.fromkeys(before.keys() - item.keys())
        for key, value in item.items():
            if key not in before or json.dumps(before[key]) != json.dumps(value):
                is_text = isinstance(value, str) or (
                    isinstance(value, list) and all(isinstance(one, str) for one in value)
                )
                changes[key] = value if is_text else parse(json.dumps(value))
        if old:
            candidates.remove(old)
        return self.changed(old, changes, margin)

    def _value(self, value: object, old: Node | None, margin: str, neighbours: Sequence[Node]) -> str:
        if isinstance(value, Node):
            return value.source
        if isinstance(value, Records):
            return self._records(old if old and isinstance(old.value, list) else None, value, margin)
        if isinstance(value, Mapping):
            if old and not old.is_object:
                return old.source if _only_removes(value) else self.changed(None, value, margin)
            return self.changed(old, value, margin)
        if isinstance(value, list | tuple):
            return self._list(old if old and isinstance(old.value, list) else None, value, margin)
        if old and type(old.value) is type(value) and old.value == value:
            return old.source
        if isinstance(value, str):
            return self._string(value, old.source if old else "")
        return _number(value, neighbours) if isinstance(value, float) else json.dumps(value)

    def _string(self, value: str, old_source: str = "") -> str:
        """Return a string's source. A character that `old_source` escapes is escaped in the same way."""
        escapes = {json.loads(f'"{escape}"'): escape for escape in sorted(set(_ESCAPE.findall(old_source)))}
        table = {ord(letter): escapes.get(letter) or self._letter(letter) for letter in set(value)}
        return f'"{value.translate(table)}"'

    def _letter(self, letter: str) -> str:
        must_escape = not letter.isascii() and (self._escapes_non_ascii or not self.encoding.can_hold(letter))
        return json.dumps(letter, ensure_ascii=must_escape)[1:-1]

    @cached_property
    def _escapes_non_ascii(self) -> bool:
        return self.text.isascii() and bool(_BEYOND_ASCII.search(self.text))

    def _inner_margin(self, old: Node | None, margin: str) -> str:
        if old and old.members:
            return _margin(self.text[old.start + 1 : old.members[0].start])
        return margin + self.indent if margin and self.indent else ""

    def _gaps(self, old: Node | None) -> list[str]:
        """Return the separator before each member. The first has none."""
        members = old.members if old else []
        return [self.text[members[n - 1].node.end : one.start] if n else "" for n, one in enumerate(members)]

    def _enclosed(self, brackets: str, old: Node | None, pieces: list[_Piece], margin: str) -> str:
        if not pieces:
            return old.source if old and not old.members else brackets
        inner = self._inner_margin(old, margin)
        head, tail, usual = (inner, margin, f",{inner}") if inner else ("", "", self.comma)
        if old and old.members:
            head = self.text[old.start + 1 : old.members[0].start]
            tail = self.text[old.members[-1].node.end : old.end - 1]
            usual = self._gaps(old)[-1] or usual
        rest = "".join((piece.gap or usual) + piece.text for piece in pieces[1:])
        return f"{brackets[0]}{head}{pieces[0].text}{rest}{tail}{brackets[1]}"


def _margin(space: str) -> str:
    found = _MARGIN.search(space)
    return found[0] if found else ""


def _only_removes(change: object) -> bool:
    if isinstance(change, Mapping):
        return bool(change) and all(map(_only_removes, change.values()))
    return change is None


def _number(value: float, neighbours: Iterable[Node]) -> str:
    """Return a number's source, padded with zeros if its neighbours are, as in 1.0 or 0.50."""
    padded = (_PADDED.fullmatch(node.text, node.start, node.end) for node in neighbours)
    places = max((len(found[1]) for found in padded if found), default=0)
    return f"{value:.{places}f}" if round(value, places) == value else repr(value)
