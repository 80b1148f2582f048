"""Instruction files, skills and commands, in the commands."""

import json
from pathlib import Path

import pytest

from persona_tui.library import archive
from persona_tui.library.app_target import app_target
from persona_tui.model.errors import PersonaError
from persona_tui.store.persona_file import PersonaFile
from tests.projects import AGENT, PROJECT, PROSE, SKILL, write_files
from tests.support import git

SCOUT = AGENT.format(name="scout")
TOML = '# Ours\ndescription = "Plans."\nprompt = """\nMind the zebra.\n"""\n'
CURSOR_RULE = "---\ndescription: \nglobs: *.ts,*.tsx\nalwaysApply: false\n---\nMind the zebra.\n"
FILES = [
    ("CLAUDE.md", PROSE, "instructions", "claude"),
    (".claude/CLAUDE.md", PROSE, "instructions", "claude"),
    ("api/AGENTS.md", PROSE, "instructions", None),
    ("AGENTS.override.md", PROSE, "instructions", "codex"),
    ("GEMINI.md", PROSE.replace("\n", "\r\n"), "instructions", "gemini"),
    (".github/copilot-instructions.md", PROSE, "instructions", "copilot"),
    (
        ".github/instructions/py.instructions.md",
        f'---\napplyTo: "**"\n---\n{PROSE}',
        "instructions",
        "copilot",
    ),
    (".claude/rules/target/a.md", f"---\npaths:\n  - src/**\n---\n{PROSE}", "instructions", "claude"),
    (".cursor/rules/a.mdc", CURSOR_RULE, "instructions", "cursor"),
    (".cursorrules", PROSE, "instructions", "cursor"),
    (".claude/skills/dist/SKILL.md", PROSE, "skill", "claude"),
    (".agents/skills/deploy/SKILL.md", SKILL, "skill", None),
    (".codex/skills/deploy/SKILL.md", SKILL, "skill", "codex"),
    (".github/skills/deploy/SKILL.md", SKILL, "skill", "copilot"),
    (".gemini/skills/deploy/SKILL.md", SKILL, "skill", "gemini"),
    (".opencode/skills/deploy/SKILL.md", SKILL, "skill", "opencode"),
    (".cursor/skills/deploy/SKILL.md", SKILL, "skill", "cursor"),
    ("plugin/skills/deploy/SKILL.md", SKILL, "skill", None),
    (".claude/commands/git/ship.md", f"---\nargument-hint: [a] [b]\n---\n{PROSE}", "command", "claude"),
    ("plugin/commands/ship.md", f"---\ndescription: Ships.\n---\n{PROSE}", "command", "claude"),
    (".github/prompts/ship.prompt.md", PROSE, "command", "copilot"),
    (".opencode/command/ship.md", PROSE, "command", "opencode"),
    (".cursor/commands/ship.md", PROSE, "command", "cursor"),
    (".gemini/commands/git/plan.toml", TOML, "command", "gemini"),
]


@pytest.fixture
def project(tmp_path):
    return write_files(tmp_path, PROJECT)


def listed(outcome, root):
    return [Path(entry["path"]).relative_to(root).as_posix() for entry in outcome.json]


def committed(root):
    git(root, "init")
    git(root, "add", "--all")
    git(root, "commit", "-m", "All")


@pytest.mark.parametrize(("name", "text", "kind", "runtime"), FILES, ids=[row[0] for row in FILES])
def test_each_runtimes_file_is_found_checked_edited_and_restored(cli, tmp_path, name, text, kind, runtime):
    path = write_files(tmp_path, {name: text}) / name
    [entry] = cli("list", "--dir", tmp_path, "--all", "--search", "zebra", "--json").json
    assert (entry["path"], entry["kind"], entry["runtime"]) == (str(path), kind, runtime)
    assert cli("check", tmp_path, "--json").json == []
    assert cli("edit", path, "--replace", "zebra", "okapi").code == 0
    assert path.read_bytes() == text.replace("zebra", "okapi").encode()
    assert cli("restore", path, "--to", "1").code == 0
    assert path.read_bytes() == text.encode()


