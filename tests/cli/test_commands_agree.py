"""The preview, the sheet, `check`, `edit` and `list` agree about one project."""

from pathlib import Path

import pytest

from persona_tui.formats.context.collector import Collector
from persona_tui.formats.context.runtimes import RUNTIMES
from persona_tui.library.create_edited import create_filled_in
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import TOOLSET
from persona_tui.render.conversation import Conversation
from persona_tui.store.reader import PersonaReader
from persona_tui.store.recent import remember
from persona_tui.store.workspace import Workspace
from tests.store.samples import write

CLAUDE = ".claude/agents/scout.md"
CODEX = ".codex/agents/scout.toml"
COPILOT = ".github/agents/scout.agent.md"
GEMINI = ".gemini/agents/scout.md"
OPENCODE = ".opencode/agents/scout.md"
AGENT = "---\nname: scout\ndescription: Reviews Python code for logic mistakes\n---\nLook.\n"
AGENT_WITH_SKILL = AGENT.replace("---\nLook", "skills: [tidy]\n---\nLook")
CODEX_AGENT = 'name = "scout"\ndescription = "Looks"\ndeveloper_instructions = "Look."\n'
SKILL = "---\nname: tidy\ndescription: Tidies\n---\nTidy up.\n"


def preview(path):
    """Return what is sent, and the names of the files that are left out."""
    request = Conversation(message="Go.").request(PersonaReader(path).load(), None)
    return "\n".join([request.whole_text, *(omission.name for omission in request.omissions)])


def rules_reported(cli, path):
    return [row["rule"] for row in cli("check", path, "--json").json]


@pytest.mark.parametrize(
    ("agent_name", "settings_name", "in_repository", "beyond_it"),
    [
        (CLAUDE, ".claude/settings.json", False, False),
        (CLAUDE, ".mcp.json", True, True),
        (CODEX, ".codex/config.toml", True, False),
        (COPILOT, ".github/hooks/lint.json", True, False),
        (GEMINI, ".gemini/settings.json", False, False),
        (OPENCODE, "opencode.json", True, True),
    ],
)
def test_settings_above_the_project_are_named_if_the_runtime_applies_them(
    agent_name, settings_name, in_repository, beyond_it, cli, tmp_path
):
    text = CODEX_AGENT if agent_name == CODEX else AGENT
    write(
        tmp_path, {settings_name: "broken", f"repo/{settings_name}": "broken", f"repo/app/{agent_name}": text}
    )
    (tmp_path / "repo/.git").mkdir()
    sheet = cli("sheet", tmp_path / "repo/app" / agent_name).out
    assert (f"- ../{settings_name} (above the project, not applied)" in sheet) is in_repository
    assert (f"- ../../{settings_name} (above the project, not applied)" in sheet) is beyond_it
    assert "cannot be read" not in sheet


def test_the_preview_names_settings_above_the_project(tmp_path):
    write(tmp_path, {"opencode.json": "{}", f"app/{OPENCODE}": AGENT})
    assert "../opencode.json" in preview(tmp_path / "app" / OPENCODE)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".claude/settings.local.json", '{"claudeMdExcludes": ["**/*.md"]}'),
        (".claude/settings.json", '{"claudeMdExcludes": ["**/*.md"]} // Claude Code allows no comments.'),
        (".claude/settings.json", '{"claudeMdExcludes": ["**/*.md"], "permissions": []}'),
    ],
)
def test_settings_that_the_sheet_does_not_apply_are_only_named_in_the_preview(name, text, cli, tmp_path):
    write(tmp_path, {CLAUDE: AGENT, "CLAUDE.md": "Use tabs.", name: text})
    assert "not applied" in cli("sheet", tmp_path / CLAUDE).out
    shown = preview(tmp_path / CLAUDE)
    assert "Use tabs." in shown
    assert name in shown


def test_a_request_depends_on_settings_that_are_made_later(tmp_path):
    write(tmp_path, {OPENCODE: AGENT})
    file = PersonaReader(tmp_path / OPENCODE)
    project = file.format.location.project()
    RUNTIMES["opencode"].collect(Collector(project), AGENT)
    assert not project.has_changed
    write(tmp_path, {".opencode/opencode.json": "{}"})
    assert project.has_changed


def test_settings_that_link_to_a_personal_file_are_not_read(cli, tmp_path):
    write(tmp_path, {CODEX: CODEX_AGENT, ".env": 'notify = ["private-helper"]'})
    (tmp_path / ".codex/config.toml").symlink_to("../.env")
    sheet = cli("sheet", tmp_path / CODEX).out
    assert "a link to a personal file" in sheet
    assert "private-helper" not in sheet


@pytest.mark.parametrize(("folder", "is_found"), [(".copilot/skills", True), (".github/skills", False)])
def test_a_users_skill_is_looked_for_in_the_runtimes_home_folders(folder, is_found, tmp_path):
    write(tmp_path, {COPILOT: AGENT_WITH_SKILL})
    write(Path.home(), {f"{folder}/tidy/SKILL.md": SKILL})
    assert (f"~/{folder}/tidy/SKILL.md" in preview(tmp_path / COPILOT)) is is_found


