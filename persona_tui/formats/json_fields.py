"""Fields that are kept at known paths in a JSON object."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Self

from persona_tui.formats.parsed_text import ParsedText
from persona_tui.model.encoding import Encoding
from persona_tui.model.errors import InvalidValueError, PersonaError, error_at
from persona_tui.model.fields import Field, Kind, Value, Values, number_in, split_commas
from persona_tui.model.findings import Finding, Fix, utf8_fix
from persona_tui.model.key_data import KeyData, plain_keys
from persona_tui.model.lint_rules import LintRule, Severity
from persona_tui.model.persona import nested
from persona_tui.model.text import quoted, shortened
from persona_tui.syntax.json_splice import Splicer, splice
from persona_tui.syntax.json_tree import SURROGATE, Keys, Member, Node, parse, without_surrogates

_JSON_TYPES = {Kind.LEVEL: float, Kind.SWITCH: bool, Kind.WORDS: list, Kind.SENTENCES: list}
"""The type that each kind of field must have in the file. Any other kind is a string."""
_EMPTY: tuple[object, ...] = (None, "", [], {})


class ParsedJson(ParsedText):
    """A field has a main path, and may have mirrors: other paths at which a file can repeat its value."""

    title: str
    """What to call the text in a sentence."""
    wrong_type_severity: Severity

    def __init__(self, text: str, encoding: Encoding, fields: Sequence[Field]) -> None:
        self.text = text
        self.encoding = encoding
        self.fields = {field.name: field for field in fields}
        self.root = parse(text)
        if not self.root.is_object:
            raise error_at(text, self.root.start, "this is not a persona", "write one object, in `{` and `}`")
        self.paths = self._paths()
        self.objects = self._parent_objects()
        self.copies = {name: self._copies(name) for name in self.paths}
        """Every copy of each field. The first is the one that counts."""
        spans = {}
        for name, copies in self.copies.items():
            if copies:
                spans[name] = (copies[0].start, copies[0].node.end)
        self.spans = spans
        self.values = {field.name: self._value(field) for field in fields}

    def write(self, changes: Values) -> Self:
        accepted = {name: self.fields[name].accept(value) for name, value in changes.items()}
        edits: list[tuple[Keys, object]] = []
        for name, value in accepted.items():
            if name not in self.paths:
                raise InvalidValueError(f"{name} cannot be set in {self.title}", "edit its source instead")
            main, *mirrors = self.paths[name]
            edits.append((main, value))
            edits += [(mirror, value) for mirror in mirrors if self._mirror_at(mirror)]
        result = self.spliced(edits)
        if result.values != {**self.values, **accepted}:
            raise PersonaError("the change would not read back as it was written", "make it in the source")
        return result

    def spliced(self, edits: Sequence[tuple[Keys, object]]) -> Self:
        """Return the text with each value written at its path, parsed again."""
        if not edits:
            return self
        text = splice(self.root, nested(edits), self.encoding)
        return type(self)(text, self.encoding, list(self.fields.values()))

    def key_data(self) -> KeyData:
        return plain_keys(self.root.value)

    def unknown_members(self) -> Iterator[tuple[Keys, Member]]:
        """Yield each member that is not a field, with the path of the object that it is in."""
        known = set(self.objects)
        for paths in self.paths.values():
            known.update(path for path in paths if self._mirror_at(path))
        for parent_path, parent in self.objects.items():
            for key, member in parent.entries.items():
                if (*parent_path, key) not in known:
                    yield parent_path, member

    def findings(self) -> Iterator[Finding]:
        yield from self._encoding_findings()
        for node in self.objects.values():
            yield from self._duplicate_findings(node)
        for name, copies in self.copies.items():
            if copies:
                yield from self._type_findings(self.fields[name], copies[0])

    def rewrite_fix(self, label: str, node: Node, value: object, *, certain: bool) -> Fix:
        return Fix(label, Splicer(self.root, self.encoding).patch(node, value), certain=certain)

    def read_value(self, field: Field, node: Node) -> Value:
        """Return a field's value. A value of the wrong type is read as the text that the file has."""
        if node.value is None:
            return _empty_value(field)
        if field.is_list:
            return _read_list(field, node)
        if field.kind in (Kind.LINE, Kind.PROSE):
            return node.as_text
        try:
            if isinstance(node.value, str):
                return field.parse(node.as_text)
            return field.accept(node.value)
        except InvalidValueError as error:
            raise error_at(self.text, node.start, error.problem, error.hint) from error

    @abstractmethod
    def _paths(self) -> Mapping[str, Sequence[Keys]]:
        """Return the main path of each field that this text can hold, followed by its mirrors' paths."""

    def _value(self, field: Field) -> Value:
        copies = self.copies.get(field.name)
        if not copies:
            return _empty_value(field)
        return self.read_value(field, copies[0].node)

    def _parent_objects(self) -> dict[Keys, Node]:
        """Return the objects on the way to each field's main path."""
        parent_paths = []
        for main, *_ in self.paths.values():
            parent_paths += [main[:depth] for depth in range(len(main))]
        objects = {}
        for path in dict.fromkeys(parent_paths):
            member = self.root.find(path)
            if member is None or member.node.value is None:
                continue
            if not member.node.is_object:
                problem = f"`{member.key}` must hold keys"
                raise error_at(self.text, member.node.start, problem, "write them in `{` and `}`")
            objects[path] = member.node
        return objects

    def _copies(self, name: str) -> list[Member]:
        main, *mirrors = self.paths[name]
        members = [self.root.find(main)]
        members += [self._mirror_at(mirror) for mirror in mirrors]
        return [member for member in members if member]

    def _mirror_at(self, path: Keys) -> Member | None:
        """Return the mirror at a path. An object there is another program's data, not a mirror."""
        member = self.root.find(path)
        if member is None or member.node.is_object:
            return None
        return member

    def _encoding_findings(self) -> Iterator[Finding]:
        if self.encoding.codec != "utf-8":
            problem = f"is {self.encoding.name}"
        elif self.encoding.bom:
            problem = "has a byte-order mark"
        else:
            return
        message = f"the file {problem}, which its runtime refuses or garbles; save it as plain UTF-8"
        yield Finding(LintRule.ENCODING, message, fix=utf8_fix(self.encoding))

    def _duplicate_findings(self, node: Node) -> Iterator[Finding]:
        for member in node.members:
            last = node.entries[member.key]
            if last is not member:
                key = quoted(without_surrogates(member.key))
                line = self.lines.at(last.start)
                message = f"{key} is given again on line {line}, and the last one counts; keep one"
                yield self.finding(LintRule.DUPLICATE_KEY, member.start, message)

    def _type_findings(self, field: Field, member: Member) -> Iterator[Finding]:
        node = member.node
        items = node.value if isinstance(node.value, list) else [node.value]
        if any(isinstance(item, str) and SURROGATE.search(item) for item in items):
            message = f"`{member.key}` holds half of a character, shown as \ufffd; retype or remove it"
            yield self.finding(LintRule.BROKEN_CHARACTER, node.start, message, field.name)
        if _has_right_type(field, node):
            return
        value = self.values[field.name]
        fix = None
        if value is not None:
            fix = self.rewrite_fix("Rewrite it", node, value, certain=_is_clear_rewrite(field, node, value))
        message = f"`{member.key}` cannot be {shortened(node.source)}; give it {field.wanted}"
        yield self.finding(
            LintRule.WRONG_TYPE, node.start, message, field.name, fix, self.wrong_type_severity
        )


