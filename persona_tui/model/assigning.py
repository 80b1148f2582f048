"""Giving values to fields by name, and turning the flat values into a PersonaConfig."""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from persona_tui.model.blocks import VOCABULARIES
from persona_tui.model.config import PersonaConfig
from persona_tui.model.errors import InvalidValueError
from persona_tui.model.fields import Field, Kind, Value, Values, items_of


def editable_field(fields: Sequence[Field], name: str) -> Field:
    for field in fields:
        if field.name == name and field.editable:
            return field
    is_kept = any(not field.editable and name in (field.name, field.block) for field in fields)
    problem = f"{name} is set by saving and cannot be edited" if is_kept else f"unknown field {name!r}"
    parent = name.rpartition(".")[0]
    while parent and not _inside(fields, parent):
        parent = parent.rpartition(".")[0]
    depth = parent.count(".") + 2 if parent else 1
    names = (".".join(field.name.split(".")[:depth]) for field in _inside(fields, parent))
    raise InvalidValueError(problem, f"the valid fields are {', '.join(dict.fromkeys(names))}")


def from_object(fields: Sequence[Field], values: Values, name: str, value: object) -> dict[str, Value]:
    """What it changes to give `name` a value. A block takes a mapping, which replaces all that it held."""
    if modes := _modes_of(fields, name):
        key = name.rpartition(".")[2]
        others = [item for item in items_of(values[modes.name]) if item.partition(":")[0] != key]
        return {modes.name: modes.accept(others + ([] if value is None else [f"{key}: {value}"]))}
    if not (inside := _inside(fields, name)):
        return {name: editable_field(fields, name).accept(value)}
    if not isinstance(value, Mapping | None):
        raise InvalidValueError(f"{name} cannot hold {value!r:.60}", f"give it keys, or set {inside[0].name}")
    changes: dict[str, Value] = {field.name: None for field in inside}
    for key, inner in (value or {}).items():
        if name not in VOCABULARIES or f"{name}.{key}" in changes:
            changes |= from_object(fields, {**values, **changes}, f"{name}.{key}", inner)
    return changes


def from_text(fields: Sequence[Field], values: Values, name: str, text: str) -> dict[str, Value]:
    """The same, from the command line, where a block is JSON."""
    if not (_modes_of(fields, name) or _inside(fields, name)):
        return {name: editable_field(fields, name).parse(text)}
    value = text or None
    with suppress(ValueError, RecursionError):
        value = json.loads(text)
    return from_object(fields, values, name, value)


def nested(pairs: Iterable[tuple[Sequence[str], object]]) -> dict[str, Any]:
    tree: dict[str, Any] = {}
    for path, value in pairs:
        branch = tree
        for key in path[:-1]:
            branch = branch.setdefault(key, {})
        branch[path[-1]] = value
    return tree


def persona_of(fields: Sequence[Field], values: Values) -> PersonaConfig:
    present = (field for field in fields if values[field.name] is not None)
    return PersonaConfig(**nested((f.name.split("."), f.plain(values[f.name])) for f in present))


def _inside(fields: Sequence[Field], block: str) -> list[Field]:
    return [field for field in fields if field.editable and field.name.startswith(block and f"{block}.")]


def _modes_of(fields: Sequence[Field], name: str) -> Field | None:
    """The field of which `name` is one entry."""
    return next((f for f in fields if f.kind is Kind.MODES and f.name == name.rpartition(".")[0]), None)
