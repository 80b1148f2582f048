"""Our reading of Claude Code's files, against the program's own."""

import json
import shutil
import subprocess
from itertools import count

import pytest

from persona_tui.formats.agents.claude.tools import TOOLS
from persona_tui.lint.checks import check
from persona_tui.model.access import ABILITIES
from persona_tui.render.prompt import system_prompt
from persona_tui.store.reader import PersonaReader
from tests.formats.claude_cases import AWKWARD_TEXTS, FAILING, LOADING, agent_text
from tests.runtimes import claude_code
from tests.runtimes.mock import texts
from tests.store.samples import SAMPLES, sample
from tests.support import ROOT

pytestmark = pytest.mark.runtimes

# These depend on the system or the mode, so an agent that lists them may not be offered them.
CONDITIONAL = {"PowerShell", "Monitor"}


@pytest.fixture
def agents(tmp_path):
    folder = tmp_path / "project/.claude/agents"
    folder.mkdir(parents=True)
    subprocess.run(["git", "init", "-q", folder.parents[1]], check=True)
    return folder


def differences(agents):
    """Launch every agent in a folder. Return, by file, how Claude Code differs from what we show."""
    documents = {path: PersonaReader(path).read() for path in sorted(agents.iterdir())}
    loaded = claude_code.run(agents.parents[1]).loaded
    names = {path: None if one.error else one.values["name"] for path, one in documents.items()}
    run = claude_code.run(agents.parents[1], [name for name in names.values() if name in loaded])
    listing = "\n".join(texts(run.main))
    return {path: _difference(one, run.launched.get(names[path]), listing) for path, one in documents.items()}


def _difference(document, request, listing):
    if request is None:
        return "it does not load, or does not start"
    description = document.values["description"].replace("\\n", "\n")
    if f"- {document.values['name']}: {description} (Tools: " not in listing:
        return "its description differs"
    sent, prompt = request["system"][-1]["text"].replace("\r\n", "\n"), system_prompt(document).text
    if prompt != document.values["identity_description"].strip() or not sent.startswith(
        prompt and f"{prompt}\n\n"
    ):
        return "its prompt differs"
    offered = {tool["name"] for tool in request.get("tools", [])}
    access = document.format.access(document)
    ours = set(access.names(*ABILITIES)) - CONDITIONAL
    if "Bash" in ours:  # This build searches through the shell when it has one.
        ours -= {"Grep", "Glob"}
    if {name for name in offered - CONDITIONAL if TOOLS.get(name) in ABILITIES} != ours or offered - {
        *access.tools
    }:
        return f"it is offered {sorted(offered)}"
    return ""


def errors(path):
    return [finding.message for finding in check(PersonaReader(path).read()) if finding.severity == "error"]


def assert_all_load(agents):
    found = {path.name: (why, errors(path)) for path, why in differences(agents).items()}
    assert found and {name: problems for name, problems in found.items() if any(problems)} == {}


def test_files_that_load_have_no_error_and_run_as_we_show_them(agents):
    for number, case in enumerate(LOADING):
        (agents / f"{number}.md").write_bytes(agent_text(case, f"agent-{number}").encode())
    assert_all_load(agents)


def test_files_with_an_error_do_not_load_as_written(agents):
    for number, (case, _) in enumerate(FAILING):
        (agents / f"{number}.md").write_bytes(agent_text(case, f"agent-{number}").encode())
    found = differences(agents)
    assert all(map(errors, found))
    # These do run as we show them, but what we show is not what their author wrote.
    as_shown = {FAILING[int(path.stem)][0] for path, why in found.items() if not why}
    assert as_shown == {"allowedTools: Read", "tools: {read: true}", "tools: |\n  - Read\n  - Grep"}


def test_what_fix_writes_loads(agents, cli):
    for number, (case, _) in enumerate(FAILING):
        path = agents / f"{number}.md"
        path.write_bytes(agent_text(case, f"agent-{number}").encode())
        if cli("check", "--fix", path).code:
            path.unlink()
    assert len(list(agents.iterdir())) >= 8
    assert_all_load(agents)


def test_awkward_values_that_we_write_are_read_as_given(agents, cli):
    numbers = count()
    # In the second, Claude Code has to repair the YAML, which changes how it reads the other values.
    for start in ("description: |\n  Old\n  text", "description: Old\nvibe: calm: very"):
        for text in AWKWARD_TEXTS:
            number = next(numbers)
            path = agents / f"{number}.md"
            path.write_text(agent_text(start, f"agent-{number}"))
            options = ("--set", f"description={text}", "--identity", f"{text}\nEnd.", "--add", "tools=Grep")
            assert cli("edit", path, *options).code == 0
            assert PersonaReader(path).load().values["description"] == text
    assert_all_load(agents)


def test_what_we_create_and_convert_loads(agents, cli, tmp_path):
    for number, name in enumerate(("123", "true", "Zoë", "a---b")):
        assert (
            cli("edit", agents / f"new{number}.md", "--name", name, "--identity", "Be --- brief.").code == 0
        )
    for number, kind in enumerate(SAMPLES):
        out = agents / f"converted{number}.md"
        assert cli("convert", sample(tmp_path / kind, kind), out, "--to", "markdown").code == 0
        assert cli("edit", out, "--name", out.stem).code == 0
    assert_all_load(agents)


def test_the_public_agents(agents):
    paths = sorted((ROOT.parent / "shared/corpus/claude-subagent").rglob("*.md"))
    if not paths:
        pytest.skip("the public corpus is not beside this checkout")
    for path in paths:
        shutil.copyfile(path, agents / path.name)
    assert_all_load(agents)


def test_of_two_agents_with_one_name_one_loads(agents, cli):
    (agents / "deep").mkdir()
    for path in (agents / "a.md", agents / "deep/b.md"):
        path.write_text(agent_text("", "twin"))
    assert claude_code.run(agents.parents[1]).loaded.count("twin") == 1
    assert cli("check", agents).code == 1


@pytest.mark.parametrize("description", ["a --- b", '"a -\\x2d- b"'])
def test_an_output_style_is_sent_as_we_show_it(agents, description):
    path = agents.with_name("output-styles") / "terse.md"
    path.parent.mkdir()
    path.write_text(f"---\ndescription: {description}\nkeep-coding-instructions: true\n---\nBe terse.\n")
    run = claude_code.run(agents.parents[1], options=["--settings", json.dumps({"outputStyle": "terse"})])
    prompt = system_prompt(PersonaReader(path).load()).text
    assert f"# Output Style: terse\n{prompt}\n" in "\n".join(texts(run.main))
    assert bool(errors(path)) == (prompt != "Be terse.")
