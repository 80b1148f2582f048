"""The keys of both shapes of Bastion's SOUL.md: the loader's, and the persona engine's."""

from dataclasses import replace

from persona_tui.formats.front_matter.keys import Key, Spelling, body_field, native, own
from persona_tui.model.fields import TOOLSET, Field, Guard, Kind
from persona_tui.model.routing import BASE_WEIGHT, CREATED_AT, ROUTING

TIER = "privacy_tier"
TIERS = ("local-only", "cloud-ok")
BLOCK = "bastion"
TIER_PATH, WEIGHT_PATH = (BLOCK, TIER), (BLOCK, "weight")

NOTES = {
    "Purpose": "For Bastion. None of it is in the prompt.",
    "Routing": "When this persona answers. Try it in the playground.",
    "Reach": "For Bastion. None of it is in the prompt.",
}


def _routing(field: Field) -> Key:
    path = tuple(field.name.split(".")[1:])
    if field.name == BASE_WEIGHT:
        field = replace(field, aliases=(*field.aliases, "weight", ".".join(WEIGHT_PATH)))
        return Key(field, path, Spelling.NUMBER, twin=WEIGHT_PATH)
    if field.kind is Kind.LEVEL:
        return Key(field, path, Spelling.NUMBER)
    return Key(field, path, Spelling.QUOTED if path[1:] or field.name == CREATED_AT else Spelling.TEXT)


def _own(name: str, kind: Kind, help: str, section: str, editable: bool = True) -> Key:
    return Key(own(name, name.capitalize(), kind, help, section, editable=editable), (name,))


_HEADING = (
    Key(native("name", "name", "What it is called. Of two with one name, Bastion keeps one."), ("name",)),
    _own("description", Kind.LINE, "What it is for. Bastion's router goes by this and the name.", "Core"),
)
KEYS = (
    *_HEADING,
    _own("slug", Kind.LINE, "The name of its folder.", "Purpose", editable=False),
    Key(
        native("tone", "voice_tone", "How it sounds, such as: warm, direct.", section="Purpose"),
        ("voice_tone",),
        Spelling.COMMAS,
        when_empty="",
    ),
    _own("objectives", Kind.SENTENCES, "What it is there to do.", "Purpose"),
    _own("goals", Kind.SENTENCES, "How to tell that it has done so.", "Purpose"),
    _own("scope", Kind.PROSE, "What it may and may not touch.", "Purpose"),
    *map(_routing, ROUTING),
    Key(
        native(
            TOOLSET, "tools", "The tools it may use. On an empty list, ctrl+r switches none and every tool."
        ),
        ("tools",),
        null_is_unset=True,
    ),
    Key(
        own(
            TIER,
            "Privacy",
            Kind.CHOICE,
            "Whether its messages may go to a model in the cloud.",
            "Reach",
            choices=TIERS,
            unset="not set: Bastion skips it",
            aliases=(".".join(TIER_PATH),),
            guard=Guard(added="privacy tier changed"),
        ),
        TIER_PATH,
    ),
)
FIELDS = (
    *(key.field for key in _HEADING),
    body_field("Its whole system prompt. If it is empty, Bastion's base prompt is used."),
    *(key.field for key in KEYS[len(_HEADING) :]),
)
