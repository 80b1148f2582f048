"""The fields of a Modelfile. Each is the last instruction of its kind."""

from dataclasses import replace

from persona_tui.formats.modelfile.syntax import FROM, SYSTEM
from persona_tui.formats.native.fields import FIELD_NAMED as NATIVE_FIELDS

MODEL, IDENTITY = "capabilities.model", "identity_description"
NAME_OF = {FROM: MODEL, SYSTEM: IDENTITY}

FIELDS = (
    replace(
        NATIVE_FIELDS[MODEL],
        help="FROM: the model that this one is built on, or the path of its weights.",
        section="Core",
        unset="required",
        aliases=(FROM, FROM.lower(), "model"),
    ),
    replace(
        NATIVE_FIELDS[IDENTITY],
        help="SYSTEM: the system prompt, to the letter.",
        unset="the base model's own",
        optional=True,
        roomy=True,
        aliases=(SYSTEM, SYSTEM.lower()),
    ),
)
