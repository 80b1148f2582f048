import threading

import pytest

from persona_tui.model.errors import PersonaError
from persona_tui.routing import semantic
from tests.chat.stand_in import LOADING, StandIn, says
from tests.support import HOSTILE
from tests.ui.driving import opened, put, use_server

HOURS = {"start": "22:00", "end": "06:00", "timezone": "Asia/Tokyo"}


class Model:
    """Stands in for the embedding model and its download."""

    def __init__(self):
        self.state, self.downloads, self.failure = "not-downloaded", 0, None
        self.may_finish = threading.Event()
        self.threads = set()

    def download(self, progress):
        self.downloads += 1
        progress(0.5)
        self.may_finish.wait(30)
        if self.failure:
            raise self.failure
        self.state = "ready"

    def score(self, message, candidates):
        self.threads.add(threading.current_thread())
        return [{"bob": 0.6, "ada": 0.55}.get(one.slug, 0.1) for one in candidates]


@pytest.fixture(autouse=True)
def model(monkeypatch):
    fake = Model()
    monkeypatch.setattr(semantic, "state", lambda folder: fake.state)
    monkeypatch.setattr(semantic, "download", fake.download)
    monkeypatch.setattr(semantic, "load", lambda folder: fake.score)
    return fake


@pytest.fixture
def ada(tmp_path):
    put(tmp_path, "bob", trigger_keywords=["dinner"], domains=["food"], base_weight=1, active_hours=HOURS)
    return put(tmp_path, "ada", trigger_keywords=["deploy", "PR"], domains=["code"], base_weight=0.8)


async def to_routing(user, *keys):
    await user.press("f5")
    await user.click("Routing")
    await user.press(*keys)


def routing(user):
    return user.within("#details")


async def test_it_says_who_answers_and_why_as_the_message_and_the_clock_change(ada):
    async with opened(ada) as user:
        await to_routing(user, "tab", "tab", "enter", *"2026-01-05T21:00+09:00", "enter", "f5", *"hello")
        assert "1.00 Bob fallback: no match; the highest weight" in routing(user)
        await user.press("ctrl+u", *"improve")
        assert "0.80 Ada keyword PR inside a word" in routing(user) and "Bob" not in routing(user)
        await user.press("ctrl+u", *"Deployed at dinner")
        assert "0.80 Ada keyword deploy" in routing(user) and "Deploy" in user.styled("bold")
        assert "0.70 Bob keyword dinner; 30% less at 21:00 Asia/Tokyo" in routing(user)
        await user.press("tab", "tab", "right")
        assert "1.00 Bob" in routing(user) and "clock set to 22:00" in routing(user)
        await user.click("clock set to 22:00")
        await user.enter("teatime")
        assert "is not a time" in user.dialog and "teatime" in user.dialog
        await user.press("escape")
        assert "clock set to 22:00" in routing(user)
        await user.press("delete")
        assert "set to" not in routing(user)


async def test_unsaved_edits_count_and_so_does_archiving(ada):
    async with opened(ada, (80, 24)) as user:
        user.app.main.pane.reveal("routing.trigger_keywords")
        await user.press()
        await user.press("end", "enter", *"zebra")
        await to_routing(user, *"zebra")
        assert "0.80 Ada keyword zebra" in routing(user) and "m here adds meaning" in routing(user)
        await user.press("ctrl+o", *"bob", "enter", "f5")
        assert "0.80 Ada keyword zebra" in routing(user)
        await user.press("ctrl+o", *"ada")
        await user.do("library.archive")
        await user.press("y", "escape")
        assert "Bob fallback" in routing(user) and "1 persona" in routing(user)
        await user.do("library.archive")
        await user.press("y", "escape")
        assert "Routing" not in user.screen


async def test_nothing_is_downloaded_until_the_user_agrees(ada, model):
    async with opened(ada) as user:
        await to_routing(user, *"I am hungry", "tab", "tab", "m")
        assert semantic.MODEL in user.dialog and semantic.SIZE in user.dialog
        await user.press("escape")
        assert model.downloads == 0
        user.ongoing.add("semantic")
        model.failure = PersonaError("the line is dead", "try again")
        await user.press("m", "y")
        await user.until("Downloading the model: 50%")
        await user.press("m", "f5", "!")
        assert "hungry!" in user.screen and model.downloads == 1
        model.may_finish.set()
        await user.until("the line is dead")
        model.failure = None
        await user.click("by meaning: off")
        await user.press("y")
        await user.until("Bob score 0.60 by meaning")
        assert "nearly Ada score 0.55, under 0.6" in routing(user)
        assert threading.main_thread() not in model.threads


async def test_a_model_that_is_there_is_used_unasked(ada, model):
    model.state = "ready"
    async with opened(ada, (80, 24)) as user:
        await to_routing(user, *"I am hungry")
        assert "Bob score 0.60" in routing(user) and "nearly Ada score 0.55" in routing(user)
    assert model.downloads == 0


async def test_without_the_extra_keywords_work_and_it_says_how_to_get_it(tmp_path, ada, model):
    model.state = "no-extra"
    put(tmp_path, "bad", "tone: [\n")
    put(tmp_path, "odd", trigger_keywords=HOSTILE)
    async with opened(ada) as user:
        await to_routing(user)
        for text in HOSTILE:
            await user.press("ctrl+u", *text)
            assert f"Odd keyword {text}" in routing(user) and "Left out" in routing(user)
        await user.press("tab", "tab", "m")
        assert "pip install" in user.notification and "[semantic]" in user.notification


async def test_the_chat_model_gives_scores_on_demand_without_stopping_a_reply(ada):
    with StandIn(says("Half a", then="stall"), LOADING, '{"ada": 0.9, "bob": 0.3}') as server:
        use_server(server)
        async with opened(ada, ongoing={"reply"}) as user:
            await to_routing(user, *"fix my bug")
            assert not server.requests
            await user.press("ctrl+t")
            await user.until("Half a")
            await user.press("tab", "tab", "a")
            assert "No scores: the server is still loading" in routing(user)
            await user.press("a")
            assert "Ada score 0.90 by meaning" in routing(user) and "nearly Bob score 0.30" in routing(user)
            assert "asking small" in user.screen
            await user.press("f5", "s")
            assert "fallback" in routing(user) and len(server.requests) == 3
