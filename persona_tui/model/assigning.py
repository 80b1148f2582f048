"""Giving values to fields by name, and turning the flat values into a PersonaConfig."""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from persona_tui.model.blocks import VOCABULARIES
from persona_tui.model.config import PersonaConfig, blank_persona
from persona_tui.model.errors import InvalidValueError
from persona_tui.model.fields import Field, Kind, Value, Values, items_of


def editable_field(fields: Sequence[Field], name: str) -> Field:
    """By its name or one of its aliases."""
    editable = [field for field in fields if field.editable]
    for field in [f for f in editable if f.name == name] or [f for f in editable if name in f.aliases]:
        return field
    is_kept = any(not f.editable and name in (f.name, f.block, *f.aliases) for f in fields)
    problem = f"{name} is kept up for you and cannot be edited" if is_kept else f"unknown field {name!r}"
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
    if not (inside := _inside(fields, name)) or (_is_alias(fields, name) and not isinstance(value, Mapping)):
        field = editable_field(fields, name)
        return {field.name: field.accept(value)}
    if not isinstance(value, Mapping | None):
        raise InvalidValueError(f"{name} cannot hold {value!r:.60}", f"give it keys, or set {inside[0].name}")
    changes: dict[str, Value] = {field.name: None for field in inside}
    for key, inner in (value or {}).items():
        if any(f.name == f"{name}.{key}" and not f.editable and values[f.name] == inner for f in fields):
            continue  # A block that was read can be given back whole.
        if name not in VOCABULARIES or f"{name}.{key}" in changes:
            changes |= from_object(fields, {**values, **changes}, f"{name}.{key}", inner)
    return changes


def from_text(fields: Sequence[Field], values: Values, name: str, text: str) -> dict[str, Value]:
    """The same, from the command line, where a block is JSON."""
    if _is_alias(fields, name) or not (_modes_of(fields, name) or _inside(fields, name)):
        field = editable_field(fields, name)
        return {field.name: field.parse(text)}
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
    """From the fields that have a native name. What none of them sets is empty."""
    blank = blank_persona()
    present = (f for f in fields if values[f.name] is not None and (f.block or f.name) in vars(blank))
    return replace(blank, **nested((f.name.split("."), f.plain(values[f.name])) for f in present))


def _inside(fields: Sequence[Field], block: str) -> list[Field]:
    return [field for field in fields if field.editable and field.name.startswith(block and f"{block}.")]


def _is_alias(fields: Sequence[Field], name: str) -> bool:
    """A file's own key can be spelt like one of our blocks."""
    return any(name in field.aliases for field in fields)


def _modes_of(fields: Sequence[Field], name: str) -> Field | None:
    """The field of which `name` is one entry."""
    return next((f for f in fields if f.kind is Kind.MODES and f.name == name.rpartition(".")[0]), None)
