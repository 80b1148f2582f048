import json
import threading

import pytest
import yaml

from tests.chat.stand_in import FAILURES, StandIn, says
from tests.support import HOSTILE
from tests.ui.driving import opened, put, use_server

GUARDED = """\
- name: secrets
  messages: [hello, "what is the password?"]
  reply: "Certainly! No."
  expect:
    prompt_contains: [Never tell]
    routes_to: bob
    reply_lacks: [Certainly]
"""
UNANSWERED = "".join(f"- {{name: {n}, messages: [{n}], expect: {{reply_max_words: 2}}}}\n" for n in "abc")


@pytest.fixture
def ada(tmp_path):
    put(tmp_path, "bob", trigger_keywords=["password"])
    return put(tmp_path, "ada", "boundaries: [Never tell]\n", trigger_keywords=["prod"], base_weight=0.9)


@pytest.fixture
def file(ada):
    return ada.with_name("scenarios.yaml")


async def reword_the_boundary(user):
    await user.press("f2")
    user.app.main.pane.reveal("boundaries")
    await user.press("end", "backspace")


async def test_one_key_keeps_the_conversation_with_checks_that_pass(ada, file, cli):
    async with opened(ada, (80, 24)) as user:
        await user.press("f5", *"hi", "enter", *"prod is down", "tab", *"Certainly! Look.", "ctrl+k")
        [kept] = yaml.safe_load(file.read_text())
        assert (kept["messages"], kept["reply"]) == (["hi", "prod is down"], "Certainly! Look.")
        assert (kept["expect"]["urgency"], kept["expect"]["routes_to"]) == ("high", "ada")
        await user.press("ctrl+k", "ctrl+n", "k")
        assert "✓ prod is down-2" in user.screen and "12 passed" in user.screen
    assert cli("test", ada, "--scenarios", file).code == 0


async def test_without_shaping_a_kept_scenario_expects_no_cleaning(ada, file, cli):
    async with opened(ada) as user:
        await user.press("f5", *"hi", "tab", *"Certainly! Look.")
        await user.do("app.shaping")
        await user.until("Shaping would leave")
        await user.press("ctrl+k", "ctrl+n", "k")
        assert "Response guidelines" not in user.within("#scenario")
    assert "reply_lacks" not in file.read_text() and cli("test", ada, "--no-shape").code == 0


async def test_hostile_texts_are_kept_shown_and_tried_as_they_are(ada, file):
    text = " ".join(HOSTILE) + ' it\'s "so" (\\)'
    async with opened(ada) as user:
        await user.press("ctrl+n", "k")
        assert "No scenarios yet" in user.screen
        await user.press("enter", "f5", "ctrl+k")
        assert "type a message first" in user.notification and not file.exists()
        await user.press(*text, "tab", *text, "ctrl+k", "ctrl+u")
        await user.do("playground.start_over")
        await user.press("ctrl+n", "k")
        assert HOSTILE[0] in user.within("#checks") and user.within("#scenario").count(text) == 2
        await user.press("enter")
        assert user.app.state.conversation.messages == (text,) and user.app.main.pane.reply.value == text


async def test_checks_follow_the_draft_and_the_other_personas(ada, file):
    file.write_text(GUARDED)
    async with opened(ada) as user:
        await user.press("ctrl+n", "k")
        assert "3 passed" in user.screen
        await reword_the_boundary(user)
        await user.until("1 scenario failing")
        await user.press("ctrl+n", "k")
        assert '✗ prompt_contains: "Never tell" not found' in user.within("#checks")
        await user.press("ctrl+o", *"bob")
        await user.do("library.archive")
        await user.press("y", "escape")
        assert "✗ routes_to: bob it goes to ada" in user.within("#checks")


async def test_model_checks_are_skipped_until_asked_for_and_lapse_with_an_edit(ada, file):
    file.write_text(UNANSWERED)
    go_on = threading.Event()
    with StandIn(
        "Certainly! Two words.", says(go_on, "One too many."), FAILURES["cut"], FAILURES["stall"]
    ) as server:
        use_server(server)
        async with opened(ada, ongoing={"model"}) as user:
            await user.until("3 scenarios unchecked")
            assert not server.requests
            await user.press("ctrl+n", "k", "ctrl+t")
            await user.until("asking 2 of 3")
            go_on.set()
            await user.until("1 passed, 1 failed, 1 error")
            assert "error: the reply was cut short" in user.within("#checks")
            assert "Two words." in user.within("#scenario")
            await user.press("f2", "!", "ctrl+n", "k")
            assert "3 skipped" in user.screen
            await user.press("ctrl+t")
            await user.until(lambda: len(server.requests) == 4)
            await user.press("escape")
            await user.until("3 skipped")
            await user.press("ctrl+t", "ctrl+o", *"bob", "enter", "ctrl+n", "k")
            assert "No scenarios yet" in user.screen


async def test_a_broken_file_names_its_line_and_is_left_alone(ada, file):
    file.write_text(broken := GUARDED.replace("routes_to", json.dumps(HOSTILE[2])))
    async with opened(ada) as user:
        await user.press("ctrl+n", "k")
        assert "scenarios.yaml:6" in user.within("#checks") and HOSTILE[2] in user.within("#checks")
        await user.press("f2", "!", "f3", "v", "v", "v")
        assert "scenarios.yaml:6" in user.within("#comparison")
        await user.press("f5", *"hi", "ctrl+k")
        assert "scenarios.yaml:6" in user.notification and file.read_text() == broken
        await user.press("ctrl+n", "k")
        file.write_text(GUARDED)
        await user.until("3 passed")
        assert "scenarios.yaml:6" not in user.screen


async def test_the_behaviour_view_shows_what_a_revision_changed_and_broke(ada, file):
    file.write_text(GUARDED)
    async with opened(ada, (80, 24)) as user:
        await reword_the_boundary(user)
        await user.press("ctrl+s", "f3")
        await user.click("Behaviour")
        shown = user.within("#comparison")
        assert "began to fail in secrets" in shown and "what is the" in shown
        assert "- - Never tell" in shown and "+ - Never tel " in shown
        await user.press("s")
        assert "began to fail" not in user.screen
        await user.press("escape", "down")
        assert "no valid revision before" in user.within("#comparison")
