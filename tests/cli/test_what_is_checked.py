"""Which personas a command takes, and that it never passes one that it did not read."""

import json
import os

import pytest

from persona_tui.store.locations import default_persona
from tests.formats.claude_cases import agent_text
from tests.store.samples import write
from tests.support import ADA

BROKEN_AGENT = "---\nname: broken\n---\nIt has no description.\n"


@pytest.fixture
def project(tmp_path, monkeypatch):
    write(tmp_path, {".claude/agents/good.md": agent_text("tools: Read", "good")})
    monkeypatch.chdir(tmp_path)
    return tmp_path


def make_default_persona():
    write(default_persona().parent, {"persona.yaml": ADA})


def errors(result):
    return {(row["path"], row["rule"]) for row in json.loads(result.out) if row["severity"] == "error"}


@pytest.mark.parametrize("has_default", [False, True])
def test_check_without_a_path_takes_the_project(cli, project, has_default):
    if has_default:
        make_default_persona()
    assert cli("check").code == 0
    write(project, {".claude/agents/broken.md": BROKEN_AGENT})
    result = cli("check")
    assert result.code == 1 and "broken.md" in result.out and "No problems" not in result.err


def test_check_without_a_path_takes_a_soul_in_this_folder(cli, tmp_path, monkeypatch):
    write(tmp_path, {"SOUL.md": "<<<<<<< ours\nKind.\n=======\nCurt.\n>>>>>>> theirs\n"})
    monkeypatch.chdir(tmp_path)
    assert errors(cli("check", "--json")) == {("SOUL.md", "syntax")}


def test_outside_a_project_check_takes_the_default_persona_only_if_it_exists(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for options in ([], ["--json"], ["--fix"]):
        result = cli("check", *options)
        assert (result.code, result.out) == (1, "") and "nothing was checked" in result.err
    assert not default_persona().exists()
    make_default_persona()
    result = cli("check")
    assert result.code == 0 and "the default persona" in result.err


@pytest.mark.parametrize("command", ["show", "prompt", "sheet"])
def test_the_default_persona_never_passes_for_a_projects_agent(cli, project, command):
    result = cli(command)
    assert (result.code, result.out) == (1, "") and "list --dir ." in result.err
    make_default_persona()
    result = cli(command)
    assert "Ada" in result.out and "not this folder's" in result.err


def test_built_in_values_are_named_as_such(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = cli("prompt")
    assert result.code == 0 and result.out and "does not exist yet" in result.err


def test_a_missy_file_hides_no_other_persona_in_its_folder(cli, project):
    write(project, {"persona.yaml": ADA, ".claude/agents/broken.md": BROKEN_AGENT})
    assert cli("check", project).code == 1 and cli("check").code == 1


@pytest.mark.parametrize("name", [".claude/agents/gone.md", ".codex/agents/gone.toml"])
def test_a_dead_link_among_agents_is_an_error(cli, project, name):
    (project / name).parent.mkdir(parents=True, exist_ok=True)
    (project / name).symlink_to("nowhere")
    assert errors(cli("check", "--json")) == {(name, "unreadable")}


@pytest.mark.parametrize("name", [".claude/agents/good.md", ".claude/agents", ".claude"])
def test_agents_that_cannot_be_read_are_an_error(cli, project, name):
    (project / name).chmod(0)
    try:
        if os.access(project / name, os.R_OK):
            pytest.skip("this user can read anything")
        assert errors(cli("check", ".", "--json")) == {(name, "unreadable")}
    finally:
        (project / name).chmod(0o700)


def test_a_broken_rules_file_is_reported_once_for_its_folder(cli, tmp_path):
    write(tmp_path, {"a.yaml": ADA, "b.yaml": ADA, "behavior.yaml": "strip: [\n"})
    assert [row["rule"] for row in cli("check", tmp_path, "--json").json].count("rules") == 1
