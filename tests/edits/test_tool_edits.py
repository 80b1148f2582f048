"""Adding a tool that the agent has, is denied, or has with a limit."""

import shlex

import pytest

from persona_tui.store.reader import PersonaReader


def write_agent(folder, runtime, keys):
    path = folder / runtime / "agents/a.md"
    path.parent.mkdir(parents=True)
    path.write_text(f"---\nname: a\ndescription: Handles the work\n{keys}---\nYou help.\n")
    return path


def grants(path):
    document = PersonaReader(path).load()
    return {grant.name: grant for grant in document.format.access(document).grants}


def options_after(words, message):
    return shlex.split(message.partition(words)[2].splitlines()[0].removesuffix("."))


@pytest.mark.parametrize("listed", ["Read, Bash", "Read"])
def test_a_tool_in_another_case_is_the_runtimes_tool(cli, tmp_path, listed):
    path = write_agent(tmp_path, ".claude", f"tools: {listed}\n")
    assert cli("edit", path, "--add", "tools=bash").code == 0
    assert "tools: Read, Bash\n" in path.read_text()


@pytest.mark.parametrize("denied", ["WebFetch", "WebFetch, WebSearch, Bash"])
def test_a_denial_is_explained_with_options_that_lift_it(cli, tmp_path, denied):
    path = write_agent(tmp_path, ".claude", f"disallowedTools: {denied}\n")
    refusal = cli("edit", path, "--add", "tools=web")
    assert refusal.code == 1
    assert cli("edit", path, "--add", "tools=web", *options_after("add ", refusal.err)).code == 0
    assert {"WebFetch", "WebSearch"} <= grants(path).keys()


def test_a_limit_is_explained_with_options_that_lift_it(cli, tmp_path):
    path = write_agent(tmp_path, ".opencode", "permission:\n  bash: ask\n")
    remark = cli("edit", path, "--add", "tools=bash").err
    assert grants(path)["bash"].limit
    assert cli("edit", path, *options_after("to lift that, use ", remark)).code == 0
    assert not grants(path)["bash"].limit


def test_a_list_of_allowed_commands_is_shown_and_kept(cli, tmp_path):
    path = write_agent(
        tmp_path, ".opencode", 'permission:\n  bash:\n    "*": deny\n    "git status": allow\n'
    )
    text = path.read_text()
    remark = cli("edit", path, "--add", "tools=bash").err
    assert "with a limit (only git status); to lift that" in remark
    assert path.read_text() == text