def has_content(node: Node) -> bool:
    return node.value not in _EMPTY


def _read_list(field: Field, node: Node) -> tuple[str, ...]:
    if isinstance(node.value, list):
        return tuple(item.node.as_text for item in node.members if item.node.value is not None)
    if field.kind is Kind.WORDS and isinstance(node.value, str):
        return split_commas(node.as_text)
    return (node.as_text,) if node.as_text else ()


def _has_right_type(field: Field, node: Node) -> bool:
    if node.value is None:
        return field.is_optional
    if not isinstance(node.value, _JSON_TYPES.get(field.kind, str)):
        return False
    if isinstance(node.value, list):
        return all(isinstance(item, str) for item in node.value)
    return True


def _is_clear_rewrite(field: Field, node: Node, value: Value) -> bool:
    """Return whether a value of the wrong type can only mean `value`."""
    written = node.value
    if field.kind is Kind.LEVEL:
        return number_in(node.as_text) == value  # Not if it was clamped or rounded.
    if field.is_list and isinstance(written, list):
        return all(type(item) in (str, float) for item in written)
    if isinstance(written, str):
        # Brackets may hold a comma, or a whole list that was encoded twice.
        return not (SURROGATE.search(written) or "[" in written or "(" in written)
    # `false` and 0 may stand for nothing.
    return written is None or (isinstance(written, float) and written != 0 and not field.is_list)


def _empty_value(field: Field) -> Value:
    if field.is_optional:
        return None
    return () if field.is_list else ""
