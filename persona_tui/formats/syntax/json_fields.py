"""Fields that are kept at known places in a JSON object."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Self

from persona_tui.formats.base import Finding, Fix, ParsedText, Severity, utf8_fix
from persona_tui.formats.syntax.json_splice import Splicer, splice
from persona_tui.formats.syntax.json_tree import SURROGATE, Keys, Member, Node, parse, whole
from persona_tui.formats.text import Encoding, LineNumbers
from persona_tui.model.errors import InvalidValueError, PersonaError, error_at
from persona_tui.model.fields import Field, Kind, Value, Values, number_in, split_commas
from persona_tui.model.persona import nested
from persona_tui.model.text import quoted, shortened

_TYPES = {Kind.LEVEL: float, Kind.SWITCH: bool, Kind.WORDS: list, Kind.SENTENCES: list}
_EMPTY: tuple[object, ...] = (None, "", [], {})


class ParsedJson(ParsedText):
    title: str
    """What to call the text in a sentence."""
    wrong_type: Severity

    def __init__(self, text: str, encoding: Encoding, fields: Sequence[Field]) -> None:
        self.text = text
        self.encoding = encoding
        self.lines = LineNumbers(text)
        self.fields = {field.name: field for field in fields}
        self.root = parse(text)
        if not self.root.is_object:
            raise error_at(text, self.root.start, "this is not a persona", "write one object, in `{` and `}`")
        self.places = self._places()
        self.objects = self._objects()
        self.written = {name: self._written(name) for name in self.places}
        """Each field's copies, the one that counts first."""
        self.spans = {name: (one[0].start, one[0].node.end) for name, one in self.written.items() if one}
        self.values = {field.name: self._value(field) for field in fields}

    @abstractmethod
    def _places(self) -> Mapping[str, Sequence[Keys]]:
        """For each field that this text can hold: its home, then where it may have copies."""

    def write(self, changes: Values) -> Self:
        accepted = {name: self.fields[name].accept(value) for name, value in changes.items()}
        edits: list[tuple[Keys, object]] = []
        for name, value in accepted.items():
            if name not in self.places:
                raise InvalidValueError(f"{name} cannot be set in {self.title}", "edit its source instead")
            home, *copies = self.places[name]
            edits += [(keys, value) for keys in (home, *filter(self._copy_at, copies))]
        reading = self.spliced(edits)
        if reading.values != {**self.values, **accepted}:
            raise PersonaError("the change would not read back as it was written", "make it in the source")
        return reading

    def spliced(self, edits: Sequence[tuple[Keys, object]]) -> Self:
        if not edits:
            return self
        return type(self)(
            splice(self.root, nested(edits), self.encoding), self.encoding, [*self.fields.values()]
        )

    def others(self) -> Iterator[tuple[Keys, Member]]:
        """The entries that are no field, each after the keys of the object that it is in."""
        taken = {keys for places in self.places.values() for keys in places if self._copy_at(keys)}
        taken |= self.objects.keys()
        for keys, node in self.objects.items():
            yield from ((keys, one) for key, one in node.entries.items() if (*keys, key) not in taken)

    def findings(self) -> Iterator[Finding]:
        if self.encoding.codec != "utf-8" or self.encoding.bom:
            what = "has a byte-order mark" if self.encoding.codec == "utf-8" else f"is {self.encoding.name}"
            message = f"the file {what}, which its runtime may refuse or garble; save it as plain UTF-8"
            yield Finding("encoding", message, fix=utf8_fix(self.encoding))
        for node in self.objects.values():
            for member in node.members:
                if (last := node.entries[member.key]) is not member:
                    key, line = quoted(whole(member.key)), self.lines.at(last.start)
                    message = f"{key} is given again on line {line}, and the last one counts; keep one"
                    yield self.finding("duplicate-key", member.start, message)
        for name, copies in self.written.items():
            if copies:
                yield from self._misread(self.fields[name], copies[0])

    def finding(
        self,
        rule: str,
        offset: int,
        message: str,
        field: str | None = None,
        fix: Fix | None = None,
        severity: Severity = "warning",
    ) -> Finding:
        return Finding(rule, message, self.lines.at(offset), field, severity, fix)

    def rewriting(self, label: str, node: Node, value: object, *, certain: bool) -> Fix:
        return Fix(label, Splicer(self.root, self.encoding).patch(node, value), certain=certain)

    def read_value(self, field: Field, node: Node) -> Value:
        """A value of the wrong type reads as its author typed it."""
        if node.value is None:
            return _nothing(field)
        if field.is_list and isinstance(node.value, list):
            return tuple(item.node.wording for item in node.members if item.node.value is not None)
        if field.kind is Kind.WORDS and isinstance(node.value, str):
            return split_commas(node.wording)
        if field.is_list:
            return (node.wording,) if node.wording else ()
        if field.kind in (Kind.LINE, Kind.PROSE):
            return node.wording
        try:
            return field.parse(node.wording) if isinstance(node.value, str) else field.accept(node.value)
        except InvalidValueError as error:
            raise error_at(self.text, node.start, error.problem, error.hint) from error

    def _value(self, field: Field) -> Value:
        copies = self.written.get(field.name)
        return self.read_value(field, copies[0].node) if copies else _nothing(field)

    def _objects(self) -> dict[Keys, Node]:
        """Those that the fields' homes are in."""
        homes = (places[0] for places in self.places.values())
        objects = {}
        for keys in dict.fromkeys(home[:depth] for home in homes for depth in range(len(home))):
            if (found := self.root.find(keys)) and found.node.value is not None:
                if not found.node.is_object:
                    problem = f"`{found.key}` must hold keys"
                    raise error_at(self.text, found.node.start, problem, "write them in `{` and `}`")
                objects[keys] = found.node
        return objects

    def _written(self, name: str) -> list[Member]:
        home, *copies = self.places[name]
        return [member for member in (self.root.find(home), *map(self._copy_at, copies)) if member]

    def _copy_at(self, keys: Keys) -> Member | None:
        """An object under a field's key is some program's own data, and no copy."""
        found = self.root.find(keys)
        return found if found and not found.node.is_object else None

    def _misread(self, field: Field, member: Member) -> Iterator[Finding]:
        node, value = member.node, self.values[field.name]
        items = node.value if isinstance(node.value, list) else [node.value]
        if any(isinstance(item, str) and SURROGATE.search(item) for item in items):
            message = f"`{member.key}` holds half of a character, shown as \ufffd; retype or remove it"
            yield self.finding("broken-character", node.start, message, field.name)
        is_right = isinstance(node.value, _TYPES.get(field.kind, str))
        if is_right and field.is_list:
            is_right = all(isinstance(item, str) for item in items)
        if not is_right and not (node.value is None and field.is_optional):
            is_clear = _is_clear_rewrite(field, node, value)
            fix = None if value is None else self.rewriting("Rewrite it", node, value, certain=is_clear)
            message = f"`{member.key}` cannot be {shortened(node.source)}; give it {field.wanted}"
            yield self.finding("wrong-type", node.start, message, field.name, fix, self.wrong_type)


def holds_something(node: Node) -> bool:
    return node.value not in _EMPTY


def _is_clear_rewrite(field: Field, node: Node, value: Value) -> bool:
    """Return whether a value of the wrong type can only mean `value`."""
    written = node.value
    if field.kind is Kind.LEVEL:
        return number_in(node.wording) == value  # Not if it was clamped or rounded.
    if field.is_list and isinstance(written, list):
        return all(type(item) in (str, float) for item in written)
    if isinstance(written, str):
        # Brackets may hold a comma, or a whole list that was encoded twice.
        return not (SURROGATE.search(written) or "[" in written or "(" in written)
    # `false` and 0 may stand for nothing.
    return written is None or (isinstance(written, float) and written != 0 and not field.is_list)


def _nothing(field: Field) -> Value:
    return None if field.is_optional else () if field.is_list else ""
