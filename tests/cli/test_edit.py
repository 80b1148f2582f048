"""`edit` does what it says or nothing, and says the same for one file, for many and in a dry run."""

import os

import pytest

from persona_tui import PersonaError, PersonaManager
from persona_tui.edits.named_edits import Edits
from persona_tui.edits.result_checks import with_checked_values
from persona_tui.edits.source_replace import replace_in_source
from persona_tui.library import edit
from persona_tui.library.refusal import RefusedError
from persona_tui.store.persona_file import PersonaFile
from tests.store.samples import files_in, sample, workspace
from tests.support import ADA, revisions

PATHS = {
    "claude": ".claude/agents/{}.md",
    "copilot": ".github/agents/{}.agent.md",
    "cursor": ".cursor/agents/{}.md",
    "gemini": ".gemini/agents/{}.md",
    "opencode": ".opencode/agents/{}.md",
}
LIMITS = {
    "claude": "tools: Read\n",
    "copilot": "tools: [read]\n",
    "cursor": "readonly: true\n",
    "gemini": "tools: [read_file]\n",
    "opencode": "permission:\n  edit: deny\n",
}
REFUSED = "Nothing was written.\n"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def agent(runtime="claude", keys="", body="Write well.", name="reviewer", newline="\n"):
    path = PersonaFile(PATHS[runtime].format(name), runtime).path
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"---\nname: {name}\ndescription: Reviews\n{keys}---\n{body}\n", newline=newline)
    return path


def access(path):
    document = PersonaFile(path).load()
    return document.format.access(document)


def refusal(cli, *args):
    """Return the lines of a refusal, having seen that a dry run gives the same and that no file changes."""
    before = files_in(".")
    dry, real = cli("edit", *args, "--dry-run"), cli("edit", *args)
    assert dry == real and (real.code, real.out) == (1, "") and real.err.startswith(REFUSED)
    assert files_in(".") == before
    return real.err.removeprefix(REFUSED)


# Text and access


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("runtime", "keys", "word"),
    [
        ("claude", "disallowedTools: Write, Edit\n", "Write"),
        ("claude", "tools: Read, Write\n", "Write"),
        ("claude", "permissionMode: plan\n", "plan"),
        ("claude", "memory: user\n", "user"),
        ("claude", "isolation: worktree\n", "worktree"),
        ("claude", "mcpServers: [github]\n", "github"),
        ("claude", "skills: deploy\n", "deploy"),
        ("claude", "allowed-tools: Write\n", "Write"),
        ("copilot", "tools: [read]\nagents: [read]\n", "read"),
        ("gemini", "tools: [glob]\n", "glob"),
        ("opencode", "mode: subagent\ndisallowedTools: bash\n", "bash"),
    ],
)
def test_replace_changes_text_and_leaves_access(cli, runtime, keys, word, newline):
    path = agent(runtime, keys, f"Say {word}.", newline=newline)
    expected = path.read_bytes().replace(f"Say {word}".encode(), b"Say Compose")
    result = cli("edit", path, "--replace", word, "Compose")
    assert path.read_bytes() == expected and f'"{word}" stays in' in result.err
    assert f'"{word}" is only in' in refusal(cli, path, "--replace", word, "Compose")


def test_replace_leaves_the_capabilities_of_a_missy_file(cli, persona):
    block = "capabilities:\n  toolset: [servers]\n  fs_reach:\n    read: [/servers]\n"
    persona.write_text(ADA + block)
    cli("edit", persona, "--replace", "servers", "hosts")
    assert "keeps hosts healthy" in persona.read_text() and persona.read_text().endswith(block)


def test_replace_still_reaches_a_model_and_other_text_keys(cli):
    path = agent(keys="model: opus\nauthor: opus\n")
    cli("edit", path, "--replace", "opus", "haiku")
    assert "model: haiku\nauthor: haiku\n" in path.read_text()


@pytest.mark.parametrize("runtime", PATHS)
@pytest.mark.parametrize("field", ["description", "body"])
@pytest.mark.parametrize(
    "text", ["---\ntools: Bash\n---\nHi", 'a: "b --- [c', "x\npermission: allow", "*a: {"]
)
def test_text_that_looks_like_syntax_stays_text(cli, runtime, field, text):
    path = agent(runtime, LIMITS[runtime])
    before = access(path)
    assert cli("edit", path, "--set", f"{field}={text}").code == 0
    assert access(path) == before and text in PersonaFile(path).load().values.values()


