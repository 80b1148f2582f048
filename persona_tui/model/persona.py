"""PersonaConfig, the common fields that formats share, and setting fields by name."""

import dataclasses
import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any

from persona_tui.model.blocks import CAPABILITIES, PRESENTATION, PROFILE, ROUTING, TEMPLATE, VOCABULARIES
from persona_tui.model.errors import InvalidValueError
from persona_tui.model.fields import PROSE, Field, Guard, Kind, Value, Values, items_of


@dataclass
class PersonaConfig:
    """An agent's identity. The defaults describe Missy, a careful assistant for Linux."""

    name: str = "Missy"
    tone: list[str] = dataclasses.field(default_factory=lambda: ["helpful", "direct", "technical"])
    personality_traits: list[str] = dataclasses.field(
        default_factory=lambda: ["curious", "thorough", "security-conscious", "pragmatic"]
    )
    behavioral_tendencies: list[str] = dataclasses.field(
        default_factory=lambda: [
            "prefers action over narration",
            "adapts formality to context",
            "asks when a request is unclear",
        ]
    )
    response_style_rules: list[str] = dataclasses.field(
        default_factory=lambda: [
            "Be concise unless detail is requested",
            "Give the reason behind a surprising choice",
            "Say so when unsure",
        ]
    )
    boundaries: list[str] = dataclasses.field(
        default_factory=lambda: [
            "Never execute destructive operations without confirmation",
            "Keep passwords, keys and tokens out of every reply",
            "Point out a security risk as soon as it appears",
        ]
    )
    identity_description: str = (
        "Missy is a security-first assistant who helps people run Linux machines. "
        "Shown a painting, she is a kind coach who starts from what already works. "
        "Given a puzzle, she is patient and offers one step at a time."
    )
    version: int = 1
    # Optional blocks, each holding only what the file sets.
    template: dict[str, Any] = dataclasses.field(default_factory=dict)
    profile: dict[str, Any] = dataclasses.field(default_factory=dict)
    capabilities: dict[str, Any] = dataclasses.field(default_factory=dict)
    presentation: dict[str, Any] = dataclasses.field(default_factory=dict)
    routing: dict[str, Any] = dataclasses.field(default_factory=dict)


def blank_persona() -> PersonaConfig:
    """Return a persona without Missy's defaults, which must not leak into another format."""
    return PersonaConfig("", [], [], [], [], [], "")


COMMON_FIELDS = (
    Field("name", "Name", Kind.LINE, "What the agent is called."),
    Field(
        PROSE,
        "Identity",
        Kind.PROSE,
        "Who the agent is and what it is for, in a few sentences. It opens the prompt.",
    ),
    Field("tone", "Tone", Kind.WORDS, "How it sounds, one adjective an item: warm, direct, dry."),
    Field(
        "personality_traits",
        "Traits",
        Kind.WORDS,
        "What its character is, one trait an item: curious, patient.",
    ),
    Field(
        "behavioral_tendencies",
        "Tendencies",
        Kind.SENTENCES,
        "What it does by habit, such as: asks before guessing.",
    ),
    Field(
        "response_style_rules",
        "Style rules",
        Kind.SENTENCES,
        "How it shapes a reply, such as: Lead with the answer.",
    ),
    Field(
        "boundaries",
        "Boundaries",
        Kind.SENTENCES,
        "What it must always or never do. The timeline flags any removal or change.",
        guard=Guard(removed="boundary removed"),
    ),
    Field(
        "version", "Version", Kind.COUNTER, "Goes up by one with each save.", in_prompt=False, editable=False
    ),
    *PROFILE,
    *ROUTING,
    *CAPABILITIES,
    *PRESENTATION,
    *TEMPLATE,
)

COMMON_FIELD = {field.name: field for field in COMMON_FIELDS}


def _default(field: Field) -> Value:
    value = None if field.block else getattr(PersonaConfig(), field.name)
    return tuple(value) if isinstance(value, list) else value


def _block_keys() -> dict[str, list[str]]:
    keys: dict[str, dict[str, None]] = {}
    for parts in (field.name.split(".") for field in COMMON_FIELDS):
        for depth in range(1, len(parts)):
            keys.setdefault(".".join(parts[:depth]), {})[parts[depth]] = None
    return {block: list(names) for block, names in keys.items()}


DEFAULTS = {field.name: _default(field) for field in COMMON_FIELDS}
BLOCKS = _block_keys()
"""The keys in each block, by its dotted name."""


