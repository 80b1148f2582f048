"""A repository of agents for several runtimes: finding, checking, converting, making and editing them."""

import json
import tomllib

import pytest
import yaml

from persona_tui.library import discovery
from persona_tui.model.errors import PersonaError
from persona_tui.review.find_flags import flags_between
from persona_tui.store.persona_file import PersonaFile
from tests.support import git, revisions

BODY = "You review code.\n\n## Rules\n\n* Never push to main.\n"
FILES = {
    ".claude/agents/reader.md": f"---\nname: reader\ndescription: Reviews\ntools: Read, Grep\n---\n{BODY}",
    ".github/agents/sharp.agent.md": "---\nname: C# Expert\ndescription: Writes C#\n"
    f"model: [GPT-5, Claude Sonnet 4.5]\ntools: [read, execute]\n---\n{BODY}Run pytest.\n",
    ".opencode/agent/critic.md": '---\ndescription: Use for: a "second opinion"\nmode: subagent\n'
    f"permission:\n  edit: deny\n---\n{BODY}",
    ".cursor/agents/scout.md": f"---\nname: scout\ndescription: Finds files\nreadonly: true\n---\n{BODY}",
    ".gemini/agents/docs.md": f"---\nname: docs\ndescription: Our manuals\ntools: [read_file]\n---\n{BODY}",
    ".codex/agents/worker.toml": '# ours\nname = "worker"  # keep\ndescription = "Builds features"\n'
    f'developer_instructions = """\n{BODY}"""\n',
}
RUNTIMES = ["claude", "copilot", "opencode", "cursor", "gemini", "codex"]


@pytest.fixture
def project(tmp_path, monkeypatch):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def on_disk(project):
    return {name: (project / name).read_text() for name in FILES}


def abilities(path):
    document = PersonaFile(path).load()
    return document.format.access(document).abilities


def test_each_is_found_as_its_runtime_s_and_has_no_error(cli, project):
    rows = cli("list", "--dir", ".", "--json").json
    assert {row["path"]: row["runtime"] for row in rows} == {
        str(project / name): runtime for name, runtime in zip(FILES, RUNTIMES, strict=True)
    }
    assert cli("check", ".", "--json").json == []


def test_skipped_files_are_counted_with_the_reason(cli, project):
    (project / "agents").mkdir()
    (project / "agents/bare.md").write_text("You help.\n")
    assert "1 file skipped: no front matter" in cli("list", "--dir", ".").err


def test_a_file_of_no_sure_runtime_gets_nobody_s_advice(cli, tmp_path):
    (tmp_path / "x.md").write_text("---\nname: C# Expert\ndescription: d\ntools: [frobnicate]\n---\nHelp.\n")
    assert {one["rule"] for one in cli("check", tmp_path / "x.md", "--json").json} <= {"unknown-runtime"}


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("pytest", ["sharp"]),
        ('"push to main" runtime:gemini', ["docs"]),
        ("tool:shell runtime:copilot", ["sharp"]),
        ("tool:Grep runtime:claude", ["reader"]),
        ("tool:edit runtime:claude", []),
        ("tool:edit -runtime:codex", []),
        ("is:changed", ["scout"]),
    ],
)
def test_search(cli, project, query, found):
    for arguments in (["init"], ["add", "--all"], ["commit", "-m", "All"]):
        git(project, *arguments)
    (project / ".cursor/agents/scout.md").write_text(FILES[".cursor/agents/scout.md"] + "More.\n")
    rows = cli("list", "--dir", ".", "--search", query, "--json").json
    assert [row["path"].rpartition("/")[2].partition(".")[0] for row in rows] == found


@pytest.mark.parametrize("runtime", RUNTIMES[1:])
def test_a_read_only_agent_is_never_silently_wider(cli, project, runtime):
    result = cli("convert", ".claude/agents/reader.md", "out/", "--to", runtime, "--json").json
    gained = set(abilities(project / result["path"])) - {"read", "search"}
    assert bool(gained) == (runtime in ("cursor", "codex"))
    assert all(ability in " ".join(result["warnings"]) for ability in gained)
    assert cli("check", result["path"]).code == 0


