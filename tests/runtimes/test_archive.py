"""No runtime loads an archived agent, and `check` knows which load one from the old place."""

import json
import subprocess

import pytest

from persona_tui.library import archive
from persona_tui.store.persona_file import PersonaFile
from tests.runtimes import claude_code
from tests.runtimes.coding_tools import Codex, Copilot, Gemini, OpenCode
from tests.runtimes.mock import texts
from tests.store.samples import write

pytestmark = pytest.mark.runtimes

TOOLS = {tool.name: tool for tool in (Copilot(), OpenCode(), Gemini(), Codex())}
# A project's folder, the user's folder, and the ending of a file's name.
FOLDERS = {
    "claude": (".claude/agents", ".claude/agents", ".md"),
    "copilot": (".github/agents", ".copilot/agents", ".agent.md"),
    "opencode": (".opencode/agents", ".config/opencode/agents", ".md"),
    "gemini": (".gemini/agents", ".gemini/agents", ".md"),
    "codex": (".codex/agents", ".codex/agents", ".toml"),
}


@pytest.fixture
def project(tmp_path):
    subprocess.run(["git", "init", "-q", tmp_path / "project"], check=True)
    return tmp_path / "project"


def agent(folder, runtime, name, mark):
    """Write an agent whose description and prompt both hold a mark."""
    text = f"---\nname: {name}\ndescription: {mark}\n---\n{mark}\n"
    if runtime == "codex":
        text = f'name = "{name}"\ndescription = "{mark}"\ndeveloper_instructions = "{mark}"\n'
    return write(folder, {name + FOLDERS[runtime][2]: text})


def all_that_is_sent(runtime, project, names):
    run = claude_code.run(project, names) if runtime == "claude" else TOOLS[runtime].run(project, names)
    return "\n".join(texts([run.main, *run.launched.values()]))


@pytest.mark.parametrize("runtime", FOLDERS)
def test_an_archived_agent_is_off_and_its_live_namesake_runs(runtime, project):
    own, users, _ = FOLDERS[runtime]
    folders = {"project": project / own, "user": project.with_name("project-home") / users}
    if runtime != "gemini":  # It has no subfolders.
        folders["nested"] = project / own / "team"
    names = []
    for place, folder in folders.items():
        for name in (f"{place}-alone", f"{place}-twin"):
            archive.toggle(PersonaFile(agent(folder, runtime, name, f"ARCHIVED {name}")))
            names.append(name)
        agent(folder, runtime, f"{place}-twin", f"LIVE {place}")
    sent = all_that_is_sent(runtime, project, names)
    assert "ARCHIVED" not in sent
    assert [place for place in folders if f"LIVE {place}" not in sent] == []


@pytest.mark.parametrize("runtime", FOLDERS)
def test_check_reports_the_old_place_where_it_is_loaded_and_fix_switches_it_off(runtime, project, cli):
    folder = project / FOLDERS[runtime][0]
    agent(folder / ".archive", runtime, "old", "ARCHIVED")
    agent(folder, runtime, "other", "LIVE")
    is_reported = "archived-but-loaded" in cli("check", project).out
    sent = all_that_is_sent(runtime, project, ["old", "other"])
    assert "LIVE" in sent and ("ARCHIVED" in sent) == is_reported
    if is_reported:
        cli("check", project, "--fix")
        sent = all_that_is_sent(runtime, project, ["old", "other"])
        assert "LIVE" in sent and "ARCHIVED" not in sent


@pytest.mark.parametrize("root", ["project", "project-home"])
def test_an_archived_output_style_is_off(root, project, cli):
    def is_sent():
        run = claude_code.run(project, options=["--settings", json.dumps({"outputStyle": "terse"})])
        return "ARCHIVED" in "\n".join(texts(run.main))

    folder = project.with_name(root) / ".claude/output-styles"
    old = agent(folder / ".archive", "claude", "terse", "ARCHIVED")
    assert is_sent() and "archived-but-loaded" in cli("check", old).out
    file = PersonaFile(old)
    archive.toggle(file)
    assert is_sent()
    archive.toggle(file)
    assert not is_sent()
