"""What the keys of a Missy file mean for a review."""

from persona_tui.formats.common_key_facts import guarded_list
from persona_tui.model.fields import MODEL
from persona_tui.model.key_meanings import HARMLESS, IN_PROSE, MODEL_NAME, KeyFacts, Meaning
from persona_tui.model.persona import COMMON_FIELD


def _facts() -> KeyFacts:
    facts: dict[str, Meaning] = {}
    for name, field in COMMON_FIELD.items():
        path = name.replace(".", "/")
        if field.holds_instructions:
            facts[path] = IN_PROSE
        elif field.guard:
            facts[path] = guarded_list(field)
        elif name in (MODEL, "capabilities.provider"):
            facts[path] = MODEL_NAME
        elif field.block != "capabilities":  # Such as the memory's scope.
            facts[path] = HARMLESS
    return facts


PERSONA = _facts()
