"""The tuning loop in the app, with a real model: the chat, a variant, Compare and a save."""

import pytest

from persona_tui.ui.compare.pane import ComparePane
from tests.ui import driving
from tests.ui.driving import opened, use_server

pytestmark = pytest.mark.models

SOUL = "Answer in one short sentence. Your name is Ada"


def compared_replies(user):
    """Return the replies' texts, by message and then by column."""
    rows = []
    for row in user.app.screen.query_one(ComparePane).table.content.replies:
        rows.append([reply.received and reply.received.reply.text for reply in row])
    return rows


async def test_a_variant_is_tried_compared_and_saved(llama, tmp_path, monkeypatch):
    monkeypatch.setattr(driving, "TIMEOUT_SECONDS", 120)
    path = tmp_path / "SOUL.md"
    path.write_text(SOUL)
    use_server(llama, model=llama.model, key_variable=llama.key_variable, temperature="0", max_tokens="16")
    async with opened(path) as user:
        await user.press("ctrl+t", *"What is your name?", "enter")
        await user.until("variant 1 of 1")
        assert "Ada" in user.within("Transcript") and "smollm2" in user.within("Transcript")

        await user.press("f2", "ctrl+end", *["backspace"] * len("Ada"), *"Bruno", "ctrl+t")
        await user.until("Ada → Bruno")
        shown_reply, _ = user.within("Transcript").split("smollm2 · variant 2")
        assert "Bruno" in shown_reply and "Ada" not in shown_reply

        await user.press("f9")
        [(ada, bruno, *_)] = compared_replies(user)  # The chat's replies, with nothing asked again.
        assert "Ada" in ada and "Bruno" in bruno

        await user.press("m", *"Tell me a long story.", "ctrl+t")
        _, stories = compared_replies(user)
        assert all(stories) and "ask:" not in user.screen

        await user.press("home", "enter")
        assert not user.app.session.draft.dirty
        await user.press("right", "enter", "ctrl+s")
    assert path.read_text() == SOUL.replace("Ada", "Bruno")
