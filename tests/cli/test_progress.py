"""Work on many files shows how far it has come, on a terminal only."""

import sys

import pytest

from persona_tui.cli import progress
from tests.projects import AGENT, write_files
from tests.support import git

ERASE = "\r\x1b[K"
SCENARIOS = "- name: greets\n  messages: [Hello]\n  expect:\n    prompt_contains: [review]\n"
COMMANDS = {
    "Checking prompts": ["check", "."],
    "Fixing": ["check", ".", "--fix"],
    "Saving": ["edit", ".", "--all", "--set", "model=opus"],
    "Converting": ["convert", ".claude/agents", ".", "--to", "copilot"],
    "Reading": ["list", ".", "--search", "review"],
    "Testing": ["test", "."],
    "Reviewing": ["review"],
}


@pytest.fixture(autouse=True)
def _project(tmp_path, monkeypatch):
    files = {f".claude/agents/{name}.md": AGENT.format(name=name) for name in ("ada", "bob")}
    write_files(tmp_path, files)
    for name in ("ada", "bob"):
        write_files(tmp_path, {f".claude/agents/{name}.scenarios.yaml": SCENARIOS})
    for arguments in (["init"], ["add", "--all"], ["commit", "-m", "Add agents"]):
        git(tmp_path, *arguments)
    write_files(tmp_path, {name: f"{text}Be brief.\n" for name, text in files.items()})
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress, "DELAY_SECONDS", 0)
    monkeypatch.setattr(progress, "_SECONDS_BETWEEN_UPDATES", 0)


@pytest.fixture
def on_terminal(cli, monkeypatch):
    def run(*arguments):
        monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
        return cli(*arguments)

    return run


@pytest.mark.parametrize(("verb", "arguments"), COMMANDS.items())
def test_a_terminal_shows_each_step_and_erases_it(on_terminal, verb, arguments):
    outcome = on_terminal(*arguments)
    assert outcome.code == 0, outcome.err
    assert f"{ERASE}{verb}… 2 of " in outcome.err
    for line in outcome.err.split("\n"):
        assert "…" not in line.rpartition(ERASE)[2]
    assert ERASE not in outcome.out


@pytest.mark.parametrize("arguments", COMMANDS.values(), ids=COMMANDS)
def test_a_pipe_gets_no_progress(cli, arguments):
    assert "…" not in cli(*arguments).err


def test_a_quick_job_shows_none(on_terminal, monkeypatch):
    monkeypatch.setattr(progress, "DELAY_SECONDS", 3600)
    assert "\r" not in on_terminal("check", ".").err


def test_an_error_is_printed_on_a_clean_line(on_terminal):
    outcome = on_terminal("edit", ".", "--all", "--set", "bogus=1")
    assert outcome.code
    assert "Checking the edit… 2 of 2" in outcome.err
    assert "bogus" in outcome.err.rpartition(ERASE)[2]
