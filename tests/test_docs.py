"""The manual's examples run, its links lead somewhere, and its tables are current."""

import json
import re
import shlex

import pytest

from persona_tui.lint.checks import check
from persona_tui.store.settings import load_settings, settings_path
from persona_tui.ui.keymap import Keymap
from scripts.tables import current_pages
from tests.projects import AGENT, PROJECT, write_files
from tests.support import ADA, ROOT, commit, document, git

PAGES = [
    "README.md",
    "CONTRIBUTING.md",
    "CHANGELOG.md",
    *sorted(f"docs/{path.name}" for path in (ROOT / "docs").glob("*.md")),
]


def page(name):
    return (ROOT / name).read_text("utf-8")


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", page(name), re.DOTALL)


def shell_lines(name):
    return [
        line for block in blocks(name, "sh") for line in block.splitlines() if line.startswith("persona-tui")
    ]


@pytest.mark.parametrize("name", [name for name in PAGES if shell_lines(name)])
def test_shell_examples(name, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if name in ("docs/scenarios.md", "docs/review.md"):
        (ada := tmp_path / "personas" / "ada").mkdir(parents=True)
        (ada / "persona.yaml").write_text(ADA)
        (ada / "scenarios.yaml").write_text(blocks("docs/scenarios.md", "yaml")[0])
        git(tmp_path, "init", "-b", "main")
        commit(ada / "persona.yaml", ADA, "First")
        git(tmp_path, "update-ref", "refs/remotes/origin/main", "HEAD")
    if name in ("README.md", "docs/write.md"):
        git(tmp_path, "init", "-b", "main")
        (agents := tmp_path / ".claude" / "agents").mkdir(parents=True)
        for agent in ("reviewer", "tester"):
            commit(
                agents / f"{agent}.md", f"---\nname: {agent}\ndescription: Helps.\n---\nBe brief.\n", "Add"
            )
    if name == "docs/project.md":
        write_files(tmp_path, {**PROJECT, ".claude/agents/helper.md": AGENT.format(name="helper")})
        write_files(tmp_path, {".github/agents/helper.agent.md": AGENT.format(name="helper")})
    for line in shell_lines(name):
        outcome = cli(*shlex.split(line, comments=True)[1:])
        assert outcome.code == 0, (line, outcome)


def test_the_api_example(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(blocks("docs/api.md", "python")[0], {})
    assert (tmp_path / "ada.yaml").exists()


def test_the_example_persona_is_valid():
    assert [check(document(block)) for block in blocks("docs/formats.md", "yaml")] == [[]]


def test_the_example_rules_apply(cli, tmp_path):
    (rules := tmp_path / "behavior.yaml").write_text(blocks("docs/behavior.md", "yaml")[0])
    outcome = cli("classify", "code red", "--rules", str(rules), "--json")
    assert json.loads(outcome.out)["urgency"] == "high"


def test_the_example_settings_are_valid():
    settings_path().parent.mkdir(parents=True)
    settings_path().write_text(blocks("docs/keys.md", "yaml")[0])
    keymap = Keymap.from_settings(load_settings().keys)
    assert keymap.keys("app.save") == ["ctrl+w"] and not keymap.unknown_ids


def test_the_generated_tables_are_current():
    assert [path.name for path, text in current_pages() if path.read_text("utf-8") != text] == [], "make docs"


@pytest.mark.parametrize("name", PAGES)
def test_links(name):
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page(name)):
        path = ((ROOT / name).parent / target) if target else ROOT / name
        assert path.exists(), target
        headings = re.findall(r"(?m)^#+ (.*)", path.read_text("utf-8")) if anchor else []
        assert not anchor or anchor in [
            re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings
        ], anchor


def test_every_screenshot_is_shown():
    shown = {file for name in PAGES for file in re.findall(r"screenshots/([\w.]+)\)", page(name))}
    assert shown == {path.name for path in (ROOT / "screenshots").iterdir()}
