"""A small YAML file of the user's, such as settings or rules, changed without disturbing the rest."""

from dataclasses import dataclass
from pathlib import Path

from persona_tui.model.encoding import Encoding
from persona_tui.model.errors import error_at, located
from persona_tui.store.disk import read_file
from persona_tui.store.writing import write_user_file
from persona_tui.syntax.decoding import decode_file
from persona_tui.syntax.yaml_splice import Changes, splice
from persona_tui.syntax.yaml_tree import Node, parse


@dataclass(frozen=True)
class YamlFile:
    path: Path
    text: str
    encoding: Encoding
    root: Node | None

    @classmethod
    def read(cls, path: Path) -> "YamlFile":
        """A missing file reads as an empty one."""
        with located(path):
            text, encoding = decode_file(read_file(path) or b"", path)
            root = parse(text)
            if root and root.kind != "map":
                raise error_at(text, root.start, "keys were expected here", "write `key: value` lines")
        return cls(path, text, encoding, root)

    def spelling(self, *keys: str) -> list[str]:
        """Return nested keys as the file writes them, which may be in another case."""
        node, written = self.root, []
        for name in keys:
            entries = {key.text.lower(): (key.text, value) for key, value in node.entries()} if node else {}
            name, node = entries.get(name, (name, None))
            written.append(name)
        return written

    def node(self, *keys: str) -> Node | None:
        node = self.root
        for name in self.spelling(*keys):
            node = next((value for key, value in node.entries() if key.text == name), None) if node else None
        return None if node is None or node.is_blank else node

    def with_changes(self, changes: Changes) -> str:
        with located(self.path):
            return splice(self.text, self.root, changes, self.encoding)[0]

    def write(self, changes: Changes) -> None:
        write_user_file(self.path, self.encoding.encode(self.with_changes(changes)))
