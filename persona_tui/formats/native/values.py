"""One field's value, from its YAML node. Front matter is read by the same rules."""

import re

from persona_tui.formats.native.fields import DEFAULTS
from persona_tui.formats.patch import line_start
from persona_tui.formats.yaml_text.scalars import is_null, typed_text
from persona_tui.formats.yaml_text.tree import Node
from persona_tui.model.errors import InvalidValueError, error_at
from persona_tui.model.fields import Field, Kind, Value, items_in, modes_in, number_in, split_commas


def is_out_of_range(field: Field, node: Node) -> bool:
    """For a node that has been read without error."""
    is_number = (
        field.kind is Kind.LEVEL and field.clamps and not is_null(node) and node.text not in ("", "null")
    )
    return is_number and not 0 <= float(node.text.replace(",", ".")) <= 1


def read_value(text: str, field: Field, node: Node) -> Value:
    if field.kind in (Kind.LINE, Kind.PROSE):
        if node.kind != "scalar":
            raise error_at(text, node.start, f"{field.name} must be text", "put quotes around it")
        if node.is_nothing:
            return None if field.is_optional else ""
        return node.text
    if is_null(node):
        # A bare `toolset:` is someone's emptied list, and must not come to allow every tool.
        return () if field.kind in (Kind.WORDS, Kind.SENTENCES) else DEFAULTS.get(field.name)
    if field.kind is Kind.COUNTER:
        if number := re.fullmatch(r"\s*\+?([0-9]{1,30})(?:\.0*)?\s*", node.text):
            return int(number[1])
        raise error_at(text, node.start, f"{field.name} must be a whole number", f"write `{field.name}: 1`")
    if field.kind in (Kind.WORDS, Kind.SENTENCES):
        return _list(text, field, node)
    try:
        if node.kind == "map" and field.kind is Kind.MODES:
            return modes_in(f"{key.text}: {mode.text}" for key, mode in node.entries())
        if node.kind != "scalar" or field.kind is Kind.MODES:
            raise field.refusal(node.data())
        # A word or a weight that is not allowed is for `check` to report, and spoils nothing else.
        if not field.clamps and (weight := number_in(node.text)) is not None:
            return weight
        return node.text.lower() if field.kind is Kind.CHOICE else field.parse(node.text)
    except InvalidValueError as error:
        raise error_at(text, node.start, error.problem, error.mend) from error


def _list(text: str, field: Field, node: Node) -> tuple[str, ...]:
    if node.kind == "map":
        raise error_at(text, node.start, f"{field.name} must be a list", "start each item with `- `")
    if node.kind == "list":
        return tuple(_item(text, field, item) for item in node.items if not item.is_blank)
    # Lines under the key with no dash are one folded text to YAML, but a list to their author.
    is_under_key = node.is_plain and not text[line_start(text, node.start) : node.start].strip()
    lines = items_in(text[node.start : node.end] if is_under_key and not node.is_alias else node.text)
    return split_commas(",".join(lines)) if field.kind is Kind.WORDS else tuple(lines)


def _item(text: str, field: Field, node: Node) -> str:
    item = typed_text(text, node)
    if item is None:
        raise error_at(
            text, node.start, f"each item of {field.name} must be text", "put it on one line, in quotes"
        )
    return item
