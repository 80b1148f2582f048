"""Runs an Ollama server with the test model as `base`, and asks it what it makes of a Modelfile."""

import json
import socket
import subprocess
import time
from contextlib import contextmanager
from urllib.error import URLError
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.real_models.fetching import CHAT_MODEL_FILE
from tests.runtimes.programs import OLLAMA, environment

# It shows each message, with its role, so that a rendered prompt can be split up again.
_BASE = (
    'FROM {}\nTEMPLATE """{{{{ range .Messages }}}}<|{{{{ .Role }}}}|>{{{{ .Content }}}}{{{{ end }}}}"""\n'
)


class Ollama:
    def __init__(self, folder):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            host = f"127.0.0.1:{probe.getsockname()[1]}"
        self.binary, self.url = OLLAMA.path(), f"http://{host}"
        variables = {"OLLAMA_HOST": host, "OLLAMA_NO_CLOUD": "1", "OLLAMA_MODELS": str(folder / "models")}
        self.environment = environment(folder / "home", **variables)

    def create(self, modelfile, name="case"):
        """Return why `ollama create` fails, or None if it succeeds."""
        done = self._command("create", name, "-f", modelfile)
        return done.stderr.rpartition("Error: ")[2].strip() if done.returncode else None

    def rendered(self, message, name="case"):
        """Return the prompt that the model would get for one message."""
        messages = [{"role": "user", "content": message}]
        request = {"model": name, "messages": messages, "stream": False, "_debug_render_only": True}
        return self.post("/api/chat", request)["_debug_info"]["rendered_template"]

    def post(self, path, request):
        with build_opener(ProxyHandler({})).open(
            self.url + path, json.dumps(request).encode(), 300
        ) as answer:
            return json.load(answer)

    def is_ready(self):
        try:
            build_opener(ProxyHandler({})).open(self.url, timeout=5).close()
        except URLError:
            return False
        return True

    def _command(self, *arguments):
        return subprocess.run(
            [self.binary, *arguments],
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=300,
        )


@contextmanager
def serving(folder):
    ollama = Ollama(folder)
    if not CHAT_MODEL_FILE.exists():
        pytest.skip("Ollama needs the test model, which could not be downloaded")
    log = folder / "log"
    with log.open("wb") as output:
        options = {"env": ollama.environment, "stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        with subprocess.Popen([ollama.binary, "serve"], **options) as process:
            try:
                deadline = time.monotonic() + 120
                while not ollama.is_ready():
                    assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                    time.sleep(0.05)
                (folder / "Modelfile").write_text(_BASE.format(CHAT_MODEL_FILE))
                assert ollama.create(folder / "Modelfile", "base") is None
                yield ollama
            finally:
                process.terminate()  # Unlike a kill, this lets it stop the process that runs the model.