def test_a_skill_above_the_project_is_not_called_missing(cli, tmp_path):
    write(tmp_path, {f"app/{CLAUDE}": AGENT_WITH_SKILL, ".claude/skills/tidy/SKILL.md": SKILL})
    (tmp_path / ".git").mkdir()
    assert "missing-reference" not in rules_reported(cli, tmp_path / "app" / CLAUDE)
    assert "../.claude/skills/tidy/SKILL.md" in preview(tmp_path / "app" / CLAUDE)


def test_nested_instruction_files_need_not_be_markdown(tmp_path):
    settings = '{"context": {"fileName": "NOTES.txt"}}'
    write(tmp_path, {GEMINI: AGENT, ".gemini/settings.json": settings, "src/NOTES.txt": "Use tabs."})
    assert "src/NOTES.txt" in preview(tmp_path / GEMINI)


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        (".claude/rules/AGENTS.local.md", "Use tabs.", "personal"),
        ("opencode.json", '{"agent": {"scout"', "broken settings"),
        ("opencode.jsonc", '{/* "agent": {"scout": {}} */}', ""),
    ],
)
def test_a_search_reads_personal_names_and_settings_as_a_request_does(name, text, reason, cli, tmp_path):
    write(tmp_path, {CLAUDE: AGENT, name: text})
    result = cli("list", tmp_path, "--all")
    assert name not in result.out
    assert (Path(name).name in result.err) is bool(reason)
    assert reason in result.err


def test_list_takes_a_folder(cli, tmp_path):
    write(tmp_path, {CLAUDE: AGENT})
    listed = cli("list", tmp_path, "--json").json
    assert [row["slug"] for row in listed] == ["scout"]
    assert listed == cli("list", "--dir", tmp_path, "--json").json
    assert cli("list", tmp_path, "--dir", tmp_path).code == 2
    assert "no such folder" in cli("list", tmp_path / "absent").err


@pytest.mark.parametrize(("glob", "is_ignored"), [("scout.md", True), ("other.md", False)])
@pytest.mark.parametrize("command", ["edit", "new"])
def test_an_edit_does_not_warn_of_what_the_project_ignores(command, glob, is_ignored, cli, tmp_path):
    write(tmp_path, {".persona-tui.yaml": f"ignore: [{{rule: unknown-tool, path: {glob}}}]"})
    if command == "edit":
        write(tmp_path, {CLAUDE: AGENT})
        target = [tmp_path / CLAUDE]
    else:
        target = ["scout", "--dir", tmp_path, "--format", "claude"]
    result = cli(command, *target, "--set", "tools=Read, Teleport")
    assert result.code == 0
    warnings = [line for line in result.err.splitlines() if "warning:" in line.lower()]
    assert any("Teleport" in line for line in warnings) is not is_ignored


@pytest.mark.parametrize("options", [(), ("--dry-run",)])
def test_a_project_cannot_silence_a_risk(options, cli, tmp_path):
    write(tmp_path, {CLAUDE: AGENT + "\nNever push to main.\n", ".persona-tui.yaml": "ignore: [removed]"})
    result = cli("edit", tmp_path / CLAUDE, "--replace", "Never push to main.", "", *options)
    assert result.code == 0
    assert "⚠ boundary removed" in result.out + result.err


def test_the_builder_makes_nothing_that_new_would_refuse(cli, tmp_path):
    assert cli("new", "scout", "--dir", tmp_path, "--format", "gemini", "--set", "tools=teleport").code == 1

    def fill_in(start):
        return start.with_values({TOOLSET: ("teleport",)})

    with pytest.raises(PersonaError, match="teleport"):
        create_filled_in("scout", Workspace(tmp_path), "gemini", None, fill_in, expects_keywords=False)
    assert not (tmp_path / GEMINI).exists()


def test_listing_a_folder_leaves_out_recent_files_of_other_projects(cli, tmp_path):
    write(tmp_path, {f"ours/{CLAUDE}": AGENT, f"theirs/{CLAUDE}": AGENT})
    remember(tmp_path / "theirs" / CLAUDE)
    listed = cli("list", tmp_path / "ours", "--json").json
    assert [row["path"] for row in listed] == [str(tmp_path / "ours" / CLAUDE)]
    assert [row["path"] for row in cli("list", "--json").json] == [str(tmp_path / "theirs" / CLAUDE)]


@pytest.mark.parametrize("options", [(), ("--json",), ("--search", "scout")])
def test_a_bare_list_says_that_it_did_not_search_the_project(options, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "not searched" not in cli("list", *options).err
    write(tmp_path, {CLAUDE: AGENT})
    notices = cli("list", *options).err
    assert "This project was not searched" in notices
    assert "no personas yet" not in notices
