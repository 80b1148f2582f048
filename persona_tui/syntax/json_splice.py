"""Writing values into JSON text, in the file's own layout. Only their own spans change."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from persona_tui.model.encoding import Encoding
from persona_tui.model.patches import Patch
from persona_tui.model.patterns import lazy_pattern
from persona_tui.syntax.json_tree import Member, Node, parse

Changes = Mapping[str, object]
"""New values by key. None removes the key, a mapping changes the keys inside it, and a Node is copied."""

_MAX_COMPARED_RECORDS = 50
_MARGIN = lazy_pattern(r"\r?\n[ \t]*+\Z")
_SURROGATE_PAIR = r"\\u[dD][89abAB]..\\u[dD][c-fC-F].."
_ESCAPE = lazy_pattern(rf"{_SURROGATE_PAIR}|\\u....|\\.")
_NON_ASCII_ESCAPE = lazy_pattern(r"\\u(?!00[0-7])[0-9a-fA-F]{4}")
_ZERO_PADDED_NUMBER = lazy_pattern(r"-?[0-9]+\.(?P<decimals>[0-9]{0,15}0)")


@dataclass(frozen=True)
class Records:
    """A whole list of objects. Each is written as an edit of the old object that is most like it."""

    items: Sequence[Mapping[str, object]]


class _Piece(NamedTuple):
    """The new source of one member of an object or a list."""

    text: str
    gap: str = ""
    """The comma and whitespace before it in the old text."""


def splice(root: Node, changes: Changes, encoding: Encoding) -> str:
    """Return the whole text with these changes made."""
    changed = Splicer(root, encoding).changed(root, changes, "\n")
    return root.text[: root.start] + changed + root.text[root.end :]


class Splicer:
    """Writes the source of new values. A `margin` is the line break and indent before a value's key."""

    def __init__(self, root: Node, encoding: Encoding) -> None:
        self.text = root.text
        self.encoding = encoding
        self.indent = "  "
        self.colon = ": "
        self.comma = ", "
        if root.members:
            first = root.members[0]
            self.indent = _margin_in(self.text[root.start + 1 : first.start]).lstrip("\r\n")
            self.colon = self.text[first.start : first.node.start].rpartition('"')[2]
            if self.colon.endswith(":"):
                self.comma = ","

    def patch(self, old: Node, value: object) -> Patch:
        return Patch(old.start, old.end, self._value(value, old, "", ()))

    def changed(self, old: Node | None, changes: Changes, margin: str) -> str:
        """Return the source of an object with these changes. Without `old`, the object is new."""
        inner_margin = self._inner_margin(old, margin)
        members = _members_of(old)
        entries = old.entries if old else {}
        neighbours = [member.node for member in members]
        pieces = []
        for member, gap in zip(members, self._gaps(old), strict=True):
            source = member.node.source
            if member.key in changes:
                value = changes[member.key]
                if value is None:
                    continue
                if entries[member.key] is member:  # Of a repeated key, only the last copy is set.
                    source = self._value(value, member.node, inner_margin, neighbours)
            key_source = self.text[member.start : member.node.start]
            pieces.append(_Piece(key_source + source, gap))
        for key, value in changes.items():
            if key not in entries and not _only_removes(value):
                source = self._value(value, None, inner_margin, neighbours)
                pieces.append(_Piece(self._string(key) + self.colon + source))
        return self._enclosed("{}", old, pieces, margin)

    def _value(self, value: object, old: Node | None, margin: str, neighbours: Sequence[Node]) -> str:
        if isinstance(value, Node):
            return value.source
        if isinstance(value, Mapping):
            if old is None or old.is_object:
                return self.changed(old, value, margin)
            if _only_removes(value):
                return old.source
            return self.changed(None, value, margin)
        old_list = old if old and isinstance(old.value, list) else None
        if isinstance(value, Records):
            return self._records(old_list, value, margin)
        if isinstance(value, list | tuple):
            return self._strings(old_list, value, margin)
        return self._scalar(value, old, neighbours)

    def _scalar(self, value: object, old: Node | None, neighbours: Sequence[Node]) -> str:
        if old and type(old.value) is type(value) and old.value == value:
            return old.source
        if isinstance(value, str):
            old_source = old.source if old else ""
            return self._string(value, old_source)
        if isinstance(value, float):
            return _number(value, neighbours)
        return json.dumps(value)

    def _strings(self, old: Node | None, items: Sequence[str], margin: str) -> str:
        """Return the source of a list of strings. One that has only moved keeps its spelling."""
        old_nodes = [member.node for member in _members_of(old)]
        source_by_text = {node.as_text: node.source for node in old_nodes if isinstance(node.value, str)}
        sources = []
        for index, item in enumerate(items):
            old_source = old_nodes[index].source if index < len(old_nodes) else ""
            if old_source and old_nodes[index].value == item:
                sources.append(old_source)
            else:
                sources.append(source_by_text.get(item) or self._string(item, old_source))
        return self._list(old, sources, margin)

    def _records(self, old: Node | None, records: Records, margin: str) -> str:
        unused_by_content: dict[str, list[Node]] = {}
        for member in _members_of(old):
            content = json.dumps(json.loads(member.node.source))
            unused_by_content.setdefault(content, []).append(member.node)

        unchanged_sources = {}
        for index, item in enumerate(records.items):
            if identical := unused_by_content.get(json.dumps(item)):
                unchanged_sources[index] = identical.pop(0).source

        candidates: list[Node] = []
        for nodes in unused_by_content.values():
            candidates += nodes
        candidates = candidates[:_MAX_COMPARED_RECORDS]

        inner_margin = self._inner_margin(old, margin)
        sources = []
        for index, item in enumerate(records.items):
            if index in unchanged_sources:
                sources.append(unchanged_sources[index])
            else:
                most_similar = _take_most_similar(candidates, item)
                sources.append(self.changed(most_similar, _changes_to(most_similar, item), inner_margin))
        return self._list(old, sources, margin)

    def _list(self, old: Node | None, sources: Sequence[str], margin: str) -> str:
        gaps = self._gaps(old)
        pieces = []
        for index, source in enumerate(sources):
            gap = gaps[index] if index < len(gaps) else ""
            pieces.append(_Piece(source, gap))
        return self._enclosed("[]", old, pieces, margin)

    def _string(self, value: str, old_source: str = "") -> str:
        """Return a string's source. A character that `old_source` escapes is escaped in the same way."""
        old_escapes = {}
        for escape in sorted(set(_ESCAPE.findall(old_source))):
            old_escapes[json.loads(f'"{escape}"')] = escape
        spellings = {}
        for character in set(value):
            spellings[ord(character)] = old_escapes.get(character) or self._character(character)
        return f'"{value.translate(spellings)}"'

    def _character(self, character: str) -> str:
        must_escape = False
        if not character.isascii():
            must_escape = self._escapes_non_ascii or not self.encoding.can_hold(character)
        return json.dumps(character, ensure_ascii=must_escape)[1:-1]

    @cached_property
    def _escapes_non_ascii(self) -> bool:
        return self.text.isascii() and bool(_NON_ASCII_ESCAPE.search(self.text))

    def _inner_margin(self, old: Node | None, margin: str) -> str:
        """Return the margin of the members of an object or a list. It is empty if they share a line."""
        if old and old.members:
            return _margin_in(self.text[old.start + 1 : old.members[0].start])
        if margin and self.indent:
            return margin + self.indent
        return ""

    def _gaps(self, old: Node | None) -> list[str]:
        """Return the separator before each member. The first has none."""
        gaps = []
        previous_end = None
        for member in _members_of(old):
            if previous_end is None:
                gaps.append("")
            else:
                gaps.append(self.text[previous_end : member.start])
            previous_end = member.node.end
        return gaps

    def _enclosed(self, brackets: str, old: Node | None, pieces: list[_Piece], margin: str) -> str:
        """Join the pieces between brackets, with the whitespace that `old` had."""
        if not pieces:
            if old and not old.members:
                return old.source
            return brackets
        inner_margin = self._inner_margin(old, margin)
        after_opener = inner_margin
        before_closer = margin if inner_margin else ""
        usual_gap = f",{inner_margin}" if inner_margin else self.comma
        if old and old.members:
            after_opener = self.text[old.start + 1 : old.members[0].start]
            before_closer = self.text[old.members[-1].node.end : old.end - 1]
            usual_gap = self._gaps(old)[-1] or usual_gap
        rest = "".join((piece.gap or usual_gap) + piece.text for piece in pieces[1:])
        return f"{brackets[0]}{after_opener}{pieces[0].text}{rest}{before_closer}{brackets[1]}"


