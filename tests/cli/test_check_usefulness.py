"""`check` says only what is true and worth acting on."""

import json

import pytest

from persona_tui.library.check import check_persona
from persona_tui.store.reader import PersonaReader
from tests.library.copy_samples import CLAUDE, GEMINI, OPENCODE, agent
from tests.store.samples import write


@pytest.mark.parametrize(
    ("path", "keys", "has_every_tool"),
    [
        (CLAUDE, "", True),
        (CLAUDE, "disallowedTools: Bash\n", False),
        (OPENCODE, "", True),
        (OPENCODE, "mode: subagent\n", True),
        (OPENCODE, "mode: subagent\npermission: {edit: deny}\n", False),
        (OPENCODE, "tools: {bash: false}\n", False),
    ],
)
def test_an_agent_that_denies_a_tool_is_not_said_to_have_every_tool(
    path, keys, has_every_tool, cli, tmp_path
):
    # The summary comes only with a finding, which the open fence gives.
    write(tmp_path, {path: agent("Look.\n\n```sh\nls\n", keys)})
    assert ("and so every tool" in cli("check", tmp_path).err) is has_every_tool


COLON = "Use when: asked"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("path", "text", "rule", "is_reported"),
    [
        (CLAUDE, agent(description=COLON), "invalid-yaml", False),
        (CLAUDE, agent(description=COLON + r".\n<example>user: hi</example>"), "invalid-yaml", False),
        (CLAUDE, agent(name="The Helper"), "agent-name", False),
        (OPENCODE, agent(description=COLON), "invalid-yaml", False),
        (CLAUDE, agent(description=COLON, keys="model: opus # the best\n"), "invalid-yaml", True),
        (CLAUDE, agent(description=COLON, keys="disallowedTools: [Bash, Edit\n"), "invalid-yaml", True),
        (CLAUDE, agent(description=f"{COLON}\n<example>\nuser: hi\n</example>"), "invalid-yaml", True),
        (CLAUDE, agent(keys="description: Again\n"), "invalid-yaml", True),
        (CLAUDE, agent(name="a:helper"), "agent-name", True),
        (OPENCODE, agent(description=COLON, keys="permission: {edit: deny}\n"), "invalid-yaml", True),
        (GEMINI, agent(description=COLON), "invalid-yaml", True),
        (GEMINI, agent(name="The Helper"), "agent-name", True),
    ],
)
def test_only_the_editor_shows_what_the_runtime_accepts(
    path, text, rule, is_reported, newline, cli, tmp_path
):
    write(tmp_path, {path: text.replace("\n", newline)})
    reported = [row["rule"] for row in json.loads(cli("check", tmp_path, "--json").out)]
    assert (rule in reported) is is_reported
    file = PersonaReader(tmp_path / path)
    in_editor = check_persona(file, file.load(), None, in_editor=True).in_document
    assert rule in [finding.rule for finding in in_editor]


@pytest.mark.parametrize("path", [CLAUDE, OPENCODE])
def test_fix_still_corrects_yaml_that_the_runtime_accepts(path, cli, tmp_path):
    write(tmp_path, {path: agent(description=COLON)})
    assert cli("check", tmp_path, "--fix").code == 0
    assert (tmp_path / path).read_text() == agent(description=f'"{COLON}"')
