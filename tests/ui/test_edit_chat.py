"""The chat in Edit: change a word, see the reply change, keep the best."""

import json
import re
import threading

import pytest

from tests.chat.stand_in import FAILURES, StandIn, says
from tests.support import HOSTILE
from tests.ui.driving import opened, use_server


@pytest.fixture
def soul(tmp_path):
    path = tmp_path / "wren" / "SOUL.md"
    path.parent.mkdir()
    path.write_text("Sound warm")
    return path


def in_its_voice(request):
    tone = re.search(r"Sound (\w+)", request.json["messages"][0]["content"])[1]
    return f"Certainly! A **{tone}** reply."


def chat_of(request):
    return [message["content"] for message in request.json["messages"][1:]]


async def test_variants_are_tried_stepped_through_and_taken_back_after_a_restart(soul):
    with StandIn(in_its_voice) as server:
        use_server(server)
        async with opened(soul, (80, 24)) as user:
            await user.press("ctrl+t", *"hi", "enter")
            assert "Certainly! A warm reply. small · variant 1" in user.within("#chat")
            await user.press("f2", "ctrl+end", "ctrl+w", *"gruff", "ctrl+t")
            assert "A gruff reply." in user.screen and "‹ variant 2 of 2 ›  warm → gruff" in user.screen
            assert user.app.main.pane.editor.has_focus
            await user.press("ctrl+s")
        async with opened(soul) as user:
            await user.press("ctrl+end", "!", "ctrl+t")
            assert "A gruff reply." in user.screen
            await user.press("left")
            assert "A warm reply." in user.screen and "A gruff reply." not in user.screen
            await user.press("enter")
            assert user.app.session.draft.document.text == "Sound warm"
            assert user.app.session.variants[-1].document.text == "Sound gruff!"
            await user.press("ctrl+z")
            assert user.app.session.draft.document.text == "Sound gruff!"
            await user.press("f5")
            assert user.app.main.pane.reply.value == "Certainly! A **warm** reply."
        assert len(server.requests) == 2


async def test_taking_a_variant_asks_before_undoing_an_outside_edit(soul):
    with StandIn(in_its_voice) as server:
        use_server(server)
        async with opened(soul) as user:
            await user.press("ctrl+t", *"hi", "enter")
        soul.write_text("Sound warm\n\nNever push.\n")
        async with opened(soul) as user:
            await user.press("ctrl+t", "enter")
            assert "Never push" in user.dialog
            await user.press("escape")
            assert not user.app.session.draft.dirty


async def test_an_edited_turn_and_the_later_ones_are_asked_again(soul):
    with StandIn("One.", "Two.", "Three.", "Four.") as server:
        use_server(server)
        async with opened(soul) as user:
            await user.press("ctrl+t", "a", "enter")
            await user.press("b", "enter")
            await user.press("up", "up", "e", "x", "enter")
            assert chat_of(server.requests[-1]) == ["ax", "Three.", "b"]
            await user.press("c")
            assert user.app.clipboard == "Three." and "One." not in user.screen


async def test_a_reply_is_literal_can_be_stopped_and_a_failure_keeps_it(soul):
    hostile = says(f"{HOSTILE[0]} \x1b]0;title\x07", threading.Event())
    with StandIn(hostile, FAILURES["401"]) as server:
        use_server(server)
        async with opened(soul, ongoing={"reply"}) as user:
            await user.press("ctrl+t", *"hi", "enter")
            await user.until(f"{HOSTILE[0]} ␛]0;title␇")
            await user.press("escape")
            await user.until("Stopped")
            await user.press("ctrl+t")
            await user.until("wants a key")
            assert HOSTILE[0] in user.screen


async def test_a_card_shows_its_greeting_and_the_lore_that_was_sent(tmp_path):
    entries = [
        {"keys": ["dragon"], "content": "They sleep.", "comment": "Dragons", "enabled": True},
        {"keys": ["sea"], "content": "It is cold.", "enabled": True},
    ]
    data = {"name": "Mira", "first_mes": "Well met.", "character_book": {"entries": entries}}
    card = tmp_path / "mira.json"
    card.write_text(json.dumps({"spec": "chara_card_v2", "spec_version": "2.0", "data": data}))
    with StandIn("Hush.") as server:
        use_server(server)
        async with opened(card) as user:
            await user.press("ctrl+t", *"a dragon", "enter")
            assert "Mira Well met." in user.within("#chat")
            assert "lore sent: Dragons" in user.screen and "sea" not in user.within("#chat")


async def test_a_streaming_reply_stays_in_view_when_the_chat_moves_under_the_text(soul):
    long_reply = "\n\n".join(f"Paragraph {number}." for number in range(28))
    with StandIn(says(long_reply, threading.Event())) as server:
        use_server(server)
        async with opened(soul, (80, 24), ongoing={"reply"}) as user:
            await user.press("ctrl+t", *"hi", "enter")
            await user.until("Paragraph 27.")
            await user.press("f2")
            await user.until(lambda: "Paragraph 27." in user.screen and "Sound warm" in user.screen)


async def test_the_variant_line_is_clicked_and_the_variants_are_cleared(soul):
    with StandIn(in_its_voice) as server:
        use_server(server)
        async with opened(soul) as user:
            await user.press("ctrl+t", *"hi", "enter")
            await user.press("f2", "ctrl+end", "ctrl+w", *"dry", "ctrl+t")
            await user.click("‹")
            assert "A warm reply." in user.screen
            await user.do("edit.clear_variants")
            await user.press("y")
            assert "A dry reply." in user.screen and "variant" not in user.within("#chat")
