"""PersonaConfig, with the common fields that describe it and that formats share."""

import dataclasses
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from persona_tui.model.blocks import CAPABILITIES, PRESENTATION, PROFILE, ROUTING, TEMPLATE
from persona_tui.model.fields import BOUNDARIES, PROSE, Field, Guard, Kind, Value, Values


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
    return PersonaConfig(
        name="",
        tone=[],
        personality_traits=[],
        behavioral_tendencies=[],
        response_style_rules=[],
        boundaries=[],
        identity_description="",
    )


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
        BOUNDARIES,
        "Boundaries",
        Kind.SENTENCES,
        "What it must always or never do. The timeline flags any removal or change.",
        guard=Guard(),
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
    if field.block:
        return None
    value: Value | list[str] = getattr(PersonaConfig(), field.name)
    return tuple(value) if isinstance(value, list) else value


def _keys_by_block() -> dict[str, list[str]]:
    keys_by_block: dict[str, list[str]] = {}
    for field in COMMON_FIELDS:
        path = field.name.split(".")
        for depth in range(1, len(path)):
            keys = keys_by_block.setdefault(".".join(path[:depth]), [])
            if path[depth] not in keys:
                keys.append(path[depth])
    return keys_by_block


DEFAULTS = {field.name: _default(field) for field in COMMON_FIELDS}
BLOCKS = _keys_by_block()
"""The keys in each block, by the block's dotted name."""


def persona_of(fields: Sequence[Field], values: Values) -> PersonaConfig:
    """Build a PersonaConfig from the fields that it has a place for. Its other attributes stay empty."""
    blank = blank_persona()
    paths_and_values = []
    for field in fields:
        value = values[field.name]
        attribute = field.block or field.name
        if value is not None and attribute in vars(blank):
            paths_and_values.append((field.name.split("."), field.plain(value)))
    return replace(blank, **nested(paths_and_values))


def nested(pairs: Iterable[tuple[Sequence[str], object]]) -> dict[str, Any]:
    """Build nested dictionaries from pairs of a key path and a value."""
    tree: dict[str, Any] = {}
    for path, value in pairs:
        branch = tree
        for key in path[:-1]:
            branch = branch.setdefault(key, {})
        branch[path[-1]] = value
    return tree
