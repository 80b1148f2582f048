"""The commands say which model answered, what was adapted, and when they wait."""

import pytest

from persona_tui.store.settings import change_settings
from tests.chat.providers import Ollama
from tests.chat.stand_in import StandIn, busy, fails


@pytest.fixture
def modelfile(tmp_path):
    path = tmp_path / "Modelfile"
    path.write_text("FROM b\nSYSTEM Be kind.\n")
    return path


@pytest.mark.parametrize(
    ("models", "options", "answering"),
    [
        (["a", "b:latest"], [], "b:latest"),
        (["a", "b:latest"], ["--shape"], "b:latest"),
        (["a", "b:latest"], ["--model", "a"], "a"),
        (["a"], [], "a"),
    ],
)
def test_which_model_answers_a_modelfile(cli, modelfile, models, options, answering):
    with Ollama(models=models) as stand_in:
        change_settings({"chat": {"url": stand_in.url, "model": "a"}})
        result = cli("chat", modelfile, "--message", "Hello", "--json", *options)
    assert [sent["model"] for sent in stand_in.bodies] == [answering]
    assert result.json["model"] == answering
    assert ("a answers instead" in result.err) == (models == ["a"])


def test_a_modelfile_needs_no_model_in_the_settings(cli, modelfile):
    with Ollama(models=["a", "b:latest"]) as stand_in:
        result = cli("chat", modelfile, "--message", "Hello", "--url", stand_in.url)
    assert result.out == "Hi.\n"
    assert result.err.startswith("b:latest · first token")


def test_chat_says_that_it_waits(cli, persona):
    with StandIn(busy("0"), "Hi.") as stand_in:
        result = cli("chat", persona, "--message", "Hello", "--url", stand_in.url, "--model", "small")
    assert result.out == "Hi.\n"
    assert "Asking again in 0 s" in result.err


def test_a_run_of_scenarios_reports_a_refusal_once(cli, persona):
    scenario = "- name: {}\n  messages: [Hello]\n  expect:\n    reply_contains: [Hi]\n"
    text = scenario.format("first") + scenario.format("second")
    persona.with_name("scenarios.yaml").write_text(text)
    with StandIn(busy("0"), fails(400, 'Unknown name "seed"'), "Hi.") as stand_in:
        result = cli("test", persona, "--url", stand_in.url, "--model", "small")
    assert ["seed" in request.json for request in stand_in.requests] == [True, True, False, False]
    assert result.err.count("does not take seed") == result.err.count("Asking again") == 1
