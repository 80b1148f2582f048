import threading

import pytest

from persona_tui.chat.server import LOCAL_SERVERS
from persona_tui.store.settings import load_settings, settings_path
from tests.chat.stand_in import FAILURES, StandIn, event, fails, refusing, says
from tests.support import HOSTILE
from tests.ui.driving import opened, put, use_server

STREAMS = {"reply", "replies"}
KEY = "correct-horse-battery"


@pytest.fixture
def ada(tmp_path):
    put(tmp_path, "bob")
    return put(tmp_path, "ada")


def sent(server, index=-1):
    return [(turn["role"], turn["content"]) for turn in server.requests[index].json["messages"]]


def reply(user):
    return user.app.main.pane.reply.value


async def test_setting_up_is_one_dialog_that_sends_nothing_unasked_and_keeps_no_key(ada, home, monkeypatch):
    monkeypatch.setenv("MY_KEY", KEY)
    with StandIn("Certainly! Use ls.", key=KEY) as server:
        async with opened(ada, (80, 24)) as user:
            await user.press("f5", "ctrl+t")
            assert "no message" in user.notification
            await user.press(*"hi", "ctrl+t", "ctrl+s")
            assert "no server URL is set" in user.dialog
            await user.press(*server.url, "ctrl+s")
            assert "no model is chosen" in user.dialog and not server.requests
            await user.press("enter")
            assert "wants a key" in user.dialog
            await user.press("tab", *KEY, "enter")
            assert "no such environment variable" in user.dialog and KEY not in user.screen
            await user.press(*"MY_KEY", "enter")
            assert "small large It has 2 models" in user.dialog
            await user.click("large")
            assert "✓ large answers" in user.dialog and not settings_path().exists()
            await user.press("enter")
            assert user.within("#cleaned").startswith("Cleaned Use ls.")
    assert load_settings().chat == {"url": server.url, "model": "large", "key_variable": "MY_KEY"}
    assert not any(KEY.encode() in path.read_bytes() for path in home.rglob("*") if path.is_file())


async def test_a_failed_test_takes_the_old_list_away_and_leaves_the_buttons_in_view(ada):
    wordy = fails(404, "word " * 99)
    with StandIn(wordy, models=[*HOSTILE, *"abcdef"]) as server, refusing() as nowhere:
        async with opened(ada, (80, 24)) as user:
            await user.do("app.set_up_server")
            await user.press(*server.url, "enter")
            assert all(text in user.dialog for text in HOSTILE)
            await user.press("enter")
            assert "not found" in user.dialog and "Save (ctrl+s)" in user.dialog
            await user.press("shift+tab", "ctrl+u", "shift+tab", "shift+tab", "ctrl+u", *nowhere, "enter")
            assert "was refused" in user.dialog and HOSTILE[1] not in user.dialog
            await user.press("escape")
    assert not settings_path().exists()


async def test_a_reply_streams_while_typing_goes_on_and_says_where_it_came_from(ada):
    go_on = threading.Event()
    with StandIn(says("Certainly!", go_on, " Use ls."), "Yes.") as server:
        use_server(server)
        async with opened(ada, ongoing=STREAMS) as user:
            await user.press("f5", *"prod is down", "ctrl+t")
            await user.until(lambda: reply(user) == "Certainly!")
            await user.press("enter")
            assert "on its way" in user.notification
            go_on.set()
            await user.until("512 in · 3 out")
            assert "Reply · Ada, variant 1" in user.screen and "first token" in user.screen
            assert "Certainly!" in user.styled("strike") and "Cleaned Use ls." in user.within("#cleaned")
            assert "I am Ada myself." in sent(server)[0][1] and "guidelines" in sent(server)[0][1]
            await user.press("enter", *"sure?", "f2", "!", "f5", "enter")
            await user.until("Reply · Ada, variant 2")
            assert "Ada!" in sent(server)[0][1] and reply(user) == "Yes."
            assert sent(server)[1:] == [
                ("user", "prod is down"),
                ("assistant", "Certainly! Use ls."),
                ("user", "sure?"),
            ]
            await user.press("tab", "x")
            assert "variant 2" not in user.screen


