"""What the keys of a Noema personality mean for a review."""

from persona_tui.formats.noema.fields import FIELDS, PERSONALITY_PATHS
from persona_tui.model.key_meanings import HARMLESS, IN_PROSE, KeyFacts, each, under

_PROSE_FIELDS = {field.name for field in FIELDS if field.holds_instructions}
_PERSONALITY: KeyFacts = {
    "/".join(path): IN_PROSE if name in _PROSE_FIELDS else HARMLESS
    for name, path in PERSONALITY_PATHS.items()
}

MIND: KeyFacts = {
    **_PERSONALITY,
    **under("personality", _PERSONALITY),
    **each(HARMLESS, "slug display_name notes change_note"),
}
