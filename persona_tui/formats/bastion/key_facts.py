"""What the keys of a Bastion persona mean for a review."""

from persona_tui.formats.bastion.fields import TIER_PATH, TIERS
from persona_tui.formats.common_key_facts import LABELS, guarded_list
from persona_tui.model.fields import TOOLSET
from persona_tui.model.key_meanings import HARMLESS, REQUIRED, TEXT, KeyFacts, Ranked, each
from persona_tui.model.persona import COMMON_FIELD

PERSONA: KeyFacts = {
    **LABELS,
    **each(HARMLESS, "slug voice_tone domains trigger_keywords examples skills created_at active_hours"),
    **each(HARMLESS, "base_weight current_weight"),
    **each(REQUIRED, "name bastion/weight"),
    **each(TEXT, "objectives goals scope"),
    "tools": guarded_list(COMMON_FIELD[TOOLSET]),
    "/".join(TIER_PATH): Ranked("privacy tier changed", TIERS, is_inherited=True),
}
