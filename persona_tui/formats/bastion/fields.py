"""The fields of a Bastion persona, with their keys in its front matter."""

from dataclasses import replace

from persona_tui.formats.body import body_field
from persona_tui.formats.front_matter_keys import Key, Style, common_key, custom_key
from persona_tui.formats.markdown.keys import TONE, TOOLS
from persona_tui.model.blocks import BASE_WEIGHT, CREATED_AT, ROUTING
from persona_tui.model.fields import Field, Guard, Kind

BLOCK = "bastion"
"""The key under which Bastion's loader expects the privacy tier and the weight."""
TIER = "privacy_tier"
TIER_PATH = (BLOCK, TIER)
WEIGHT_PATH = (BLOCK, "weight")
DEFAULT_TIER = "local-only"
TIERS = (DEFAULT_TIER, "cloud-ok")


def _routing_key(field: Field) -> Key:
    path = tuple(field.name.split(".")[1:])
    if field.name == BASE_WEIGHT:
        field = replace(field, aliases=(*field.aliases, "weight", ".".join(WEIGHT_PATH)))
        return Key(field, path, Style.NUMBER, alternate_path=WEIGHT_PATH)
    if field.kind is Kind.LEVEL:
        return Key(field, path, Style.NUMBER)
    is_nested = len(path) > 1
    if is_nested or field.name == CREATED_AT:  # Without quotes, YAML may read these as numbers or dates.
        return Key(field, path, Style.QUOTED)
    return Key(field, path, Style.TEXT)


_ROUTING_KEYS = {field.name: _routing_key(field) for field in ROUTING}
WEIGHT_KEY = _ROUTING_KEYS[BASE_WEIGHT]
_TONE = common_key("tone", "voice_tone", TONE.field.help, Style.COMMAS, section="Purpose")
_TIER = custom_key(
    TIER,
    "Privacy",
    Kind.CHOICE,
    "Whether its messages may go to a model in the cloud.",
    "Access",
    choices=TIERS,
    unset="not set: Bastion skips it",
    aliases=(".".join(TIER_PATH),),
    guard=Guard(added="privacy tier changed"),
)
_ABOVE_BODY = (
    common_key("name", "name", "What it is called. Of two with one name, Bastion keeps one."),
    custom_key(
        "description", "Description", Kind.LINE, "What it is for. Bastion's router goes by this and the name."
    ),
)
_BELOW_BODY = (
    custom_key("slug", "Slug", Kind.LINE, "The name of its folder.", "Purpose", editable=False),
    replace(_TONE, when_empty=""),
    custom_key("objectives", "Objectives", Kind.SENTENCES, "What it is there to do.", "Purpose"),
    custom_key("goals", "Goals", Kind.SENTENCES, "How to tell that it has done so.", "Purpose"),
    custom_key("scope", "Scope", Kind.PROSE, "What it may and may not touch.", "Purpose"),
    *_ROUTING_KEYS.values(),
    replace(TOOLS, style=Style.TEXT, null_is_unset=True),
    replace(_TIER, path=TIER_PATH),
)

KEYS = _ABOVE_BODY + _BELOW_BODY
FIELDS = (
    *(key.field for key in _ABOVE_BODY),
    body_field("Its whole system prompt. If it is empty, Bastion's base prompt is used."),
    *(key.field for key in _BELOW_BODY),
)
