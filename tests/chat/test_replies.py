import asyncio
import sys
import threading
from unittest.mock import patch

import httpx2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from persona_tui.chat.events import read_events
from persona_tui.chat.model_list import models
from persona_tui.chat.replies import reply
from persona_tui.chat.server import Server
from persona_tui.model.errors import PersonaError
from persona_tui.model.request import Request
from tests.chat.stand_in import DONE, FAILURES, SILENT, Answer, StandIn, body, delta, event, refusing, says

HELLO = Request.for_question("Hello")
WORDS = {
    "loading": "still loading",
    "401": "wants a key",
    "404": "not found",
    "429": "rate limit",
    "500": "server failed",
    "too long": "prompt is too long",
    "silent": "did not answer",
    "stall": "reply stopped for",
    "cut": "cut short",
    "length": "length limit",
    "filter": "content filter",
    "error": 'during the reply: "out of memory"',
    "html": "not from an OpenAI-compatible",
    "empty": "was empty",
}


async def until(condition):
    while not condition():
        await asyncio.sleep(0.01)


async def answered(answer, expires_after=None):
    """Ask a stand-in for a reply. The timeout expires once the text `expires_after` has arrived."""
    pieces = []
    deadline = asyncio.timeout(60)
    with StandIn(answer) as server, patch("asyncio.timeout", return_value=deadline):
        task = asyncio.create_task(reply(Server(server.url, "small"), HELLO, on_text=pieces.append))
        if expires_after is not None:
            await until(lambda: task.done() or (server.requests and "".join(pieces) == expires_after))
            deadline.reschedule(0)
        result = await task
    assert len(server.requests) == 1
    assert "".join(pieces) == result.text
    return result


async def test_a_reply_is_streamed():
    seen = threading.Event()
    with StandIn(says("Olá", seen, " there")) as server:
        result = await reply(
            Server(server.url, "small"),
            Request.for_question("Hi \ud800", "Be Ada.", temperature=0, seed=7),
            on_text=lambda _: seen.set(),
        )
    assert (result.text, result.prompt_tokens, result.reply_tokens) == ("Olá there", 512, 3)
    assert result.problem is None
    assert result.first_token_seconds > 0
    assert server.requests[0].json == {
        "model": "small",
        "messages": [{"role": "system", "content": "Be Ada."}, {"role": "user", "content": "Hi ?"}],
        "stream": True,
        "stream_options": {"include_usage": True},
        "temperature": 0,
        "seed": 7,
    }


@pytest.mark.parametrize("name", FAILURES)
async def test_each_failure_has_its_own_message_and_keeps_the_text(name):
    result = await answered(FAILURES[name], expires_after={"silent": "", "stall": "Half a"}.get(name))
    assert [other for other, words in WORDS.items() if words in result.problem.problem] == [name]
    assert result.problem.hint
    assert result.text == ("Half a" if name in ("stall", "cut", "length", "filter", "error") else "")


async def test_refused():
    with refusing() as url:
        assert "refused" in (await reply(Server(url, "small"), HELLO)).problem.problem


@pytest.mark.parametrize(
    "answer",
    [
        Answer((delta("Hi", "stop"),)),
        Answer((b"\xef\xbb\xbf: ping\r\n\r\n", delta("Hi").replace(b"\n", b"\r\n"), b"data:[DONE]")),
        Answer((event({"choices": None}), event({"choices": [7]}), delta([{"text": "Hi"}]), DONE)),
        Answer((delta("Hi"), DONE, threading.Event())),
        body({"choices": [{"message": {"content": "Hi"}}], "usage": {"prompt_tokens": "many"}}),
    ],
)
async def test_other_dialects(answer):
    result = await answered(answer)
    assert (result.text, result.prompt_tokens, result.problem) == ("Hi", None, None)


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (Answer((delta("Hi"), b'data: {"choi')), "cut short"),
        (Answer((delta("Hi"), b"data: nonsense\n\n")), "not from"),
        (Answer((b"data: " + b"[" * 100_000 + b"\n\n",)), "not from"),
        (Answer((b"event: error\ndata: overloaded\n\n",)), "overloaded"),
        (Answer((b'error: {"message": "context size exceeded"}\n\n',)), "too long"),
        (Answer(status=None), "before any answer"),
        (body({"status": "ok"}), "not from"),
        (body({"error": "no \x1b[2J model"}), "no ␛[2J model"),
        (body("<h1>Bad gateway</h1>", 502, "text/html"), "HTTP 502"),
        (body({"detail": [{"message": "bad seed"}]}, 422), "bad seed"),
    ],
)
async def test_odd_answers(answer, words):
    assert words in (await answered(answer)).problem.problem


