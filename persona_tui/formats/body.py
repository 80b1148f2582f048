"""The body of an agent's file: one field of prose, which is its whole prompt."""

from dataclasses import replace

from persona_tui.model.fields import PROSE, Field, Values
from persona_tui.model.persona import COMMON_FIELD
from persona_tui.model.prompt import Part, Prompt


def body_field(help: str) -> Field:
    return replace(COMMON_FIELD[PROSE], label="Prompt", help=help, is_long=True, aliases=("body",))


def body_prompt(values: Values) -> Prompt:
    body = str(values[PROSE] or "").strip()
    if not body:
        return Prompt(())
    return Prompt((Part("Prompt", body, PROSE, opens_section=True),))
