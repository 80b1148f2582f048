"""Real models and a real server."""

import socket
import subprocess
import time

import pytest

from persona_tui.chat.model_list import models
from persona_tui.chat.server import Server
from persona_tui.model.errors import PersonaError
from persona_tui.routing import semantic
from tests.real_models.fetching import KEPT, chat_model, download, server_program


@pytest.fixture(scope="module")
def environment():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HF_HOME", str(KEPT))
        patch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(KEPT / "hub"))
        patch.setenv("LLAMA_KEY", "test-key")
        yield


@pytest.fixture(scope="module")
def scorer(environment):
    if semantic.state(None) == "not-downloaded":
        download()
    return semantic.load(None)


@pytest.fixture(scope="module")
def llama_log(tmp_path_factory):
    return tmp_path_factory.mktemp("llama") / "log"


@pytest.fixture(scope="module")
def llama(environment, llama_log):
    """llama.cpp on loopback, with one slot and a context small enough to fill quickly."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    options = (
        f"--host 127.0.0.1 --port {port} -c 256 -np 1 -t 1 --alias smollm2 --api-key test-key --no-webui"
    )
    # A prompt that is read from the cache gives slightly different numbers, and so another reply.
    command = [server_program(), "-m", chat_model(), *options.split(), "--no-cache-prompt"]
    server = Server(f"http://127.0.0.1:{port}", "smollm2", "LLAMA_KEY")
    with llama_log.open("wb") as output, subprocess.Popen(command, stdout=output, stderr=output) as process:
        try:
            deadline = time.monotonic() + 120
            while not is_ready(server):
                assert process.poll() is None and time.monotonic() < deadline, llama_log.read_text()
                time.sleep(0.1)
            yield server
        finally:
            process.kill()


def is_ready(server):
    try:
        return bool(models(server))
    except PersonaError:
        return False