@pytest.mark.parametrize("runtime", ["claude", "opencode", "cursor"])
def test_a_prompt_never_becomes_front_matter(cli, runtime):
    path = agent(runtime)
    path.write_text("Hello.\n")
    before = access(path)
    cli("edit", path, "--identity", f"---\nname: a\ndescription: b\n{LIMITS[runtime]}---\nHi")
    assert access(path) == before


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("Reviews", "Reviews", "would not read back"),
        ("Reviews", "Checks\nmodel: a/b", "would also change"),
        ("Reviews", "Checks\nhidden: true", "would also change"),
        ("Reviews", "Checks\n[", "would"),
        ("Reviews\ntools: {bash: false}", "Checks\ntools: {bash: true}", "what the agent can do"),
    ],
)
def test_a_faulty_writer_is_caught(monkeypatch, old, new, problem):
    before = PersonaFile(agent("opencode", "tools: {bash: false}\n")).load()
    written = before.parsed.with_text(before.text.replace(old, new) + "\n")
    monkeypatch.setattr(type(before.parsed), "write", lambda *_: written)
    with pytest.raises(PersonaError, match=problem):
        with_checked_values(before, {"description": "Checks"})


def replaced_in_source(path, old, new):
    document = PersonaFile(path).load()
    starts = [start for start in range(len(document.text)) if document.text.startswith(old, start)]
    return replace_in_source(document, [(start, start + len(old)) for start in starts], new)[0].text


@pytest.mark.parametrize(
    ("runtime", "keys"),
    [
        ("claude", "disallowedTools: push\n"),
        ("claude", "hooks:\n  PreToolUse:\n    - matcher: push\n"),
        ("opencode", 'permission:\n  bash:\n    "git push*": deny\n'),
    ],
)
def test_replacing_in_the_source_leaves_keys_that_set_access(runtime, keys):
    path = agent(runtime, f"# push\n{keys}", "tools: push")
    expected = path.read_text().replace("# push", "# pull").replace("\ntools: push", "\ntools: pull")
    assert replaced_in_source(path, "push", "pull") == expected


def test_replacing_in_the_source_may_not_break_the_front_matter_open():
    with pytest.raises(PersonaError, match="what the agent can do"):
        replaced_in_source(agent("opencode", LIMITS["opencode"]), "Reviews", '"Reviews')


# Tools


@pytest.mark.parametrize(
    ("runtime", "keys", "tool"),
    [
        ("claude", "", "WebFetch"),
        ("claude", "", "web"),
        ("claude", "tools: '*'\n", "WebFetch"),
        ("claude", "tools: WebFetch\n", "WebFetch"),
        ("copilot", "", "web"),
        ("gemini", "", "web_fetch"),
        ("opencode", "", "webfetch"),
        ("cursor", "", "web"),
    ],
)
def test_adding_a_tool_that_it_has_changes_nothing_and_says_why(cli, runtime, keys, tool):
    paths = [agent(runtime, keys, name=name) for name in "ab"]
    before = files_in(".")
    for given in (paths[:1], paths, [*paths, "--dry-run"]):
        result = cli("edit", *given, "--add", f"tools={tool}")
        reasons = [line for line in result.err.splitlines() if f"{tool} already" in line]
        assert result.code == 0 and len(reasons) == len(given[:2]) and files_in(".") == before


@pytest.mark.parametrize("kind", ["missy", "bastion"])
def test_a_persona_with_no_tool_list_is_not_given_one(cli, persona, tmp_path, kind):
    path = persona if kind == "missy" else workspace(tmp_path / "work")
    cli("edit", path, "--set", "tools=null")
    before = path.read_bytes()
    assert "no tool list" in cli("edit", path, "--add", "tools=search").err and path.read_bytes() == before
    assert "no tool list" in refusal(cli, path, "--remove", "tools=search")


def test_a_new_agent_has_only_the_tools_that_are_added(cli):
    path = cli(
        "new", "a", "--format", "claude", "--add", "tools=Read,Grep", "--add", "tools=shell"
    ).out.strip()
    assert access(path).tools == ["Read", "Grep", "Bash"]


@pytest.mark.parametrize("keys", ["disallowedTools: Write\n", "tools: Read\ndisallowedTools: Write\n"])
def test_adding_a_denied_tool_is_refused(cli, keys):
    assert "denies Write" in refusal(cli, agent(keys=keys), "--add", "tools=Write")