async def test_keep_alives_do_not_reset_the_timeout():
    pings = Answer((b": ping\n\n", delta(None), 0.02) * 10_000)
    with StandIn(pings) as server:
        result = await reply(Server(server.url, "small", timeout=0.3), HELLO)
    assert "did not answer" in result.problem.problem


async def test_a_reply_is_cut_at_a_megabyte():
    result = await answered(says("a", *["é" * 200_000] * 4, then="stall"))
    assert len(result.text.encode()) == 1024 * 1024 - 1
    assert "1 MB" in result.problem.problem


async def test_an_endless_event_is_cut_off():
    result = await answered(Answer((delta("Hi"), b"data: ", *[b"x" * 2**20] * 9, threading.Event())))
    assert (result.text, result.problem.problem) == ("Hi", "the reply was cut at 1 MB")


async def test_text_that_looks_like_an_error_field_is_kept():
    before, _, after = delta("an error: here", "stop").partition(b"error:")
    assert (await answered(Answer((before, b"error:" + after)))).text == "an error: here"


async def test_surrogates_are_joined_or_replaced():
    assert (await answered(says("\ud83d", "\ude00 \ude00", " \ud83d"))).text == "😀 � �"


@pytest.mark.parametrize("answer", [SILENT, FAILURES["stall"]])
async def test_cancelling_closes_the_connection(answer):
    pieces = []
    with StandIn(answer) as server:
        task = asyncio.create_task(reply(Server(server.url, "small"), HELLO, on_text=pieces.append))
        await until(lambda: task.done() or (server.requests if answer is SILENT else pieces))
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task
        assert server.hung_up.wait(60)


async def test_without_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "httpx2", None)
    with refusing() as url:
        assert 'pip install ".[chat]"' in (await reply(Server(url, "small"), HELLO)).problem.hint


@given(st.lists(st.text(), max_size=4), st.sampled_from([b"\n", b"\r\n", b"\r"]), st.integers(1, 9))
def test_events_do_not_depend_on_where_the_bytes_are_split(texts, line_end, size):
    data = (b"".join(event({"text": text}) for text in texts) + DONE).replace(b"\n", line_end)

    async def chunks():
        for start in range(0, len(data), size):
            yield data[start : start + size]

    async def events():
        headers = {"Content-Type": "text/event-stream"}
        request = httpx2.Request("POST", "/")
        response = httpx2.Response(200, headers=headers, content=chunks(), request=request)
        return [received async for received in read_events(response)]

    assert asyncio.run(events()) == [*({"text": text} for text in texts), "[DONE]"]


@pytest.mark.parametrize("path", ["", "/", "/v1", "/v1/", "/v1/chat/completions"])
def test_the_list_of_models(path):
    with StandIn() as server:
        assert models(Server(server.url + path, "")) == ["small", "large"]


@pytest.mark.parametrize("name", ["html", "401", "loading", "silent"])
def test_a_list_that_fails(name):
    with StandIn(models=FAILURES[name]) as server, pytest.raises(PersonaError, match=WORDS[name]):
        models(Server(server.url, "", timeout=0.2 if name == "silent" else 60))
