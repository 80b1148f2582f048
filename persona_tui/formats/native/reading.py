"""Reading a native file as its author meant it, and writing values back into it."""

import re
from collections.abc import Iterator, Mapping
from textwrap import dedent

from persona_tui.formats.base import Finding
from persona_tui.formats.encoding import TextForm
from persona_tui.formats.native.fields import FIELD_NAMED
from persona_tui.formats.native.quirks import Quirks
from persona_tui.formats.patch import line_end, line_start
from persona_tui.formats.yaml_text.scalars import plain_type, typed_text
from persona_tui.formats.yaml_text.splice import splice
from persona_tui.formats.yaml_text.tree import Node, comments, repeated_key
from persona_tui.model.config import PersonaConfig
from persona_tui.model.errors import PersonaError, error_at
from persona_tui.model.fields import Field, Kind, Value, Values, split_commas, values_of

FILE_NAME = "persona.yaml"
DEFAULTS = values_of(PersonaConfig())
_COMMON_KEYS = {"name", "version"}


class NativeReading:
    def __init__(self, text: str, form: TextForm, root: Node | None) -> None:
        if root is None:
            raise error_at(text, 0, "the file is empty", "restore a revision, or `reset` it to the defaults")
        if root.kind != "map":
            raise error_at(text, root.start, "this is not a persona", "write keys, such as `name: Ada`")
        self.text = text
        self.form = form
        self.root = root
        self.known: dict[str, tuple[Node, Node]] = {}
        self.unknown: list[tuple[Node, Node]] = []
        for key, value in root.entries():
            name = re.sub(r"[- ]", "_", key.text.lower())
            if name in self.known:
                raise repeated_key(text, self.known[name][0], key)
            if name in FIELD_NAMED:
                self.known[name] = key, value
            else:
                self.unknown.append((key, value))
        self.spans = {name: (key.start, value.end) for name, (key, value) in self.known.items()}
        self.values = DEFAULTS | {
            name: self._value(FIELD_NAMED[name], value) for name, (_, value) in self.known.items()
        }
        self.fragile = any(node.is_alias for node in root.walk())

    def write(self, changes: Values) -> "NativeReading":
        keyed = {self.known[name][0].text if name in self.known else name: v for name, v in changes.items()}
        text, root = splice(self.text, self.root, keyed, self.form)
        return NativeReading(text, self.form, root)

    def findings(self) -> Iterator[Finding]:
        return Quirks(self.text, self.form, self.root, self.values).find(self.known, self.unknown)

    def extras(self) -> Mapping[str, str]:
        found = {note: note for _, note in comments(self.text, self.root)}
        for key, value in self.unknown:
            if self.root.style:
                found[f"{key.text}:"] = self.text[key.start : value.end]
            else:
                lines = self.text[line_start(self.text, key.start) : line_end(self.text, value.end)]
                found[f"{key.text}:"] = dedent(lines)
        return found

    def is_persona(self, file_name: str) -> bool:
        return file_name == FILE_NAME or not self.unknown or bool(self.known.keys() - _COMMON_KEYS)

    def _value(self, field: Field, node: Node) -> Value:
        if field.kind is Kind.COUNTER:
            return self._counter(field, node)
        if field.is_list:
            return self._list(field, node)
        if node.kind != "scalar":
            raise self._wrong(node, f"{field.name} must be text", "put quotes around it")
        return "" if node.is_plain and node.text in ("~", "null") else node.text

    def _counter(self, field: Field, node: Node) -> Value:
        if node.is_plain and plain_type(node.text) == "null":
            return DEFAULTS[field.name]
        if number := re.fullmatch(r"\s*\+?([0-9]{1,30})(?:\.0*)?\s*", node.text):
            return int(number[1])
        raise self._wrong(node, f"{field.name} must be a whole number", f"write `{field.name}: 1`")

    def _list(self, field: Field, node: Node) -> tuple[str, ...]:
        if node.kind == "map":
            raise self._wrong(node, f"{field.name} must be a list", "start each item with `- `")
        if node.kind == "list":
            return tuple(self._item(field, item) for item in node.items if not item.is_blank)
        if node.is_plain and plain_type(node.text) == "null":
            return ()
        lines = [line.strip().removeprefix("- ") for line in node.text.split("\n") if line.strip()]
        return split_commas(",".join(lines)) if field.kind is Kind.WORDS else tuple(lines)

    def _item(self, field: Field, node: Node) -> str:
        text = typed_text(self.text, node)
        if text is None:
            mend = "put it on one line, in quotes"
            raise self._wrong(node, f"each item of {field.name} must be text", mend)
        return text

    def _wrong(self, node: Node, problem: str, mend: str) -> PersonaError:
        return error_at(self.text, node.start, problem, mend)
