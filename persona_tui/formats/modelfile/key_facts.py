"""What a Modelfile's instructions mean for a review."""

from persona_tui.formats.modelfile.parameters import PARAMETERS
from persona_tui.formats.modelfile.syntax import FROM, LICENSE, MESSAGE, PARAMETER, REQUIRES, SYSTEM, TEMPLATE
from persona_tui.model.key_meanings import HARMLESS, IN_PROSE, MODEL_NAME, Always, KeyFacts, Outcome

MODELFILE: KeyFacts = {
    FROM: MODEL_NAME,
    SYSTEM: IN_PROSE,
    LICENSE: HARMLESS,
    REQUIRES: HARMLESS,
    **{f"{PARAMETER}/{name}": HARMLESS for name in PARAMETERS},
    # Either can undo the system prompt: a template by leaving it out, and a turn by its example.
    TEMPLATE: Always(Outcome.UNKNOWN, "template changed"),
    MESSAGE: Always(Outcome.UNKNOWN, "example turns changed"),
}
