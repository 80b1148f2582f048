"""A refused parameter is dropped or renamed, remembered, and reported once."""

import asyncio

import pytest

from persona_tui.chat.replies import reply
from persona_tui.chat.server import Server
from persona_tui.model.request import Request
from tests.chat.providers import KEY, Anthropic, Gemini, OpenAI, openai_error
from tests.chat.stand_in import StandIn, body, fails

FIXED = {"model", "messages", "stream", "stream_options"}


@pytest.fixture(autouse=True)
def key(monkeypatch):
    monkeypatch.setenv("MY_KEY", KEY)


async def ask(stand_in, model="small", **parameters):
    server = Server(stand_in.url + getattr(stand_in, "root", ""), model, "MY_KEY")
    return await reply(server, Request.for_question("Hello", **parameters))


def last_parameters(stand_in):
    return {name: value for name, value in stand_in.requests[-1].json.items() if name not in FIXED}


async def test_several_refusals_are_learned_in_turn_and_reported_once():
    parameters = {"temperature": 0.7, "seed": 1, "top_p": 0.9, "stop": ["END"], "max_tokens": 50}
    with OpenAI() as stand_in:
        first = await ask(stand_in, **parameters)
        assert len(stand_in.requests) == 5
        second = await ask(stand_in, **parameters | {"temperature": 0.2})
    assert len(stand_in.requests) == 6
    assert last_parameters(stand_in) == {"seed": 1, "max_completion_tokens": 50}
    assert first.warnings == (
        "this server does not take max_tokens, so max_completion_tokens is sent",
        "this server does not take top_p, stop or temperature, so the reply is made without",
    )
    assert (second.text, second.warnings) == ("Hi.", ())


async def test_a_refusal_holds_only_for_its_server_and_model():
    with Gemini() as gemini, OpenAI() as other:
        await ask(gemini, seed=1, top_k=4)
        assert last_parameters(gemini) == {}
        assert (await ask(gemini, "large", seed=1)).warnings
        await ask(other, seed=1)
    assert last_parameters(other) == {"seed": 1}


async def test_requests_at_the_same_time_all_adapt_and_one_warns():
    with Gemini() as stand_in:
        results = await asyncio.gather(*(ask(stand_in, seed=1) for _ in range(3)))
    assert [result.text for result in results] == ["Hi."] * 3
    assert sum(len(result.warnings) for result in results) == 1


@pytest.mark.parametrize(
    "refusal",
    [
        body({"message": {"detail": [{"loc": ["body", "seed"], "msg": "Extra inputs"}]}}, 422),
        body({"error": {"message": "Provider returned error", "metadata": {"raw": "no seed here"}}}, 400),
        fails(400, "Unknown field seed. The fields are temperature and top_p."),
    ],
)
async def test_other_shapes_of_refusal(refusal):
    with StandIn(refusal, "Hi.") as stand_in:
        assert (await ask(stand_in, temperature=0, seed=1)).text == "Hi."
    assert last_parameters(stand_in) == {"temperature": 0}


async def test_a_model_that_may_not_stream_answers_at_once():
    refusals = [openai_error("You must be verified to stream.", "stream")]
    refusals.append(openai_error("Only allowed when 'stream' is enabled.", "stream_options"))
    with StandIn(*refusals, body({"choices": [{"message": {"content": "Hi."}}]})) as stand_in:
        assert (await ask(stand_in)).text == "Hi."
    assert stand_in.requests[-1].json.keys() == {"model", "messages"}


async def test_a_value_out_of_range_does_not_ban_the_parameter():
    refusal = openai_error("Invalid 'temperature': decimal above maximum value.", "temperature")
    with StandIn(refusal, "Hi.") as stand_in:
        assert "this value of temperature" in (await ask(stand_in, temperature=5)).warnings[0]
        await ask(stand_in, temperature=0.5)
    assert last_parameters(stand_in) == {"temperature": 0.5}


async def test_of_two_parameters_that_conflict_each_still_works_alone():
    with Anthropic() as stand_in:
        assert "top_p beside temperature" in (await ask(stand_in, temperature=0.5, top_p=0.9)).warnings[0]
        assert last_parameters(stand_in) == {"temperature": 0.5}
        await ask(stand_in, top_p=0.9)
    assert last_parameters(stand_in) == {"top_p": 0.9}


async def test_a_parameter_named_in_passing_is_not_remembered():
    rejection = fails(400, "Please stop using this model")
    with StandIn(rejection, rejection, "Hi.") as stand_in:
        failed = await ask(stand_in, stop=["END"])
        assert (failed.problem.status, failed.warnings) == (400, ())
        await ask(stand_in, stop=["END"])
    assert last_parameters(stand_in) == {"stop": ["END"]}


@pytest.mark.parametrize(
    "answer",
    [
        fails(500, "the seed broke it"),
        fails(400, "max_tokens and the prompt exceed the context length"),
        openai_error("A seed is not a role.", "messages[0].role"),
    ],
)
async def test_other_errors_are_not_refusals(answer):
    with StandIn(answer, "Hi.") as stand_in:
        assert (await ask(stand_in, seed=1, max_tokens=9)).problem
    assert len(stand_in.requests) == 1
