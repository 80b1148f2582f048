"""The real program in a real terminal."""

import signal
import subprocess
import sys
import zipfile

import pytest

from persona_tui import PersonaManager
from persona_tui.model.folders import state_folder
from tests.support import ADA, COMMAND, ROOT
from tests.terminal import F3, F4, F5, Terminal, ctrl

CRASHING = """
import sys
from persona_tui.cli.main import main
from persona_tui.ui.main_screen import MainScreen
def crash(screen):
    name = screen.app.session.draft.values["name"]
    raise KeyError(name)
async def crash_in_a_flow(screen):
    crash(screen)
MainScreen.action_preview = crash
MainScreen.action_timeline = lambda screen: screen.app.start_flow(crash_in_a_flow, screen)
main(sys.argv[1:])
"""


def test_the_wheel_runs_from_any_folder_through_all_four_screens(tmp_path, monkeypatch):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    where = [sys.executable, "-c", "import persona_tui; print(persona_tui.__file__)"]
    assert subprocess.check_output(where, cwd=tmp_path, text=True).startswith(str(tmp_path))
    with Terminal(COMMAND, cwd=tmp_path) as terminal:
        terminal.wait_for("Missy · saved")
        terminal.send(" Two" + ctrl("s") + F3)
        terminal.wait_for("+ name: Missy Two")
        terminal.send(F4)
        terminal.wait_for("# Identity")
        terminal.send(F5 + "hello\tSure! Use ls.")
        terminal.wait_for("greeting")
        terminal.wait_for("│ Use ls.")
        terminal.send(ctrl("q"))
        assert terminal.wait_for_exit() == 0
    assert PersonaManager().get_persona().name == "Missy Two"


@pytest.mark.parametrize("end", ["kill", "terminate", "hang up", "crash", "crash in a flow"])
def test_the_draft_survives(persona, end):
    with Terminal([sys.executable, "-c", CRASHING, persona]) as terminal:
        terminal.wait_for("Ada · saved")
        terminal.send("lind")
        terminal.wait_for("Adalind")
        if end == "kill":
            terminal.wait_for(
                lambda: any("Adalind" in path.read_text() for path in state_folder().rglob("*.json"))
            )
            terminal.process.kill()
        elif end == "terminate":
            terminal.process.send_signal(signal.SIGTERM)
        elif end == "hang up":
            terminal.hang_up()
        else:
            terminal.send(F4 if end == "crash" else F3)
            terminal.wait_for(lambda: b"persona-tui crashed" in terminal.raw)
            report = terminal.raw.rpartition(b"\x1b[?1049l")[2]  # What follows the app's own screen.
            assert b"in crash" in report and b"KeyError" in report and b"Ada" not in report
        assert terminal.wait_for_exit() != 0
    assert persona.read_text() == ADA
    with Terminal([*COMMAND, persona]) as terminal:
        terminal.wait_for("+ name: Adalind")
        terminal.send("\r" + ctrl("s") + ctrl("q"))
        assert terminal.wait_for_exit() == 0
    assert "name: Adalind" in persona.read_text() and not list(state_folder().glob("drafts/*.json"))


def test_an_escape_sequence_never_reaches_the_terminal_and_the_editor_comes_back(persona, monkeypatch):
    persona.write_text(ADA.replace("name: Ada", "name: A\x1b]0;pwned\x07da"))
    monkeypatch.setenv("EDITOR", "sed -i.bak s/warm/cool/")
    with Terminal([*COMMAND, persona], (120, 40)) as terminal:
        terminal.wait_for("A␛]0;pwned␇da")
        terminal.send(ctrl("g"))
        terminal.wait_for("Tone ● changed")
        terminal.send(ctrl("l") + ctrl("s") + F3)
        terminal.wait_for("+ tone: [cool")
        assert b"\x1b]0;pwned" not in terminal.raw
    assert "A\x1b]0;pwned\x07da" in persona.read_text()