def test_a_search_finds_a_word_in_every_kind_and_counts_what_it_leaves_out(cli, project):
    search = ("list", "--dir", project, "--json", "--search")
    assert listed(cli(*search, "zebra", "--all"), project) == [
        "AGENTS.md",
        "CLAUDE.md",
        ".claude/rules/a.md",
        ".claude/skills/deploy/SKILL.md",
    ]
    without_all = cli(*search, "zebra")
    assert without_all.json == []
    assert "Left out: 3 instruction files and 1 skill." in without_all.err
    assert listed(cli(*search, "kind:command"), project) == [".claude/commands/ship.md"]
    assert cli(*search, "kind:skil").code == 2


def test_personas_are_listed_first(cli, project):
    kinds = [entry["kind"] for entry in cli("list", "--dir", project, "--all", "--json").json]
    assert kinds == ["persona", "instructions", "instructions", "instructions", "skill", "command"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("plugin/agents/scout.md", SCOUT.replace("tools: Read", "argument-hint: <file>")),
        (".agents/agents/scout.md", SCOUT),
        (".claude/agents/vendor/x.md", SCOUT),
        (".claude/agents/.drafts/x.md", SCOUT),
        (".claude/agents/.x.md", SCOUT),
        (".claude/agents/CHANGELOG.md", SCOUT),
        (".claude/agents/team/CLAUDE.md", SCOUT),
        (".opencode/agents/dist/x.md", "---\ndescription: Scouts.\n---\nScout.\n"),
    ],
)
def test_an_agent_in_an_unusual_place_is_listed_and_reviewed(cli, tmp_path, name, text):
    committed(write_files(tmp_path, {name: text}))
    assert listed(cli("list", "--dir", tmp_path, "--json"), tmp_path) == [name]
    (tmp_path / name).write_text(f"{text}Be brief.\n")
    assert [entry["kind"] for entry in cli("review", tmp_path, "--json").json] == ["persona"]


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("opencode.json", '{"agent": {"scout": {"prompt": "x"}}}', "agents in a settings file"),
        (".opencode/opencode.jsonc", '// x\n{"commands": {"go": {}}}', "commands in a settings file"),
        ("CLAUDE.local.md", "My zebra.", "personal"),
        (".claude/skills/flat.md", SKILL, "not a folder's SKILL.md"),
        (".claude/skills/low/skill.md", SKILL, "not a folder's SKILL.md"),
        (".github/instructions/py.md", PROSE, "not named as its runtime requires"),
        ("plugin/scout.md", SCOUT.replace("tools: Read", "argument-hint: <file>"), "its kind is not clear"),
    ],
)
def test_what_is_not_listed_is_named(cli, project, name, text, reason):
    write_files(project, {name: text})
    listing = cli("list", "--dir", project, "--all", "--json")
    assert name not in listed(listing, project)
    for outcome in (listing, cli("check", project)):
        assert f"1 file skipped: {reason}: {Path(name).name}." in outcome.err


def test_other_files_are_passed_over_in_silence(cli, project):
    other_files = {
        "README.md": PROSE,
        "docs/commands/build.md": "---\ntitle: Build\ndescription: Builds.\n---\nText.\n",
        "node_modules/x/CLAUDE.md": PROSE,
        "vendor/x/AGENTS.md": PROSE,
        ".claude/skills/deploy/references/notes.md": PROSE,
        "opencode.json": '{"agent": {}, "mcp": {"a": {"command": ["x"]}}}',
    }
    listing = cli("list", "--dir", write_files(project, other_files), "--all", "--json")
    assert (len(listing.json), listing.err) == (len(PROJECT), "")


