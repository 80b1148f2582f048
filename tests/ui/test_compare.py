"""The Compare screen and the timeline's Replies view, as a user drives them."""

from itertools import pairwise

from persona_tui.store.kept_replies import replies_folder
from persona_tui.ui.replies import variants
from persona_tui.ui.scopes import ScreenId
from tests.chat.stand_in import FAILURES, StandIn, says
from tests.ui.driving import opened, put, use_server

VOICES = ("plain", "warm", "gruff", "merry", "solemn", "terse")


def system_prompt(request):
    return request.json["messages"][0]["content"]


def in_its_voice(request):
    voices = [voice for voice in VOICES if f"Sound {voice}" in system_prompt(request)]
    return f"I am {voices[0]}." if voices else "I have no voice."


def soul(folder):
    path = folder / "SOUL.md"
    path.write_text("- Sound plain.\n- Ask before\n  deleting.\n")
    return path


def change_voice(session, old, new):
    document = session.draft.document
    session.edit_document(document.with_text(document.text.replace(old, new)))


async def test_five_variants_are_compared_on_three_messages_and_the_best_is_saved(tmp_path):
    path = soul(tmp_path)
    with StandIn(in_its_voice) as server:
        use_server(server)
        async with opened(path, (80, 24)) as user:
            session = user.app.session
            for old, new in pairwise(VOICES):
                change_voice(session, old, new)
                await variants.keep_as_variant(session, session.draft)
            await user.press("f4", "f9", "m", *"one", "enter", "m", *"two", "enter", "m", *"three", "ctrl+t")
            assert "18 requests" in user.dialog and not server.requests
            await user.press("y")
            assert len(server.requests) == 18 and user.screen.count("I am terse.") == 3
            assert "← 3 more" in user.screen

            await user.press("home", "right", "right", "enter")
            assert "● variant 2, draft" in user.screen and "warm → gruff" in user.screen
            await user.press("ctrl+z")
            assert "terse" in session.draft.document.text
            await user.press("enter", "ctrl+s", "ctrl+t")
            assert path.read_text() == "- Sound gruff.\n- Ask before\n  deleting.\n"
            assert len(server.requests) == 18
            await user.press("escape")
            assert user.app.main.pane.screen_id is ScreenId.PREVIEW


async def test_from_an_instruction_the_draft_is_compared_with_and_without_it(tmp_path):
    with StandIn("May I?", "Deleted.") as server:
        async with opened(soul(tmp_path), (80, 24)) as user:
            await user.press("down", "down", "f9")
            assert "Ask before deleting." in user.screen and "need a chat server" in user.screen
            use_server(server)
            await user.press("ctrl+t", *"wipe", "enter")
            assert "May I? Deleted." in user.within("ReplyTable") and not user.app.session.draft.dirty
            assert len(user.app.session.variants) == 1
    with_it, without_it = server.requests
    assert "deleting" in system_prompt(with_it) and "deleting" not in system_prompt(without_it)
    assert with_it.json["seed"] == without_it.json["seed"]


async def test_the_section_at_the_cursor_is_offered_but_not_compared_unasked(tmp_path):
    path = tmp_path / "SOUL.md"
    path.write_text("# Voice\n\n- Sound plain.\n\n# Limits\n\n- Ask before deleting.\n")
    async with opened(path, (80, 24)) as user:
        await user.press("f9")
        assert "without" not in user.screen
        await user.press("c")
        assert "Without the section" in user.dialog and "Voice" in user.dialog


async def test_variants_of_an_instruction_are_not_crowded_by_the_draft_without_it(tmp_path):
    async with opened(soul(tmp_path)) as user:
        session = user.app.session
        for old, new in pairwise(VOICES[:3]):
            change_voice(session, old, new)
            await variants.keep_as_variant(session, session.draft)
        await user.press("ctrl+home", "f9")
        assert "warm → gruff" in user.screen and "without" not in user.screen
        await user.press("escape", "down", "f9")
        assert "without" in user.screen and "Ask before deleting." in user.screen


