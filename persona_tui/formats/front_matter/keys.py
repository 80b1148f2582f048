"""How a field is kept under a key of the front matter."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum, auto
from typing import Any

from persona_tui.formats.native.fields import FIELD_NAMED
from persona_tui.formats.native.values import read_value
from persona_tui.formats.patch import Patch
from persona_tui.formats.yaml_text.scalars import Speller, is_null, plain_type, typed_text
from persona_tui.formats.yaml_text.tree import Node
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import PROSE, Field, Kind, Value, items_in

_TYPES = ("int", "float", "bool", "timestamp")


class Spelling(Enum):
    TEXT = auto()
    QUOTED = auto()
    """YAML 1.1 reads a bare `18:00` as 1080."""
    NUMBER = auto()
    AS_BEFORE = auto()
    """A number or a date stays one."""
    COMMAS = auto()
    """A list as one string, unless the file has a YAML list or a string could not hold the items."""


@dataclass(frozen=True)
class Key:
    field: Field
    path: tuple[str, ...]
    spelling: Spelling = Spelling.TEXT
    twin: tuple[str, ...] = ()
    """A second place for the same value, read if the first is absent."""
    null_is_unset: bool = False
    """If not, a key with nothing after it is an empty list."""
    when_empty: str | tuple[()] = ()

    @property
    def paths(self) -> list[tuple[str, ...]]:
        return [path for path in (self.path, self.twin) if path]

    def read(self, text: str, node: Node) -> Value:
        if is_null(node) and (self.null_is_unset or self.field.kind is Kind.LEVEL):
            return None
        if self.spelling is Spelling.COMMAS and node.kind == "scalar" and not is_null(node):
            return _split(node.text)
        if self.field.kind in (Kind.LINE, Kind.PROSE) and node.kind != "scalar" and node.style:
            # `[draft]` and `{{name}}` are text to their author.
            return typed_text(text, node) or read_value(text, self.field, node)
        return read_value(text, self.field, node)

    def change(self, value: Value, old: Node | None) -> Value:
        """What to splice in."""
        if isinstance(value, float):
            return f"{Decimal(repr(value)):f}"  # To YAML 1.1, `1e-05` is text.
        if self.spelling is not Spelling.COMMAS or not isinstance(value, tuple):
            return value
        if (old and old.kind == "list") or _split(joined := ", ".join(value)) != value:
            return value
        return joined or self.when_empty

    def respellings(self, speller: Speller, new: Node, old: Node | None) -> Iterator[Patch]:
        """Splicing writes text as text, with quotes only where it needs them."""
        was_typed = old is not None and all(
            node.is_plain and plain_type(node.text) in _TYPES for node in old.items or [old]
        )
        is_typed = self.spelling is Spelling.NUMBER or (self.spelling is Spelling.AS_BEFORE and was_typed)
        for node in new.items or [new]:
            if self.spelling is Spelling.QUOTED and node.is_plain:
                yield Patch(node.start, node.end, speller.double_quoted(node.text))
            elif is_typed and node.text.isprintable() and plain_type(node.text) in _TYPES:
                yield Patch(node.start, node.end, node.text)


def native(name: str, key: str, help: str, **options: Any) -> Field:
    """A native field as another format holds it."""
    usual: dict[str, Any] = {"optional": True, "in_prompt": False, "aliases": () if key == name else (key,)}
    return replace(FIELD_NAMED[name], help=help, **usual | options)


def own(name: str, label: str, kind: Kind, help: str, section: str = "Core", **options: Any) -> Field:
    return Field(name, label, kind, help, section, in_prompt=False, optional=True, **options)


def body_field(help: str) -> Field:
    return replace(FIELD_NAMED[PROSE], label="Prompt", help=help, roomy=True, aliases=("body",))


def unheld(name: str, reason: str, mend: str) -> PersonaError:
    return PersonaError(f"{name} cannot hold this here, because {reason}", mend)


def _split(text: str) -> tuple[str, ...]:
    """At commas and line ends, but not inside parentheses."""
    joined = ",".join(items_in(text))
    items, start, depth = [], 0, 0
    for sign in re.finditer("[(),]", joined):
        depth = max(0, depth + {"(": 1, ")": -1}.get(sign[0], 0))
        if sign[0] == "," and not depth:
            items.append(joined[start : sign.start()])
            start = sign.end()
    return tuple(item.strip() for item in [*items, joined[start:]] if item.strip())
