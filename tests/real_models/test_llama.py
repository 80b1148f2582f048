import asyncio
import json
from dataclasses import replace

import pytest

from persona_tui.chat.model_list import models
from persona_tui.chat.replies import reply
from persona_tui.model.request import Request
from persona_tui.store.settings import change_settings

pytestmark = pytest.mark.models

BRIEF = "Answer in one short sentence."
STORY = "Write a very long story about a dragon."


def ask(server, message, system=BRIEF, temperature=0, **options):
    return reply(server, Request.for_question(message, system, temperature=temperature, seed=7), **options)


def test_the_list_of_models(llama):
    assert models(llama) == ["smollm2"]


async def test_streaming(llama):
    pieces = []
    result = await ask(llama, "What is the capital of France?", on_text=pieces.append)
    assert result.problem is None
    assert "Paris" in result.text
    assert "".join(pieces) == result.text
    assert 1 < len(pieces) <= result.reply_tokens < result.prompt_tokens
    assert result.first_token_seconds > 0


async def test_cancelling_stops_the_server_writing(llama, llama_log):
    begun = asyncio.Event()
    before = llama_log.read_text().count("cancel task")
    task = asyncio.create_task(ask(llama, STORY, system="", on_text=lambda _: begun.set()))
    await asyncio.wait_for(begun.wait(), 120)
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    assert "Paris" in (await ask(llama, "What is the capital of France?")).text
    assert llama_log.read_text().count("cancel task") > before


async def test_a_comparison_differs_only_by_the_prompt(llama):
    prompts = [f"Your name is {name}. {BRIEF}" for name in ("Ada", "Bruno", "Ada")]
    ada, bruno, again = await asyncio.gather(*(ask(llama, "What is your name?", one, 0.7) for one in prompts))
    assert ada.text == again.text != bruno.text
    assert bruno.text


async def test_a_prompt_that_is_too_long(llama):
    assert "prompt is too long" in (await ask(llama, "word " * 400)).problem.problem


async def test_a_context_that_fills_during_the_reply(llama):
    result = await ask(llama, "It was cold. " * 52 + STORY, system="Tell stories.")
    assert "length limit" in result.problem.problem
    assert result.text


async def test_a_wrong_key_and_a_wrong_path(llama, monkeypatch):
    monkeypatch.setenv("OTHER_KEY", "wrong-key")
    assert "did not accept" in (await ask(replace(llama, key_variable="OTHER_KEY"), "Hi")).problem.problem
    assert "not found" in (await ask(replace(llama, url=f"{llama.url}/nowhere"), "Hi")).problem.problem


def test_a_rate_before_and_after_an_edit(llama, cli, tmp_path):
    (soul := tmp_path / "SOUL.md").write_text("")
    for name in ("Ada", "Bruno"):
        cli("edit", soul, "--identity", f"Your name is {name}. {BRIEF}")
    expect = "{reply_contains: Bruno, reply_should: give a name}"
    soul.with_name("scenarios.yaml").write_text(
        f"- name: s\n  messages: ['What is your name?']\n  expect: {expect}\n"
    )
    chat = {"url": llama.url, "model": llama.model, "key_variable": llama.key_variable or None}
    change_settings({"chat": {**chat, "temperature": "0.3", "max_tokens": "60"}})
    outcome = cli("test", soul, "--repeat", 4, "--against", 2, "--json")
    assert outcome.out, outcome.err
    contains, should = json.loads(outcome.out)[0]["checks"]
    assert contains["passes"] > contains["was_passes"] == 0 and contains["runs"] > 1
    # A model this small agrees with the opposite too, so some of the eight replies get no verdict.
    assert should["runs"] + should["was_runs"] < 8 and outcome.code == 1