@pytest.mark.parametrize(
    ("runtime", "keys", "tool"),
    [
        ("claude", "", "Bash"),
        ("claude", "tools: '*'\n", "Bash"),
        ("claude", "tools: Read, Bash(git:*)\n", "Bash"),
        ("claude", "tools: Read, Write\nmemory: user\n", "Write"),
        ("copilot", "", "execute"),
        ("copilot", "tools: ['*']\n", "execute"),
        ("gemini", "", "run_shell_command"),
        ("opencode", "", "bash"),
    ],
)
def test_removing_a_tool_takes_that_tool_and_no_other(cli, runtime, keys, tool):
    path = agent(runtime, keys)
    before = access(path)
    assert cli("edit", path, "--remove", f"tools={tool}").code == 0
    lost = set(before.tools) - set(access(path).tools)
    # Claude Code searches through the shell, unless Grep and Glob are listed.
    assert lost - {"Grep", "Glob"} == {tool} and not access(path).gains_over(before)


def test_a_server_s_tool_is_denied_where_the_runtime_can_do_that(cli):
    assert cli("edit", path := agent(), "--remove", "tools=mcp__gh__merge").code == 0
    assert "disallowedTools: mcp__gh__merge" in path.read_text()
    assert "cannot be denied alone" in refusal(cli, agent("gemini"), "--remove", "tools=mcp_gh_merge")


@pytest.mark.parametrize("runtime", ["claude", "copilot", "gemini"])
def test_removing_the_last_tool_leaves_none(cli, runtime):
    path = agent(runtime, LIMITS[runtime])
    assert cli("edit", path, "--remove", "tools=read").code == 0
    assert "tools: []" in path.read_text() and access(path).tools == []


def test_removing_the_last_ethos_tool_leaves_none(cli, tmp_path):
    path = sample(tmp_path, "ethos")
    path.with_name("toolset.yaml").write_text("- read_file\n")
    assert cli("edit", path, "--remove", "tools=read_file").code == 0
    assert not access(path).has_every_tool and "read_file" not in access(path).tools


def test_setting_abilities_takes_away_what_other_keys_allow(cli):
    path = agent("opencode", 'permission:\n  "*": deny\n  bash: allow\n')
    assert cli("edit", path, "--set", "tools=read").code == 0 and access(path).abilities == ["read"]


# The runtime still loads the file


@pytest.mark.parametrize("keys", ["", "tools: [glob]\n"])
def test_a_tool_that_gemini_rejects_is_refused_with_a_line_for_each_file(cli, keys):
    paths = [agent("gemini", keys, name=name) for name in "ab"]
    for given in (paths[:1], paths):
        lines = refusal(cli, *given, "--add", "tools=Bogus").splitlines()
        expected = [f'{path}: Gemini CLI has no tool "Bogus"' for path in given]
        assert [line.partition(";")[0] for line in lines] == expected


@pytest.mark.parametrize(
    ("runtime", "field", "value"),
    [
        ("gemini", "name", "Not A Slug"),
        ("gemini", "body", "Use ${HOME}."),
        ("opencode", "model", "sonnet"),
        ("copilot", "description", ""),
        ("claude", "description", ""),
    ],
)
def test_no_way_in_saves_what_the_runtime_rejects(cli, runtime, field, value):
    path = agent(runtime)
    before = path.read_bytes()
    refusal(cli, path, "--set", f"{field}={value}")
    assert cli("propose", path, "--why", "x", "--set", f"{field}={value}").err.startswith(REFUSED)
    manager = PersonaManager(path)
    manager.update(**{field: value})
    with pytest.raises(PersonaError) as raised:
        manager.save()
    assert raised.value.path == path
    assert path.read_bytes() == before


@pytest.mark.parametrize("option", ["--add", "--set"])
def test_new_refuses_what_the_runtime_rejects(cli, option):
    result = cli("new", "a", "--format", "gemini", option, "tools=Bogus")
    assert result.code == 1 and result.err.startswith(REFUSED) and not files_in(".")


def test_an_old_error_blocks_neither_another_edit_nor_a_repair(cli):
    path = agent("gemini", "tools: [glob, Bogus, Other]\n", "Write ${a} and ${b}.")
    for change in (
        ["--replace", "Write", "Say"],
        ["--add", "tools=read_file"],
        ["--remove", "tools=Bogus"],
        ["--replace", "${a}", "a"],
    ):
        assert cli("edit", path, *change).code == 0
    assert "[glob, Other, read_file]" in path.read_text() and "Say a and" in path.read_text()
    refusal(cli, path, "--set", "tools=glob,Third")


def test_a_repair_may_bring_back_the_limits_that_broken_yaml_hid(cli):
    path = agent("opencode", LIMITS["opencode"])
    path.write_text(path.read_text().replace("Reviews", '"Reviews" code'))
    assert "edit" in access(path).abilities
    assert cli("edit", path, "--set", "description=Reviews code").code == 0
    assert "edit" not in access(path).abilities


