"""Our reading of Copilot's, OpenCode's, Gemini CLI's and Codex's agents, against the programs' own."""

import re
import subprocess
from pathlib import Path

import pytest

from persona_tui.model.access import DELEGATE, EDIT, READ, SEARCH, SHELL
from persona_tui.store.reader import PersonaReader
from tests.runtimes.coding_tool_cases import BAD, GOOD, STOPPING_OPENCODE, markdown
from tests.runtimes.coding_tools import Codex, Copilot, Gemini, OpenCode
from tests.runtimes.mock import texts

pytestmark = pytest.mark.runtimes

DESCRIPTION = 'Use when: asked to "read"'
BODY = '''Say "hi" and 'bye', or """both""".\n\nLook in C:\\new\\table and ${HOME}.\n  End with \\'''
READER = markdown(
    "tools: Read, Grep\ncolor: blue\nmodel: sonnet", BODY, f"name: reader\ndescription: '{DESCRIPTION}'\n"
)


def with_each(*tools):
    return pytest.mark.parametrize("tool", tools, ids=lambda tool: tool.name)


with_every_tool = with_each(Copilot(), OpenCode(), Gemini(), Codex())


@pytest.fixture
def project(tmp_path):
    subprocess.run(["git", "init", "-q", tmp_path / "project"], check=True)
    return tmp_path / "project"


@pytest.fixture
def reader(tmp_path):
    """A Claude Code agent that can only read and search."""
    path = tmp_path / "source/.claude/agents/reader.md"
    path.parent.mkdir(parents=True)
    path.write_text(READER)
    return path


def write(tool, project, name, text):
    path = project / tool.agent_path.format(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.replace("NAME", name).encode())
    return path


def convert(cli, source, project, tool):
    """Return the new file, the name that it is called by, and the warnings."""
    report = cli("convert", source, project, "--to", tool.name, "--json").json
    path = Path(report["path"])
    assert cli("check", path).code == 0
    return path, PersonaReader(path).load().values["name"] or path.stem, report["warnings"]


def shown_prompt(cli, path):
    return cli("prompt", path, "--json").json["prompt"]


def shown_abilities(tool, path):
    document = PersonaReader(path).load()
    return set(document.format.access(document).abilities) - tool.unseen


@with_every_tool
def test_a_read_only_agent_gains_only_what_we_warn_of(tool, project, reader, cli):
    path, name, warnings = convert(cli, reader, project, tool)
    run = tool.run(project, [name])
    assert name in run.launched, run.output
    request, prompt = run.launched[name], shown_prompt(cli, path)
    assert prompt == (BODY.replace("${HOME}", "$HOME") if tool.name == "gemini" else BODY)
    assert tool.has_prompt(request, prompt)
    assert request.get("model") != "sonnet"
    if tool.name != "codex":  # Its list of agents is in spawn_agent, which the request leaves out.
        assert DESCRIPTION in "\n".join(texts(run.main))
    without_remarks = re.sub(r"\(.*?\)", "", "\n".join(warnings))
    gains = re.findall(r"\w+", " ".join(re.findall(r"it gains (.*?), as ", without_remarks)))
    assert tool.abilities(request) - {*gains} == {READ, SEARCH}
    assert tool.abilities(request) == shown_abilities(tool, path)


@with_every_tool
def test_a_converted_persona_loads(tool, project, persona, cli):
    path, name, _ = convert(cli, persona, project, tool)
    run = tool.run(project, [name])
    assert name in run.launched, run.output
    prompt = shown_prompt(cli, path)
    assert "Never reveal credentials" in prompt and tool.has_prompt(run.launched[name], prompt)


@with_every_tool
def test_check_fails_just_the_files_that_do_not_load_as_written(tool, project, cli):
    good, bad = GOOD[tool.name], BAD[tool.name]
    # The good ones come last, so that a run that ends early cannot pass for a rejection.
    cases = {f"agent-{number}": text for number, text in enumerate([*bad, *good])}
    paths = {name: write(tool, project, name, text) for name, text in cases.items()}
    run = tool.run(project, list(cases))
    found, expected = {}, {}
    for name, text in cases.items():
        request, path = run.launched.get(name), paths[name]
        if text in good:
            loads = request and tool.has_prompt(request, shown_prompt(cli, path))
        else:  # OpenCode does start an agent with broken front matter, but takes that for its prompt.
            loads = request and f"name: {name}\n" not in "\n".join(texts(request))
        found[text] = (cli("check", path).code, tool.abilities(request) if loads else None)
        expected[text] = (1, None) if text in bad else (0, shown_abilities(tool, path))
    assert found == expected, run.output


@with_each(Copilot(), OpenCode())
@pytest.mark.parametrize("is_read_only", [True, False])
def test_an_agent_that_the_user_picks_has_the_tools_that_we_show(tool, is_read_only, project, reader, cli):
    path = (
        convert(cli, reader, project, tool)[0] if is_read_only else write(tool, project, "reader", markdown())
    )
    run = tool.run(project, options=["--agent", "reader"])
    assert shown_prompt(cli, path) in "\n".join(texts(run.main)), run.output
    assert tool.abilities(run.main) == shown_abilities(tool, path)
    assert tool.abilities(run.main).isdisjoint({EDIT, SHELL, DELEGATE}) == is_read_only


def test_opencode_keeps_to_the_commands_of_a_converted_agent(project, reader, cli):
    class RunningCommands(OpenCode):
        commands = ["touch allowed", "mkdir other", "touch first && mkdir second"]

        def follow_up(self, request):
            return self.commands and ("bash", {"command": self.commands.pop(), "description": "A command"})

    reader.write_text(READER.replace("Read, Grep", "Read, Bash(touch:*)"))
    assert convert(cli, reader, project, OpenCode())[2] == []
    tool = RunningCommands()
    run = tool.run(project, options=["--agent", "reader"])
    assert not tool.commands, run.output
    assert [path.name for path in project.glob("[!.]*")] == ["allowed"], run.output


@pytest.mark.parametrize("keys", STOPPING_OPENCODE)
def test_a_wrong_value_stops_opencode(keys, project, cli):
    path = write(OpenCode(), project, "agent", markdown(keys))
    run = OpenCode().run(project)
    assert not run.main and f"Configuration is invalid at {path}" in run.output
    assert cli("check", path).code == 1


def test_opencode_ignores_the_limits_of_claude_code(project, cli):
    tool = OpenCode()
    path = write(tool, project, "agent", markdown("disallowedTools: Bash"))
    assert SHELL in tool.abilities(tool.run(project, ["agent"]).launched["agent"])
    assert cli("check", path).code == 1
