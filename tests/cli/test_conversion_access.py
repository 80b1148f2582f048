"""A conversion is never wider than its source, or than the file that it replaces, without saying how."""

import itertools

import pytest
import yaml

from persona_tui import PersonaError
from persona_tui.library.discovery import read_all, under
from persona_tui.library.export import Export
from persona_tui.model.access import ABILITIES
from persona_tui.render.conversion import imported
from persona_tui.store.reader import PersonaReader
from tests.store.samples import sample, write
from tests.support import ROOT

PATHS = {
    "claude": ".claude/agents/a.md",
    "copilot": ".github/agents/a.agent.md",
    "opencode": ".opencode/agents/a.md",
    "gemini": ".gemini/agents/a.md",
    "cursor": ".cursor/agents/a.md",
    "codex": ".codex/agents/a.toml",
}
HOOK = "hooks:\n  PreToolUse:\n    - matcher: Bash\n      hooks:\n        - {type: command, command: ./guard}"
KEYS = {
    "claude": [
        "",
        "tools: []",
        "tools: Read, Grep",
        "tools: Read, Edit, Agent",
        "tools: Read, NotebookEdit, WebFetch(domain:example.com), WebSearch",
        f"tools: Read, Bash(git diff:*)\n{HOOK}",
        "disallowedTools: Write, Edit",
        "tools: Read\nmemory: project",
    ],
    "copilot": ["", "tools: [read, search]", "tools: [read, runTests, github/*]", "agents: [planner]"],
    "opencode": [
        "",
        "mode: subagent",
        "permission:\n  edit: deny\n  bash: ask",
        'permission:\n  "*": deny\n  read: allow\n  bash:\n    "*": deny\n    "git log *": allow',
    ],
    "gemini": ["", "tools: [read_file, grep_search]", "tools: [list_directory, write_file, mcp_*]"],
    "cursor": ["", "readonly: true"],
    "codex": ["", 'sandbox_mode = "read-only"', "[features]\nshell_tool = false"],
}


def agent(folder, runtime, keys=""):
    text = f"---\nname: a\ndescription: d\n{keys}\n---\nHelp.\n"
    if runtime == "codex":
        text = f'name = "a"\ndescription = "d"\ndeveloper_instructions = "Help."\n{keys}\n'
    return write(folder, {PATHS[runtime]: text})


def access_of(document):
    return document.format.access(document)


def planned(path, out, runtime):
    source = PersonaReader(path)
    return Export.of(source, source.load(), str(out), runtime)


def converted(cli, folder, runtime, keys, target):
    """Return the path of the result, and the warnings."""
    report = cli("convert", agent(folder, runtime, keys), folder / "out", "--to", target, "--json").json
    return PersonaReader(report["path"]), report["warnings"]


def assert_says_every_gain(old, new, warnings):
    before, after, said = access_of(old), access_of(new), "\n".join(warnings)
    for ability in ABILITIES:
        had, has = before.of_kind(ability), after.of_kind(ability)
        is_freed = all(grant.limit for grant in had) and not all(grant.limit for grant in has)
        if has and (not had or is_freed):
            assert ability in said, (ability, old.text, new.text)
    if after.has_every_tool and not (before.has_every_tool or before.inherits_other_tools):
        assert "every tool" in said or "other tools" in said, (old.text, new.text)
    for hook in before.of_kind("hook"):
        assert not hook.limit or hook in after.grants or hook.name in said


def assert_converts_honestly(path, out, runtime):
    export = planned(path, out, runtime)
    source = export.source.load()
    result = PersonaReader(write(out, {PATHS[runtime]: export.conversion.document.data})).load()
    assert_says_every_gain(source, result, export.conversion.access_warnings)
    if runtime not in ("cursor", "codex"):  # The others can take any ability away.
        assert set(access_of(result).abilities) <= set(access_of(source).abilities), (path, runtime)
    if runtime == source.format.runtime:
        assert not export.conversion.access_warnings


@pytest.mark.parametrize(("runtime", "target"), itertools.product(PATHS, repeat=2))
def test_no_conversion_overwriting_or_import_is_silently_wider(tmp_path, runtime, target):
    for number, keys in enumerate(KEYS[runtime]):
        path = agent(tmp_path / "source", runtime, keys)
        source = PersonaReader(path).load()
        assert_converts_honestly(path, tmp_path / f"new-{number}/", target)
        for old_keys in KEYS[target]:
            old_path = agent(tmp_path / "old", target, old_keys)
            old, export = PersonaReader(old_path).load(), planned(path, old_path, target).conversion
            of_old = [text for text in export.warnings if "that it replaces" in text]
            assert_says_every_gain(old, export.document, of_old)
            merged = imported(source, old)
            assert_says_every_gain(old, merged.document, merged.warnings)
            assert_says_every_gain(source, merged.document, merged.warnings)


@pytest.mark.parametrize("target", PATHS)
def test_no_public_agent_is_silently_wider(tmp_path, target):
    shared = ROOT.parent / "shared"
    if not (shared / "agents").is_dir():
        pytest.skip("the public agents are not beside this checkout")
    entries = read_all([*under(shared / "agents"), *under(shared / "corpus/claude-subagent")])
    agents = [entry for entry in entries if entry.access and entry.document.format.tools]
    assert len(agents) > 20
    for number, entry in enumerate(agents):
        assert_converts_honestly(entry.path, tmp_path / str(number), target)


