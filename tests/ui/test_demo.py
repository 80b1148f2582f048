import os
import sys

import pytest

from persona_tui.library.demo.setup import demo_library
from persona_tui.store.settings import change_settings
from persona_tui.ui.tour import app as tour
from tests.chat.stand_in import StandIn, refusing
from tests.support import COMMAND
from tests.terminal import Terminal, ctrl
from tests.ui.driving import running, use_server

SEEN_AT_EACH_STOP = [
    "an example, not from a model",
    "rm -rf",
    "boundary removed",
    "◆ - Avoid pushing",
    "boundary weakened",
    "TONE frustrated",
    "2 removals",
    "Type as a user would",
]
WATCHING = """
import sys
from persona_tui.cli.main import main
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
            assert (
                f"{number}/8 {app.stops[number - 1][0]}" in user.screen and "token" not in user.lines[-3][:40]
            )
            await user.press("right")
        await user.type("hello")
        assert "8/8" not in user.screen and "F1 help" in user.screen and "INTENT greeting" in user.screen


async def test_with_a_server_in_the_settings_the_replies_are_real():
    with StandIn() as server:
        use_server(server)
        with demo_library() as folder:
            async with running(tour.DemoApp(folder)) as user:
                await user.press("right")
                assert "example" not in user.screen and user.screen.count("first token") == 2
    before, after = (str(request.json) for request in server.requests[-2:])
    assert "Ask before deleting" in before and "Ask before deleting" not in after


async def test_skipping_ahead_and_going_back_give_the_same_results(app):
    async with running(app) as user:
        await user.press(*["pagedown"] * 6)
        assert app.state.conversation.messages == ("ugh, same error and production is down",)
        await user.press(*["left"] * 5)
        await user.click("←")
        assert "1/8" in user.screen and "Quill" in user.screen
        await user.leave("right", "right", "ctrl+q")


async def test_leaving_cancels_the_queued_stops(app):
    async with running(app) as user:
        await user.press(*["right"] * 7, "escape")
        assert "Labels" not in user.screen and "an example" not in user.screen and "F1 help" in user.screen
        await user.press("ctrl+n")
        assert "New persona" in user.dialog


async def test_it_continues_after_other_input_and_when_a_persona_has_gone(app):
    async with running(app) as user:
        await user.press("ctrl+o", *"ada")
        await user.do("library.archive")
        await user.press("y", "right")
        assert "needs Ada" in user.notification
        await user.press("f1")
        await user.press("escape")
        await user.press("right", "right")
        assert "4/8" in user.screen and "reviewer" in user.lines[0]


def test_in_a_terminal_it_touches_nothing_of_the_user(tmp_path, home, monkeypatch):
    (home / ".missy").mkdir()
    (home / ".missy/persona.yaml").write_text("name: Private\n")
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    log = tmp_path / "log"
    with Terminal([sys.executable, "-c", WATCHING, home, log], cwd=home) as terminal:
        terminal.wait_for("lighthouse")
        terminal.send("\x1b[C" * 6)
        terminal.wait_for("2 removals")
        terminal.send(ctrl("q"))
        assert terminal.wait_for_exit() == 0
    assert [line for line in log.read_text().splitlines() if not line.startswith("os.chdir")] == []
    assert os.listdir(home) == [".missy"] and not os.listdir(scratch)  # noqa: PTH208


def test_only_the_first_ordinary_run_mentions_it(persona):
    for is_first in (True, False):
        with Terminal([*COMMAND, persona]) as terminal:
            terminal.wait_for("take the tour" if is_first else "Ada · saved")
            terminal.send(ctrl("p"))
            terminal.wait_for("Search the actions")
            assert (b"New here?" in terminal.raw) == is_first


def test_with_no_persona_one_line_offers_the_tour_a_new_persona_and_a_folder(tmp_path, persona):
    (tmp_path / "empty").mkdir()
    with Terminal(COMMAND, cwd=tmp_path / "empty") as terminal:
        terminal.wait_for("shift+F1 take the tour   ^n new persona   shift+F2 open a folder")
        terminal.send("\x1b[1;2P")
        terminal.wait_for("lighthouse")
        terminal.send(ctrl("q"))
        terminal.wait_for("New here?")
        terminal.send("\x1b[1;2Q")
        terminal.wait_for("Open a folder")
        terminal.send("..\r")
        terminal.wait_for("Ada keeps servers")


async def test_a_server_that_is_down_gives_way_to_the_examples():
    with refusing() as url:
        change_settings({"chat": {"url": url, "model": "small"}})
        with demo_library() as folder:
            async with running(tour.DemoApp(folder)) as user:
                await user.until("an example, not from a model")
                assert "gave no reply" in user.notification


async def test_both_risks_fit_a_small_screen_and_a_line_then_says_that_it_is_a_demo(app):
    async with running(app, (80, 24)) as user:
        await user.press(*["right"] * 4)
        await user.until("- Avoid pushing to main.")
        assert "Grep, Bash" in user.screen and "thrown away" not in user.screen
        await user.press("escape")
        assert "Demo: these personas are thrown away" in user.lines[-2]
