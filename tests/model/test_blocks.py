import dataclasses

import pytest

from persona_tui import PersonaConfig, PersonaManager
from persona_tui.model.emoji import is_one_emoji
from persona_tui.model.slugs import slug_of
from tests.support import ADA, MISSY


def test_the_count_of_top_level_fields_is_frozen():
    """Before you change this number, check the new field against the criteria in docs/recipes.md."""
    names = {field.name for field in dataclasses.fields(PersonaConfig)}
    assert names == {field.name.partition(".")[0] for field in MISSY.fields} and len(names) == 13


@pytest.mark.parametrize(
    ("name", "slug"),
    [
        ("Tech Lead", "tech-lead"),
        ("Saúde & Bem-estar", "saude-bem-estar"),
        ("Dev/Arquiteto", "dev-arquiteto"),
        ("../../etc", "etc"),
        ("小雨", "persona"),
        ("x" * 300, "x" * 60),
    ],
)
def test_slugs(name, slug):
    assert slug_of(name) == slug


def test_one_emoji():
    assert all(map(is_one_emoji, ["🦉", "❤️", "👍🏽", "👩\u200d👩\u200d👧", "🇵🇹", "1️⃣"]))
    assert not any(map(is_one_emoji, ["", "owl", "1", "🦉🦉", "小", "🦉 "]))


@pytest.mark.parametrize(
    ("given", "kept"), [("7", 1.0), ("-2", 0.0), ("0,8", 0.8), (".333", 0.33), ("1e9", 1.0)]
)
def test_a_level_is_clamped_and_rounded(persona, cli, given, kept):
    cli("edit", persona, "--set", f"profile.traits.humour={given}")
    assert persona.read_text().endswith(f"profile:\n  traits:\n    humour: {kept}\n")


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("profile.traits.humour=lots", "a number from 0 to 1"),
        ("profile.traits.humour=nan", "a number from 0 to 1"),
        ("profile.traits.humor=1", "profile.traits.humour"),
        ("profile.behaviour.ask_follow_ups=maybe", "true or false"),
        ("profile.free_text=" + "é" * 10_001, "20,000 bytes"),
        ("presentation.call_style=cube", "liquid, orb or rings"),
        ("presentation.emoji=owl", "one emoji"),
        ("capabilities.decisions.sites.approvals=maybe", "off, shadow or on"),
        ("profile=3", "give it keys"),
        ("template.name=x", "cannot be edited"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_value_names_the_field_and_what_it_accepts(persona, cli, setting, words):
    result = cli("edit", persona, "--set", setting)
    assert result.code == 1 and setting.partition("=")[0].removesuffix(".approvals") in result.err
    assert words in result.err and persona.read_text() == ADA


def test_the_api_takes_a_block_or_one_field_of_it(persona):
    manager = PersonaManager(persona)
    manager.update(
        profile={"role": "guide", "traits": {"humour": 9, "charm": 1}}, capabilities={"toolset": []}
    )
    manager.update(**{"capabilities.decisions.sites.router": "on", "profile.values.privacy": 0})
    manager.save()
    saved = PersonaManager(persona).get_persona()
    assert saved.profile == {"role": "guide", "values": {"privacy": 0.0}, "traits": {"humour": 1.0}}
    assert saved.capabilities == {"toolset": [], "decisions": {"sites": {"router": "on"}}}
    for bad in ({"rôle": "x"}, {"traits": {"humour": True}}, {"traits": {"humour": float("nan")}}, "x"):
        with pytest.raises(ValueError, match="profile"):
            manager.update(profile=bad)
    manager.update(profile={}, capabilities=None)
    manager.save()
    assert persona.read_text() == ADA.replace("version: 4", "version: 6")
