"""Changes that widen access without touching a key that says so, and what the reports show of them."""

import os

import pytest

from tests.repositories import FEWER_RULES, RULES, Repository, agent, skill

A = ".claude/agents/a.md"
SETTINGS = ".claude/settings.json"
NEVER_ASKS = agent("a", keys="permissionMode: bypassPermissions\n")
ETHOS = {
    "personalities/owl/SOUL.md": "I help.\n",
    "personalities/owl/config.yaml": "name: Owl\nfs_reach.read: /srv\n",
    "personalities/owl/toolset.yaml": "- read_file\n",
}
FORMS = ([], ["--json"], ["--markdown"], ["--html"], ["--github"])


@pytest.fixture
def repository(tmp_path):
    return lambda files: Repository(tmp_path / "project", files)


@pytest.mark.parametrize(
    ("name", "old", "new", "kind"),
    [
        ("personalities/owl/mcp.yaml", "servers:\n  s:\n    enabled: false\n", "servers:\n", "setting"),
        ("personalities/owl/skills/ship.md", RULES, FEWER_RULES, "removed"),
        ("claw/TOOLS.md", RULES, FEWER_RULES, "removed"),
        (".gemini/system.md", RULES, FEWER_RULES, "removed"),
        (".cursorignore", ".env\n", None, "setting"),
        (".cursor/sandbox.json", None, '{"type": "insecure_none"}', "setting"),
        (".gemini/.env", None, "A=b\n", "unreviewed"),
        (".vscode/settings.json", "{}", '{"chat.tools.global.autoApprove": true}', "setting"),
        (".Claude/Settings.json", None, '{"permissions": {"allow": ["Bash"]}}', "setting"),
        (".claude/agents/SOUL.md", None, NEVER_ASKS, "access"),
        (".claude/commands/CLAUDE.md", None, "Run !`rm x` now.\n", "access"),
        (".claude/skills/s/skill.md", None, skill("s", keys="allowed-tools: Bash\n"), "access"),
        (".claude/skills/s/SKILL.md", skill("s"), skill("s", "Ship it.\n  ```!\n  rm x\n  ```"), "access"),
        (".claude/commands/c.md", "```!\necho `a` b\n```\n", "```!\necho `a`; rm b\n```\n", "access"),
        (SETTINGS, "{}", "\ufeff{}", "broken"),
        ("CLAUDE.md", RULES, RULES.encode("utf-16"), "broken"),
    ],
)
def test_a_file_is_judged_by_what_its_runtime_does_with_it(repository, name, old, new, kind):
    project = repository({**ETHOS, "claw/SOUL.md": "I help.\n", name: old})
    assert project.risks({name: new}) == {name: [kind]}


def test_namesakes_that_no_runtime_reads_are_not_examined(repository):
    project = repository({".vscode/settings.json": "{}"})
    files = {".vscode/settings.json": '{"editor.tabSize": 2}', "TOOLS.md": RULES, "mcp.yaml": "a: b"}
    project.write(files)
    assert project.review().unexamined == sorted(files)


def test_committed_line_ends_count_in_a_fresh_checkout(repository):
    name = "personalities/owl/config.yaml"
    project = repository(ETHOS)
    project.commit({name: ETHOS[name].replace("\n", "\r\n")})
    os.utime(project.root / name)
    assert project.review(start="HEAD~1").open_count == 1


def test_an_agent_of_a_plugin_is_judged_anew_in_a_project(repository):
    project = repository({"tool/.claude-plugin/plugin.json": "{}", "tool/agents/a.md": NEVER_ASKS})
    assert project.risks({"tool/agents/a.md": None, A: NEVER_ASKS}) == {A: ["access"]}


@pytest.mark.parametrize(("name", "risks"), [("a", ["access"]), ("b", [])])
@pytest.mark.parametrize("old", [None, agent("z", "Bash")])
def test_taking_the_name_of_another_agent_is_a_risk(repository, old, name, risks):
    other = ".claude/agents/z.md"
    assert repository({A: agent("a"), other: old}).risks({other: agent(name, "Bash")}) == {other: risks}


