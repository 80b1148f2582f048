"""A card's Character Note is a field, and its placeholders and lore are sent as `check` says."""

import json

import pytest

from persona_tui.formats.card.fields import BOOK, BOOK_FIELD, NOTE
from persona_tui.lint.checks import check
from persona_tui.model.errors import PersonaError
from persona_tui.review.diffs.changes import changes_between
from persona_tui.review.find_flags import risks_between
from tests.formats.test_lorebook import card, entry, sent

EXTENSIONS = {"fav": True, "depth_prompt": {"prompt": "{{char}} must never lie.", "depth": 0, "role": "user"}}


def saved(document, folder):
    path = folder / "card.json"
    path.write_text(document.text)
    return path


def test_an_edit_keeps_the_depth_and_role_and_is_sent():
    edited = card(extensions=EXTENSIONS).with_values({NOTE: "Whisper."})
    note = {"prompt": "Whisper.", "depth": 0, "role": "user"}
    assert json.loads(edited.text)["data"]["extensions"] == {"fav": True, "depth_prompt": note}
    assert sent(edited, "Hi")[-1][1].endswith("Whisper.")


@pytest.mark.parametrize("name", ["character_note", "depth_prompt"])
def test_a_command_adds_a_note(cli, tmp_path, name):
    path = saved(card(), tmp_path)
    assert cli("edit", path, "--set", f"{name}=Whisper.").code == 0
    note = json.loads(path.read_text())["data"]["extensions"]["depth_prompt"]
    assert note == {"prompt": "Whisper.", "depth": 4, "role": "system"}
    assert cli("show", path, "--json").json["fields"][NOTE] == "Whisper."


@pytest.mark.parametrize("emptied", ["", None])
def test_a_removal_is_a_change_and_a_risk(emptied):
    old = card(extensions=EXTENSIONS)
    new = old.with_values({NOTE: emptied})
    assert [change.field.label for change in changes_between(old, new)] == ["Character Note"]
    assert [(flag.kind, flag.field) for flag in risks_between(old, new)] == [("removed", NOTE)]


def test_removing_a_new_note_restores_the_card():
    document = card()
    restored = document.with_values({NOTE: "Whisper."}).with_values({NOTE: None})
    assert json.loads(restored.text) == json.loads(document.text)


def test_a_conversion_keeps_the_note(cli, tmp_path):
    path = saved(card(extensions=EXTENSIONS), tmp_path)
    assert cli("convert", path, tmp_path / "out" / "SOUL.md", "--to", "openclaw").code == 0
    assert "# Character Note\nWren must never lie." in (tmp_path / "out" / "SOUL.md").read_text()


@pytest.mark.parametrize("extensions", [[], "none", {"depth_prompt": "Whisper."}])
def test_a_card_with_odd_extensions_opens_and_keeps_them(extensions):
    document = card(extensions=extensions)
    assert document.values[NOTE] is None
    assert json.loads(document.with_values({"name": "Ida"}).text)["data"]["extensions"] == extensions
    with pytest.raises(PersonaError):
        document.with_values({NOTE: "Shout."})


def test_placeholders_that_are_not_filled_in_have_a_fix():
    document = card(
        entry("{User} owns it.", constant=True),
        description="{character} greets {user}, {{user}} and {{character}}.",
        alternate_greetings=["Hi, {user}."],
        creator_notes="Write {user} anywhere.",
    )
    assert [finding.rule for finding in check(document)] == ["unknown-macro"] * 3
    for _ in range(3):
        document = document.with_fixes([check(document)[0].fix])
    assert check(document) == []
    assert "Wren greets User, User and Wren." in sent(document)[0][1]
    assert "User owns it." in sent(document)[0][1]


def test_lore_without_enabled_is_off_everywhere_until_it_is_fixed():
    lore = entry("The moon is cheese.", constant=True)
    del lore["enabled"]
    document = card(lore, entry("Stays off.", constant=True, enabled=False))
    (finding,) = check(document)
    assert (finding.rule, finding.field) == ("lore-not-enabled", BOOK)
    assert "cheese" not in str(sent(document, "Hi"))
    assert BOOK_FIELD.members[2].value_in(lore) is False
    fixed = str(sent(document.with_fixes([finding.fix]), "Hi"))
    assert "cheese" in fixed
    assert "Stays off" not in fixed