# A dry run


def test_a_dry_run_knows_the_refusals_of_the_save(cli, tmp_path, persona, monkeypatch):
    assert "missing-skill" in refusal(cli, workspace(tmp_path / "work"), "--add", "skills=missing-skill")
    persona.chmod(0o444)
    assert "read-only" in refusal(cli, persona, "--name", "Bea")
    monkeypatch.setenv("PERSONA_TUI_AGENT", "1")
    assert "propose" in refusal(cli, agent(), "--name", "other")


def test_a_dry_run_warns_as_the_real_run_does_and_keeps_no_history(cli, home):
    arguments = ("edit", agent(), "--set", "model=sonet")
    assert "`sonnet`" in cli(*arguments, "--dry-run").err and not files_in(home)
    assert "`sonnet`" in cli(*arguments).err


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (["--name", "reviewer"], "Name has that value already"),
        (["--add", "boundaries=Never lie."], '"Never lie." already'),
        (["--replace", "lie", "lie"], "the same as the old"),
        (["--name", "other", "--replace", "other", "reviewer"], "cancel out"),
    ],
)
def test_an_edit_that_changes_nothing_says_why(cli, change, reason):
    result = cli("edit", agent(body="## Boundaries\n\n- Never lie."), *change)
    assert result.code == 0 and reason in result.err


# Paths


@pytest.mark.parametrize("change", [["--add", "boundaries=Never lie."], ["--name", "critic"]])
@pytest.mark.parametrize("typed", ["agents/reviwer.md", "agents/Reveiwer.md", "agnets/reviewer.md"])
def test_a_mistyped_agent_is_refused_with_the_near_file(cli, typed, change):
    agent()
    line = refusal(cli, f".claude/{typed}", *change)
    assert ".claude/agents/reviewer.md" in line and "`new`" in line


def test_a_missing_agent_is_made_only_when_it_is_given_a_name(cli):
    assert "`new`" in refusal(cli, ".claude/agents/scout.md", "--identity", "Look.")
    assert cli("edit", ".claude/agents/scout.md", "--identity", "Look.", "--name", "scout").code == 0


@pytest.mark.parametrize("typed", ["ada/persnoa.yaml", "ada/persona.yml", "adda/persona.yaml"])
def test_a_missing_missy_file_is_made_unless_it_looks_mistyped(cli, persona, typed):
    assert "ada/persona.yaml" in refusal(cli, typed, "--tone", "dry")
    assert cli("edit", typed, "--name", "Bea").code == 0
    assert cli("edit", "other.yaml", "--tone", "dry").code == 0
    assert PersonaManager("other.yaml").get_persona().tone == ["dry"]


@pytest.mark.parametrize("link", [os.link, os.symlink, None])
def test_a_file_with_two_names_is_edited_once(cli, link):
    path = other = agent().absolute()
    if link:
        link(path, other := path.with_name("twin.md"))
    result = cli("edit", path, other, "--replace", "well", "well well")
    assert result.code == 0 and "Changed 1 of 1" in result.err and len(revisions(path)) == 2
    assert other.read_text().endswith("Write well well.\n") and path.samefile(other)


def test_a_file_that_two_runtimes_share_must_suit_both(cli):
    path, other = agent(), agent("gemini")
    other.unlink()
    os.link(path, other)
    assert "Gemini CLI" in refusal(cli, path, other, "--identity", "Use ${HOME}.")
    assert "the same file" in refusal(cli, path, other, "--remove", "tools=shell")
    assert cli("edit", ".", "--all", "--replace", "well", "well well").code == 0
    assert other.read_text().endswith("Write well well.\n")


def test_personas_that_share_their_prose_are_both_edited(cli, tmp_path):
    first, second = sample(tmp_path / "a", "ethos"), sample(tmp_path / "b", "ethos")
    first.write_text("Write well.\n")
    second.unlink()
    os.link(first, second)
    result = cli("edit", first, second, "--replace", "well", "well well", "--set", "description=Shared")
    assert result.code == 0 and second.read_text() == "Write well well.\n"
    assert all("Shared" in path.with_name("config.yaml").read_text() for path in (first, second))


def test_a_file_that_changes_after_the_plan_is_refused_or_planned_again():
    path, edits = agent(), Edits(replacements=[("Write", "Say")])
    planned = edit.plan([PersonaFile(path)], edits)
    path.write_text(path.read_text().replace("well", "less"))
    with pytest.raises(RefusedError, match=REFUSED):
        edit.save(planned)
    edit.save(planned, edits=edits)
    assert path.read_text().endswith("Say less.\n")