async def test_each_screen_that_shows_replies_names_the_key_to_compare_at_80_columns(tmp_path):
    async with opened(soul(tmp_path), (80, 24)) as user:
        for key in ("ctrl+t", "f2", "f5", "f3"):
            await user.press(key)
            assert "^n c compare" in user.lines[-1]
        await user.press("f2", "!", "f3")
        assert "space mark" in user.screen


async def test_the_server_is_changed_without_leaving_compare(tmp_path):
    with StandIn("First.") as first, StandIn("Second.") as second:
        use_server(first)
        async with opened(soul(tmp_path)) as user:
            await user.press("f4", "f9", "ctrl+t", *"hi", "enter")
            assert "First." in user.screen
            await user.do("app.set_up_server")
            await user.press("end", "ctrl+u", *second.url, "ctrl+s")
            assert user.app.main.pane.screen_id is ScreenId.COMPARE and "First." not in user.screen
            await user.press("ctrl+t")
            assert "Second." in user.screen


async def test_a_reply_cut_by_the_settings_is_kept_but_passes_no_check_until_the_limit_is_raised(tmp_path):
    path = soul(tmp_path)
    scenario = "- name: hi\n  messages: [hi]\n  expect: {reply_contains: Two, reply_should: be kind}\n"
    path.with_name("scenarios.yaml").write_text(scenario)
    with StandIn(says("Two words", then="length")) as server:
        use_server(server, max_tokens="2")
        async with opened(path) as user:
            await user.press("ctrl+t", *"hi", "enter")
            assert "raise chat.max_tokens" in user.within("ChatPanel")

        async with opened(path) as user:
            await user.press("f4", "f9")
            assert "Two words… ⚠ the reply stopped at your limit of 2 tokens" in user.screen
            assert "! 2 of 2 not checked" in user.screen and "ask:" not in user.screen
            await user.press("ctrl+t")
            assert "No reply is missing" in user.notification and len(server.requests) == 1

            use_server(server, max_tokens="50")
            await user.press("escape", "f9")
            assert "Not asked yet." in user.screen and "Two words" not in user.screen


async def test_another_persona_is_asked_alike_and_a_run_can_be_stopped(tmp_path):
    put(tmp_path, "bob")
    with StandIn("Hello.", FAILURES["stall"], "Bob here.") as server:
        use_server(server, temperature="0.3")
        async with opened(put(tmp_path, "ada"), (80, 24), {"replies"}) as user:
            await user.press("f5", *"hi", "f9", "c", "down", "enter", "enter", "ctrl+t")
            await user.until("Half a")
            assert "asking 2 of 2" in user.screen
            await user.press("escape")
            await user.until("stopped")
            assert "Half a" in user.screen and "ask: 1 request" in user.screen
            await user.press("ctrl+t")
            await user.until("Bob here.")
            await user.press("enter")
            assert "another persona" in user.notification and not user.app.session.draft.dirty
    ada, _, bob = (request.json for request in server.requests)
    assert ada["temperature"] == bob["temperature"] == 0.3 and ada["seed"] == bob["seed"]
    assert ada["messages"][1:] == bob["messages"][1:] and "Bob" in bob["messages"][0]["content"]


async def test_stepping_through_the_timeline_shows_each_revisions_reply_until_the_cache_is_cleared(tmp_path):
    with StandIn(in_its_voice) as server:
        use_server(server)
        async with opened(soul(tmp_path), (80, 24)) as user:
            for old, new in (("plain", "warm"), ("warm", "gruff")):
                change_voice(user.app.session, old, new)
                await user.press("ctrl+s")
            await user.press("f3", "ctrl+t", *"hi", "enter")
            assert "I am warm. I am gruff. small ·" in user.within("ReplyTable")
            await user.press("down")
            assert "I am plain. I am warm." in user.within("ReplyTable") and len(server.requests) == 3

        async with opened(tmp_path / "SOUL.md", (80, 24)) as user:  # The message and its replies are kept.
            await user.press("f3")
            await user.click("Replies")
            assert "I am warm. I am gruff." in user.within("ReplyTable")
            await user.do("app.clear_replies")
            await user.press("y")
            assert "I am" not in user.screen and "ask: 2 requests" in user.screen
            assert not list(replies_folder().iterdir()) and len(server.requests) == 3
