"""The fields of a Noema personality, with their paths in its JSON."""

from dataclasses import replace

from persona_tui.model.blocks import PROFILE, VOCABULARIES
from persona_tui.model.fields import PROSE, Field, Kind, Value
from persona_tui.model.persona import COMMON_FIELD
from persona_tui.syntax.json_tree import Keys

SCHEMA = "noema.mind-seed/1"
SLUG = "slug"
LISTED_NAME = "listed_name"
MIDDLE_LEVEL = 0.5


def _path_of(profile_field: Field) -> Keys:
    """Return a profile field's path. Noema keeps those that are in no group under `identity`."""
    path = tuple(profile_field.name.split(".")[1:])
    if len(path) > 1 or path == ("free_text",):
        return path
    return ("identity", *path)


PERSONALITY_PATHS: dict[str, Keys] = {
    "name": ("identity", "name"),
    PROSE: ("identity", "description"),
    **{field.name: _path_of(field) for field in PROFILE},
}
"""Each field's path inside the personality."""
SEED_PATHS: dict[str, Keys] = {SLUG: ("slug",), LISTED_NAME: ("display_name",)}
"""The paths of the fields that only a mind seed has, from its root."""


def _value_if_absent(field: Field) -> Value:
    """Return the value that Noema uses for a missing key. A new persona gets other values."""
    if field.kind is Kind.SWITCH:
        return False
    if field.kind is not Kind.LEVEL:
        return None
    if field.name.startswith(VOCABULARIES):
        return MIDDLE_LEVEL
    return 0.0


def _aliases(path: Keys) -> tuple[str, ...]:
    dotted = ".".join(path)
    if path[0] == "identity":
        return (dotted, path[1])
    return (dotted,)


def _personality_fields() -> list[Field]:
    name_help = "What the mind is called. The prompt uses it if there is no display name."
    fields = [
        replace(COMMON_FIELD["name"], help=name_help),
        replace(COMMON_FIELD[PROSE], help="Who the mind is and what it is for, in a few sentences."),
    ]
    for field in PROFILE:
        fields.append(replace(field, default=_value_if_absent(field)))
    return [replace(field, aliases=_aliases(PERSONALITY_PATHS[field.name])) for field in fields]


def _seed_field(name: str, label: str, help_text: str) -> Field:
    return Field(name, label, Kind.LINE, help_text, in_prompt=False, editable=False, optional=True)


FIELDS = (
    *_personality_fields(),
    _seed_field(SLUG, "Slug", "What Noema knows the mind by."),
    _seed_field(LISTED_NAME, "Listed as", "What Noema lists the mind as."),
)