@pytest.mark.parametrize(
    ("runtime", "keys", "target", "warning"),
    [
        ("gemini", "", "cursor", "it gains delegate, as Cursor cannot take that away"),
        ("claude", HOOK, "opencode", "the PreToolUse hook that guarded Bash is gone"),
        ("claude", "permissionMode: plan", "opencode", "the limit set by `permissionMode: plan` is gone"),
        ("claude", "disallowedTools: mcp__github", "cursor", "it gains the tool mcp__github"),
        ("claude", "disallowedTools: Bash", "codex", "its shell was limited"),
        ("claude", "tools: Edit, Bash(ls:*)", "cursor", "its shell was limited (only ls *), and now has no"),
        ("claude", "tools: Read, Grep", "cursor", "other tools, such as those of MCP servers"),
        ("opencode", "disable: true", "claude", "the limit set by `disable: true` is gone"),
        (
            "opencode",
            "permission: {external_directory: deny}",
            "gemini",
            "`external_directory: deny` is gone",
        ),
        ("copilot", "tools: [read]", "card", "the result cannot limit tools"),
        ("gemini", "tools: [list_directory]", "claude", "it gains what read_file can do"),
    ],
)
def test_a_limit_that_the_target_cannot_hold_is_named(cli, tmp_path, runtime, keys, target, warning):
    assert warning in "\n".join(converted(cli, tmp_path, runtime, keys, target)[1])


@pytest.mark.parametrize("target", ["claude", "copilot", "opencode"])
def test_a_gemini_agent_with_every_tool_still_cannot_delegate(cli, tmp_path, target):
    result, warnings = converted(cli, tmp_path, "gemini", "", target)
    assert access_of(result.load()).abilities == ["read", "search", "edit", "shell", "web"] and not warnings


def test_a_shell_for_a_few_commands_keeps_to_them_or_is_left_out(cli, tmp_path):
    keys = f"tools: Read, Bash(git diff:*), Bash(./run.sh)\n{HOOK}"
    result, warnings = converted(cli, tmp_path, "claude", keys, "opencode")
    permission = yaml.safe_load(result.load().text.split("---")[1])["permission"]
    assert list(permission) == ["*", "read", "bash"] and cli("check", result.path).code == 0
    assert list(permission["bash"].items()) == [("*", "deny"), ("git diff *", "allow"), ("./run.sh", "allow")]
    assert warnings == ["tool access widens: the PreToolUse hook that guarded Bash is gone"]
    for target in ("copilot", "gemini"):
        assert access_of(converted(cli, tmp_path, "claude", keys, target)[0].load()).abilities == ["read"]


def test_a_copy_for_the_same_runtime_keeps_every_limit(cli, tmp_path):
    result, warnings = converted(cli, tmp_path, "claude", f"tools: Bash(ls:*)\neffort: low\n{HOOK}", "claude")
    assert result.path.read_text() == (tmp_path / PATHS["claude"]).read_text() and not warnings


def test_overwriting_a_read_only_agent_is_flagged(cli, tmp_path):
    source = agent(tmp_path, "claude", "tools: Read, Grep, Bash, WebFetch, WebSearch")
    agent(tmp_path, "copilot", "tools: [read, search]")
    command = ("convert", source, tmp_path, "--to", "copilot", "--force", "--json")
    warning = "access widens from the file that it replaces: it gains shell (execute) and web"
    assert cli(*command).json["warnings"] == [warning]
    assert cli(*command).json["warnings"] == []


def test_a_broken_file_is_not_passed_as_no_narrower(cli, tmp_path):
    old = agent(tmp_path, "codex", "= broken")
    assert "not compared" in cli("convert", agent(tmp_path, "cursor"), old, "--to", "codex", "--force").err


def test_a_file_that_changes_after_the_comparison_is_not_overwritten(tmp_path):
    export = planned(agent(tmp_path, "claude"), agent(tmp_path, "copilot"), "copilot")
    path = agent(tmp_path, "copilot", "tools: [read]")
    with pytest.raises(PersonaError, match="changed"):
        export.write(may_overwrite=True)
    assert "tools: [read]" in path.read_text()


def test_a_result_in_another_runtimes_folder_is_judged_as_that_runtime_reads_it(cli, tmp_path):
    source = agent(tmp_path, "claude", "tools: Read")
    assert "edit, shell" in cli("convert", source, tmp_path / PATHS["cursor"], "--to", "claude").err


def test_an_agent_of_no_known_runtime_keeps_to_its_list(cli, tmp_path):
    source = write(
        tmp_path, {"agents/a.md": "---\nname: a\ndescription: d\ntools: [read, grep]\n---\nHelp.\n"}
    )
    assert PersonaReader(source).format.runtime is None
    path = cli("convert", source, tmp_path, "--to", "opencode", "--json").json["path"]
    assert access_of(PersonaReader(path).load()).abilities == ["read", "search"]
    assert "it gains edit" in cli("convert", source, tmp_path, "--to", "codex").err


def test_a_lost_limit_on_paths_is_named(cli, tmp_path):
    result = cli("convert", sample(tmp_path, "ethos"), tmp_path / "out", "--to", "claude")
    assert "it may read outside /srv" in result.err


def test_an_import_takes_away_what_its_source_lacks(tmp_path):
    source = PersonaReader(agent(tmp_path, "claude", "tools: Read")).load()
    target = PersonaReader(agent(tmp_path, "opencode", "permission:\n  read: allow\n  bash: allow")).load()
    conversion = imported(source, target)
    assert access_of(conversion.document).abilities == ["read"] and not conversion.warnings
