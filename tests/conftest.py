import gc
import io
import os
import signal

import pytest
from hypothesis import HealthCheck, settings

from persona_tui.chat.refusals import memory_of
from persona_tui.chat.server import LOCAL_SERVERS
from persona_tui.cli.main import main
from tests.chat.stand_in import refusing
from tests.support import ADA, Outcome

LONG_MARKERS = ("slow", "models", "runtimes", "wheel")
LONG_TIMEOUT_SECONDS = 1200

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("EXAMPLES", 150)),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_configure():
    # A shell ignores SIGINT in a background job, and the programs that the tests start would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    gc.set_threshold(200_000)  # The default costs the tests a fifth of their time.


def pytest_collection_modifyitems(items):
    """Give a longer time limit to the tests that install programs, fetch models or run for long."""
    for item in items:
        if any(item.get_closest_marker(name) for name in LONG_MARKERS):
            item.add_marker(pytest.mark.timeout(LONG_TIMEOUT_SECONDS))


def pytest_xdist_auto_num_workers():
    """One more than there are cores, as a test of the app spends some of its time waiting for frames."""
    return len(os.sched_getaffinity(0)) + 1 if hasattr(os, "sched_getaffinity") else None


def pytest_sessionfinish():
    gc.freeze()  # Pytest's last collections would otherwise take so long that xdist interrupts them.


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Every test gets a home folder of its own, and no identity or editor from the real one."""
    folder = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(("XDG_", "GIT_", "PERSONA_TUI_", "ETHOS_", "VSCODE_")) or name in (
            "EDITOR",
            "VISUAL",
            "NO_COLOR",
            "TERM_PROGRAM",
            "TMUX",
            "STY",
        ):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("USERPROFILE", str(folder))
    monkeypatch.setenv("PERSONA_TUI_HOME", str(folder / "persona-tui"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("TERM", "xterm-256color")  # The keys that the app names depend on the terminal.
    monkeypatch.setenv("LOGNAME", "tester")
    return folder


@pytest.fixture(autouse=True, scope="session")
def _no_real_local_servers():
    """Looking for a local model server must never reach one that the developer runs."""
    with refusing() as unused_url, pytest.MonkeyPatch.context() as patch:
        for name in LOCAL_SERVERS:
            patch.setitem(LOCAL_SERVERS, name, unused_url)
        yield


@pytest.fixture(autouse=True)
def _no_remembered_refusals():
    """A stand-in server may get the port that an earlier test's had."""
    memory_of.cache_clear()


@pytest.fixture
def persona(tmp_path):
    """Ada's file, in a folder of its own."""
    path = tmp_path / "ada" / "persona.yaml"
    path.parent.mkdir()
    path.write_text(ADA)
    return path


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run a command in this process."""

    def run(*args, stdin=b""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
        with pytest.raises(SystemExit) as end:
            main([str(arg) for arg in args])
        return Outcome(end.value.code, *capsys.readouterr())

    return run
