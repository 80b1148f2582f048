"""The key goes only to the chosen server, and nothing else in the environment counts."""

import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from persona_tui.chat.key import ApiKey, StreamMasker
from persona_tui.chat.model_list import models
from persona_tui.chat.replies import reply
from persona_tui.chat.server import Server
from persona_tui.model.errors import PersonaError
from persona_tui.model.request import Request
from tests.chat.stand_in import Answer, StandIn, fails, says

KEY = "sk-opensesame"


@pytest.fixture(autouse=True)
def key(monkeypatch):
    monkeypatch.setenv("MY_KEY", KEY + "\n")


async def ask(url, variable="MY_KEY"):
    return await reply(Server(url, "small", variable), Request.for_question("Hello"))


@pytest.mark.parametrize(
    "answer",
    [
        fails(401, f"Bad key {KEY[:9]}***"),
        fails(500, "x" * 148 + KEY),
        says("It is ", *KEY, "."),
        says("It is ", KEY[:-1], then="cut"),
    ],
)
async def test_an_echoed_key_is_not_shown(answer):
    with StandIn(answer, key=KEY) as server:
        result = await ask(server.url)
    assert server.requests[0].headers["authorization"] == f"Bearer {KEY}"
    assert KEY[:6] not in f"{result!r} {result.problem}"


def test_an_echoed_key_is_masked_in_the_list_of_models():
    with StandIn(models=[KEY]) as server:
        assert models(Server(server.url, "", "MY_KEY")) == ["[key]"]


@given(st.lists(st.text("abc", max_size=5)))
def test_masking_does_not_depend_on_the_pieces(pieces):
    key = ApiKey("abab")
    masker = StreamMasker(key)
    assert "".join(map(masker.feed, pieces)) + masker.flush() == key.mask("".join(pieces))


@pytest.mark.parametrize(
    ("variable", "value", "words"),
    [("MY_KEY", "", "MY_KEY is not set"), ("MY_KEY", f"{KEY}\nX: y", "line break"), (KEY, "", "not the key")],
)
async def test_an_invalid_key_sends_nothing(monkeypatch, variable, value, words):
    monkeypatch.setenv("MY_KEY", value)
    with StandIn() as server:
        message = str((await ask(server.url, variable)).problem)
    assert words in message
    assert KEY not in message
    assert not server.requests


@pytest.mark.parametrize(
    "form", ["", "{}", "ftp://{}", "http://", "http://{}x", "http://me:pw@{}", "http://{}?pw"]
)
async def test_an_invalid_url_sends_nothing(form):
    with StandIn() as server:
        message = str((await ask(form.format(server.url.removeprefix("http://")))).problem)
    assert "URL" in message
    assert "pw" not in message
    assert not server.requests


async def test_a_redirect_is_not_followed():
    with StandIn() as other:
        moved = Answer(status=307, headers={"Location": f"{other.url}/v1/chat/completions"})
        with StandIn(moved) as server:
            assert "redirects" in (await ask(server.url)).problem.problem
    assert not other.requests


def test_only_loopback_is_local():
    hosts = ["LOCALHOST", "app.localhost", "127.0.0.2", "[::1]", "0.0.0.0", "localhost.example", "192.0.2.1"]
    assert [Server(f"http://{host}:1", "").is_local for host in hosts] == [True] * 5 + [False] * 2


def test_a_version_in_the_path_is_kept():
    assert Server("https://example.com/v1beta/openai/", "").base_url == "https://example.com/v1beta/openai"
    with pytest.raises(PersonaError, match="no server URL"):
        models(Server("", ""))


def test_variables_that_are_not_named_have_no_effect():
    code = "import sys; from persona_tui.chat.model_list import *; print(*models(Server(sys.argv[1], '')))"
    with StandIn() as server, StandIn() as other:
        env = {name: value for name, value in os.environ.items() if name.lower() != "no_proxy"}
        env |= {f"OPENAI_{name}": "ambient" for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID")}
        env |= dict.fromkeys(("OPENAI_BASE_URL", "HTTP_PROXY", "http_proxy", "ALL_PROXY"), other.url)
        env |= {"OPENAI_LOG": "debug", "OPENAI_CUSTOM_HEADERS": "Accept: ambient\nX-Team: ambient é"}
        done = subprocess.run(
            [sys.executable, "-c", code, server.url], env=env, capture_output=True, text=True
        )
    assert (done.stdout, done.stderr) == ("small large\n", "")
    assert not other.requests
    assert "ambient" not in str(server.requests)
    assert "authorization" not in server.requests[0].headers
