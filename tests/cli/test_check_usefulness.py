"""`check` says only what is true and worth acting on."""

import pytest

from tests.library.copy_samples import CLAUDE, OPENCODE, agent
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
