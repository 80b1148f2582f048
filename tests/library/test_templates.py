import itertools
from pathlib import Path

import pytest

from persona_tui import PersonaManager
from persona_tui.lint.checks import check
from persona_tui.store.templates import all_templates, template_path
from tests.support import ADA, texts


def fields(cli, path):
    return cli("show", path, "--json").json["fields"]


@pytest.fixture
def bob(persona, cli):
    """Made from the user's template `ops`, which was saved from Ada."""
    cli("template", "save", "Ops", persona)
    return Path(cli("new", "Bob", "--template", "ops", "--tone", "dry").out.strip()) / "persona.yaml"


def test_five_sound_and_different_starters():
    starters = all_templates()
    assert len(starters) == 5 and all(check(starter.document) == [] for starter in starters)
    for first, second in itertools.combinations((starter.document.persona for starter in starters), 2):
        assert not set(first.tone + first.boundaries) & set(second.tone + second.boundaries)


def test_new_makes_a_folder_by_the_slug_and_never_overwrites(cli, tmp_path):
    first, second = (cli("new", "Pai de Família", "--dir", tmp_path) for _ in range(2))
    assert first.out == f"{tmp_path}/personas/pai-de-familia\n" and second.out.endswith("familia-2\n")
    assert "pai-de-familia-2" in second.err and len(fields(cli, first.out.strip())) == 9
    assert "choose from engineer" in cli("new", "X", "--dir", tmp_path, "--template", "nope").err
    assert cli("new", "X", "--dir", tmp_path, "--set", "nope=1").code == 1
    assert len(list((tmp_path / "personas").iterdir())) == 2


def test_the_file_and_every_revision_record_the_overrides(bob, cli):
    assert PersonaManager(bob).get_persona().template == {"name": "ops", "overrides": ["name", "tone"]}
    cli("edit", bob, "--tone", "warm,direct", "--set", "profile.traits.humour=1")
    assert fields(cli, bob)["template.overrides"] == ["name", "profile.traits.humour"]
    assert "- tone\n" in texts(bob)[0] and "- profile.traits.humour\n" in texts(bob)[1]


def test_an_edited_template_waits_and_overrides_survive_it(bob, cli):
    before = bob.read_text()
    cli("edit", template_path("ops"), "--tone", "calm", "--add", "boundaries=New", "--identity", "Changed.")
    assert bob.read_text() == before and "update" in cli("show", bob).err
    assert [finding["rule"] for finding in cli("check", bob, "--json").json] == ["template-update"]
    bob.write_text(before.replace("- curious", "- by hand").replace("keeps servers", "kept servers"))
    cli("edit", bob, "--add", "behavioral_tendencies=own")
    assert "+  - New" in cli("template", "apply", "ops", bob).out
    now = fields(cli, bob)
    assert (now["tone"], now["personality_traits"], now["boundaries"][-1]) == (["dry"], ["by hand"], "New")
    assert "kept servers" in now["identity_description"] and len(now["template.overrides"]) == 5
    assert cli("show", bob).err == "" and "Nothing changed" in cli("template", "apply", "ops", bob).err


def test_a_hand_edit_back_to_an_old_value_is_an_override_but_a_restore_is_not(bob, cli):
    cli("edit", template_path("ops"), "--set", "personality_traits=bold")
    cli("template", "apply", "ops", bob)
    bob.write_text(bob.read_text().replace("- bold", "- curious"))
    cli("template", "apply", "ops", bob)
    assert fields(cli, bob)["personality_traits"] == ["curious"]
    cli("restore", bob, "--to", "1")
    cli("template", "apply", "ops", bob)
    assert fields(cli, bob)["personality_traits"] == ["bold"]


def test_a_first_application_keeps_the_name_and_never_lifts_a_limit_on_tools(persona, cli):
    cli("edit", persona, "--set", "capabilities.toolset=read_file")
    assert "boundary removed" in cli("template", "apply", "tutor", persona).err
    now = fields(cli, persona)
    assert (now["name"], now["capabilities.toolset"], now["profile.role"]) == (
        "Ada",
        ["read_file"],
        "one-to-one tutor",
    )
    assert "owner: platform" in persona.read_text()


def test_your_own_copy_of_a_starter_hides_it_until_it_is_deleted(persona, cli):
    made = cli("new", "Eve", "--template", "engineer").out.strip()
    assert "starter" in cli("template", "delete", "engineer").err
    cli("template", "save", "engineer", persona)
    assert "update" in cli("show", made).err
    cli("template", "delete", "engineer")
    assert cli("show", made).err == "" and {
        row["path"] for row in cli("template", "list", "--json").json
    } == {None}


def test_it_is_all_audited_with_the_fields_and_a_delete_changes_no_persona(persona, bob, cli):
    persona.write_text(ADA.replace("curious", "bold"))
    cli("template", "save", "ops", persona)
    cli("template", "apply", "ops", bob)
    before = bob.read_text()
    cli("template", "delete", "ops")
    log = cli("log", bob, "--json").json
    actions = ["template.create", "template", "template.update", "template", "template.delete"]
    assert [entry["action"] for entry in log] == actions and all(entry["details"]["changes"] for entry in log)
    assert log[2]["details"]["changes"] == [
        {"path": "personality_traits", "old": ["curious"], "new": ["bold"]}
    ]
    assert [entry["action"] for entry in cli("log", persona, "--json").json] == actions[::2]
    assert bob.read_text() == before and "template-missing" in cli("check", bob).out
    assert (
        cli("edit", bob, "--name", "Rob").code == cli("restore", template_path("ops"), "--to", "2").code == 0
    )