def test_a_link_is_listed_once_or_named(cli, tmp_path, home):
    write_files(tmp_path, {"AGENTS.md": PROSE, ".agents/skills/deploy/SKILL.md": SKILL})
    write_files(home, {"mine/SKILL.md": SKILL})
    (tmp_path / ".claude/skills").mkdir(parents=True)
    (tmp_path / "CLAUDE.md").symlink_to("AGENTS.md")
    (tmp_path / "GEMINI.md").symlink_to("gone.md")
    (tmp_path / ".claude/skills/deploy").symlink_to("../../.agents/skills/deploy")
    (tmp_path / ".claude/skills/mine").symlink_to(home / "mine")
    listing = cli("list", "--dir", tmp_path, "--all", "--json")
    assert listed(listing, tmp_path) == ["AGENTS.md", ".agents/skills/deploy/SKILL.md"]
    assert "a link to a file that is gone: GEMINI.md; a link to another folder: mine." in listing.err


def test_the_users_agents_are_listed_but_a_projects_commands_leave_them_alone(cli, project, home):
    own_text = SCOUT.replace("tools: Read", "tools: Raed")
    write_files(home, {".claude/agents/scout.md": own_text, ".config/opencode/agent/a.md": own_text})
    entries = cli("list", "--dir", project, "--json").json
    assert [entry["user"] for entry in entries] == [False, True, True]
    assert cli("check", project, "--json").json == []
    assert cli("edit", project, "--all", "--add", "boundaries=Never guess").code == 0
    assert (home / ".claude/agents/scout.md").read_text() == own_text
    changed = [name for name, text in PROJECT.items() if (project / name).read_text() != text]
    assert changed == [".claude/agents/reviewer.md"]


@pytest.mark.parametrize("name", ["CLAUDE.md", ".cursor/rules/a.mdc", ".agents/skills/a/SKILL.md"])
def test_a_project_with_no_agents_opens_and_is_checked(cli, tmp_path, monkeypatch, name):
    monkeypatch.chdir(write_files(tmp_path, {name: SKILL}))
    assert app_target(None, None).folder == tmp_path
    assert cli("check") == (0, "", "No problems found.\n")


def test_cursors_globs_are_written_without_quotes(cli, tmp_path):
    path = write_files(tmp_path, {"a.mdc": CURSOR_RULE}) / "a.mdc"
    assert cli("edit", path, "--set", "globs=*.py,*.pyi").code == 0
    assert path.read_text() == CURSOR_RULE.replace("*.ts,*.tsx", "*.py,*.pyi")


def test_setting_a_cursor_rules_description_keeps_the_keys_below_it(cli, tmp_path):
    path = write_files(tmp_path, {"a.mdc": CURSOR_RULE}) / "a.mdc"
    assert cli("edit", path, "--set", "description=Types").code == 0
    assert path.read_text() == CURSOR_RULE.replace("description:", "description: Types")


def test_review_sees_a_key_below_a_description_that_is_not_valid_yaml(cli, tmp_path):
    text = SKILL.replace("Ships a release.", "Use: ships")
    committed(write_files(tmp_path, {"a/SKILL.md": text}))
    write_files(tmp_path, {"a/SKILL.md": text.replace("ships", "ships\ncontext: fork")})
    [entry] = cli("review", tmp_path, "--json").json
    [risk] = [flag for flag in entry["flags"] if flag["severity"] == "risk"]
    assert risk["kind"] == "setting" and "context: not set → fork" in risk["message"]


def test_only_personas_are_routed_to_and_archived(cli, project):
    routed = cli("route", "--dir", project, "--json", "ship a release").json
    assert {row["slug"] for row in routed} <= {"reviewer"}
    with pytest.raises(PersonaError, match="this is a skill, and only a persona can be archived"):
        archive.toggle(PersonaFile(project / ".claude/skills/deploy/SKILL.md"))


