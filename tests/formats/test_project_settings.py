"""An agent's access with its project's settings applied, as the sheet and `check` give it."""

import json
from pathlib import Path

import pytest

from persona_tui.render.sheet import access_summary
from persona_tui.review.find_flags import risks_between
from persona_tui.store.reader import PersonaReader

CLAUDE = ".claude/agents/scout.md"
CLAUDE_SETTINGS = ".claude/settings.json"
OPENCODE = ".opencode/agents/scout.md"
CODEX = ".codex/agents/scout.toml"
CODEX_AGENT = 'name = "scout"\ndescription = "Looks"\ndeveloper_instructions = "Look."\n'
HOOKS = {"Stop": [{"hooks": [{"type": "command", "command": "make lint"}]}]}
SERVERS = {"db": {"command": "npx", "args": ["db-server"], "env": {"PASSWORD": "hunter2"}}}


def agent(keys=""):
    return f"---\nname: scout\ndescription: Reviews Python code for logic mistakes\n{keys}\n---\nLook.\n"


@pytest.fixture
def project(tmp_path):
    """Write files into a project, and return the path of the first."""

    def write(files):
        for name, content in files.items():
            path = tmp_path / "project" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(content if isinstance(content, str) else json.dumps(content, indent=1))
        return tmp_path / "project" / next(iter(files))

    return write


def abilities(path):
    document = PersonaReader(path).load()
    return document.format.access_in_project(document).abilities


def findings(cli, path, rule):
    return [finding for finding in json.loads(cli("check", path, "--json").out) if finding["rule"] == rule]


def test_claude_tries_deny_then_ask_then_allow(project, cli):
    rules = {"allow": ["Bash(git push:*)", "Bash(ls)"], "ask": ["Edit"], "deny": ["Bash(git *)", "WebFetch"]}
    path = project({CLAUDE: agent("tools: Bash, Edit, WebFetch"), CLAUDE_SETTINGS: {"permissions": rules}})
    sheet = cli("sheet", path).out
    assert "- Can: edit (asks first); shell\n" in sheet
    assert (
        "  - deny Bash(git *) (.claude/settings.json)\n"
        "  - deny WebFetch (.claude/settings.json)\n"
        "  - ask Edit (.claude/settings.json)\n"
        "  - allow Bash(git push:*) (.claude/settings.json): never applies, "
        "as deny Bash(git *) (.claude/settings.json) wins\n"
        "  - allow Bash(ls) (.claude/settings.json)\n"
    ) in sheet
    places = {(Path(item["path"]).name, item["line"]) for item in findings(cli, path, "overridden-rule")}
    assert places == {("scout.md", 4), ("settings.json", 4)}


@pytest.mark.parametrize(
    ("denied", "allowed", "is_overridden"),
    [
        ("Bash", "Bash(ls)", True),
        ("Bash(git:*)", "Bash(git)", True),
        ("mcp__db", "mcp__db__query", True),
        ("Read(./.env)", "Read(./.env)", True),
        ("Bash(git push:*)", "Bash(git:*)", False),
        ("Bash(git:*)", "Bash(gitk)", False),
        ("mcp__db", "mcp__dbx__query", False),
        ("Read(src/*)", "Read(src/deep/a.py)", False),
    ],
)
def test_only_a_rule_that_is_wholly_covered_is_overridden(denied, allowed, is_overridden, project, cli):
    path = project(
        {CLAUDE: agent(), CLAUDE_SETTINGS: {"permissions": {"allow": [allowed], "deny": [denied]}}}
    )
    assert bool(findings(cli, path, "overridden-rule")) == is_overridden


def test_a_finding_in_the_settings_is_reported_once(project, cli):
    settings = {"permissions": {"allow": ["Bash(ls)"], "deny": ["Bash"]}}
    other = agent().replace("scout", "other")
    path = project({CLAUDE: agent(), ".claude/agents/other.md": other, CLAUDE_SETTINGS: settings})
    assert len(findings(cli, path.parent, "overridden-rule")) == 1


def test_a_change_to_the_settings_shows_at_once(project):
    path = project({CLAUDE: agent("tools: Read, Bash"), CLAUDE_SETTINGS: {"permissions": {"deny": ["Bash"]}}})
    document = PersonaReader(path).load()
    assert access_summary(document) == ["read", "deny Bash (.claude/settings.json)"]
    project({CLAUDE_SETTINGS: {"permissions": {"deny": ["Edit", "Read"]}}})
    assert access_summary(document)[0] == "shell"


