"""The fields of a Codex agent, with the TOML key of each."""

from dataclasses import replace

from persona_tui.formats.agents.keys import DESCRIPTION
from persona_tui.formats.body import body_field
from persona_tui.formats.markdown.keys import PROMPT_SECTION, SETTINGS
from persona_tui.model.fields import MODEL, Field, Guard, Kind
from persona_tui.model.persona import COMMON_FIELD

INSTRUCTIONS = "developer_instructions"
SANDBOX = "sandbox_mode"
READ_ONLY = "read-only"


def _setting(field: Field) -> Field:
    return replace(field, section=SETTINGS, optional=True, in_prompt=False)


_SANDBOX_FIELD = Field(
    SANDBOX,
    "Sandbox",
    Kind.CHOICE,
    "Codex checks this, but applies the parent's. Start the session with `-s read-only`.",
    choices=(READ_ONLY, "workspace-write", "danger-full-access"),
    guard=Guard(added="sandbox changed", unset="sandbox removed", safe=(READ_ONLY,)),
)
FIELDS = (
    _setting(replace(COMMON_FIELD["name"], help="What the main agent calls it by.")),
    replace(DESCRIPTION.field, section=PROMPT_SECTION),
    replace(body_field("Its instructions."), section=PROMPT_SECTION, aliases=(INSTRUCTIONS,)),
    _setting(replace(COMMON_FIELD[MODEL], help="A model's id.", aliases=("model",), unset="the parent's")),
    _setting(Field("model_reasoning_effort", "Effort", Kind.LINE, "Such as low, medium or high.")),
    _setting(_SANDBOX_FIELD),
)
KEY_OF_FIELD = {field.name: field.key for field in FIELDS} | {MODEL: "model"}
FIELD_OF_KEY = {key: name for name, key in KEY_OF_FIELD.items()}
