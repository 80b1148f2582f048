"""`convert` takes a folder of agents, updates copies, and warns of what only the old runtime has."""

import pytest

from tests.library.copy_samples import CLAUDE, CODEX, COPILOT, GEMINI, PROMPT, agent, codex, project
from tests.support import git, revisions

SCOUT = ".claude/agents/team/scout.md"
TWO_AGENTS = {CLAUDE: agent(), SCOUT: agent(name="scout")}


@pytest.fixture(autouse=True)
def _in_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_every_agent_is_converted_and_listed(cli, tmp_path):
    others = {".claude/output-styles/terse.md": agent(name="terse"), "CLAUDE.md": "Be kind.\n"}
    project(tmp_path, TWO_AGENTS | others | {".claude/.archive/agents/old.md": agent(name="old")})
    result = cli("convert", ".", ".", "--to", "codex")
    assert result.out.split() == [str(tmp_path / CODEX), str(tmp_path / ".codex/agents/scout.toml")]
    assert "old.md: not converted" in result.err and "terse.md: not converted" in result.err
    rows = cli("convert", ".claude/agents", "out", "--to", "gemini", "--json").json
    assert [row["path"] for row in rows] == [str(path) for path in sorted(tmp_path.glob("out/.gemini/*/*"))]


def test_a_format_with_one_file_name_gets_a_folder_for_each(cli, tmp_path):
    project(tmp_path, TWO_AGENTS)
    assert cli("convert", ".claude/agents", "out", "--to", "missy").code == 0
    assert (tmp_path / "out/helper/persona.yaml").exists() and (tmp_path / "out/scout/persona.yaml").exists()


@pytest.mark.parametrize(
    ("obstacle", "problem"),
    [
        ({".gemini/agents/scout.md": agent(name="scout")}, "exists already"),
        ({".gemini/agents/renamed.md": agent(name="scout")}, "exists already"),
        ({".codex/agents/zed.toml": 'name = "zed"\ndeveloper_instructions = "'}, "zed.toml"),
        ({".github/agents/scout.agent.md": agent(name="scout")}, "would both be written"),
    ],
)
def test_one_problem_stops_all_before_any_is_written(cli, tmp_path, obstacle, problem):
    project(tmp_path, TWO_AGENTS | obstacle)
    result = cli("convert", ".", ".", "--to", "gemini")
    assert result.code == 1 and "Nothing was written." in result.err and problem in result.err
    assert not (tmp_path / GEMINI).exists()


def test_update_changes_only_the_prompt_and_description_and_adds_missing_copies(cli, tmp_path):
    keys = 'model = "gpt-5"  # Ours.\nsandbox_mode = "read-only"\n'
    old = codex("Never guess.\n", keys).replace("Helps with code", "Old")
    read = project(tmp_path, TWO_AGENTS | {".codex/agents/mine.toml": old})
    result = cli("convert", ".", ".", "--to", "codex", "--update")
    assert read(".codex/agents/mine.toml") == codex(PROMPT, keys)
    assert "boundary" in result.err and "Never guess." in result.err
    assert (tmp_path / ".codex/agents/scout.toml").exists() and not (tmp_path / CODEX).exists()
    assert "Wrote 0 files" in cli("convert", ".", ".", "--to", "codex", "--update").err
    assert len(revisions(tmp_path / ".codex/agents/mine.toml")) == 2


def test_update_of_one_agent_keeps_line_ends_and_a_description_that_the_source_lacks(cli, tmp_path):
    old = agent("Old.\n", "tools: [read]\n").replace("\n", "\r\n")
    read = project(tmp_path, {CLAUDE: f"---\nname: helper\n---\n{PROMPT}", COPILOT: old})
    assert cli("convert", CLAUDE, COPILOT, "--to", "copilot", "--update").code == 0
    assert read(COPILOT) == agent(PROMPT, "tools: [read]\n").replace("\n", "\r\n")


def test_update_is_only_for_agents(cli, tmp_path):
    project(tmp_path, TWO_AGENTS)
    assert cli("convert", CLAUDE, "out", "--to", "missy", "--update").code == 2


def test_a_batch_still_imports_each_files_commits(cli, tmp_path):
    project(tmp_path, TWO_AGENTS | {GEMINI: agent("Old.\n"), ".gemini/agents/scout.md": agent(name="scout")})
    for arguments in (["init"], ["add", "--all"], ["commit", "-m", "First"]):
        git(tmp_path, *arguments)
    (tmp_path / ".gemini/agents/scout.md").unlink()
    cli("convert", ".claude", ".", "--to", "gemini", "--update")
    for path in (GEMINI, ".gemini/agents/scout.md"):
        assert revisions(tmp_path / path)[0].note == "First"


@pytest.mark.parametrize(
    ("source", "prompt", "runtime", "named"),
    [
        (CLAUDE, "Use the Task tool, then read .claude/rules/style.md", "codex", ["Task", "rules/style.md"]),
        (CLAUDE, "Plan with TodoWrite and mcp__git__log.", "gemini", ["TodoWrite, mcp__git__log"]),
        (CLAUDE, "Use the `Read` tool.", "cursor", ["Read"]),
        (GEMINI, "Call read_file.", "claude", ["read_file"]),
        (COPILOT, "Use #tool:search, and see .github/workflows/ci.yml.", "claude", ["#tool:search"]),
        (CLAUDE, "Use the Bash tool.", "opencode", []),
        (CLAUDE, "Read the task, and pick the right tool or the CLI tool for JavaScript.", "codex", []),
    ],
)
def test_a_prompt_that_names_its_runtimes_tools_or_files_gets_a_warning(
    cli, tmp_path, source, prompt, runtime, named
):
    project(tmp_path, {source: agent(prompt)})
    warnings = cli("convert", source, "out", "--to", runtime, "--json").json["warnings"]
    warnings = [warning for warning in warnings if "its prompt names" in warning]
    assert len(warnings) == len(named)
    assert all(name in warning for name, warning in zip(named, warnings, strict=True))