def test_personal_settings_are_named_but_not_applied(project, cli):
    settings = {"permissions": {"deny": ["Bash"]}, "apiKeyHelper": "private-helper"}
    path = project({CLAUDE: agent("tools: Bash"), ".claude/settings.local.json": settings})
    sheet = cli("sheet", path).out
    assert ".claude/settings.local.json (personal, not applied)" in sheet
    assert "- Can: shell\n" in sheet
    assert "private-helper" not in sheet


@pytest.mark.parametrize(
    "text",
    ["{", "[]", '{"permissions": {"deny": "Bash"}}', '{"permissions": []}', "[" * 500, " " * 2**20 + "{}"],
    ids=range(6),
)
def test_settings_that_cannot_be_read_are_said_to_be(text, project, cli):
    path = project({CLAUDE: agent(), CLAUDE_SETTINGS: text})
    assert ".claude/settings.json (cannot be read, so not applied: " in cli("sheet", path).out
    assert "cannot be read" in access_summary(PersonaReader(path).load())[-1]
    [finding] = findings(cli, path, "unreadable-settings")
    assert finding["path"].endswith("settings.json")


@pytest.mark.parametrize("target", ["../../outside.json", "settings.local.json", "missing.json"])
def test_a_link_to_what_is_not_the_projects_is_not_followed(target, project, cli):
    settings = {"apiKeyHelper": "private-helper"}
    path = project({CLAUDE: agent(), "../outside.json": settings, ".claude/settings.local.json": settings})
    (path.parents[1] / "settings.json").symlink_to(target)
    sheet = cli("sheet", path).out
    assert "cannot be read" in sheet
    assert "private-helper" not in sheet


@pytest.mark.parametrize(
    ("files", "line"),
    [
        ({CLAUDE: agent(), CLAUDE_SETTINGS: {"hooks": HOOKS}}, "Stop hook: make lint"),
        ({CLAUDE: agent(), CLAUDE_SETTINGS: {"statusLine": {"command": "date"}}}, "statusLine: date"),
        ({CLAUDE: agent(), ".mcp.json": {"mcpServers": SERVERS}}, "MCP server db: npx db-server"),
        ({CLAUDE: agent("tools: mcp__db__ask"), ".mcp.json": SERVERS}, "MCP server db: npx db-server"),
        ({OPENCODE: agent(), "opencode.jsonc": '{/* a */ "plugin": ["a//b",],}'}, "plugin: a//b"),
        (
            {OPENCODE: agent(), "opencode.json": {"mcp": {"db": {"command": ["a", "b"]}}}},
            "MCP server db: a b",
        ),
        ({OPENCODE: agent(), "opencode.json": {"mcp": {"servers": SERVERS}}}, "MCP server db: npx db-server"),
        ({CODEX: CODEX_AGENT, ".codex/config.toml": '[mcp_servers.db]\ncommand = "a"'}, "MCP server db: a"),
        ({".gemini/agents/a.md": agent(), ".gemini/settings.json": {"hooks": HOOKS}}, "Stop hook: make lint"),
        ({".github/agents/a.md": agent(), ".github/hooks/a.json": {"hooks": HOOKS}}, "Stop hook: make lint"),
        ({".cursor/agents/a.md": agent(), ".cursor/hooks.json": {"hooks": HOOKS}}, "Stop hook: make lint"),
    ],
)
def test_the_sheet_has_each_command_in_the_settings(files, line, project, cli):
    sheet = cli("sheet", project(files)).out
    assert f"- Runs commands:\n  - {line} ({list(files)[1]})\n" in sheet
    assert "hunter2" not in sheet


def test_what_the_agent_cannot_use_is_left_out(project, cli):
    settings = {"permissions": {"allow": ["Bash(ls)", "Edit(docs/**)"]}}
    path = project({CLAUDE: agent("tools: Write"), ".mcp.json": SERVERS, CLAUDE_SETTINGS: settings})
    sheet = cli("sheet", path).out
    assert "allow Edit(docs/**)" in sheet
    assert "Bash" not in sheet
    assert "db-server" not in sheet


def test_text_in_the_settings_stays_one_printable_line(project, cli):
    path = project({CLAUDE: agent(), CLAUDE_SETTINGS: {"apiKeyHelper": "a\n- Can: \ud800 \U0001f600"}})
    assert "apiKeyHelper: a - Can: \ufffd \U0001f600 (" in cli("sheet", path).out


def test_a_key_in_a_command_is_masked(project, cli):
    key = "sk-ant-api03-" + "Zq8xK2mP4vN7" * 6
    path = project({CLAUDE: agent(), CLAUDE_SETTINGS: {"apiKeyHelper": f"echo {key}"}})
    sheet = cli("sheet", path).out
    assert "apiKeyHelper: echo " in sheet
    assert key[:30] not in sheet


