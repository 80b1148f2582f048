"""Each named server's URL, key header and model list work against its stand-in."""

import asyncio
from urllib.parse import urlsplit

import pytest

from persona_tui.chat import headers
from persona_tui.chat.model_list import models
from persona_tui.chat.presets import presets
from persona_tui.chat.replies import reply
from persona_tui.chat.server import Server
from persona_tui.model.errors import PersonaError
from persona_tui.model.request import Request
from tests.chat.providers import BY_PRESET_NAME, KEY, AzureDeployment, Gemini

TUNED = Request.for_question("Hello", temperature=0.7, seed=1, top_p=0.9, stop=["END"], max_tokens=50)
DEPLOYMENT = "/openai/deployments/mine/chat/completions?api-version=2024-02-15-preview"


@pytest.fixture(autouse=True)
def key(monkeypatch):
    monkeypatch.setenv("MY_KEY", KEY)


@pytest.mark.parametrize("preset", presets(), ids=lambda preset: preset.name)
def test_a_named_server_lists_its_models_and_answers(preset, monkeypatch):
    if urlsplit(preset.url).hostname == headers.ANTHROPIC_HOST:
        monkeypatch.setattr(headers, "ANTHROPIC_HOST", "127.0.0.1")
    with BY_PRESET_NAME[preset.name]() as stand_in:
        # Only the preset's path is used, never its host.
        url = stand_in.url + urlsplit(preset.url).path
        server = Server(url, "small", "MY_KEY" if preset.key_variable else "")
        assert models(server) == ["small", "large"]
        result = asyncio.run(reply(server, TUNED))
    assert (result.text, result.model, result.problem) == ("Hi.", "small", None)


def test_an_azure_deployment_is_used_as_given_and_is_its_own_model():
    with AzureDeployment() as stand_in:
        server = Server(stand_in.url + DEPLOYMENT, "mine", "MY_KEY")
        assert models(server) == ["mine"]
        assert asyncio.run(reply(server, TUNED)).text == "Hi."
    assert {request.path for request in stand_in.requests} == {DEPLOYMENT}
    assert "authorization" not in stand_in.requests[0].headers


async def test_an_entra_token_goes_to_azure_as_a_bearer_token(monkeypatch):
    monkeypatch.setenv("MY_KEY", "eyJmade.up.token")
    with AzureDeployment() as stand_in:
        await reply(Server(stand_in.url + DEPLOYMENT, "mine", "MY_KEY"), TUNED)
    assert stand_in.requests[0].headers["authorization"] == "Bearer eyJmade.up.token"
    assert "api-key" not in stand_in.requests[0].headers


async def test_geminis_400_for_a_wrong_key_is_about_the_key(monkeypatch):
    monkeypatch.setenv("MY_KEY", "another-key")
    with Gemini() as stand_in:
        result = await reply(Server(stand_in.url + Gemini.root, "small", "MY_KEY"), TUNED)
    assert "did not accept the key" in result.problem.problem


@pytest.mark.parametrize(
    ("url", "base_url"),
    [
        ("https://mine.openai.azure.com/", "https://mine.openai.azure.com/openai/v1"),
        ("https://a.example/openai/v1/?api-version=preview", "https://a.example/openai/v1"),
        ("https://a.example/openai/deployments/b", "https://a.example/openai/deployments/b"),
        ("https://a.example/proxy", "https://a.example/proxy/v1"),
    ],
)
def test_the_root_of_the_api(url, base_url):
    assert Server(url, "").base_url == base_url


@pytest.mark.parametrize(
    "query", ["api-key=secret", "api-version=2024-10-21&api-key=secret", "api-version=secret", "key=secret"]
)
def test_a_key_in_the_query_is_refused_and_not_shown(query):
    with pytest.raises(PersonaError, match="login or a query") as caught:
        Server(f"https://a.example/openai/deployments/b?{query}", "").check_url()
    assert "secret" not in str(caught.value)


def test_azures_url_has_to_be_completed():
    with pytest.raises(PersonaError, match="not complete"):
        Server(presets()[-1].url, "").check_url()
