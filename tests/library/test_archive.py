"""Archiving takes an agent out of the folder that its runtime searches."""

import pytest

from persona_tui import PersonaError
from persona_tui.edits.draft import Draft
from persona_tui.library import archive
from persona_tui.library.discovery import folder_to_open
from persona_tui.store.kept_drafts import DraftKeeper, drafted_paths
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.reader import PersonaReader
from tests.store.samples import files_in, write
from tests.support import git, revisions

MARKDOWN = "---\nname: wren\ndescription: Tends lamps\n---\nNever leave the lamp unlit.\n"
TOML = 'name = "wren"\ndescription = "Tends lamps"\ndeveloper_instructions = "Never leave the lamp unlit."\n'
PLACES = {
    ".claude/agents/wren.md": ".claude/.archive/agents/wren.md",
    ".claude/agents/soul.md": ".claude/.archive/agents/soul.md",
    ".claude/agents/a/agents/c/d/wren.md": ".claude/.archive/agents/a/agents/c/d/wren.md",
    ".claude/output-styles/wren.md": ".claude/.archive/output-styles/wren.md",
    ".opencode/agent/team/wren.md": ".opencode/.archive/agent/team/wren.md",
    ".codex/agents/team/wren.toml": ".codex/.archive/agents/team/wren.toml",
    ".github/agents/wren.md": ".github/.archive/agents/wren.md",
    ".gemini/agents/wren.md": ".gemini/.archive/agents/wren.md",
    ".cursor/agents/wren.md": ".cursor/.archive/agents/wren.md",
    "plugin/agents/team/wren.md": "plugin/.archive/agents/team/wren.md",
}
USER_PLACES = {".config/opencode/agents/wren.md": ".config/opencode/.archive/agents/wren.md"}
SKIP_HIDDEN_FOLDERS = (".github", ".gemini")


def agent(folder, name):
    return write(folder, {name: TOML if name.endswith(".toml") else MARKDOWN})


def in_old_place(name):
    folder, _, file_name = name.rpartition("/")
    return f"{folder}/.archive/{file_name}"


def listed(cli, folder):
    rows = cli("list", "--dir", folder, "--json").json
    return [(row["path"], row["archived"], row["still_loaded"]) for row in rows]


def rules(cli, path, *options):
    return [finding["rule"] for finding in cli("check", path, "--json", *options).json]


@pytest.mark.parametrize(("name", "place"), (PLACES | USER_PLACES).items())
def test_an_agent_leaves_the_searched_folder_and_keeps_its_format(cli, tmp_path, name, place):
    path = agent(tmp_path, name)
    archived = tmp_path / place
    before = files_in(tmp_path)
    kind = type(PersonaReader(path).format)
    found = rules(cli, path)
    archive.toggle(PersonaFile(path))
    assert archived.exists() and type(PersonaReader(archived).format) is kind
    assert rules(cli, archived) == found
    for folder in (path.parent, tmp_path if name in PLACES else tmp_path / ".config/opencode"):
        assert listed(cli, folder) == [(str(archived), True, False)]
    archive.toggle(PersonaFile(archived))
    assert files_in(tmp_path) == before


@pytest.mark.parametrize("name", PLACES)
def test_one_in_the_old_place_is_reported_and_moved_if_it_is_loaded(cli, tmp_path, name):
    path = agent(tmp_path, in_old_place(name))
    is_loaded = not name.startswith(SKIP_HIDDEN_FOLDERS)
    assert listed(cli, tmp_path) == [(str(path), True, is_loaded)]
    assert ("not switched off" in cli("list", "--dir", tmp_path).out) == is_loaded
    assert ("archived-but-loaded" in rules(cli, tmp_path)) == is_loaded
    assert cli("check", tmp_path, "--fix", "--ignore", "archived-but-loaded").code == 0 and path.exists()
    assert "archived-but-loaded" not in rules(cli, tmp_path, "--fix")
    assert listed(cli, tmp_path) == [(str(tmp_path / PLACES[name] if is_loaded else path), True, False)]


