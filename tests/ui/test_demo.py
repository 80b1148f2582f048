import asyncio
import os
import sys
import tempfile

import pytest

from persona_tui.library.demo import story
from persona_tui.library.demo.home import throwaway_home
from persona_tui.store.conversations import load_conversation
from persona_tui.store.kept_replies import replies_folder
from persona_tui.store.settings import change_settings, load_settings
from persona_tui.ui.tour.app import DemoApp
from persona_tui.ui.tour.stops import STOPS
from tests.chat.stand_in import StandIn, refusing
from tests.support import COMMAND
from tests.terminal import Terminal, ctrl
from tests.ui.driving import running, use_server

EXAMPLE = "written example, not a model's"
SEEN_AT_EACH_STOP = [
    ("TONE", '"production is down"', "Be concise", "shaping on"),
    ("Without shaping", "Twice is rough.", "Stay calm", EXAMPLE),
    ("Sound plain.", "Is there a copy somewhere else?", EXAMPLE, "variant 1 of 1"),
    ("Sound gruff.", "not before.", EXAMPLE, "variant 2 of 2", "plain → gruff"),
    ("1 open", "boundary removed", story.LOST_BOUNDARY),
    ("nothing flagged", story.LOST_BOUNDARY, "Sound gruff."),
    (f"◆ - {story.LOST_BOUNDARY}", "not before.", EXAMPLE),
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


def without_pauses(home):
    app = DemoApp(home)
    app.driver.pause = lambda seconds: asyncio.sleep(0)
    return app


@pytest.fixture
def app():
    with throwaway_home() as home:
        yield without_pauses(home)


def assert_at_stop(user, number):
    words = " ".join(user.screen.split())
    caption = " ".join(STOPS[number - 1].caption.replace("`", "").split())
    for seen in (f"{caption} {number}/7", *SEEN_AT_EACH_STOP[number - 1]):
        assert seen in words, user.screen


async def test_each_stop_shows_what_its_caption_says_on_a_small_screen(app):
    async with running(app, (80, 24)) as user:
        for number in range(1, len(STOPS) + 1):
            assert_at_stop(user, number)
            assert not user.notification
            await user.press("right")
        assert "7/7" not in user.screen and "thrown away" in user.lines[-2] and "^n menu" in user.lines[-1]
        saved = app.session.file.path.read_text()
        assert story.LOST_BOUNDARY in saved and "Sound gruff." in saved and "until morning" in saved


async def test_the_stops_are_the_same_after_fast_presses_and_in_reverse(app):
    async with running(app) as user:
        await user.press(*["pagedown"] * 6)
        for number in range(len(STOPS), 1, -1):
            assert_at_stop(user, number)
            await user.click("← back")
        assert_at_stop(user, 1)
        await user.leave("right", "right", "ctrl+q")


async def test_it_goes_on_after_the_presenter_has_typed_explored_and_deleted_the_persona(app):
    async with running(app) as user:
        await user.press(*" lol", "right")
        assert_at_stop(user, 2)
        await user.press("right")
        await user.press(*"odd", "ctrl+s", "f1")
        await user.press("escape")
        await user.press("right")
        assert_at_stop(user, 4)
        await user.press("escape", "f3")
        app.session.file.path.unlink()
        await user.do("app.tour")
        assert_at_stop(user, 4)


async def test_its_keys_work_while_a_stop_is_showing_a_dialog(app):
    async with running(app, ongoing=["tour"]) as user:
        app.driver.pause = lambda seconds: asyncio.Event().wait()
        await user.press(*["right"] * 5)
        await user.until(lambda: app.dialog)
        assert story.LOST_BOUNDARY in user.dialog
        await user.press("left")
        await user.until(lambda: app.finished_stop == 4)
        assert_at_stop(user, 5)


async def test_an_example_is_never_kept_or_shown_as_the_reply_of_a_model(app):
    async with running(app) as user:
        await user.press("right", "right", "right")
        await user.press("escape", "f5")
        assert "example: Delete the backups." in user.screen and "backups" not in user.within("#cleaning")
        await user.press("ctrl+k")
        assert [scenario.reply for scenario in app.session.scenarios] == [None]
        assert load_conversation(app.session.file.real_path) == (story.MESSAGES, [])
        assert not list(replies_folder().glob("*"))


async def test_the_samples_have_their_own_labels_and_examples_after_the_tour(app):
    async with running(app) as user:
        await user.press("right", "right")
        await user.press("escape", "f5")
        await user.press("ctrl+d", "ctrl+d")
        await user.do("playground.compare_shaping")
        assert "TONE formal" in user.screen and EXAMPLE in user.screen


async def test_a_message_typed_after_the_tour_has_its_own_tone(app):
    async with running(app) as user:
        await user.press("right", "right")
        await user.press("escape", "f5", *"hello")
        assert "TONE brief" in user.screen and app.state.conversation.messages == ("hello",)


async def test_a_server_that_is_set_midway_answers_each_turn_and_is_sent_no_example(app):
    with StandIn("First.", "Second.", "Third.") as server:
        async with running(app) as user:
            await user.press("right", "right")
            await user.press("escape")
            use_server(server)
            app.state.settings = load_settings()
            await user.press("ctrl+t")
            await user.until(lambda: "Third." in user.screen)
            history = [message["content"] for message in server.requests[-1].json["messages"][1:]]
            assert history == [story.MESSAGES[0], "First.", story.MESSAGES[1], "Second.", story.MESSAGES[2]]
            assert EXAMPLE not in user.screen


async def test_with_a_server_in_the_settings_the_replies_are_real():
    def by_its_prompt(request):
        prompt = request.json["messages"][0]["content"]
        if "Response guidelines" in prompt:
            return "I was shaped."
        return "I am gruff." if "gruff" in prompt else "I am plain."

    with StandIn(by_its_prompt) as server:
        use_server(server)
        with throwaway_home() as home:
            async with running(without_pauses(home)) as user:
                await user.press("right")
                assert "I am plain. I was shaped." in user.within("ReplyTable")
                await user.press("right")
                assert user.screen.count("I am plain.") == 3
                await user.press("right")
                assert "I am gruff." in user.screen and "variant 2 of 2" in user.screen
                assert "example" not in user.screen and len(server.requests) == 6


@pytest.mark.parametrize("number", [2, 4])
async def test_a_server_that_is_down_gives_way_to_the_examples(number):
    with refusing() as url:
        change_settings({"chat": {"url": url, "model": "small"}})
        with throwaway_home() as home:
            async with running(without_pauses(home)) as user:
                await user.press(*["right"] * (number - 1))
                assert "gave no reply" in user.notification
                user.app.clear_notifications()
                await user.settle()
                assert_at_stop(user, number)
        assert load_settings().chat["url"] == url


def test_its_home_is_never_in_a_repository_of_the_user(tmp_path, monkeypatch):
    (tmp_path / ".git").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with throwaway_home() as home:
        assert not home.is_relative_to(tmp_path)


def test_in_a_terminal_it_needs_no_git_and_touches_nothing_of_the_user(tmp_path, home, monkeypatch):
    (home / ".missy").mkdir()
    (home / ".missy/persona.yaml").write_text("name: Private\n")
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    monkeypatch.setenv("PATH", "")  # There is no git.
    log = tmp_path / "log"
    with Terminal([sys.executable, "-c", WATCHING, home, log], cwd=home) as terminal:
        terminal.wait_for("1/7")
        terminal.send("\x1b[C" * 5)
        terminal.wait_for("nothing flagged")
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
        terminal.wait_for("^n T take the tour   ^n n new persona   ^n o open a folder")
        terminal.send("\x0eT")
        terminal.wait_for("1/7")
        terminal.send(ctrl("q"))
        terminal.wait_for("New here?")
        terminal.send("\x0eo")
        terminal.wait_for("Open a folder")
        terminal.send("..\r")
        terminal.wait_for("Ada keeps servers")
