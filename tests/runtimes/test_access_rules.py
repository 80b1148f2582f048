"""Our reading of rules and of a project's settings, against the tools that the programs offer."""

import json
import subprocess

import pytest

from persona_tui.model.access import EDIT, READ, SEARCH, SHELL, WEB
from persona_tui.store.reader import PersonaReader
from tests.runtimes import claude_code
from tests.runtimes.coding_tool_cases import markdown
from tests.runtimes.coding_tools import OpenCode, OpenCode2

pytestmark = pytest.mark.runtimes


def rule(action, effect, resource="*"):
    return {"action": action, "resource": resource, "effect": effect}


def rule_list(*rules):
    return f"permissions: {json.dumps(rules)}"


LISTS = [
    rule_list(rule("edit", "deny"), rule("shell", "deny"), rule("subagent", "deny")),
    rule_list(rule("*", "deny"), rule("read", "allow"), rule("grep", "allow")),
    rule_list(rule("read", "allow"), rule("*", "deny")),
    rule_list(rule("bash", "deny"), rule("write", "deny"), rule("task", "deny")),
    rule_list(rule("shell", "deny"), rule("shell", "allow", "git *")),
    rule_list(),
]
MAPS = [
    "permission: {edit: deny, bash: deny, task: deny}",
    'permission: {"*": deny, read: allow}',
    'permission: {bash: {"git push*": deny, "*": allow}, task: deny}',
    "tools: {bash: False, task: false}",
]
SKIPPED_BY_VERSION_2 = [
    "permissions: {edit: deny}",
    rule_list(rule("edit", "never")),
    rule_list({"action": "edit", "effect": "deny"}),
]


@pytest.fixture
def project(tmp_path):
    subprocess.run(["git", "init", "-q", tmp_path / "project"], check=True)
    return tmp_path / "project"


def write(project, name, text):
    path = project / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text.replace("NAME", path.stem))
    return path


def write_agents(project, cases):
    """Return each agent's path by its name. Version 2 hands work only to a subagent."""
    paths = {}
    for number, keys in enumerate(cases):
        text = markdown(keys, start="description: Helps\nmode: subagent\n")
        paths[f"agent-{number}"] = write(project, f".opencode/agents/agent-{number}.md", text)
    return paths


def shown_access(path):
    document = PersonaReader(path).load()
    return document.format.access_in_project(document)


def assert_offered_as_shown(tool, run, paths):
    assert list(run.launched) == list(paths), run.output
    offered = {name: tool.abilities(request) for name, request in run.launched.items()}
    assert offered == {name: set(shown_access(path).abilities) for name, path in paths.items()}
    assert all(tool.has_prompt(request, "Be brief.") for request in run.launched.values())


def test_opencode_2_offers_what_we_show_and_skips_what_check_fails(project, cli):
    tool = OpenCode2()
    paths = write_agents(project, [*SKIPPED_BY_VERSION_2, *LISTS, *MAPS])
    passing = {name: path for name, path in paths.items() if cli("check", path).code == 0}
    assert len(passing) == len(LISTS) + len(MAPS)
    assert_offered_as_shown(tool, tool.run(project, list(paths)), passing)


def test_opencode_1_ignores_the_list(project):
    tool = OpenCode()
    run = tool.run(project, list(write_agents(project, LISTS[:1])))
    assert {EDIT, SHELL} <= tool.abilities(run.launched["agent-0"])


@pytest.mark.parametrize("tool", [OpenCode(), OpenCode2()], ids=["1", "2"])
def test_opencode_puts_an_agents_rules_after_its_projects(tool, project):
    write(project, "opencode.jsonc", '{"permission": {"webfetch": "deny", "websearch": "deny"}} // No web.')
    write(project, ".opencode/opencode.json", '{"agent": {"agent-0": {"permission": {"read": "deny"}}}}')
    paths = write_agents(
        project, ["permission: {task: deny}", "permission: {webfetch: allow, task: deny}", *MAPS]
    )
    assert {READ, WEB}.isdisjoint(shown_access(paths["agent-0"]).abilities)
    assert_offered_as_shown(tool, tool.run(project, list(paths)), paths)


def test_opencode_2_loads_an_edited_list_and_a_converted_agent(project, tmp_path, cli):
    tool = OpenCode2()
    paths = write_agents(project, [rule_list(rule("edit", "deny"))])
    assert cli("edit", paths["agent-0"], "--remove", "tools=shell").code == 0
    source = write(tmp_path, "source/.claude/agents/reader.md", markdown("tools: Read, Grep"))
    paths["reader"] = project / ".opencode/agents/reader.md"
    assert cli("convert", source, project, "--to", "opencode").code == 0
    run = tool.run(project, list(paths))
    assert_offered_as_shown(tool, run, paths)
    assert tool.abilities(run.launched["reader"]) == {READ, SEARCH}
    assert tool.abilities(run.launched["agent-0"]).isdisjoint({EDIT, SHELL})


def test_claude_code_takes_away_what_the_project_denies(project):
    rules = {"allow": ["WebFetch"], "ask": ["Grep"], "deny": ["WebFetch", "Edit", "Bash(git push:*)"]}
    write(project, ".claude/settings.json", json.dumps({"permissions": rules}))
    path = write(project, ".claude/agents/a.md", markdown("tools: Read, Edit, Write, Bash, WebFetch"))
    request = claude_code.run(project, ["a"]).launched["a"]
    assert {tool["name"] for tool in request["tools"]} == set(shown_access(path).tools)


def test_opencode_2_keeps_the_rules_of_an_agent_with_an_unquoted_colon(project, cli):
    tool = OpenCode2()
    start = "description: Use when: asked\nmode: subagent\n"
    text = markdown("permission:\n  edit: deny\n  bash: deny\n  task: deny", start=start)
    paths = {"critic": write(project, ".opencode/agents/critic.md", text)}
    assert cli("check", paths["critic"], "--json").json == []
    run = tool.run(project, list(paths))
    assert_offered_as_shown(tool, run, paths)
    assert "Use when: asked" in json.dumps(run.main)