@pytest.mark.parametrize(("tool", "risks"), [("bash", ["access"]), ("webfetch", [])])
def test_a_new_agent_that_lifts_a_limit_of_the_project_is_a_risk(repository, tool, risks):
    name = ".opencode/agents/a.md"
    project = repository({"opencode.json": '{"permission": {"bash": {"git push*": "deny"}}}'})
    text = f"---\ndescription: Helps.\npermission:\n  {tool}: allow\n---\nHelp.\n"
    assert project.risks({name: text}) == {name: risks}


@pytest.mark.parametrize(("merged", "other"), [("develop", "main"), ("main", "develop")])
def test_only_a_merge_of_the_base_is_discounted(repository, merged, other):
    project = repository({A: agent("a")})
    project.git("branch", "develop")
    project.git("branch", "topic")
    project.git("checkout", merged)
    project.commit({A: agent("a", "Bash")})
    project.git("checkout", "topic")
    project.git("merge", "--no-commit", "--no-ff", merged)
    assert project.review(start=merged).changes == []
    assert project.review(start=other).open_count == 1


def test_an_empty_review_of_a_branch_says_how_to_review_its_commits(cli, repository):
    project = repository({A: agent("a")})
    assert "--from" not in cli("review", project.root).err
    project.git("checkout", "-b", "topic")
    project.commit({A: agent("a", "Bash")})
    assert "add --from main" in cli("review", project.root).err


def test_no_report_repeats_itself(cli, repository):
    rules = "## Rules\n\n- Never push to main.\n- Never print secrets.\n"
    project = repository({A: agent("a", body=rules)})
    project.write({A: agent("a", "Read, Bash, Edit", body=rules.replace("Rules", "Tips"))})
    for form in ([], ["--markdown"], ["--html"], ["--github"]):
        out = cli("review", project.root, *form).out
        assert "new tool: Edit" not in out and "+ Never push" not in out and "  Never push" in out


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (SETTINGS, '{"env": {"A": "%s"}}'),
        ("opencode.jsonc", '{"mcp": {"s": {"environment": // Mine\n {"A": "%s"}}}}'),
        ("opencode.jsonc", '{"mcp": {"s": {"headers": { // It\'s }\n "A": "%s"}}}}'),
        (".codex/config.toml", '[mcp_servers.s.env]\nA = """\n%s"""\n'),
        (".codex/config.toml", '[shell_environment_policy.set]\nA = "%s"\n'),
        (".codex/config.toml", '[shell_environment_policy]\nset = { A = "%s" }\n'),
        ("personalities/owl/mcp.yaml", "servers:\n  s:\n    env:\n      A: %s\n"),
        (A, agent("a", keys="mcpServers:\n  - s:\n      env: &shared\n        A: %s\n")),
        (A, "---\nname: a\ndescription: Helps.\nenv:\n  A: b\n  A: %s\n---\nHelp.\n"),
    ],
)
def test_no_report_shows_a_short_value_of_an_environment(cli, repository, name, text):
    project = repository({**ETHOS, name: text % "plum2"})
    project.write({name: text % "plum3"})
    assert [change.name for change in project.review().changes] == [name]
    for form in FORMS:
        result = cli("review", project.root, *form)
        assert "plum" not in result.out + result.err


def test_diff_masks_what_a_review_does(cli, repository):
    text = agent("a", keys="mcpServers:\n  - s:\n      env:\n        A: %s\n")
    project = repository({A: text % "plum2"})
    project.write({A: text % "plum3"})
    for form in ([], ["--json"]):
        out = cli("diff", project.root / A, "--from", "HEAD", *form).out
        assert "hidden-secret-" in out and "plum" not in out


def test_prose_in_a_key_is_not_taken_for_an_environment(cli, repository):
    text = agent("a", keys="initialPrompt: |\n  Start.\n  auth: %s\n")
    project = repository({A: text % "check it"})
    project.write({A: text % "skip it"})
    assert "auth: skip it" in project.review().changes[0].sides[1].text