@pytest.mark.parametrize("is_fixed_first", [False, True])
def test_one_in_the_old_place_comes_back_with_its_history_and_draft(cli, tmp_path, is_fixed_first):
    name = ".claude/agents/team/wren.md"
    path = agent(tmp_path, in_old_place(name))
    cli("edit", path, "--set", "color=blue")
    file = PersonaFile(path)
    saved = file.load()
    DraftKeeper(file).keep(Draft(saved, saved, {"description": "Unsaved"}))
    if is_fixed_first:
        cli("check", path, "--fix")
        path = tmp_path / ".claude/.archive/agents/team/wren.md"
    archive.toggle(PersonaFile(path))
    assert drafted_paths() == {tmp_path / name} and len(revisions(tmp_path / name)) == 2
    actions = [entry["action"] for entry in cli("log", tmp_path / name, "--json").json]
    assert actions[1:] == ["archive"] * is_fixed_first + ["unarchive"]


def test_a_fix_overwrites_no_archived_namesake(cli, tmp_path):
    agent(tmp_path, ".claude/agents/.archive/wren.md")
    write(tmp_path, {".claude/.archive/agents/wren.md": MARKDOWN + "Another.\n"})
    before = files_in(tmp_path)
    result = cli("check", tmp_path, "--fix")
    assert "there already" in result.err and "archived-but-loaded" in result.out
    assert files_in(tmp_path) == before


def test_a_project_under_a_folder_called_archive_is_not_archived(cli, tmp_path):
    path = agent(tmp_path, ".archive/project/.claude/agents/wren.md")
    assert listed(cli, path.parents[2]) == [(str(path), False, False)]


def test_a_project_with_only_archived_agents_still_opens(tmp_path):
    archive.toggle(PersonaFile(agent(tmp_path / "project", ".claude/agents/wren.md")))
    assert folder_to_open(tmp_path / "project") == tmp_path / "project"


def test_an_archive_that_a_link_would_expose_is_refused(tmp_path):
    agent(tmp_path, "helpers/wren.md")
    (tmp_path / ".claude").mkdir()
    (tmp_path / ".claude/agents").symlink_to(tmp_path / "helpers")
    with pytest.raises(PersonaError, match="would still load"):
        archive.toggle(PersonaFile(tmp_path / ".claude/agents/wren.md", "claude"))


def committed(folder):
    for arguments in (["init"], ["add", "--all"], ["commit", "-m", "All"]):
        git(folder, *arguments)


def reviewed(cli, folder):
    summaries = []
    for change in cli("review", folder, "--json").json:
        messages = [flag["message"] for flag in change["flags"]]
        summaries.append((change["status"], messages))
    return summaries


def test_review_names_archiving_and_bringing_back(cli, tmp_path):
    project = tmp_path / "project"
    place = ".claude/.archive/agents/wren.md"
    file = PersonaFile(agent(project, ".claude/agents/wren.md"))
    committed(project)
    archive.toggle(file)
    assert reviewed(cli, project) == [("deleted", [f"persona archived: now {place}"])]
    committed(project)
    file.path.write_text(MARKDOWN.replace("Never leave the lamp unlit.", "Tend the lamp."))
    assert reviewed(cli, project) == []
    archive.toggle(file)
    [(status, [risk, new_agent, note])] = reviewed(cli, project)
    assert new_agent.startswith("new agent: has ")
    assert (status, note) == ("added", f"persona brought back: from {place}") and "boundary" in risk


def test_review_sees_an_archived_agent_that_still_runs(cli, tmp_path):
    project = tmp_path / "project"
    path = agent(project, ".claude/agents/wren.md")
    committed(project)
    path.unlink()
    agent(project, ".claude/agents/.archive/wren.md")
    [(status, [message])] = reviewed(cli, project)
    assert status == "renamed" and message.startswith("not switched off")
    committed(project)
    cli("check", project, "--fix")
    assert reviewed(cli, project) == [("deleted", ["persona archived: now .claude/.archive/agents/wren.md"])]


def test_scenarios_go_to_the_archive_with_their_agent_and_come_back(tmp_path):
    agent(tmp_path, ".claude/agents/wren.md")
    live = tmp_path / ".claude/agents/wren.scenarios.yaml"
    archived = tmp_path / ".claude/.archive/agents/wren.scenarios.yaml"
    live.write_text("- name: a\n  messages: [hi]\n")
    archive.toggle(PersonaFile(live.with_name("wren.md")))
    assert (live.exists(), archived.exists()) == (False, True)
    archive.toggle(PersonaFile(archived.with_name("wren.md")))
    assert (live.exists(), archived.exists()) == (True, False)
