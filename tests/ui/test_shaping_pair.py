"""The playground's samples, and the key that compares a reply with and without shaping."""

import pytest

from persona_tui.behavior.rules import default_rules
from persona_tui.library.samples import samples
from persona_tui.render.conversation import Conversation
from persona_tui.store.kept_replies import replies_folder
from persona_tui.ui.playground.analysis import MessageAnalysis
from persona_tui.ui.scopes import ScreenId
from tests.chat.stand_in import StandIn
from tests.ui.driving import opened, use_server

SHAPING_KEY = "ctrl+right_square_bracket"
EXAMPLE = "written example, not a model's"


def by_its_prompt(request):
    is_shaped = "Response guidelines" in request.json["messages"][0]["content"]
    return "I was **shaped**." if is_shaped else "I was `plain`."


@pytest.mark.parametrize("sample", samples(), ids=lambda sample: sample.labels["intent"])
def test_a_sample_gets_the_labels_and_guidelines_that_it_was_written_for(sample):
    analysis = MessageAnalysis.of(Conversation(message=sample.message), None, default_rules())
    assert analysis.label_names == sample.labels
    assert [guideline.text for guideline in analysis.guidelines] == sample.guidelines
    assert not analysis.is_default("tone") and not analysis.is_default("intent")
    assert sample.was_written_for(analysis.label_names, analysis.guidelines)
    assert not sample.was_written_for({**sample.labels, "tone": "verbose"}, analysis.guidelines)
    assert not sample.was_written_for(analysis.label_names, analysis.guidelines[1:])


async def test_with_no_server_each_sample_shows_its_whole_examples_and_keeps_nothing(persona):
    async with opened(persona, (80, 24)) as user:
        await user.press("f5", "ctrl+d")
        assert "^n b reply with and without shaping" in user.screen and "Written example" in user.screen
        await user.press(SHAPING_KEY)
        for sample in samples():
            assert user.screen.count(EXAMPLE) == 2 and "not this persona's" in user.screen
            assert f"INTENT {sample.labels['intent']}" in user.screen
            assert all(guideline[:30] in user.screen for guideline in sample.guidelines)
            assert [line for line in user.lines if "…" in line and "›" not in line] == []
            assert "**" not in user.screen and "`" not in user.screen
            await user.press("ctrl+d")
        await user.press("space")
        assert "Twice is rough." in user.dialog and EXAMPLE in user.dialog
        await user.press("escape", "x")
        assert "unavailable" in user.notification
        await user.press("escape")
        assert user.app.main.pane.screen_id is ScreenId.PLAYGROUND
        await user.press("ctrl+k", "f9")
        assert EXAMPLE not in user.screen and "Without shaping" not in user.screen
        assert [scenario.reply for scenario in user.app.session.scenarios] == [None]
        assert not user.app.session.variants and not user.app.state.unkept_replies
    assert not list(replies_folder().glob("*"))


async def test_an_example_is_withheld_when_the_rules_give_other_guidelines(persona):
    persona.with_name("behavior.yaml").write_text("guidelines: {tone: {frustrated: Sing.}}\n")
    async with opened(persona) as user:
        await user.press("f5", "ctrl+d", SHAPING_KEY)
        assert "Sing." in user.screen and "for other labels or guidelines" in user.screen
        assert EXAMPLE not in user.screen and "Twice is rough" not in user.screen


async def test_a_sample_offers_to_leave_the_turns_that_would_change_its_tone(persona):
    async with opened(persona) as user:
        await user.press("f5", *"ugh", "enter")
        await user.press("ctrl+d")
        assert not user.app.dialog  # The first sample is frustrated anyway.
        await user.press("ctrl+d")
        assert "make this sample's tone frustrated" in user.screen
        await user.press("enter")
        assert user.app.state.conversation.messages == (samples()[1].message,)
        await user.press(SHAPING_KEY)
        assert EXAMPLE in user.screen


async def test_turns_that_were_kept_once_are_not_asked_about_again(persona):
    async with opened(persona) as user:
        await user.press("f5", *"ugh", "enter")
        await user.press("ctrl+d", "ctrl+d")
        await user.press("escape")
        await user.press("ctrl+d")
        assert not user.app.dialog
        assert user.app.state.conversation.messages == ("ugh", samples()[2].message)


async def test_an_improvised_message_with_no_server_is_told_how_to_get_a_reply(persona):
    async with opened(persona) as user:
        await user.press("f5", SHAPING_KEY)
        assert "type a message first" in user.notification
        await user.press("ctrl+d", "!")
        assert "Example for another message" in user.screen
        await user.press("enter")
        assert "ctrl+t sets one up" in user.notification
        await user.press(SHAPING_KEY)
        assert "Press ctrl+t to choose one" in user.screen and user.screen.count("Not asked yet.") == 2
        assert "example" not in user.screen and "URGENCY high" in user.screen


async def test_with_a_server_both_replies_are_asked_for_once(persona):
    with StandIn(by_its_prompt) as server:
        use_server(server)
        async with opened(persona) as user:
            await user.press("f5", "ctrl+d", "ctrl+n", "z", SHAPING_KEY)
            assert "I was plain. I was shaped." in user.within("ReplyTable")
            assert "shaped" in user.styled("bold") and "example" not in user.screen
            assert "Be concise" in user.screen and "asks before guessing" not in user.screen
            await user.press("escape")
            assert user.app.main.has_class("-presenting")
            await user.press(SHAPING_KEY)
            assert "I was shaped." in user.screen and len(server.requests) == 2


async def test_a_sample_is_chosen_by_a_click_and_replaces_unanswered_samples(persona):
    async with opened(persona) as user:
        await user.press("f5")
        await user.click("idempotent")
        assert "sample 4 of 6" in user.screen
        await user.press("enter", "ctrl+d")
        assert user.app.state.conversation.messages == (samples()[4].message,)