@pytest.mark.parametrize(
    ("name", "text", "rule", "severity"),
    [
        (".agents/skills/a/SKILL.md", "---\nname: a\n---\nGo.\n", "missing-description", "warning"),
        (".agents/skills/a/SKILL.md", SKILL.replace("Ships", "x" * 1100), "too-long", "warning"),
        (".agents/skills/a/SKILL.md", SKILL.replace("Ships", "Use: ships"), "invalid-yaml", "warning"),
        (".claude/skills/a/SKILL.md", f"\n{SKILL}", "leading-blank", "error"),
        (".claude/skills/a/SKILL.md", "---\nname: a\ndescription: b\n\nGo.\n", "no-front-matter", "error"),
        (".claude/commands/a.md", "---\nallowedTools: Bash\n---\nGo.\n", "unknown-key", "warning"),
        (".claude/rules/a.md", "---\napplyTo: src\n---\nGo.\n", "unknown-key", "warning"),
        (".gemini/commands/a.toml", 'description = "a"\n', "missing-key", "error"),
        (".gemini/commands/a.toml", 'prompt = "a\n', "syntax", "error"),
        ("AGENTS.md", "é" * 17_000, "cut-text", "warning"),
        ("CLAUDE.md", PROSE.encode("utf-16"), "encoding", "error"),
    ],
    ids=lambda value: str(value)[:25],
)
def test_check_reports_what_stops_a_file_loading(cli, tmp_path, name, text, rule, severity):
    outcome = cli("check", write_files(tmp_path, {name: text}), "--json")
    assert [(finding["rule"], finding["severity"]) for finding in json.loads(outcome.out)] == [
        (rule, severity)
    ]


@pytest.mark.parametrize(
    ("name", "old", "new", "kind", "title"),
    [
        ("CLAUDE.md", "- Never push to main.\n", "", "instructions", "boundary removed"),
        (
            ".claude/rules/a.md",
            "# Notes",
            "---\npaths: [docs]\n---\n# Notes",
            "instructions",
            "paths: not set →",
        ),
        (
            ".claude/skills/deploy/SKILL.md",
            "name:",
            "hooks:\n  Stop: [{command: x}]\nname:",
            "skill",
            "hooks.Stop: not",
        ),
        (".claude/commands/ship.md", "Ship $", "Read !`env`, and ship $", "command", "new shell command"),
        (".claude/skills/deploy/SKILL.md", "name:", "allowed-tools: Bash\nname:", "skill", "without asking"),
        (
            ".claude/commands/ship.md",
            "description",
            "allowed-tools: Bash\ndescription",
            "command",
            "without asking",
        ),
    ],
)
def test_review_flags_prose_and_keys(cli, project, name, old, new, kind, title):
    committed(write_files(project, {".claude/rules/a.md": "# Notes\n"}))  # It repeats the rule of CLAUDE.md.
    (project / name).write_text(PROJECT[name].replace(old, new))
    [entry] = cli("review", project, "--json").json
    assert entry["kind"] == kind
    outcome = cli("review", project, "--strict")
    assert outcome.code == 1
    assert title in outcome.out


@pytest.mark.parametrize(
    ("keys", "risks"),
    [
        ("version: 2\npaths: [a]\n", []),
        ("allowed-tools: Bash\n", ["access"]),
        ("hooks: {Stop: x}\n", ["hook"]),
    ],
)
def test_review_flags_a_new_skill_only_if_it_allows_or_runs_something(cli, project, keys, risks):
    committed(project)
    write_files(project, {".agents/skills/new/SKILL.md": SKILL.replace("name:", f"{keys}name:")})
    [entry] = cli("review", project, "--json").json
    assert [flag["kind"] for flag in entry["flags"]] == risks


def test_review_calls_a_deleted_skill_a_skill(cli, project):
    committed(project)
    (project / ".claude/skills/deploy/SKILL.md").unlink()
    report = cli("review", project).out
    assert "skill deleted" in report
    assert "1 skill changed" in report


def test_a_skills_folder_is_not_taken_for_a_new_persona(cli, project):
    folder = project / ".claude/skills/deploy"
    outcome = cli("edit", folder, "--name", "Ada")
    assert outcome.code == 1
    assert f"this is a skill's folder; give {folder / 'SKILL.md'}" in outcome.err
