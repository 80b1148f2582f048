"""Setting a field, or a whole block, by the name that a user or a program gives."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress

from persona_tui.model.blocks import VOCABULARIES
from persona_tui.model.errors import InvalidValueError
from persona_tui.model.fields import Field, Kind, Value, Values, items_of
from persona_tui.model.suggestions import VERY_LIKELY, did_you_mean, nearest


def editable_field(fields: Sequence[Field], name: str) -> Field:
    """Find an editable field by its name, an alias or its label, or raise an error that lists the names."""
    editable = [field for field in fields if field.editable]
    for field in editable:
        if field.name == name:
            return field
    for field in editable:
        if name in field.aliases:
            return field
    candidates = [field for field in editable if _is_loosely_named(field, name)]
    if not candidates:
        raise _unknown_field_error(fields, name)
    if len(candidates) > 1:
        choices = " or ".join(field.name for field in candidates)
        raise InvalidValueError(f"{name!r} names several fields", f"use {choices}")
    return candidates[0]


def from_object(fields: Sequence[Field], values: Values, name: str, value: object) -> dict[str, Value]:
    """Return the field changes that set `name` to a value. A mapping replaces a block's whole content."""
    if modes_field := _modes_field(fields, name):
        return {modes_field.name: _with_mode(modes_field, values, name.rpartition(".")[2], value)}
    block_fields = _fields_in(fields, name)
    if not block_fields or (_is_alias(fields, name) and not isinstance(value, Mapping)):
        field = editable_field(fields, name)
        return {field.name: field.accept(value)}
    if not isinstance(value, Mapping | None):
        hint = f"give it keys, or set {block_fields[0].name}"
        raise InvalidValueError(f"{name} cannot hold {value!r:.60}", hint)

    changes: dict[str, Value] = {field.name: None for field in block_fields}
    read_only_names = {field.name for field in fields if not field.editable}
    for key, inner_value in (value or {}).items():
        inner_name = f"{name}.{key}"
        if inner_name in read_only_names and values[inner_name] == inner_value:
            continue  # An unchanged read-only field is allowed, so that a block can be passed back whole.
        if name in VOCABULARIES and inner_name not in changes:
            continue
        changes |= from_object(fields, {**values, **changes}, inner_name, inner_value)
    return changes


def from_text(fields: Sequence[Field], values: Values, name: str, text: str) -> dict[str, Value]:
    """Like `from_object`, for text from the command line. A block is given as JSON."""
    is_block_or_mode = bool(_fields_in(fields, name) or _modes_field(fields, name))
    if _is_alias(fields, name) or not is_block_or_mode:
        field = editable_field(fields, name)
        return {field.name: field.parse(text)}
    value = text or None
    with suppress(ValueError, RecursionError):
        value = json.loads(text)
    return from_object(fields, values, name, value)


def _is_loosely_named(field: Field, name: str) -> bool:
    """Return whether `name` is one of a field's names or labels, ignoring case and punctuation."""
    names = (field.name, *field.aliases, field.label, field.full_label)
    return _letters(name) in map(_letters, names)


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


def _unknown_field_error(fields: Sequence[Field], name: str) -> InvalidValueError:
    hint = f"the valid fields are {', '.join(_names_beside(fields, name))}"
    editable_names: list[str] = []
    for field in fields:
        if field.editable:
            editable_names += [field.name, *field.aliases]
        elif name in (field.name, field.block, *field.aliases):
            return InvalidValueError(f"{name} is set automatically and cannot be edited", hint)
    problem = f"unknown field {name!r}"
    if meant := nearest(name, editable_names, VERY_LIKELY):
        problem += f" ({did_you_mean(meant)})"
    return InvalidValueError(problem, hint)


def _names_beside(fields: Sequence[Field], name: str) -> list[str]:
    """Return the fields and blocks directly inside the innermost real block of a dotted name."""
    block = name.rpartition(".")[0]
    while block and not _fields_in(fields, block):
        block = block.rpartition(".")[0]
    block_depth = len(block.split(".")) if block else 0
    names = []
    for field in _fields_in(fields, block):
        path = field.name.split(".")
        names.append(".".join(path[: block_depth + 1]))
    return list(dict.fromkeys(names))


def _fields_in(fields: Sequence[Field], block: str) -> list[Field]:
    """Return the editable fields in a block, or all of them if `block` is empty."""
    prefix = f"{block}." if block else ""
    in_block = []
    for field in fields:
        if field.editable and field.name.startswith(prefix):
            in_block.append(field)
    return in_block


def _is_alias(fields: Sequence[Field], name: str) -> bool:
    """Return whether `name` is a field's alias. A file's own key can have the same name as a block."""
    return any(name in field.aliases for field in fields)


def _modes_field(fields: Sequence[Field], name: str) -> Field | None:
    """If `name` is one entry of a MODES field, return that field."""
    parent = name.rpartition(".")[0]
    for field in fields:
        if field.kind is Kind.MODES and field.name == parent:
            return field
    return None


def _with_mode(field: Field, values: Values, key: str, mode: object) -> Value:
    """Return a MODES field's value with one entry set, or removed if `mode` is None."""
    items = [item for item in items_of(values[field.name]) if item.partition(":")[0] != key]
    if mode is not None:
        items.append(f"{key}: {mode}")
    return field.accept(items)
