"""The value of a permission field: one effect, or an effect for each pattern, as `{"git *": allow}`."""

import json
from collections.abc import Mapping

from persona_tui.formats.agents.opencode.rules import EFFECTS
from persona_tui.model.access_rules import ANYTHING
from persona_tui.model.errors import PersonaError
from persona_tui.syntax.yaml_tree import parse


def value_of(effects: Mapping[str, str]) -> str | None:
    """Return the value for a map from patterns to effects, or None if there are none."""
    if not effects:
        return None
    if list(effects) == [ANYTHING]:
        return effects[ANYTHING]
    pairs = [f"{json.dumps(pattern, ensure_ascii=False)}: {effect}" for pattern, effect in effects.items()]
    return "{" + ", ".join(pairs) + "}"


def effects_in(value: str) -> dict[str, str]:
    """Return a value's effect for each pattern, or nothing if the value is not valid."""
    if value in EFFECTS:
        return {ANYTHING: value}
    try:
        node = parse(value)
    except PersonaError:
        return {}
    if node is None or node.kind != "map":
        return {}
    effects = {pattern.text: effect.text for pattern, effect in node.entries()}
    if all(effect in EFFECTS for effect in effects.values()):
        return effects
    return {}
