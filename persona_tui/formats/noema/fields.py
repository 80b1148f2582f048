"""The fields of a Noema personality, and where each is kept."""

from dataclasses import replace

from persona_tui.formats.json_text.tree import Keys
from persona_tui.formats.native.fields import FIELD_NAMED
from persona_tui.model.blocks import PROFILE, VOCABULARIES
from persona_tui.model.fields import PROSE, Field, Kind, Value

SLUG, LISTED_NAME = "slug", "listed_name"


def _place(field: Field) -> Keys:
    keys = tuple(field.name.split(".")[1:])
    return keys if len(keys) > 1 or keys == ("free_text",) else ("identity", *keys)


def _when_absent(field: Field) -> Value:
    """What Noema makes of a missing key, which is not what it gives a new persona."""
    if field.kind is Kind.LEVEL:
        return 0.5 if field.name.startswith(VOCABULARIES) else 0.0
    return False if field.kind is Kind.SWITCH else None


def _aliases(keys: Keys) -> tuple[str, ...]:
    return (".".join(keys), *(keys[1:] if keys[0] == "identity" else ()))


def _mind(name: str, label: str, help: str) -> Field:
    return Field(name, label, Kind.LINE, help, in_prompt=False, editable=False, optional=True)


PLACES: dict[str, Keys] = {
    "name": ("identity", "name"),
    PROSE: ("identity", "description"),
    **{field.name: _place(field) for field in PROFILE},
}
"""Within the personality."""
SEED_PLACES: dict[str, Keys] = {SLUG: ("slug",), LISTED_NAME: ("display_name",)}

_PERSONALITY = (
    replace(
        FIELD_NAMED["name"], help="What the mind is called. The brief uses it if there is no display name."
    ),
    replace(FIELD_NAMED[PROSE], help="Who the mind is and what it is for, in a few sentences."),
    *(replace(field, default=_when_absent(field)) for field in PROFILE),
)
FIELDS = (
    *(replace(f, aliases=_aliases(PLACES[f.name])) for f in _PERSONALITY),
    _mind(SLUG, "Slug", "What Noema knows the mind by."),
    _mind(LISTED_NAME, "Listed as", "What Noema lists the mind as."),
)
