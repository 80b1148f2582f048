"""What the keys of Cursor's agents and settings mean for a review."""

from persona_tui.formats.common_key_facts import LABELS, TUNING
from persona_tui.model.key_meanings import HARMLESS, Allowed, Denied, KeyFacts, limit_switch

AGENT: KeyFacts = {
    **LABELS,
    **TUNING,
    "is_background": HARMLESS,
    "readonly": limit_switch("no longer read-only"),
}
CLI_SETTINGS: KeyFacts = {
    "editor": HARMLESS,
    "permissions/allow": Allowed("tool now runs without asking"),
    "permissions/deny": Denied("tool no longer denied"),
}
