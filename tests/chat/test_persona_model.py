"""A persona's own model answers if the server has it, and a reply says which model did."""

from dataclasses import replace

import pytest

from persona_tui.chat.replies import reply
from persona_tui.chat.server import Server
from persona_tui.model.request import Request
from persona_tui.store.kept_replies import request_key
from tests.chat.providers import Ollama, Provider
from tests.chat.stand_in import DONE, FAILURES, Answer, StandIn, delta, event

FROM_B = replace(Request.for_question("Hello"), model="b")


@pytest.mark.parametrize("listed_name", ["b", "b:latest", "B:latest"])
async def test_the_personas_model_answers_if_the_server_has_it(listed_name):
    with Ollama(models=["a", listed_name]) as stand_in:
        result = await reply(Server(stand_in.url, "a"), FROM_B)
    assert (result.model, result.warnings) == (listed_name, ())


@pytest.mark.parametrize(
    ("models", "reason"), [(["a", "b:70b"], "does not have it"), (FAILURES["404"], "did not list")]
)
async def test_otherwise_the_reply_says_that_the_settings_model_answers(models, reason):
    with StandIn(models=models) as stand_in:
        result = await reply(Server(stand_in.url, "a"), FROM_B)
    assert result.model == stand_in.requests[-1].json["model"] == "a"
    assert result.warnings[0].startswith('a answers instead of the persona\'s model "b"')
    assert reason in result.warnings[0]


@pytest.mark.parametrize(("model", "is_forced"), [("a", True), ("b:latest", False)])
async def test_no_list_is_fetched_when_the_model_is_settled(model, is_forced):
    with Ollama(models=["a", "b:latest"]) as stand_in:
        result = await reply(Server(stand_in.url, model, is_model_forced=is_forced), FROM_B)
    assert (result.model, result.warnings, len(stand_in.requests)) == (model, (), 1)


async def test_the_servers_name_for_the_model_is_reported_safely():
    with StandIn(Answer((event({"model": "a-2025\x1b[2J"}), delta("Hi."), DONE))) as stand_in:
        result = await reply(Server(stand_in.url, "a"), Request.for_question("Hello"))
    assert result.model == "a-2025␛[2J"


def test_replies_are_kept_apart_by_the_personas_model():
    server = Server("https://a.example", "a")
    assert request_key(server, FROM_B) != request_key(server, replace(FROM_B, model="c"))
    assert request_key(server, FROM_B) != request_key(replace(server, is_model_forced=True), FROM_B)


async def test_only_ollama_gets_a_warning_about_the_parameters_that_it_ignores():
    request = Request.for_question("Hello", temperature=0.5, top_k=4, min_p=0.1, repeat_penalty=1.2)
    with Ollama() as ollama, Provider() as llama_cpp:
        (warning,) = (await reply(Server(ollama.url, "small"), request)).warnings
        assert "ignores top_k, min_p and repeat_penalty" in warning
        assert not (await reply(Server(llama_cpp.url, "small"), request)).warnings
    assert llama_cpp.bodies[0]["top_k"] == 4
