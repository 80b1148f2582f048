from dataclasses import replace
from types import NoneType

import pytest

from persona_tui.chat import failures
from persona_tui.chat.replies import reply
from persona_tui.chat.server import Server
from persona_tui.model.request import Request
from tests.chat.stand_in import FAILURES, StandIn, fails, says

KEY = "a-made-up-key-for-tests"


async def ask(*answers, key_variable="", **parameters):
    """Return the reply, and the body of each request that was sent."""
    request = replace(Request.for_question("Hello"), parameters=parameters)
    with StandIn(*answers) as stand_in:
        result = await reply(Server(stand_in.url, "small", key_variable), request)
    return result, [sent.json for sent in stand_in.requests]


def with_headers(answer, headers):
    return replace(answer, headers=answer.headers | headers)


@pytest.mark.parametrize(
    ("name", "error_class"),
    [
        ("500", failures.ServerError),
        ("error", failures.ServerError),
        ("too long", failures.PromptTooLongError),
        ("cut", failures.CutShortError),
        ("length", failures.LengthLimitError),
        ("filter", failures.ContentFilterError),
        ("html", failures.ProtocolError),
        ("empty", failures.EmptyReplyError),
    ],
)
async def test_each_failure_has_a_class(name, error_class):
    result, _ = await ask(FAILURES[name])
    assert type(result.problem) is error_class


async def test_an_http_error_keeps_its_status_message_and_headers():
    message = "Too many tokens this minute. " * 20
    result, _ = await ask(with_headers(fails(429, message), {"Retry-After": "700"}))
    assert type(result.problem) is failures.ServerError
    assert result.problem.status == 429
    assert result.problem.server_message == message
    assert result.problem.headers["retry-after"] == "700"


async def test_an_error_during_the_reply_has_no_status():
    result, _ = await ask(FAILURES["error"])
    assert result.problem.status is None
    assert result.problem.server_message == "out of memory"


@pytest.mark.parametrize(("status", "kept_message"), [(400, "bad [key]"), (401, ""), (403, "")])
async def test_no_field_of_an_error_holds_the_key(monkeypatch, status, kept_message):
    monkeypatch.setenv("TEST_KEY", KEY)
    answer = with_headers(fails(status, f"bad {KEY}"), {"X-Echo": KEY})
    result, _ = await ask(answer, key_variable="TEST_KEY")
    assert result.problem.server_message == kept_message
    assert result.problem.headers["x-echo"] == "[key]"
    assert KEY not in repr(vars(result.problem))


@pytest.mark.parametrize("preface", ["", "The request is not valid. " * 20])
async def test_a_refused_parameter_is_left_out_of_a_second_request(preface):
    result, requests = await ask(fails(400, f"{preface}Unknown: top_k"), "Hi.", top_k=4, seed=1)
    assert result.text == "Hi."
    assert result.warnings == ("this server does not take top_k, so the reply is made without",)
    assert ["top_k" in request for request in requests] == [True, False]
    assert requests[1]["seed"] == 1


async def test_a_parameter_named_only_in_our_own_message_is_not_dropped():
    result, requests = await ask(fails(429, "Slow down"), "Hi.", limit=4)
    assert "limit" in result.problem.message
    assert len(requests) == 1


@pytest.mark.parametrize(
    ("persona_limit", "server_limit", "sent_limit", "problem_class"),
    [
        (2, None, 2, NoneType),
        (2, 2, 2, NoneType),
        (9, None, 9, failures.LengthLimitError),
        (9, 2, 2, failures.SettingsLimitError),
        (None, 2, 2, failures.SettingsLimitError),
        (None, 9, 9, failures.LengthLimitError),
    ],
)
async def test_a_cut_reply_is_put_down_to_the_limit_that_it_reached(
    persona_limit, server_limit, sent_limit, problem_class
):
    request = Request.for_question("Hello", max_tokens=persona_limit)
    with StandIn(says("Two words", then="length")) as stand_in:
        result = await reply(Server(stand_in.url, "small", max_tokens=server_limit), request)
    assert stand_in.requests[0].json["max_tokens"] == sent_limit
    assert type(result.problem) is problem_class
    assert bool(result.warnings) == (result.problem is None)
    assert result.has_failed == (problem_class is failures.LengthLimitError)
