"""The wheel, installed with no extras in a clean environment outside the checkout, on a real terminal."""

import os
import subprocess
import sys

import pytest

from tests.chat.stand_in import StandIn
from tests.support import ADA, ROOT
from tests.terminal import F3, F4, F5, Terminal, ctrl

pytestmark = pytest.mark.wheel


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    """Made before any test has a home of its own, so that pip finds the user's index and cache."""
    folder = tmp_path_factory.mktemp("wheel")
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True
    )
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "venv"], check=True)
    subprocess.run(
        [*pip, "--python", folder / "venv", "install", *folder.glob("*.whl")], cwd=folder, check=True
    )
    return folder / "venv" / "bin" / "persona-tui"


@pytest.fixture(autouse=True)
def outside_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)


def test_every_screen_and_a_save(app, persona):
    with Terminal([app, persona]) as terminal:
        terminal.wait_for("Ada keeps servers")
        for keys, wanted in (
            ("lind" + ctrl("s") + F3, "name: Adalind"),
            (F4, "Character sheet"),
            (F5 + "production is down", "URGENCY high"),
            (ctrl("o"), "1 persona"),
        ):
            terminal.send(keys)
            terminal.wait_for(wanted)
        terminal.send(ctrl("q"))
        assert terminal.wait_for_exit() == 0
    assert persona.read_text() == ADA.replace("name: Ada", "name: Adalind").replace(
        "version: 4", "version: 5"
    )


def test_the_demo_has_its_files(app):
    with Terminal([app, "demo"]) as terminal:
        terminal.wait_for("1/7")
        terminal.send("\x1b[C" * 4)
        terminal.wait_for("boundary removed")
        terminal.send(ctrl("q"))
        assert terminal.wait_for_exit() == 0


def test_what_needs_an_extra_says_so(app):
    def run(*arguments):
        return subprocess.run([app, *arguments], capture_output=True, text=True, env=os.environ, check=False)

    run("new", "Ada", "--template", "engineer", "--set", "routing.trigger_keywords=deploy")
    with StandIn("Hello.") as server:
        routed, chatted = run("route", "deploy it"), run("chat", "--message", "hi", "--url", server.url)
    assert (routed.returncode, routed.stdout.split()[:3]) == (0, ["ada", "0.50", "keyword"])
    assert ".[semantic]" in routed.stderr and ".[chat]" in chatted.stderr and chatted.returncode == 1