def _members_of(node: Node | None) -> list[Member]:
    return node.members if node else []


def _take_most_similar(candidates: list[Node], item: Mapping[str, object]) -> Node | None:
    """Remove and return the object that has the most values in common with `item`."""

    def shared_values(node: Node) -> int:
        return sum(node.value.get(key) == value for key, value in item.items())

    if not candidates:
        return None
    most_similar = max(candidates, key=shared_values)
    candidates.remove(most_similar)
    return most_similar


def _changes_to(old: Node | None, item: Mapping[str, object]) -> Changes:
    """Return the changes that turn an object into `item`."""
    before = json.loads(old.source) if old else {}
    changes: dict[str, object] = dict.fromkeys(before.keys() - item.keys())
    for key, value in item.items():
        if key in before and json.dumps(before[key]) == json.dumps(value):
            continue
        if _is_text_or_texts(value):
            changes[key] = value
        else:
            # As a Node it is copied as it is. A bare None or mapping would be taken for a change.
            changes[key] = parse(json.dumps(value))
    return changes


def _is_text_or_texts(value: object) -> bool:
    if isinstance(value, list):
        return all(isinstance(item, str) for item in value)
    return isinstance(value, str)


def _margin_in(whitespace: str) -> str:
    match = _MARGIN.search(whitespace)
    return match[0] if match else ""


def _only_removes(change: object) -> bool:
    if isinstance(change, Mapping):
        return bool(change) and all(map(_only_removes, change.values()))
    return change is None


def _number(value: float, neighbours: Iterable[Node]) -> str:
    """Return a number's source, padded with zeros if its neighbours are, as in 1.0 or 0.50."""
    places = 0
    for node in neighbours:
        if padded := _ZERO_PADDED_NUMBER.fullmatch(node.text, node.start, node.end):
            places = max(places, len(padded["decimals"]))
    if round(value, places) == value:
        return f"{value:.{places}f}"
    return repr(value)