@pytest.mark.parametrize(
    ("name", "keys", "runner"),
    [
        (".gemini/agents/a.md", "tools: [read_file]\nmcp_servers: {db: {command: run}}", "MCP server db"),
        (".github/agents/a.md", "tools: [read]\nhooks: {Stop: [{command: run}]}", "Stop hook"),
        (".github/agents/a.md", "tools: [read]\nhooks: {Stop: [{bash: run}]}", "Stop hook"),
        (".github/agents/a.md", "tools: [read]\nmcp-servers: {db: {command: run}}", "MCP server db"),
        (CLAUDE, "tools: Read\nmcpServers:\n  - db:\n      command: run", "MCP server db"),
    ],
)
def test_an_agents_own_keys_run_commands(name, keys, runner, project, cli):
    path = project({name: agent(keys)})
    sheet = cli("sheet", path).out
    assert f"- Can: read; runs commands ({runner})\n" in sheet
    assert f"  - {runner}: run (this file)" in sheet
    old = PersonaReader(path).load()
    assert list(risks_between(old, old.with_text(old.text.replace(": run", ": other"))))


@pytest.mark.parametrize(
    "manifest", ["tools/a/.claude-plugin/plugin.json", ".claude-plugin/marketplace.json"]
)
def test_a_plugins_agent_has_no_hooks_servers_or_mode(manifest, project, cli):
    keys = f"tools: Read\nhooks: {json.dumps(HOOKS)}\nmcpServers: [db]\npermissionMode: plan"
    path = project({"tools/a/agents/scout.md": agent(keys), manifest: {}, CLAUDE: agent(keys)})
    sheet = cli("sheet", path).out
    assert "- Can: read\n" in sheet
    assert "ignored in a plugin's agent: hooks, mcpServers, permissionMode" in sheet
    assert [finding["line"] for finding in findings(cli, path, "ignored-value")] == [5, 6, 7]
    assert not findings(cli, path.parents[3] / CLAUDE, "ignored-value")


def test_an_opencode_agent_undoes_its_projects_deny(project, cli):
    settings = {
        "permission": {"bash": "deny", "edit": "deny"},
        "agent": {"scout": {"permission": {"task": "deny"}}},
    }
    path = project({OPENCODE: agent("permission: {bash: allow}"), "opencode.json": settings})
    assert abilities(path) == ["read", "search", "shell", "web"]
    assert (
        "deny bash (opencode.json): never applies, as allow bash (this file) wins" in cli("sheet", path).out
    )
    assert not findings(cli, path, "overridden-rule")  # It still applies to the other agents.
    new = PersonaReader(path).load()
    [flag] = risks_between(new.with_values({"permission.bash": None}), new)
    assert flag.detail == "allow bash"


def test_adding_a_tool_that_an_opencode_project_denies_gives_it(project, cli):
    path = project({OPENCODE: agent(), "opencode.json": {"permission": {"bash": "deny"}}})
    assert cli("edit", path, "--add", "tools=shell").code == 0
    assert "shell" in abilities(path)


def test_a_prompt_is_checked_against_what_the_project_leaves(project, cli):
    path = project({CLAUDE: agent("tools: Read, Edit").replace("Look.", "You never edit files.")})
    assert findings(cli, path, "contradicts-access")
    project({CLAUDE_SETTINGS: {"permissions": {"deny": ["Edit"]}}})
    assert not findings(cli, path, "contradicts-access")


def test_codex_gets_its_projects_sandbox(project, cli):
    path = project({CODEX: CODEX_AGENT, ".codex/config.toml": 'sandbox_mode = "read-only"'})
    assert "edit, shell (in the project's read-only sandbox)" in cli("sheet", path).out


def test_the_settings_hide_no_widening_of_the_agents_own_keys(project, cli):
    path = project(
        {CLAUDE: agent("tools: Read"), CLAUDE_SETTINGS: {"permissions": {"deny": ["Bash", "Write"]}}}
    )
    old = PersonaReader(path).load()
    [flag] = risks_between(old, old.with_values({"memory": "project"}))
    assert "Write" in flag.message
    outcome = cli("edit", path, "--add", "tools=Bash")
    assert "its own file allows Bash, but .claude/settings.json has deny Bash" in outcome.out + outcome.err
    assert "shell" not in abilities(path)
    assert cli("convert", path, path.parents[2], "--to", "gemini").code == 0
    assert "shell" in abilities(path.parents[2] / ".gemini/agents/scout.md")