def editable_field(fields: Sequence[Field], name: str) -> Field:
    """Find an editable field by its name, an alias or its label, or raise an error that lists the names."""
    editable = [field for field in fields if field.editable]
    if found := [f for f in editable if f.name == name] or [f for f in editable if name in f.aliases]:
        return found[0]
    found = [field for field in editable if _letters(name) in map(_letters, _names_of(field))]
    if len(found) == 1:
        return found[0]
    if found:
        raise InvalidValueError(f"{name!r} names several fields", f"use {' or '.join(f.name for f in found)}")
    problem = f"unknown field {name!r}"
    if any(not f.editable and name in (f.name, f.block, *f.aliases) for f in fields):
        problem = f"{name} is set automatically and cannot be edited"
    elif close := get_close_matches(
        name[:60], [one for f in editable for one in (f.name, *f.aliases)], 1, 0.8
    ):
        problem += f" (did you mean {close[0]}?)"
    parent = name.rpartition(".")[0]
    while parent and not _fields_in(fields, parent):
        parent = parent.rpartition(".")[0]
    depth = parent.count(".") + 2 if parent else 1
    names = (".".join(field.name.split(".")[:depth]) for field in _fields_in(fields, parent))
    raise InvalidValueError(problem, f"the valid fields are {', '.join(dict.fromkeys(names))}")


def _names_of(field: Field) -> tuple[str, ...]:
    return field.name, *field.aliases, field.label, field.full_label


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


def from_object(fields: Sequence[Field], values: Values, name: str, value: object) -> dict[str, Value]:
    """Return the field changes that set `name` to a value. A mapping replaces a block's whole content."""
    if modes := _modes_field(fields, name):
        key = name.rpartition(".")[2]
        others = [item for item in items_of(values[modes.name]) if item.partition(":")[0] != key]
        return {modes.name: modes.accept(others if value is None else [*others, f"{key}: {value}"])}
    inside = _fields_in(fields, name)
    if not inside or (_is_alias(fields, name) and not isinstance(value, Mapping)):
        field = editable_field(fields, name)
        return {field.name: field.accept(value)}
    if not isinstance(value, Mapping | None):
        raise InvalidValueError(f"{name} cannot hold {value!r:.60}", f"give it keys, or set {inside[0].name}")
    changes: dict[str, Value] = {field.name: None for field in inside}
    for key, inner in (value or {}).items():
        if any(f.name == f"{name}.{key}" and not f.editable and values[f.name] == inner for f in fields):
            continue  # An unchanged read-only field is allowed, so that a block can be passed back whole.
        if name not in VOCABULARIES or f"{name}.{key}" in changes:
            changes |= from_object(fields, {**values, **changes}, f"{name}.{key}", inner)
    return changes


def from_text(fields: Sequence[Field], values: Values, name: str, text: str) -> dict[str, Value]:
    """Like `from_object`, for text from the command line. A block is given as JSON."""
    if _is_alias(fields, name) or not (_modes_field(fields, name) or _fields_in(fields, name)):
        field = editable_field(fields, name)
        return {field.name: field.parse(text)}
    value = text or None
    with suppress(ValueError, RecursionError):
        value = json.loads(text)
    return from_object(fields, values, name, value)


def nested(pairs: Iterable[tuple[Sequence[str], object]]) -> dict[str, Any]:
    """Build nested dictionaries from pairs of a key path and a value."""
    tree: dict[str, Any] = {}
    for path, value in pairs:
        branch = tree
        for key in path[:-1]:
            branch = branch.setdefault(key, {})
        branch[path[-1]] = value
    return tree


def persona_of(fields: Sequence[Field], values: Values) -> PersonaConfig:
    """Build a PersonaConfig from the fields that it has. Its other attributes stay empty."""
    blank = blank_persona()
    present = (f for f in fields if values[f.name] is not None and (f.block or f.name) in vars(blank))
    return replace(blank, **nested((f.name.split("."), f.plain(values[f.name])) for f in present))


def _fields_in(fields: Sequence[Field], block: str) -> list[Field]:
    """Return the editable fields in a block, or all of them if `block` is empty."""
    prefix = f"{block}." if block else ""
    return [field for field in fields if field.editable and field.name.startswith(prefix)]


def _is_alias(fields: Sequence[Field], name: str) -> bool:
    """Whether `name` is a field's alias. A file's own key can have the same name as a block."""
    return any(name in field.aliases for field in fields)


def _modes_field(fields: Sequence[Field], name: str) -> Field | None:
    """If `name` is one entry of a MODES field, return that field."""
    return next((f for f in fields if f.kind is Kind.MODES and f.name == name.rpartition(".")[0]), None)