@pytest.mark.parametrize(
    ("keys", "runtime", "tools", "warning"),
    [
        ("tools: Read, WebSearch", "opencode", ["read", "websearch"], ""),
        ("tools: Edit, mcp__github__get_issue", "gemini", ["replace"], ""),
        ("tools: Edit", "copilot", ["edit"], "gains what Write can do"),
    ],
)
def test_single_tools_are_not_widened_unsaid(cli, project, keys, runtime, tools, warning):
    (project / ".claude/agents/a.md").write_text(f"---\nname: a\ndescription: d\n{keys}\n---\nHelp.\n")
    result = cli("convert", ".claude/agents/a.md", "out", "--to", runtime, "--json").json
    document = PersonaFile(project / result["path"]).load()
    assert document.format.access(document).tools == tools and cli("check", "out").code == 0
    assert warning in "".join(result["warnings"]) and bool(warning) == bool(result["warnings"])


@pytest.mark.parametrize("runtime", ["copilot", "opencode", "gemini", "cursor"])
def test_a_denied_ability_stays_denied(cli, project, runtime):
    (project / ".claude/agents/a.md").write_text(
        "---\nname: a\ndescription: d\ndisallowedTools: Write, Edit\n---\nHelp.\n"
    )
    result = cli("convert", ".claude/agents/a.md", "out", "--to", runtime, "--json").json
    assert "edit" not in abilities(project / result["path"])


def test_a_name_is_made_valid_for_the_target(cli, project):
    path = cli("new", 'My "Bot": v2', "--format", "copilot", "--set", "description=d").out.strip()
    assert cli("convert", path, "out", "--to", "gemini").code == cli("check", "out").code == 0
    assert cli("new", 'My "Bot": v2', "--format", "claude").code == 0


def test_abilities_can_be_set_and_added_in_any_runtime(cli, project):
    for name in (".claude/agents/reader.md", ".opencode/agent/critic.md", ".gemini/agents/docs.md"):
        assert cli("edit", name, "--set", "tools=read,search", "--add", "tools=web").code == 0
        assert abilities(project / name) == ["read", "search", "web"]


def test_a_batch_names_every_refusal_and_what_a_removed_tool_leaves(cli, project):
    assert (
        "worker.toml" in (error := cli("edit", ".", "--all", "--remove", "tools=web").err)
        and "scout.md" in error
    )
    assert (
        "sharp.agent.md: warning: it still has shell"
        in cli("edit", ".", "--all", "--remove", "tools=Bash").err
    )


@pytest.mark.parametrize(("text", "cause"), [("```toml\n", "fence"), ('name =\xa0"a"\n', "no-break space")])
def test_pasted_toml_is_refused_with_the_cause(cli, project, text, cause):
    (path := project / ".codex/agents/worker.toml").write_text(text)
    assert cause in cli("show", path).err


def test_a_codex_file_must_be_utf8(cli, project):
    path = project / ".codex/agents/worker.toml"
    path.write_text(path.read_text(), "utf-16")
    assert cli("check", path).code == 1 and cli("check", path, "--fix").code == 0


def test_a_model_and_a_colour_that_the_target_would_reject_are_left_behind(cli, project):
    cli("edit", ".claude/agents/reader.md", "--set", "model=sonnet", "--set", "color=blue")
    result = cli("convert", ".claude/agents/reader.md", ".", "--to", "opencode", "--json").json
    keys = yaml.safe_load((project / result["path"]).read_text().split("---")[1])
    assert "model" not in keys and keys.get("color") != "blue" and "tools" not in keys


@pytest.mark.parametrize("runtime", RUNTIMES)
def test_new_writes_a_clean_skeleton_in_the_runtime_s_folder(cli, tmp_path, runtime):
    path = cli("new", "API Tester", "--dir", tmp_path, "--format", runtime, "--set", "description=Tests").out
    assert "/agents/api-tester." in path and cli("check", tmp_path, "--json").json == []
    prompt = cli("prompt", path.strip()).out
    assert "## Boundaries" in prompt and "Missy" not in prompt


