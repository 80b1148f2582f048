"""What Claude Code makes of a file: its errors, its vocabulary, and the access that it gives."""

import pytest

from persona_tui.formats.agents.claude.format import OutputStyleFormat
from persona_tui.formats.agents.claude.loader import load
from persona_tui.formats.document import Document
from persona_tui.formats.file_probe import FileProbe
from persona_tui.lint.checks import check
from persona_tui.lint.fixes import with_certain_fixes
from persona_tui.model.encoding import Encoding
from persona_tui.model.errors import InvalidValueError, PersonaError
from persona_tui.model.fields import PROSE
from persona_tui.render.prompt import system_prompt
from persona_tui.render.sheet import character_sheet
from tests.formats.claude_cases import AWKWARD_TEXTS, FAILING, LOADING, agent_text
from tests.support import ROOT, recognised_as

TOOLSET = "capabilities.toolset"


def agent(case=""):
    data = agent_text(case).encode()
    return Document.from_bytes(recognised_as("markdown", FileProbe(ROOT / ".claude/agents/a.md", data)), data)


def errors(document):
    return {finding.rule for finding in check(document) if finding.severity == "error"}


@pytest.mark.parametrize("case", LOADING)
def test_a_file_that_loads_has_no_error(case):
    assert errors(agent(case)) == set()


@pytest.mark.parametrize(("case", "rule"), FAILING)
def test_a_file_that_does_not_load_as_written_has_one_kind_of_error(case, rule):
    assert errors(agent(case)) == {rule}


def test_a_missing_opener_is_the_only_finding():
    document = agent("name: NAME\ndescription: d\ntools: Read\n---\nBody.\n")
    [finding] = check(document)
    assert "opening `---`" in finding.message and check(document.with_fixes([finding.fix])) == []


@pytest.mark.parametrize(
    ("case", "words"),
    [
        ("tools: Raed, Grep", "`Read`"),
        ("tools: bash, Grep", "`Bash`"),
        ("tools: Read, MultiEdit", "`Edit`"),
        ("tools: Read, AskUserQuestion", "never gives"),
        ("disallowedTools: Wirte", "`Write`"),
        ("model: sonet", "`sonnet`"),
        ("permissionMode: yolo", "bypassPermissions"),
        ("permissionMode: accept_edits", "`acceptEdits`"),
        ("memory: projct", "`project`"),
        ("color: bleu", "`blue`"),
        ("modle: opus", "`model`"),
        ("allowed-tools: Read\ntools: Read", "`tools`"),
    ],
)
def test_an_unknown_word_is_a_warning_with_the_nearest_known_one(case, words):
    [finding] = check(agent(case))
    assert finding.severity == "warning" and words in finding.message


@pytest.mark.parametrize(
    "case",
    [
        "# no tools",
        "tools: LS, Read, mcp__a__b",
        "model: claude-opus-9",
        "color: magenta",
        "emoji: x\ntags: [a]",
    ],
)
def test_what_real_files_have_is_no_finding(case):
    assert check(agent(case)) == []


@pytest.mark.parametrize("start", ["", "description: |\n  a\n  b", "vibe: a: b"])
@pytest.mark.parametrize("text", AWKWARD_TEXTS)
def test_a_description_is_written_so_that_claude_code_reads_it_and_the_tools(start, text):
    loaded = load(agent(start).with_values({"description": text}).text)
    assert (loaded.keys["description"], loaded.names("tools"), loaded.body) == (text, ("Read",), "Body.")


@pytest.mark.parametrize(
    "changes",
    [{"name": "-x"}, {"name": "a:b"}, {"description": None}, {"description": "C:\\new"}, {TOOLSET: ("a b",)}],
)
def test_a_value_that_it_cannot_read_is_refused(changes):
    with pytest.raises(PersonaError):
        agent().with_values(changes)


def test_early_dashes_show_in_the_preview_and_the_access_and_are_fixed():
    document = agent("description: Reviews code --- carefully")
    assert system_prompt(document).text == "carefully\ntools: Read\n---\nBody."
    assert document.format.access(document).has_every_tool
    with pytest.raises(PersonaError, match="check --fix"):
        document.with_values({TOOLSET: ("Grep",)})
    fixed = with_certain_fixes(document)
    assert (check(fixed), fixed.format.access(fixed).tools, fixed.values) == ([], ["Read"], document.values)


def test_a_long_description_is_fixed_as_a_block():
    lines = ["Use when: asked", *["<example>", "user: Hi", "</example>"] * 8]
    fixed = with_certain_fixes(agent("description: " + "\n".join(lines)))
    assert "description: |-\n" + "".join(f"  {line}\n" for line in lines) in fixed.text


@pytest.mark.parametrize(
    ("case", "lines"),
    [
        ("tools: Read Grep", ["- Can: read, search", "- Toolset: 2 tools: Read, Grep"]),
        ("memory: project", ["- Can: read; edit (from memory: project)"]),
        ("tools: Read, LS", ["- Toolset: 1 tool: Read · unknown or retired, so not given: LS"]),
        ("disallowedTools: Agent", ["- Can: read, search, edit, shell, web (no tool list, so all)"]),
        ("tools: mcp__wiki__find\nhooks:\n  Stop: []", ["- MCP servers: wiki", "- Hooks: Stop"]),
    ],
)
def test_the_sheet_shows_what_it_can_really_do(case, lines):
    assert set(lines) <= set(character_sheet(agent(case), "scout").split("\n"))


def test_a_refused_write_has_its_problem_and_hint_apart() -> None:
    parsed = OutputStyleFormat().read("Be brief.\n", Encoding())
    with pytest.raises(InvalidValueError) as refusal:
        parsed.write({PROSE: "name: a\n---\nBe brief."})
    problem = "Claude Code misses this style's front matter, as the opening `---` is missing"
    assert refusal.value.problem == problem
    assert refusal.value.hint == "add it as the first line"
