"""How $EDITOR is read on Windows. Nothing is started."""

from pathlib import Path

import pytest

from persona_tui.model.errors import PersonaError
from persona_tui.ui.flows.editor_command import editor_command


@pytest.fixture
def command(monkeypatch, tmp_path):
    for name in ("bin/code", "bin/code.cmd", "bin/notepad.exe", "project/code.exe", "My Apps/edit.exe"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    monkeypatch.chdir(tmp_path / "project")
    monkeypatch.setattr("os.get_exec_path", lambda: [".", str(tmp_path / "bin")])
    monkeypatch.delenv("VISUAL", raising=False)

    def read(setting, file="a.md"):
        monkeypatch.setenv("EDITOR", setting)
        return editor_command(Path(file), 7, is_windows=True)

    return read


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        (r'"C:\Program Files\x.exe" -w', [r"C:\Program Files\x.exe", "-w", "a.md"]),
        (r"'C:/Program Files/x.exe' -w", ["C:/Program Files/x.exe", "-w", "a.md"]),
        (r'C:\Vim\GVIM.EXE --cmd="set nu"', [r"C:\Vim\GVIM.EXE", "--cmd=set nu", "+7", "a.md"]),
        (r"C:\O'Neil\x.exe", [r"C:\O'Neil\x.exe", "a.md"]),
    ],
)
def test_quotes_go_and_backslashes_stay(command, setting, words):
    assert command(setting) == words


def test_a_program_is_found_on_the_path_and_never_in_the_project(command, tmp_path):
    assert command("code --wait", "R&D.md") == f'"{tmp_path / "bin/code.cmd"}" --wait --goto "R&D.md:7"'
    assert command("") == [str(tmp_path / "bin/notepad.exe"), "a.md"]
    unquoted = str(tmp_path / "My Apps/edit.exe")
    assert command(unquoted) == [unquoted, "a.md"]


@pytest.mark.parametrize(
    ("setting", "file", "problem"),
    [
        ('"C:\\x.exe', "a.md", "close its quotes"),
        ("nope", "a.md", "not found"),
        ("code", "%X%.md", "cmd.exe"),
    ],
)
def test_what_cannot_start_is_explained(command, setting, file, problem):
    with pytest.raises(PersonaError, match=problem):
        command(setting, file)