async def test_each_failure_has_a_plain_message_and_keeps_the_conversation_and_what_came(ada):
    words = {
        "loading": "still loading",
        "401": "wants a key",
        "404": "not found",
        "429": "rate limit",
        "too long": "too long",
        "cut": "cut short",
        "length": "length limit",
        "silent": "Timed out",
    }
    with StandIn(*(FAILURES[kind] for kind in words)) as server, refusing() as nowhere:
        async with opened(ada) as user:
            await user.press("f5", *"one", "enter", *"two", "tab")
            for kind, expected in words.items():
                use_server(server, timeout="0.1" if kind == "silent" else "60")
                await user.press("ctrl+u", *"mine", "ctrl+t")
                assert expected in user.within("#cleaned")
                assert reply(user) == "Half a" if kind in ("cut", "length") else "mine" in reply(user)
            use_server(server, url=nowhere, timeout="60")
            await user.press("ctrl+t")
            assert "was refused" in user.within("#cleaned")
            assert user.app.state.conversation.messages == ("one", "two")


async def test_model_output_is_literal_and_is_shown_from_its_start(ada):
    text = " ".join([*HOSTILE, "\x1b]0;pwned\x07\x9b"]) + "\r\nmore" * 40
    with StandIn(says(text[:-9], text[-9:])) as server:
        use_server(server)
        async with opened(ada) as user:
            await user.press("f5", *HOSTILE[2], "ctrl+t")
            for pane in ("#reply", "#cleaned"):
                assert all(piece in user.within(pane) for piece in (*HOSTILE, "␛]0;pwned␇"))
            await user.press("f9", "ctrl+t")
            assert HOSTILE[2] in user.within("ReplyTable") and HOSTILE[0] in user.within("ReplyTable")
            assert not {"\x1b", "\x9b", "\r"} & set(user.screen)
            await user.press("space")
            assert all(piece in user.dialog for piece in (*HOSTILE, "␛]0;pwned␇"))
            assert not {"\x1b", "\x9b", "\r"} & set(user.screen)


async def test_escape_switching_persona_and_quitting_mid_stream(ada):
    with StandIn(FAILURES["stall"]) as server:
        use_server(server)
        async with opened(ada, ongoing=STREAMS) as user:
            await user.press("f5", *"hi", "ctrl+t")
            await user.until("Half a")
            await user.press("ctrl+o", *"bob", "enter", "f5")
            await user.press("escape")
            await user.until(server.hung_up.is_set)
            await user.until("Reply · Ada, variant 1 · another persona")
            assert "Stopped" in user.screen and reply(user) == "Half a"
            assert not user.app.state.conversation.replies
            server.hung_up.clear()
            await user.press("ctrl+t")
            await user.until(lambda: len(server.requests) == 2)
            assert "I am Bob myself." in sent(server)[0][1]
            await user.leave("ctrl+q")
        assert server.hung_up.wait(30)


async def test_a_reply_to_an_earlier_message_is_marked_and_not_kept(persona):
    with StandIn("Hello to you.") as server:
        use_server(server)
        async with opened(persona) as user:
            await user.press("f5", *"hello", "ctrl+t")
            await user.until("Hello to you.")
            await user.press("enter", *"bye", "ctrl+k")
            assert "to an earlier message" in user.screen
    assert "bye" in (kept := persona.with_name("scenarios.yaml").read_text()) and "reply" not in kept


@pytest.mark.parametrize("is_in_tags", [True, False])
async def test_reasoning_is_folded_away_and_never_sent_back(ada, is_in_tags):
    own_field = event({"choices": [{"delta": {"reasoning_content": "Pondering."}}]})
    with StandIn(says("<think>Pondering.</think>\n" if is_in_tags else own_field, "Use ls.")) as server:
        use_server(server)
        async with opened(ada) as user:
            await user.press("f5", *"how", "enter")
            assert reply(user) == "Use ls." and "Pondering" not in user.screen
            await user.click("Reasoning")
            assert "Pondering." in user.within("#details")
            await user.press(*"why", "enter")
    assert sent(server)[2] == ("assistant", "Use ls.")


async def test_set_up_looks_on_this_machine_only_when_asked(ada, monkeypatch):
    with StandIn() as server, refusing() as nothing:
        # Changed in place, so that no module that imported it still has the real addresses.
        servers = {"Ollama": nothing, "llama.cpp": server.url, "LM Studio": nothing}
        assert servers.keys() == LOCAL_SERVERS.keys()
        for name, url in servers.items():
            monkeypatch.setitem(LOCAL_SERVERS, name, url)
        async with opened(ada, (80, 24)) as user:
            await user.do("app.set_up_server")
            assert not server.requests
            await user.press("ctrl+f")
            assert "small llama.cpp large llama.cpp" in user.dialog
            await user.press("down", "enter")
            await user.press("ctrl+s")
            assert user.app.state.settings.chat["model"] == "large"
