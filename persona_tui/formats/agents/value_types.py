"""The type that a runtime sees in a front matter value."""

from enum import StrEnum

from persona_tui.model.patterns import lazy_pattern
from persona_tui.syntax.yaml_tree import Node

_NUMBER = lazy_pattern(r"[-+]?[\d.]*\d")


class ValueType(StrEnum):
    """Each is worded for use in a message."""

    TEXT = "text"
    NUMBER = "a number"
    BOOLEAN = "true or false"


def value_type(node: Node) -> ValueType | None:
    """Return a scalar's type in YAML 1.2, in which `no` and `12:30` are text. A list or map has none."""
    if node.kind != "scalar":
        return None
    if node.is_plain and node.text.lower() in ("true", "false"):
        return ValueType.BOOLEAN
    if node.is_plain and _NUMBER.fullmatch(node.text):
        return ValueType.NUMBER
    return ValueType.TEXT
