"""Telling which version of a character card a JSON object is, if it is a card at all."""

import re
from collections.abc import Mapping
from enum import IntEnum
from typing import Any

from persona_tui.model.patterns import lazy_pattern


class CardVersion(IntEnum):
    OLDER = 0
    """The dialect from before V1, with keys such as `char_name`."""
    V1 = 1
    V2 = 2
    V3 = 3


SPECS = {
    CardVersion.V2: {"spec": "chara_card_v2", "spec_version": "2.0"},
    CardVersion.V3: {"spec": "chara_card_v3", "spec_version": "3.0"},
}
"""How a card states its version. Earlier versions do not."""
SPEC_KEYS = tuple(SPECS[CardVersion.V2])

OLDER_KEYS = {
    "name": "char_name",
    "description": "char_persona",
    "scenario": "world_scenario",
    "first_mes": "char_greeting",
    "mes_example": "example_dialogue",
}
"""For each V1 key that the older dialect has, its name there."""

_V1_KEY_SETS = (
    ("name", "first_mes"),
    ("name", "mes_example"),
    ("first_mes", "mes_example"),
    ("name", "description", "personality", "scenario"),
)
"""Only a card has text under all the keys of one of these sets."""
_OLDER_KEY_SETS = tuple(("char_name", key) for key in OLDER_KEYS.values() if key != "char_name")

_SPEC = lazy_pattern(r"chara_card_v([0-9])", re.IGNORECASE)
_CARD_WORDS = lazy_pattern(r'chara_card_v|"(?:first_mes|mes_example|scenario|char_name)"')
# A key whose value is a string. The value is captured only if it names a spec.
_KEY_OF_STRING = lazy_pattern(r'"(\w{1,20})"\s*+:\s*+"(chara_card_v[0-9])?')


def may_be_card(text: str) -> bool:
    """Return whether a text has any of a card's keys. This is far quicker than parsing it."""
    return bool(_CARD_WORDS.search(text))


def version_of(card: Mapping[str, Any]) -> CardVersion | None:
    """Return an object's card version, or None if nothing shows that it is a card."""
    stated = _stated_version(card.get("spec"))
    if stated is not None:
        return stated
    if _has_any_key_set(card, _V1_KEY_SETS):
        return CardVersion.V1
    if _has_any_key_set(card, _OLDER_KEY_SETS):
        return CardVersion.OLDER
    data = card.get("data")
    if isinstance(data, dict) and _has_any_key_set(data, _V1_KEY_SETS):
        return CardVersion.V2
    return None


def version_of_broken(text: str) -> CardVersion | None:
    """Return the card version that the keys in a broken JSON text suggest, if any."""
    outline = {}
    for key, spec in _KEY_OF_STRING.findall(text):
        if spec or key != "spec":
            outline[key] = spec
    return version_of(outline)


def likeliest_version(card: Mapping[str, Any]) -> CardVersion:
    """Return the version of an object that is assumed to be a card."""
    version = version_of(card)
    if version is not None:
        return version
    if "name" in card:
        return CardVersion.V1
    if isinstance(card.get("data"), dict):
        return CardVersion.V2
    if any(key in card for key in OLDER_KEYS.values()):
        return CardVersion.OLDER
    return CardVersion.V1


def _stated_version(spec: object) -> CardVersion | None:
    """Return the known version that is nearest to the one that a `spec` names."""
    if not isinstance(spec, str):
        return None
    match = _SPEC.match(spec)
    if match is None:
        return None
    return CardVersion(min(max(int(match[1]), CardVersion.V1), CardVersion.V3))


def _has_any_key_set(card: Mapping[str, Any], key_sets: tuple[tuple[str, ...], ...]) -> bool:
    text_keys = {key for key, value in card.items() if isinstance(value, str)}
    return any(text_keys.issuperset(keys) for keys in key_sets)