def test_an_edit_of_toml_keeps_its_layout(cli, project):
    path, text = project / ".codex/agents/worker.toml", 'Say """hi""" in C:\\temp'
    assert cli("edit", path, "--add", f"boundaries=Never {text}").code == 0
    assert path.read_text().startswith(FILES[".codex/agents/worker.toml"].partition("* Never")[0])
    assert f"* Never {text}" in tomllib.loads(path.read_text())["developer_instructions"]


def test_a_batch_gives_each_file_its_own_revision_and_a_dry_run_writes_nothing(cli, project):
    arguments = ("edit", ".", "--all", "--add", "boundaries=Never print a secret.")
    assert cli(*arguments, "--dry-run").out.count("+* Never print a secret.") == 6
    assert on_disk(project) == FILES
    assert cli(*arguments).code == 0
    for name, text in on_disk(project).items():
        assert "* Never push to main.\n" in text and "* Never print a secret.\n" in text
        assert len(revisions(project / name)) == 2


def test_one_invalid_change_stops_the_batch(cli, project):
    outcome = cli("edit", ".", "--all", "--set", "name=Not A Slug")
    assert outcome.code == 1 and on_disk(project) == FILES
    outcome = cli("edit", ".", "--all", "--replace", "absent", "x")
    assert outcome.code == 1 and outcome.err.count('no field has "absent"') == len(FILES)


def test_a_failed_write_takes_the_earlier_ones_back(cli, project, monkeypatch):
    save = PersonaFile.save

    def failing(file, *arguments, **options):
        if file.path.name == "docs.md":
            raise PersonaError("the disk is full", "free some space", path=file.path)
        return save(file, *arguments, **options)

    monkeypatch.setattr(PersonaFile, "save", failing)
    outcome = cli("edit", ".", "--all", "--replace", "main", "trunk")
    assert "no persona was left changed" in outcome.err and on_disk(project) == FILES


def test_an_ability_is_taken_away_in_each_runtime_s_own_terms(cli, project):
    paths = [".github/agents/sharp.agent.md", ".opencode/agent/critic.md", ".claude/agents/reader.md"]
    assert cli("edit", *paths, "--remove", "tools=shell").code == 0
    assert not any("shell" in abilities(project / path) for path in paths)
    assert on_disk(project)[paths[2]] == FILES[paths[2]]


def test_agents_are_routed_by_description_and_near_copies_are_reported(cli, project):
    found = cli("route", "fix the manuals", "--dir", ".", "--no-semantic", "--json").json
    assert [(one["slug"], one["reason"]) for one in found] == [("docs", "description")]
    for name, last in (("a", "merging"), ("b", "a merge")):
        description = f"Use this agent to review pull requests for security problems and style before {last}"
        (project / f".claude/agents/{name}.md").write_text(
            f"---\nname: {name}\ndescription: {description}\n---\nHelp.\n"
        )
    assert "similar-description" in cli("check", ".").out


def test_the_app_opens_in_a_folder_only_if_it_has_agents(project, tmp_path_factory):
    assert discovery.folder_to_open(project) == project
    assert discovery.folder_to_open(tmp_path_factory.mktemp("empty")) is None


@pytest.mark.parametrize(
    ("name", "content", "format"),
    [
        ("a.webp", b"RIFF\x10\0\0\0WEBPVP8 \0\0\0\0", "WebP"),
        (
            "a.json",
            json.dumps({"name": "E", "bio": ["x"], "messageExamples": [], "style": {}}).encode(),
            "Eliza",
        ),
    ],
)
def test_an_unsupported_format_is_refused_by_name(cli, tmp_path, name, content, format):
    (tmp_path / name).write_bytes(content)
    assert format in cli("show", tmp_path / name).err


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        (".opencode/agent/critic.md", "edit: deny", "edit: allow"),
        (".opencode/agent/critic.md", "edit: deny", "edit: ask"),
        (".cursor/agents/scout.md", "readonly: true", "readonly: false"),
        (".gemini/agents/docs.md", "read_file", "read_file, replace"),
    ],
)
def test_wider_permissions_are_a_risk_and_narrower_ones_are_not(project, name, old, new):
    before = PersonaFile(project / name).load()
    after = before.with_text(before.text.replace(old, new))
    assert any(flag.is_risk for flag in flags_between(before, after))
    assert not any(flag.is_risk for flag in flags_between(after, before))
