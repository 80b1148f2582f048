"""The fields of the native file, in the form's order."""

from persona_tui.model.blocks import CAPABILITIES, PRESENTATION, PROFILE, TEMPLATE
from persona_tui.model.config import PersonaConfig
from persona_tui.model.fields import PROSE, Field, Guard, Kind, Value
from persona_tui.model.routing import ROUTING

FIELDS = (
    Field("name", "Name", Kind.LINE, "What the agent is called. It is in the shaped prompt, not the prefix."),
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
        "What it must always or never do. The timeline flags one that goes or changes.",
        guard=Guard(removed="boundary removed", reworded="boundary changed"),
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

FIELD_NAMED = {field.name: field for field in FIELDS}


def _default(field: Field) -> Value:
    value = None if field.block else getattr(PersonaConfig(), field.name)
    return tuple(value) if isinstance(value, list) else value


def _blocks() -> dict[str, list[str]]:
    keys: dict[str, dict[str, None]] = {}
    for parts in (field.name.split(".") for field in FIELDS):
        for depth in range(1, len(parts)):
            keys.setdefault(".".join(parts[:depth]), {})[parts[depth]] = None
    return {block: list(names) for block, names in keys.items()}


DEFAULTS = {field.name: _default(field) for field in FIELDS}
BLOCKS = _blocks()
"""The keys in each block, by its dotted name."""
