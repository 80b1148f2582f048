"""A small YAML file of the user's, such as settings or rules. A change leaves the rest of it as it is."""

from pathlib import Path
from typing import NamedTuple

from persona_tui.model.encoding import Encoding
from persona_tui.model.errors import error_at, located
from persona_tui.store.disk import read_file
from persona_tui.store.writing import write_user_file
from persona_tui.syntax.decoding import decode_file
from persona_tui.syntax.encoder import encode_text
from persona_tui.syntax.yaml_splice import Changes, splice
from persona_tui.syntax.yaml_tree import Node, parse

_MAX_DIGITS = 18


class YamlFile(NamedTuple):
    path: Path
    text: str
    encoding: Encoding
    root: Node | None

    @classmethod
    def read(cls, path: Path) -> "YamlFile":
        """A missing file reads as an empty one."""
        return cls.from_bytes(read_file(path) or b"", path)

    @classmethod
    def from_bytes(cls, data: bytes, path: Path) -> "YamlFile":
        with located(path):
            text, encoding = decode_file(data, path)
            root = parse(text)
            if root and root.kind != "map":
                raise error_at(text, root.start, "keys were expected here", "write `key: value` lines")
        return cls(path, text, encoding, root)

    def spelling(self, *keys: str) -> list[str]:
        """Return nested keys, given in lower case, as the file writes them."""
        node = self.root
        spellings = []
        for name in keys:
            entries = node.entries() if node else []
            spelling = name
            node = None
            for key, value in entries:
                if key.text.lower() == name:
                    spelling = key.text
                    node = value
            spellings.append(spelling)
        return spellings

    def node(self, *keys: str) -> Node | None:
        """Return the value under nested keys. None if it is missing or blank."""
        node = self.root
        for name in self.spelling(*keys):
            node = _value_of(node, name)
        if node is None or node.is_blank:
            return None
        return node

    def whole_number(self, name: str, example: int) -> int | None:
        """Return the number under a key, or None if it is not set. An error shows `example`."""
        node = self.node(name)
        if node is None:
            return None
        digits = node.text.replace(",", "").replace("_", "")
        if not digits.isdecimal() or len(digits) > _MAX_DIGITS:
            problem = f"{name} must be a whole number"
            raise error_at(self.text, node.start, problem, f"write `{name}: {example}`")
        return int(digits)

    def with_changes(self, changes: Changes) -> str:
        """Return the text as `write` would leave it."""
        with located(self.path):
            return splice(self.text, self.root, changes, self.encoding)[0]

    def write(self, changes: Changes) -> None:
        write_user_file(self.path, encode_text(self.with_changes(changes), self.encoding))


def _value_of(parent: Node | None, name: str) -> Node | None:
    if parent is None:
        return None
    for key, value in parent.entries():
        if key.text == name:
            return value
    return None
