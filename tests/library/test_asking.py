"""Replies are kept by what was sent, privately and within bounds."""

import stat

from persona_tui.chat.server import Server
from persona_tui.library.asking import PreparedRequest, Speaker
from persona_tui.render.conversation import Conversation
from persona_tui.store import kept_replies
from persona_tui.store.settings import Settings
from tests.chat.stand_in import StandIn, says
from tests.support import ADA, document


def prepared(server, text=ADA, message="The disk is full.", model="small"):
    speaker = Speaker("Ada", document(text))
    return PreparedRequest.of(speaker, Conversation(message=message), Server(server.url, model), Settings())


async def test_a_reply_is_found_only_for_the_same_request():
    with StandIn("Check the logs.") as server:
        assert prepared(server).kept() is None
        await prepared(server).send()
        kept = prepared(server, ADA.replace("# keep", "# a comment is not sent")).kept()
        assert (kept.reply.text, kept.model) == ("Check the logs.", "small")
        assert prepared(server, ADA.replace("warm", "gruff")).kept() is None
        assert prepared(server, message="Hello").kept() is None
        assert prepared(server, model="large").kept() is None


async def test_first_requests_share_a_seed_and_asking_again_takes_another():
    with StandIn("One.", "Two.", "Three.") as server:
        await prepared(server).send()
        await prepared(server, ADA.replace("warm", "gruff")).send()
        await prepared(server).send()
        first, second, again = (request.json["seed"] for request in server.requests)
        assert first == second != again
        assert prepared(server).kept().reply.text == "Three."


async def test_a_reply_that_was_cut_short_is_shown_but_not_kept():
    with StandIn(says("Half a", then="cut")) as server:
        received = await prepared(server).send()
        assert received.reply.text == "Half a" and received.reply.problem
        assert prepared(server).kept() is None


async def test_the_cache_is_private_bounded_and_can_be_cleared(monkeypatch):
    monkeypatch.setattr(kept_replies, "MAX_REPLIES", 2)
    with StandIn() as server:
        for message in ("first", "second", "third"):
            await prepared(server, message=message).send()
        assert prepared(server, message="third").kept()
        for path in kept_replies.replies_folder().iterdir():
            assert stat.S_IMODE(path.stat().st_mode) == 0o600
            assert "Ada" not in path.read_text()
        assert kept_replies.clear_replies() == 2
        assert prepared(server, message="third").kept() is None


async def test_a_damaged_reply_counts_as_missing():
    with StandIn() as server:
        await prepared(server).send()
        (path,) = kept_replies.replies_folder().iterdir()
        path.write_text('{"version": 1, "text": ')
        assert prepared(server).kept() is None
