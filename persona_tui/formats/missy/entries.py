"""Sorts the entries of a Missy file into those that are fields and those that are not."""

import re
from typing import NamedTuple

from persona_tui.formats.parsed_text import ParsedText
from persona_tui.model.encoding import Encoding
from persona_tui.model.errors import PersonaError, error_at
from persona_tui.model.fields import Value
from persona_tui.model.persona import BLOCKS, COMMON_FIELD, DEFAULTS
from persona_tui.syntax.yaml_scalars import ScalarWriter
from persona_tui.syntax.yaml_tree import Node, repeated_key
from persona_tui.syntax.yaml_values import is_null, read_value

# A file may use `routing` for something else, so a value there that does not fit is only a warning.
_LENIENT_BLOCK = "routing"


class MissyEntry(NamedTuple):
    block: str
    """The dotted name of the block that holds it. Empty at the top level."""
    key: Node
    value: Node


class MissyEntries(ParsedText):
    """What is read from a file. The checks take this, and `ParsedMissy` adds writing to it."""

    def __init__(self, text: str, encoding: Encoding, root: Node | None) -> None:
        if root is None:
            raise error_at(text, 0, "the file is empty", "restore a revision, or `reset` it to the defaults")
        if root.kind != "map":
            raise error_at(text, root.start, "this is not a persona", "write keys, such as `name: Ada`")
        self.text = text
        self.encoding = encoding
        self.root = root
        self.known: dict[str, MissyEntry] = {}
        """Each field and block that is written, by dotted name."""
        self.unknown: list[MissyEntry] = []
        self.unreadable: dict[str, PersonaError] = {}
        self._collect(root, "")

        values = dict(DEFAULTS)
        spans = {}
        for name, entry in self.known.items():
            if name in COMMON_FIELD:
                values[name] = self._read(name, entry.value)
                spans[name] = (entry.key.start, entry.value.end)
        self.values = values
        self.spans = spans
        self.has_alias = root.has_alias
        self.may_refuse = root.has_alias
        self.scalars = ScalarWriter(text, encoding)

    def _collect(self, node: Node, block: str) -> None:
        for key, value in node.entries():
            entry = MissyEntry(block, key, value)
            name = dotted(block, re.sub(r"[- ]", "_", key.text.lower()))
            if "." in key.text or not (name in COMMON_FIELD or name in BLOCKS):
                self.unknown.append(entry)
                continue
            is_bad_block = name in BLOCKS and value.kind != "map" and not is_null(value)
            if is_bad_block and name.startswith(_LENIENT_BLOCK):
                self.unreadable[name] = self._block_error(name, value, "is ignored")
                self.unknown.append(entry)
                continue
            if name in self.known:
                raise repeated_key(self.text, self.known[name].key, key)
            if is_bad_block:
                raise self._block_error(name, value, "must hold keys")
            self.known[name] = entry
            if name in BLOCKS:
                self._collect(value, name)

    def _block_error(self, block: str, node: Node, problem: str) -> PersonaError:
        hint = f"indent keys under it, such as `{BLOCKS[block][0]}:`"
        return error_at(self.text, node.start, f"{block} {problem}", hint)

    def _read(self, name: str, node: Node) -> Value:
        try:
            return read_value(self.text, COMMON_FIELD[name], node)
        except PersonaError as error:
            if not name.startswith(_LENIENT_BLOCK):
                raise
            self.unreadable[name] = error
            return None


def dotted(block: str, key: str) -> str:
    if block:
        return f"{block}.{key}"
    return key
