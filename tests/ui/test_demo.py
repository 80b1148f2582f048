import os
import sys

import pytest

from persona_tui.store.demo import demo_library
from persona_tui.ui import tour
from tests.support import COMMAND
from tests.terminal import Terminal, ctrl
from tests.ui.driving import running

SEEN_AT_EACH_STOP = [
    "Quill",
    "a little dry",
    "Ask before deleting anything",
    "began to fail",
    "restart_service",
    "# Identity",
    "frustrated",
    "2 removals",
    "0.40 Quill",
    "1 failed, 1 skipped",
    "Who you are",
]
WATCHING = """
import sys
from persona_tui.cli import main
home, log = sys.argv[1], open(sys.argv[2], "w", buffering=1)
def watch(event, args):
    if event == "socket.connect" or (event.startswith(("open", "os.", "sqlite")) and home in str(args[:1])):
        print(event, args, file=log)
sys.addaudithook(watch)
main(["demo"])
"""


@pytest.fixture
def app(monkeypatch):
    monkeypatch.setattr(tour, "_KEY_SECONDS", 0)
    with demo_library() as folder:
        yield tour.DemoApp(folder)


async def test_each_stop_shows_what_its_line_promises(app):
    async with running(app, (80, 24)) as user:
        for number, seen in enumerate(SEEN_AT_EACH_STOP, 1):
            await user.until(lambda seen=seen: seen in " ".join(user.screen.split()))
            assert f"{number}/11 {app.stops[number - 1][0]}" in user.screen
            await user.press("ctrl+n")
        assert "11/11" not in user.screen and "F1 help" in user.screen


async def test_skipping_ahead_gives_the_same_results(app):
    async with running(app) as user:
        await user.press(*["ctrl+n"] * 3)
        assert "began to fail" in user.screen and user.values["tone"][-1] == "a little dry"
        await user.press(*["ctrl+n"] * 5)
        assert app.state.conversation.messages == ("a story to go with dinner",)
        await user.leave("ctrl+n", "ctrl+n", "ctrl+q")


async def test_it_goes_back_and_types_nothing_twice(app):
    async with running(app, (80, 24)) as user:
        await user.press("shift+tab", "ctrl+n", "ctrl+n")
        await user.click("shift+tab")
        assert "2/11" in user.screen and user.values["tone"].count("a little dry") == 1
        await user.press("shift+tab")
        assert "1/11" in user.screen and app.main.in_library


async def test_leaving_cancels_the_queued_stops(app):
    async with running(app) as user:
        await user.press(*["ctrl+n"] * 10, "escape")
        assert app.main.pane.SCOPE in ("library", "edit") and "Basil" not in user.lines[0]
        await user.press("ctrl+o", "ctrl+n")
        assert "New persona" in user.dialog


async def test_it_continues_after_other_input_and_types_into_no_other_persona(app):
    async with running(app) as user:
        await user.press(*"ada", "ctrl+r", "y", *"quill", "enter", "ctrl+n")
        assert "needs Ada" in user.notification and not app.session.draft.dirty
        await user.press("ctrl+o", *"ada", "ctrl+r", "y", "f1", "escape", "ctrl+n")
        assert "3/11" in user.screen and "Ask before deleting anything" in user.screen
        await user.press("f2", "ctrl+l", "[", *["ctrl+n"] * 8)
        assert "Basil" in user.lines[0]


def test_in_a_terminal_it_touches_nothing_of_the_user(tmp_path, home, monkeypatch):
    (home / ".missy").mkdir()
    (home / ".missy/persona.yaml").write_text("name: Private\n")
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    log = tmp_path / "log"
    with Terminal([sys.executable, "-c", WATCHING, home, log], cwd=home) as terminal:
        terminal.wait_for("3 personas")
        terminal.send(ctrl("n") * 10)
        terminal.wait_for("Who you are")
        terminal.send(ctrl("q"))
        assert terminal.wait_for_exit() == 0
    assert [line for line in log.read_text().splitlines() if not line.startswith("os.chdir")] == []
    assert os.listdir(home) == [".missy"] and not os.listdir(scratch)  # noqa: PTH208


def test_only_the_first_ordinary_run_mentions_it(persona):
    for is_first in (True, False):
        with Terminal([*COMMAND, persona]) as terminal:
            terminal.wait_for("persona-tui demo" if is_first else "Ada · v4")
            terminal.send(ctrl("p"))
            terminal.wait_for("Search the actions")
            assert (b"persona-tui demo" in terminal.raw) == is_first
