"""Text typed in $EDITOR is a draft like any other."""

import json
import os
import signal
import sys
from contextlib import nullcontext
from pathlib import Path

import pytest

from persona_tui.model.folders import state_folder
from persona_tui.store.kept_drafts import drafted_paths
from persona_tui.ui.flows import external_editor
from tests.store.samples import SAMPLES, sample, write
from tests.support import ADA, COMMAND
from tests.terminal import Terminal, ctrl
from tests.ui.driving import TIMEOUT_SECONDS, opened

RECORD_ARGUMENTS = (
    "import json; Path(sys.argv[0]).with_name('arguments').write_text(json.dumps(sys.argv[1:]))"
)
SAVE_AND_WAIT = """
copy = Path(sys.argv[-1])
copy.write_text(copy.read_text().replace("warm", "cool"))
try:
    print("editing", flush=True)
    sys.stdin.readline()
except KeyboardInterrupt:
    pass
"""


@pytest.fixture
def editor(home, monkeypatch):
    """Set $EDITOR to a script of this name. Returns a function that gives its last arguments."""
    monkeypatch.setattr("textual.app.App.suspend", lambda _: nullcontext())

    def install(name, code=RECORD_ARGUMENTS):
        script = write(home, {name: f"#!{sys.executable}\nimport sys\nfrom pathlib import Path\n{code}"})
        script.chmod(0o700)
        monkeypatch.setenv("EDITOR", str(script))
        return lambda: json.loads((home / "arguments").read_text())

    return install


async def test_it_opens_at_the_cursors_line(persona, editor):
    async with opened(persona) as user:
        await user.app.reveal("boundaries")
        await user.click("Ask before deleting")
        line = ADA.split("\n").index("  - Ask before deleting") + 1
        wanted = {
            "vim": f"+{line} PATH",
            "code": f"--goto PATH:{line}",
            "hx": f"PATH:{line}",
            "other": "PATH",
        }
        for name, pattern in wanted.items():
            arguments = editor(name)
            await user.press("ctrl+g")
            copy = list(user.app.session.editor_copies)[-1]
            assert " ".join(arguments()) == pattern.replace("PATH", str(copy))
        arguments = editor("nano")
        await user.click("Source")
        await user.click("owner: platform")
        await user.press("ctrl+g")
        assert arguments()[0] == "+4"


async def test_it_opens_at_the_right_one_of_two_equal_lines(tmp_path, editor):
    arguments = editor("vi")
    async with opened(write(tmp_path, {"a.md": "---\nname: a\n---\nSame.\n\nSame.\n\nEnd.\n"})) as user:
        await user.app.reveal("identity_description")
        await user.settle()
        await user.press("pageup", "down", "down", "ctrl+g")
        assert arguments()[0] == "+6"
        await user.press("down", "ctrl+g")
        assert arguments()[0] == "+7"


@pytest.mark.parametrize("kind", ["missy", "soul", "picture"])
async def test_what_an_editor_saves_after_returning_is_offered(tmp_path, editor, monkeypatch, kind):
    monkeypatch.setattr(external_editor, "_HINT_SECONDS", float("inf"))
    monkeypatch.setattr(external_editor, "_HINT_SHOWN_SECONDS", TIMEOUT_SECONDS)  # It must outlast `press`.
    arguments, path = editor("gui"), sample(tmp_path, kind)
    async with opened(path) as user:
        await user.press("ctrl+g")
        assert "--wait" in user.notification and not drafted_paths()
        copy = Path(arguments()[0])
        copy.write_text(copy.read_text().replace("lit.", "dark."))
        await user.until("Your editor has saved.")
        await user.press("f8", "enter")
        assert "typed in your editor" in user.dialog
        await user.press("enter", "ctrl+s")
    copy.write_text(copy.read_text().replace("dark.", "dark and cold."))
    async with opened(path) as user:
        assert "dark." in user.values["identity_description"] and "and cold" in user.dialog
        await user.press("tab", "enter")  # Discard it.
    async with opened(path) as user:
        assert user.app.dialog is None and user.app.session.file.format.name == SAMPLES[kind][0]


async def test_only_an_old_copy_with_nothing_new_is_removed(persona, editor):
    editor("gui")
    async with opened(persona) as user:
        await user.press("ctrl+g", "ctrl+g")
        unchanged, changed = user.app.session.editor_copies
    changed.write_text(ADA + "# More\n")
    for record in state_folder().glob("drafts/*.json"):
        os.utime(record, (0, 0))
    async with opened(persona) as user:
        assert "# More" in user.dialog and not unchanged.parent.exists()


def test_it_is_offered_back_after_the_app_is_killed(persona, editor):
    editor("vi", SAVE_AND_WAIT)
    with Terminal([*COMMAND, persona]) as terminal:
        terminal.wait_for("Ada · saved")
        terminal.send(ctrl("g"))
        terminal.wait_for("editing")
        os.killpg(terminal.process.pid, signal.SIGKILL)
    with Terminal([*COMMAND, persona]) as terminal:
        terminal.wait_for("+ tone: [cool")
        terminal.send("\r" + ctrl("s") + ctrl("q"))
        assert terminal.wait_for_exit() == 0
    assert "[cool, direct]" in persona.read_text() and not drafted_paths()


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_an_interrupt_in_the_editor_does_not_end_the_app(persona, editor):
    editor("vi", SAVE_AND_WAIT)
    with Terminal([*COMMAND, persona]) as terminal:

        def is_waiting_for_the_editor():
            status = Path(f"/proc/{terminal.process.pid}/status").read_text()
            return int(status.partition("SigIgn:")[2].split()[0], 16) >> (signal.SIGINT - 1) & 1

        terminal.wait_for("Ada · saved")
        terminal.send(ctrl("g"))
        terminal.wait_for(lambda: "editing" in terminal.text and is_waiting_for_the_editor())
        terminal.send(ctrl("c"))
        terminal.wait_for("Tone ● changed")
        terminal.send(ctrl("s") + ctrl("q"))
        assert terminal.wait_for_exit() == 0
    assert "[cool, direct]" in persona.read_text() and not list(state_folder().glob("editor/*"))
