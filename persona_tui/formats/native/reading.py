"""Reading a native file as its author meant it, and writing values back into it."""

import re
from collections.abc import Iterator, Mapping
from textwrap import dedent

from persona_tui.formats.base import Finding, Reading
from persona_tui.formats.encoding import TextForm
from persona_tui.formats.native.fields import BLOCKS, DEFAULTS, FIELD_NAMED
from persona_tui.formats.native.values import is_out_of_range, read_value
from persona_tui.formats.patch import line_end, line_start
from persona_tui.formats.yaml_text.scalars import is_null
from persona_tui.formats.yaml_text.splice import splice
from persona_tui.formats.yaml_text.tree import Node, comments, repeated_key
from persona_tui.model.assigning import nested
from persona_tui.model.blocks import VOCABULARIES
from persona_tui.model.errors import PersonaError, error_at
from persona_tui.model.fields import Kind, Value, Values

# Files had a `routing` key of their own before it was a block, so what does not fit there spoils nothing.
_LENIENT = "routing"


class NativeReading(Reading):
    def __init__(self, text: str, form: TextForm, root: Node | None) -> None:
        if root is None:
            raise error_at(text, 0, "the file is empty", "restore a revision, or `reset` it to the defaults")
        if root.kind != "map":
            raise error_at(text, root.start, "this is not a persona", "write keys, such as `name: Ada`")
        self.text = text
        self.form = form
        self.root = root
        self.known: dict[str, tuple[Node, Node]] = {}
        """The key and value of each field and block that is written, by dotted name."""
        self.unknown: list[tuple[str, Node, Node]] = []
        """Each other key and its value, after the block that it is in."""
        self.unread: dict[str, PersonaError] = {}
        self._collect(root, "")
        written = {name: pair for name, pair in self.known.items() if name in FIELD_NAMED}
        self.spans = {name: (key.start, value.end) for name, (key, value) in written.items()}
        self.values = DEFAULTS | {name: self._value(name, value) for name, (_, value) in written.items()}
        self.fragile = any(node.is_alias for node in root.walk())

    def _value(self, name: str, node: Node) -> Value:
        try:
            return read_value(self.text, FIELD_NAMED[name], node)
        except PersonaError as error:
            if not name.startswith(_LENIENT):
                raise
            self.unread[name] = error
            return None

    def _collect(self, node: Node, block: str) -> None:
        for key, value in node.entries():
            name = f"{block}.".lstrip(".") + re.sub(r"[- ]", "_", key.text.lower())
            if "." in key.text or not (name in FIELD_NAMED or name in BLOCKS):
                self.unknown.append((block, key, value))
                continue
            if name in BLOCKS and name.startswith(_LENIENT) and value.kind != "map" and not is_null(value):
                self.unread[name] = error_at(self.text, value.start, f"{name} is ignored", _indent_mend(name))
                self.unknown.append((block, key, value))
                continue
            if name in self.known:
                raise repeated_key(self.text, self.known[name][0], key)
            self.known[name] = key, value
            if name in BLOCKS and value.kind == "map":
                self._collect(value, name)
            elif name in BLOCKS and not is_null(value):
                raise error_at(self.text, value.start, f"{name} must hold keys", _indent_mend(name))

    def write(self, changes: Values) -> "NativeReading":
        return self._spliced(
            [(self._keys(name), self._change(name, value)) for name, value in changes.items()]
        )

    def normalised(self) -> tuple["NativeReading", list[str]]:
        changes: list[tuple[list[str], object]] = []
        steps = []
        for name in self.spans:
            if is_out_of_range(FIELD_NAMED[name], node := self.known[name][1]):
                changes.append((self._keys(name), self.values[name]))
                steps.append(f"clamped {name} from {node.text} to {self.values[name]}")
        for block, key, value in self.unknown:
            if block in VOCABULARIES:
                changes.append(([*self._keys(block), key.text], None))
                steps.append(f"dropped the unknown {block}.{key.text} ({value.text})")
        return self._spliced(changes) if changes else self, steps

    def findings(self) -> Iterator[Finding]:
        from persona_tui.formats.native.quirks import Quirks  # Late, as `show` and `prompt` check nothing.

        for name, error in self.unread.items():
            yield Finding("ignored-value", error.message, error.line or 1, name)
        unknown = [one for one in self.unknown if f"{one[0]}.{one[1].text}".lstrip(".") not in self.unread]
        yield from Quirks(self.text, self.form, self.root, self.values).find(self.known, unknown)

    def extras(self) -> Mapping[str, str]:
        found = {note: note for _, note in comments(self.text, self.root)}
        # Missy erases our blocks too. Their fields are values, so they need no source here.
        found |= {f"{name}:": "" for name in self.known if name in BLOCKS and "." not in name}
        for key, value in ((key, value) for block, key, value in self.unknown if not block):
            if self.root.style:
                found[f"{key.text}:"] = self.text[key.start : value.end]
            else:
                lines = self.text[line_start(self.text, key.start) : line_end(self.text, value.end)]
                found[f"{key.text}:"] = dedent(lines)
        return found

    def _spliced(self, changes: list[tuple[list[str], object]]) -> "NativeReading":
        text, root = splice(self.text, self.root, nested(changes), self.form)
        return NativeReading(text, self.form, root)

    def _keys(self, name: str) -> list[str]:
        """A dotted name as the file spells its keys."""
        parts = name.split(".")
        names = (".".join(parts[: depth + 1]) for depth in range(len(parts)))
        return [self.known[n][0].text if n in self.known else n.rpartition(".")[2] for n in names]

    def _change(self, name: str, value: Value) -> object:
        field = FIELD_NAMED[name]
        if field.kind is not Kind.MODES or value is None:
            return value
        old, new = (field.plain(side or ()) for side in (self.values[name], value))
        assert isinstance(old, dict) and isinstance(new, dict)
        return {key: new.get(key) for key in old | new if old.get(key) != new.get(key)}


def _indent_mend(block: str) -> str:
    return f"indent keys under it, such as `{BLOCKS[block][0]}:`"
