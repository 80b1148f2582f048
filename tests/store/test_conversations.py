"""A conversation and its replies come back in the next run."""

import stat

from persona_tui.store import conversations
from persona_tui.store.conversations import (
    StoredConversation,
    TurnReply,
    keep_conversation,
    load_conversation,
)
from persona_tui.store.variants import folder_of

HELLO = TurnReply(("hi",), "Certainly! Hello.", "small", 2, "Hello.", ("Dragons",), ("slow",), "stopped")


def test_it_comes_back_without_the_replies_to_removed_turns(persona):
    removed = TurnReply(("bye",), "Bye.", "small")
    keep_conversation(persona, StoredConversation(("hi", "more"), [removed, HELLO]))
    assert load_conversation(persona) == (("hi", "more"), [HELLO])
    keep_conversation(persona, StoredConversation())
    assert not list(folder_of(persona).iterdir())


def test_it_is_private_and_holds_no_key(persona):
    key = "sk-ant-api03-" + "Zq7xW2mK9pL4vB8n" * 4
    keep_conversation(persona, StoredConversation((key,), [TurnReply((key,), key, "small", cleaned=key)]))
    [path] = folder_of(persona).iterdir()
    assert key not in path.read_text() and stat.S_IMODE(path.stat().st_mode) == 0o600
    assert len(load_conversation(persona).replies) == 1


def test_the_oldest_replies_go_first(persona, monkeypatch):
    monkeypatch.setattr(conversations, "MAX_REPLY_BYTES", 400)
    keep_conversation(persona, StoredConversation(("hi",), [TurnReply(("hi",), "x" * 300, "small"), HELLO]))
    assert load_conversation(persona).replies == [HELLO]


def test_a_damaged_file_is_no_conversation(persona):
    keep_conversation(persona, StoredConversation(("hi",), [HELLO]))
    [path] = folder_of(persona).iterdir()
    path.write_text('{"version": 1, "turns": 3}')
    assert load_conversation(persona) == StoredConversation()
