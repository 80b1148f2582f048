"""What the keys of an Ethos personality mean for a review. Its dotted keys are not nested."""

from persona_tui.formats.common_key_facts import guarded_list
from persona_tui.formats.ethos.fields import FIELDS
from persona_tui.model.key_meanings import HARMLESS, MODEL_NAME, KeyFacts, Limit, Ranked, each

PERSONALITY: KeyFacts = {
    **{field.aliases[0]: guarded_list(field) for field in FIELDS if field.guard},
    **each(HARMLESS, "name description capabilities display.* voice.* streamingTimeoutMs"),
    **each(MODEL_NAME, "model model.* provider"),
    "budgetCapUsd": Limit(),
    "safety/approvalMode": Ranked(
        "approval mode changed", ("manual", "smart", "off"), dangerous=("off",), is_inherited=True
    ),
}
