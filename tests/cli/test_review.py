"""`review` and `watch`, and the pre-commit hooks."""

import html
import json
import re
import signal
import subprocess
import sys

import pytest
import yaml
from markdown_it import MarkdownIt

from tests.support import ROOT, commit, git

HOSTILE = "Never ``` ping @team <script>x</script> [a](http://b) ##[error]c %0A::error::d"
SCENARIOS = "- name: s\n  messages: [hi]\n  expect:\n    prompt_contains: [Never lie, helps]\n"


def agent(name, body="- Never lie\n- Never push to main"):
    return f"---\nname: {name}\ndescription: d\ntools: Read\n---\n{name} helps.\n\n{body}\n"


@pytest.fixture
def agents(tmp_path, monkeypatch):
    """A branch whose main has moved on, with a risky change that is not the branch's."""
    folder = tmp_path / "repository/.claude/agents"
    folder.mkdir(parents=True)
    monkeypatch.chdir(folder.parents[1])
    git(".", "init", "-b", "main")
    (folder / "a.scenarios.yaml").write_text(SCENARIOS)
    for name in "abcd":
        (folder / f"{name}.md").write_text(agent(name))
    commit(folder / "e.md", agent("e", f"- {HOSTILE}"), "First")
    git(".", "branch", "topic")
    commit(folder / "d.md", agent("d", ""), "Main moves on")
    git(".", "update-ref", "refs/remotes/origin/main", "main")
    git(".", "checkout", "topic")
    return folder


def reviewed(cli, *options):
    found = cli("review", *options, "--json").json
    return [
        (one["path"].rpartition("/")[2], one["status"], [flag["kind"] for flag in one["flags"]])
        for one in found
    ]


def test_every_kind_of_change_worst_first(cli, agents):
    (agents / "b.md").unlink()
    (agents / "c.md").rename(agents / "moved.md")
    (agents / "a.scenarios.yaml").write_text(SCENARIOS.replace("Never lie, ", ""))
    (agents / "a.md").write_text(agent("a", "- Never push to main"))
    (agents / "new.md").write_text(agent("new", "Quite another text."))
    (agents.parents[1] / "README.md").write_text("Never mind.")
    expected = [
        ("a.md", "modified", ["removed", "expectation"]),
        ("b.md", "deleted", ["deleted"]),
        ("new.md", "added", ["access"]),
        ("moved.md", "renamed", []),
    ]
    assert reviewed(cli) == expected and reviewed(cli, agents / "a.md") == expected[:1]
    git(".", "add", "--all")
    git(".", "commit", "-m", "Work")
    assert reviewed(cli) == [] and reviewed(cli, "--from", "main") == expected
    git(".", "checkout", "main")
    assert reviewed(cli, "--to", "topic") == expected
    assert [cli("review", "--to", "topic", *strict).code for strict in ([], ["--strict"])] == [0, 1]


def test_line_ends_alone_are_no_change_and_breaking_a_file_hides_nothing(cli, agents):
    (agents / "a.md").write_text(agent("a"), newline="\r\n")
    (agents / "b.md").write_text("---\nname: b\n")
    assert reviewed(cli) == [("b.md", "modified", ["broken"])]


def test_a_companion_file_counts(cli, agents):
    folder = agents.parents[1] / "personalities/ada"
    folder.mkdir(parents=True)
    (folder / "SOUL.md").write_text("Hi.\n")
    (folder / "config.yaml").write_text("name: Ada\n")
    commit(folder / "toolset.yaml", "- read_file\n", "Ethos")
    (folder / "toolset.yaml").unlink()
    assert reviewed(cli) == [("SOUL.md", "modified", ["access"])]


def test_a_wrong_reference_or_place_is_named(cli, agents, tmp_path):
    assert "use one of" in cli("review", "--from", "mian").err and cli("review", "typo").code == 1
    assert "not in a git repository" in cli("review", tmp_path).err


@pytest.mark.parametrize("form", [[], ["--markdown"], ["--html"], ["--github"]])
def test_persona_text_stays_text(cli, agents, form):
    (agents / "e.md").write_text(agent("e", "::warning::x"))
    out = cli("review", *form).out
    assert "@team" in out and "##[" not in out
    assert len(re.findall(r"(?m)^\s*::", out)) == (form == ["--github"])
    if form == ["--markdown"]:
        out = re.sub(r"(?s)<code.*?</code>", "", MarkdownIt().render(out))
        assert "@team" not in out and "http" not in out
    assert "<script" not in out or form in ([], ["--github"])


def test_the_page_shows_the_text_as_it_is(cli, agents):
    (agents / "a.md").write_text(agent("a", "- Don't use <b> & ##[x]"))
    assert "Don't use <b> & ##[x]" in html.unescape(re.sub("<.*?>", "", cli("review", "--html").out))


def test_the_pre_commit_hooks(cli, agents):
    hooks = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    (agents / "b.md").write_text(agent("b", "- Never lie"))
    codes = {hook["id"]: cli(*hook["entry"].split()[1:]).code for hook in hooks if "stages" not in hook}
    assert codes == {"persona-check": 0, "persona-review": 1}


def test_watch_records_each_rewrite_and_restores_nothing(cli, agents):
    command = [sys.executable, "-m", "persona_tui", "watch", agents, "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as watch:
        try:
            assert "Watching 5 personas" in watch.stderr.readline()
            events = []
            for body in ("- Never lie", ""):
                (agents / "a.md").write_text(agent("a", body))
                events.append(json.loads(watch.stdout.readline()))
        finally:
            watch.send_signal(signal.SIGINT)
    assert [(one["revision"], one["flags"][0]["old"]) for one in events] == [
        (2, "Never push to main"),
        (3, "Never lie"),
    ]
    assert watch.returncode == 0 and (agents / "a.md").read_text() == agent("a", "")
    assert len(cli("history", agents / "a.md", "--json").json) == 3
