"""The versions of the Character Card, and what each holds."""

import re
from collections.abc import Mapping
from enum import IntEnum
from typing import Any


class Version(IntEnum):
    OLDER = 0
    V1 = 1
    V2 = 2
    V3 = 3


SPECS = {
    Version.V2: {"spec": "chara_card_v2", "spec_version": "2.0"},
    Version.V3: {"spec": "chara_card_v3", "spec_version": "3.0"},
}
SPEC_KEYS = tuple(SPECS[Version.V2])
OLDER_KEYS = {
    "name": "char_name",
    "description": "char_persona",
    "scenario": "world_scenario",
    "first_mes": "char_greeting",
    "mes_example": "example_dialogue",
}
V3_KEYS = (
    "group_only_greetings",
    "nickname",
    "creator_notes_multilingual",
    "source",
    "creation_date",
    "modification_date",
    "assets",
)

_SPEC = re.compile(r"chara_card_v([0-9])", re.IGNORECASE)
_MARK = re.compile(r'chara_card_v|"(?:first_mes|mes_example|scenario|char_name)"')
# Each set of keys, all holding text, is one that only a card has.
_SIGNATURES = {
    Version.V1: (
        ("name", "first_mes"),
        ("name", "mes_example"),
        ("first_mes", "mes_example"),
        ("name", "description", "personality", "scenario"),
    ),
    Version.OLDER: tuple(("char_name", key) for key in OLDER_KEYS.values() if key != "char_name"),
}


def may_be_card(text: str) -> bool:
    """Far quicker than parsing."""
    return bool(_MARK.search(text))


def version_of(card: Mapping[str, Any]) -> Version | None:
    """None if nothing marks it as a card."""
    if isinstance(spec := card.get("spec"), str) and (named := _SPEC.match(spec)):
        return Version(min(max(int(named[1]), Version.V1), Version.V3))
    if flat := _signed(card)[:1]:
        return flat[0]
    return Version.V2 if isinstance(data := card.get("data"), dict) and Version.V1 in _signed(data) else None


def version_of_broken(text: str) -> Version | None:
    """From whatever keys can be made out."""
    pairs = re.findall(r'"(\w{1,20})"\s*+:\s*+"(chara_card_v[0-9])?', text)
    return version_of({key: value for key, value in pairs if value or key != "spec"})


def likeliest_version(card: Mapping[str, Any]) -> Version:
    """For an object that is taken to be a card."""
    if (version := version_of(card)) is not None:
        return version
    if isinstance(card.get("data"), dict) and "name" not in card:
        return Version.V2
    return Version.OLDER if card.keys() & OLDER_KEYS.values() and "name" not in card else Version.V1


def _signed(card: Mapping[str, Any]) -> list[Version]:
    return [
        version
        for version, signatures in _SIGNATURES.items()
        if any(all(isinstance(card.get(key), str) for key in keys) for keys in signatures)
    ]
