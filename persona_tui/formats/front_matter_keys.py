"""One key of front matter: the field that it holds, and how its value is read and written."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum, auto
from typing import Any

from persona_tui.model.fields import Field, Kind, Value, items_in, items_of
from persona_tui.model.patches import Patch
from persona_tui.model.persona import COMMON_FIELD
from persona_tui.syntax.yaml_scalars import ScalarWriter, plain_type
from persona_tui.syntax.yaml_tree import Node
from persona_tui.syntax.yaml_values import is_null, read_value, typed_text

KeyPath = tuple[str, ...]

_TYPES_OTHER_THAN_TEXT = ("int", "float", "bool", "timestamp")


class Style(Enum):
    """How a key's value is written."""

    TEXT = auto()
    QUOTED = auto()
    """For a time, as YAML 1.1 reads a bare `18:00` as 1080."""
    BARE = auto()
    """Without quotes, even where YAML needs them, for a runtime that does not read the value as YAML."""
    NUMBER = auto()
    AS_BEFORE = auto()
    """As text, unless the file had a number, a boolean or a date."""
    COMMAS = auto()
    """As one comma-separated string, unless the file has a YAML list or an item has a comma."""
    COMMAS_OR_LIST = auto()
    """Read as COMMAS, but a new value is written as a YAML list."""
    NAMES = auto()
    """As COMMAS, but a space also ends an item, even in a YAML list."""


@dataclass(frozen=True)
class Key:
    field: Field
    path: KeyPath
    style: Style = Style.TEXT
    alternate_path: KeyPath = ()
    """Another key for the same value, which is read if the first is absent."""
    null_is_unset: bool = False
    """Whether a key with no value is unset. Otherwise it is an empty list."""
    when_empty: str | tuple[()] = ()
    """What to write for a comma-separated list with no items."""

    @property
    def paths(self) -> list[KeyPath]:
        return [path for path in (self.path, self.alternate_path) if path]

    def read(self, text: str, node: Node) -> Value:
        if is_null(node) and (self.null_is_unset or self.field.kind is Kind.LEVEL):
            return None
        is_text = node.kind == "scalar" and not is_null(node)
        if self.style is Style.NAMES:
            items = items_in(node.text) if is_text else items_of(read_value(text, self.field, node))
            names: list[str] = []
            for item in items:
                names += split_outside_parentheses(item, ", ")
            return tuple(names)
        if is_text and self.style in (Style.COMMAS, Style.COMMAS_OR_LIST):
            return _split_at_commas(node.text)
        if self.field.kind in (Kind.LINE, Kind.PROSE) and node.kind != "scalar" and node.style:
            # YAML reads `[draft]` as a list and `{{name}}` as a map, but their author means text.
            return typed_text(text, node) or read_value(text, self.field, node)
        return read_value(text, self.field, node)

    def to_splice(self, value: Value, old: Node | None) -> Value:
        """Return the value in the form in which it is spliced in."""
        if isinstance(value, float):
            return f"{Decimal(repr(value)):f}"  # To YAML 1.1, `1e-05` is text.
        if self.style not in (Style.COMMAS, Style.NAMES) or not isinstance(value, tuple):
            return value
        if old and old.kind == "list":
            return value
        joined = ", ".join(value)
        if _split_at_commas(joined) != value:  # An item has a comma of its own.
            return value
        return joined or self.when_empty

    def style_patches(self, scalars: ScalarWriter, new: Node, old: Node | None) -> Iterator[Patch]:
        """Yield the patches that add or remove quotes after splicing, which writes every string as text."""
        is_typed = self.style is Style.NUMBER
        if self.style is Style.AS_BEFORE and old is not None:
            is_typed = all(node.is_plain and _is_typed(node.text) for node in old.items or [old])
        was_bare = old is not None and old.is_plain and not old.is_blank
        for node in new.items or [new]:
            stays_bare = was_bare and node.text[:1].isalpha()  # Such as a time zone.
            needs_no_quotes = self.style is Style.BARE or (is_typed and _is_typed(node.text))
            if self.style is Style.QUOTED and node.is_plain and not stays_bare:
                yield Patch(node.start, node.end, scalars.double_quoted(node.text))
            elif needs_no_quotes and node.text and node.text.isprintable():
                yield Patch(node.start, node.end, node.text)


def common_key(name: str, key: str, help: str, style: Style = Style.TEXT, **options: Any) -> Key:
    """Return the key that holds the common field `name`. The options override the field's attributes."""
    aliases = () if key == name else (key,)
    attributes: dict[str, Any] = {"help": help, "optional": True, "in_prompt": False, "aliases": aliases}
    attributes.update(options)
    return Key(replace(COMMON_FIELD[name], **attributes), (key,), style)


def custom_key(name: str, label: str, kind: Kind, help: str, section: str = "Core", **options: Any) -> Key:
    """Return a key that holds a field of the same name, which only this format has."""
    style = options.pop("style", Style.TEXT)
    field = Field(name, label, kind, help, section, in_prompt=False, optional=True, **options)
    return Key(field, (name,), style)


def split_outside_parentheses(text: str, separators: str) -> tuple[str, ...]:
    """Split at each of these characters, so that `Read, Bash(a, b)` has two items. Drop empty items."""
    items = []
    start = 0
    depth = 0
    for match in re.finditer(f"[(){separators}]", text):
        if match[0] == "(":
            depth += 1
        elif match[0] == ")":
            depth = max(0, depth - 1)
        elif depth == 0:
            items.append(text[start : match.start()].strip())
            start = match.end()
    items.append(text[start:].strip())
    return tuple(item for item in items if item)


def _split_at_commas(text: str) -> tuple[str, ...]:
    return split_outside_parentheses(",".join(items_in(text)), ",")


def _is_typed(text: str) -> bool:
    """Return whether YAML reads this text, without quotes, as a number, a boolean or a date."""
    return plain_type(text) in _TYPES_OTHER_THAN_TEXT
