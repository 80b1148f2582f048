"""A project's `.persona-tui.yaml`, and `check --strict`."""

from pathlib import Path

import pytest

from persona_tui.library.check import check_persona
from persona_tui.model.lint_rules import LintRule
from persona_tui.store.project_settings import parse_project_settings
from persona_tui.store.reader import PersonaReader
from persona_tui.store.settings import settings_path
from tests.lint.rule_examples import agent, codex
from tests.store.samples import write

SETTINGS = ".persona-tui.yaml"
UNCLOSED = "Look.\n\n```\nNever push.\n"


@pytest.fixture
def project(tmp_path):
    root = tmp_path / "project"
    files = {
        ".claude/agents/new.md": "---\nname: new\ndescription: Plans\n---\n" + UNCLOSED,
        ".claude/agents/old/scout.md": agent(prompt=UNCLOSED),
    }
    write(root, files)
    return root


def reported(cli, path):
    return [(Path(row["path"]).name, row["rule"]) for row in cli("check", path, "--json").json]


def test_there_is_a_budget_only_if_one_is_set_and_the_projects_comes_first(cli, tmp_path):
    write(tmp_path, {".claude/agents/scout.md": agent(prompt="word " * 8000)})
    assert reported(cli, tmp_path) == []
    write(settings_path().parent, {"settings.yaml": "budget: 100\n"})
    assert "over the budget of 100 " in cli("check", tmp_path).out
    write(tmp_path, {SETTINGS: "version: 1\nbudget: 30,000\n"})
    assert "over the budget of 30,000 " in cli("check", tmp_path).out


@pytest.mark.parametrize(
    ("glob", "left"),
    [
        (".claude/agents/old/*", ["new.md"]),
        ("./.claude/agents/*.md", ["scout.md"]),
        ("**/scout.md", ["new.md"]),
        ("scout.md", ["new.md"]),
        (".claude/**", []),
        ("docs/", ["new.md", "scout.md"]),
    ],
)
def test_a_glob_limits_where_a_rule_is_ignored(cli, project, glob, left, monkeypatch):
    write(project, {SETTINGS: f"version: 1\nignore:\n  - rule: open-fence\n    path: '{glob}'\n"})
    monkeypatch.chdir(project / ".claude")
    assert [name for name, _ in reported(cli, "agents")] == left


def test_the_editor_ignores_what_the_command_does(project):
    file = PersonaReader(project / ".claude/agents/new.md")
    assert check_persona(file, file.read(), None, in_editor=True).in_document
    write(project, {SETTINGS: "ignore: [open-fence]\n"})
    assert not check_persona(file, file.read(), None, in_editor=True).in_document


def test_rules_that_compare_personas_can_be_ignored(cli, project):
    write(project, {".claude/agents/twin.md": agent()})
    assert cli("check", project).code == 1
    write(project, {SETTINGS: "ignore: [open-fence, duplicate-name, similar-description, every-tool]\n"})
    result = cli("check", project, "--strict")
    assert (result.code, result.out, result.err) == (0, "", "No problems found in 3 personas.\n")


def test_fix_leaves_what_is_ignored(cli, tmp_path):
    text = "---\nname: a\ndescription: Use when: it fails\n---\nLook.\n"
    write(tmp_path, {".claude/agents/a.md": text, SETTINGS: "ignore: [invalid-yaml]\n"})
    cli("check", tmp_path, "--fix")
    assert (tmp_path / ".claude/agents/a.md").read_text() == text


def test_settings_outside_the_repository_do_not_apply(cli, project):
    write(project.parent, {SETTINGS: "ignore: [open-fence]\n"})
    assert reported(cli, project) == []
    (project / ".git").mkdir()
    assert len(reported(cli, project)) == 2


def test_strict_fails_on_a_warning(cli, project):
    assert [cli("check", project, *options).code for options in ([], ["--strict"])] == [0, 1]
    assert cli("check", project, "--strict", "--ignore", "open-fence").code == 0


def test_strict_lists_the_warnings_that_a_folder_only_counts(cli, tmp_path):
    write(tmp_path, codex('sandbox_mode = "read-only"\n') | {"SOUL.md": "You help.\n"})
    assert reported(cli, tmp_path) == []
    result = cli("check", tmp_path, "--strict")
    assert result.code == 1
    assert "[ignored-sandbox]" in result.out


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("version: 2\n", "1:10: error: version 2 is not one that can be read"),
        ("budget: 20k\n", "1:9: error: budget must be a whole number"),
        ("budget: 0\n", "1:9: error: no prompt fits"),
        ("ignores: []\n", '1:1: error: there is no key "ignores" here; did you mean `ignore`?'),
        ("ignore: open-fence\n", "1:9: error: ignore must be a list"),
        (
            "ignore:\n- open-fense\n",
            '2:3: error: there is no rule "open-fense"; did you mean',
        ),
        ("ignore:\n- unreviewed\n", "2:3: error: a file that could not be reviewed cannot be ignored"),
        ("ignore:\n- rule: several\n", '2:9: error: "several" is a group of flags'),
        ("ignore:\n- path: a.md\n", "2:3: error: this entry has no rule"),
        ("ignore:\n- rule: secret\n  paths: a.md\n", '3:3: error: there is no key "paths"'),
        ("ignore:\n- rule: secret\n  path:\n", "error: path must be a glob"),
        ("ignore:\n- rule: secret\n  path: a\\b.md\n", "3:9: error: "),
        ("- open-fence\n", "1:1: error: keys were expected here"),
    ],
)
def test_broken_settings_are_one_error_at_their_place(cli, project, text, expected):
    write(project, {SETTINGS: text})
    result = cli("check", project)
    (line,) = [line for line in result.out.splitlines() if line.endswith("[project-settings]")]
    assert result.code == 1
    assert line.startswith(f"{project / SETTINGS}:")
    assert expected in line


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_settings_are_read_from_bytes(encoding):
    text = "version: 1\r\nignore:\r\n  - secret\r\n  - {rule: open-fence, path: 'drafts/**'}\r\n"
    settings = parse_project_settings(text.encode(encoding), Path(SETTINGS))
    assert settings.ignores(LintRule.SECRET, Path("a.md"))
    assert settings.ignores(LintRule.OPEN_FENCE, Path("drafts/a.md"))
    assert not settings.ignores(LintRule.OPEN_FENCE, Path("a.md"))
