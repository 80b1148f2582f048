from tests.chat.stand_in import StandIn, says
from tests.ui.driving import opened, put, use_server


async def test_the_chat_shows_a_phrase_once_it_is_kept_and_never_a_channel(tmp_path):
    stream = says(
        *("<|channel|>", "analysis", "<|message|>", "Pondering.", "<|end|>", "<|start|>", "assistant"),
        *("<|channel|>", "final", "<|message|>", "Safe travels! ", "Go north. ", "Good luck!", "<|return|>"),
    )
    with StandIn(stream) as server:
        use_server(server)
        async with opened(put(tmp_path, "ada")) as user:
            await user.press("f5", *"how", "enter")
            assert user.styled("strike") == ["Good luck!"]
            assert "<|" not in user.screen and "Pondering" not in user.screen
            await user.click("Good luck")
            await user.press("f7", "enter", "f2")
            await user.press("ctrl+n", "m")
            assert "Go north. Good luck!" in user.screen and "<|" not in user.screen


async def test_a_persona_in_compare_keeps_the_phrases_of_its_own_folder(tmp_path):
    put(tmp_path, "bob").with_name("behavior.yaml").write_text("keep: [Safe travels]\n")
    with StandIn("Go west. Safe travels!", "Go east. Safe travels!") as server:
        use_server(server)
        async with opened(put(tmp_path, "ada")) as user:
            await user.press("f5", *"hi", "f9", "c")
            await user.click("Another persona")
            await user.press("enter", "ctrl+t")
            assert "Go east. Safe travels!" in user.screen
            assert "Go west." in user.screen and "Go west. Safe" not in user.screen


async def test_another_personas_reply_teaches_nothing_to_the_open_one(tmp_path):
    put(tmp_path, "bob")
    with StandIn("Go north. Good luck!") as server:
        use_server(server)
        async with opened(put(tmp_path, "ada")) as user:
            await user.press("f5", *"how", "enter")
            await user.press("ctrl+o", *"bob", "enter", "f5")
            await user.click("Good luck")
            await user.press("f7")
            assert "another persona" in user.notification
    assert not list(tmp_path.rglob("behavior.yaml"))
