"""Our request for an agent in a project, against the program's own: the same texts, roles and order."""

import re
import subprocess

import pytest

from persona_tui.render.conversation import Conversation
from persona_tui.store.reader import PersonaReader
from tests.formats.context_project import AGENT_KEYS, FILES, TASK, agent_file, markers_by_role
from tests.runtimes import claude_code
from tests.runtimes.coding_tools import Codex, Copilot, Gemini, OpenCode, OpenCode2
from tests.runtimes.mock import texts
from tests.store.samples import write

pytestmark = pytest.mark.runtimes

TOOLS = {tool.name: tool for tool in (Copilot(), OpenCode(), Gemini(), Codex())}
# Numbered, so that the comparison shows where Codex cuts.
LONG_AGENTS_MD = "".join(f"MARK-{number} {'é' * 40}\n" for number in range(400))


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "project"
    subprocess.run(["git", "init", "-q", folder], check=True)
    write(folder, FILES)
    return folder


def our_messages(path):
    return Conversation(message=TASK).request(PersonaReader(path).load(), None).sent_messages()


def real_messages(request):
    """Return a request to any of the programs' APIs as chat messages."""
    system = [request.get(key) for key in ("system", "systemInstruction", "instructions")]
    messages = [{"role": "system", "content": "\n".join(texts(system))}]
    for message in request.get("messages") or request.get("contents") or request["input"]:
        role = "system" if message["role"] == "developer" else message["role"]
        content = re.sub(r"Task number \d+\.", TASK, "\n".join(texts(message)))
        messages.append({"role": role, "content": content})
    return messages


@pytest.mark.parametrize("runtime", ["claude", *TOOLS])
def test_an_agent_is_told_what_we_send(runtime, project):
    if runtime == "codex":
        write(project, {"AGENTS.md": LONG_AGENTS_MD})
    paths = {"helper": write(project, agent_file(runtime, AGENT_KEYS.get(runtime, "")))}
    if runtime in AGENT_KEYS:  # A second agent goes without the instruction files.
        keys = "omitClaudeMd: true\n" if runtime == "claude" else ""
        [(name, text)] = agent_file(runtime, f"skills: [style]\n{keys}").items()
        paths["bare"] = write(project, {name.replace("helper", "bare"): text.replace("helper", "bare")})

    run = claude_code.run(project, [*paths]) if runtime == "claude" else TOOLS[runtime].run(project, [*paths])

    for name, path in paths.items():
        real = real_messages(run.launched[name])
        assert markers_by_role(our_messages(path)) == markers_by_role(real)


@pytest.mark.parametrize("has_agents_md", [True, False])
def test_opencode_2_differs_only_in_never_reading_claude_md(has_agents_md, project):
    path = write(project, agent_file("opencode", "mode: subagent\n"))
    if not has_agents_md:
        (project / "AGENTS.md").unlink()
    real = real_messages(OpenCode2().run(project, ["helper"]).launched["helper"])
    (project / "CLAUDE.md").unlink()
    assert markers_by_role(our_messages(path)) == markers_by_role(real)
