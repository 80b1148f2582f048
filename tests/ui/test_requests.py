"""The app shows, edits and sends what the persona's own runtime would."""

import json

import pytest

from tests.chat.stand_in import StandIn, says
from tests.ui.driving import opened, use_server

MODELFILE = "FROM base\nPARAMETER temperature 0.1\nSYSTEM Go into detail.\nMESSAGE user Ready?\n"
ENTRY = {"keys": ["harbour"], "content": "Ships dock here.", "enabled": True, "id": 7}


@pytest.fixture
def modelfile(tmp_path):
    path = tmp_path / "Modelfile"
    path.write_text(MODELFILE)
    return path


@pytest.fixture
def card(tmp_path):
    path = tmp_path / "ada.json"
    data = {"name": "Ada", "character_book": {"entries": [ENTRY]}}
    path.write_text(json.dumps({"spec": "chara_card_v2", "spec_version": "2.0", "data": data}))
    return path


def entries_in(card):
    return json.loads(card.read_text())["data"]["character_book"]["entries"]


async def test_lore_is_edited_added_and_removed(card):
    async with opened(card) as user:
        await user.click("Lore")
        await user.click("[x] on")
        await user.click("+ add an entry")
        await user.press(*"sword", "tab", *"Sharp.", "ctrl+s")
        first, second = entries_in(card)
        assert first.items() >= (ENTRY | {"enabled": False}).items()
        assert (second["keys"], second["content"], second["enabled"]) == (["sword"], "Sharp.", True)
        await user.press("shift+tab", "shift+tab", "up", "ctrl+r", "ctrl+s")
        assert entries_in(card) == [second]


async def test_keyed_lore_is_previewed_once_the_chat_has_its_key(card):
    async with opened(card) as user:
        await user.press("f4")
        assert "Ships dock here." not in user.screen
        await user.press("f5", *"harbour", "f4")
        assert "Ships dock here." in user.screen


async def test_a_modelfile_has_its_turns_and_parameters_in_the_form_and_the_preview(modelfile):
    async with opened(modelfile) as user:
        await user.click("Examples")
        await user.press("end", "enter")
        await user.type("assistant: Yes.")
        await user.click("Parameters")
        await user.press("end", "5", "ctrl+s", "f4")
        assert (
            modelfile.read_text().replace('"', "")
            == MODELFILE.replace("0.1", "0.15") + "MESSAGE assistant Yes.\n"
        )
        assert all(text in user.within("#parts") for text in ("temperature 0.15", "Ready?", "Yes."))


async def test_nothing_of_ours_is_sent_until_shaping_is_switched_on(modelfile):
    with StandIn("Sure.") as server:
        use_server(server)
        async with opened(modelfile) as user:
            await user.press("f5", *"hi", "ctrl+t")
            assert "shaping off" in user.screen
            await user.do("app.shaping")
            await user.press(*"ok", "ctrl+t")
            assert "shaping on" in user.screen
    plain, shaped = (request.json for request in server.requests if request.json)
    assert [one["content"] for one in plain["messages"]] == ["Go into detail.", "Ready?", "hi"]
    assert "Response guidelines" in shaped["messages"][0]["content"]
    assert plain["temperature"] == shaped["temperature"] == 0.1


async def test_a_low_token_count_is_reported_as_a_cut(modelfile):
    modelfile.write_text("FROM base\nSYSTEM " + "Go into detail. " * 200)
    with StandIn(says("Sure.", prompt_tokens=64)) as server:
        use_server(server)
        async with opened(modelfile) as user:
            await user.press("f5", *"hi", "ctrl+t")
            assert "cut the prompt" in user.within("#cleaned")


async def test_lines_past_a_size_limit_are_struck_through_in_the_editor_and_the_preview(tmp_path):
    soul = tmp_path / "SOUL.md"
    soul.write_text("".join(f"Line {number:03} {'word ' * 18}\n" for number in range(260)))
    async with opened(soul, (250, 280)) as user:
        for key in ("f2", "f4"):
            await user.press(key)
            struck = " ".join(user.styled("strike"))
            assert "Line 180" in struck and "Line 100" not in struck and "Line 250" not in struck
