"""The fields of a Modelfile. Each is the last instruction of its kind."""

from dataclasses import replace

from persona_tui.formats.modelfile.syntax import FROM, SYSTEM
from persona_tui.formats.native.fields import FIELD_NAMED as NATIVE_FIELDS
from persona_tui.model.fields import MODEL, PROSE

NAME_OF = {FROM: MODEL, SYSTEM: PROSE}

FIELDS = (
    replace(
        NATIVE_FIELDS[MODEL],
        help="FROM: the model that this one is built on, or the path of its weights.",
        section="Core",
        unset="required",
        aliases=(FROM, FROM.lower(), "model"),
    ),
    replace(
        NATIVE_FIELDS[PROSE],
        help="SYSTEM: the system prompt, to the letter.",
        unset="the base model's own",
        optional=True,
        roomy=True,
        aliases=(SYSTEM, SYSTEM.lower()),
    ),
)
