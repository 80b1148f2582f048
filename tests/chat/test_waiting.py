"""A busy server's wait is honoured, within a limit."""

import asyncio

import pytest

from persona_tui.chat.error_details import retry_seconds
from persona_tui.chat.replies import reply
from persona_tui.chat.server import Server
from persona_tui.chat.waiting import MAX_WAITS
from persona_tui.model.request import Request
from tests.chat.providers import gemini_error
from tests.chat.stand_in import StandIn, busy

HELLO = Request.for_question("Hello")


@pytest.fixture
def ask(monkeypatch):
    """Returns the reply and the seconds waited, without really waiting."""
    slept = []

    async def sleep(seconds):
        slept.append(seconds)

    async def run(*answers):
        waits = []
        with StandIn(*answers) as stand_in:
            result = await reply(Server(stand_in.url, "small"), HELLO, on_wait=waits.append)
        assert [wait.seconds for wait in waits] == slept
        assert len(stand_in.requests) == len(slept) + 1
        return result, slept

    monkeypatch.setattr("asyncio.sleep", sleep)
    return run


async def test_each_wait_is_announced_and_then_the_reply_comes(ask):
    gemini = gemini_error("Quota exceeded", 429, [{"retryDelay": "3s"}])
    result, waits = await ask(busy("7"), busy("1.5", 503), gemini, "Hi.")
    assert (result.text, result.problem, waits) == ("Hi.", None, [7, 1.5, 3])


@pytest.mark.parametrize(("seconds", "expected"), [("3600", []), ("40", [40]), ("0", [0] * MAX_WAITS)])
async def test_past_the_limit_the_failure_names_the_wait(ask, seconds, expected):
    result, waits = await ask(busy(seconds))
    assert waits == expected
    assert f"wait of {int(seconds):,} s" in result.problem.hint


@pytest.mark.parametrize("answer", [busy("soon"), busy("-1"), busy("nan"), busy("9" * 400), busy("1", 500)])
async def test_without_a_valid_wait_the_request_fails(ask, answer):
    result, waits = await ask(answer, "Hi.")
    assert (result.problem.retry_seconds, waits) == (None, [])


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"retry-after": "Wed, 21 Oct 2015 07:28:09 GMT", "date": "Wed, 21 Oct 2015 07:28:00 GMT"}, 9),
        ({"retry-after": "Wed Oct 21 07:28:09 2015"}, 0),
        ({"retry-after-ms": "250"}, 0.25),
    ],
)
def test_other_forms_of_wait(headers, seconds):
    assert retry_seconds(headers, None) == seconds


async def test_cancelling_ends_a_wait():
    is_waiting = asyncio.Event()
    with StandIn(busy("59")) as stand_in:
        server = Server(stand_in.url, "small")
        task = asyncio.create_task(reply(server, HELLO, on_wait=lambda _: is_waiting.set()))
        await is_waiting.wait()
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task
    assert len(stand_in.requests) == 1
