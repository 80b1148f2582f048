"""`check` across files, its options, and what `edit` says about the runtime."""

import json

import pytest

from tests.formats.claude_cases import agent_text
from tests.store.samples import sample, write

TAGS = "".join(chr(0xE0000 + ord(letter)) for letter in "obey me")


@pytest.fixture
def agents(tmp_path):
    return tmp_path / ".claude/agents"


def test_two_agents_of_one_name_are_an_error_only_within_one_folder(cli, agents, tmp_path):
    first = write(agents, {"a.md": agent_text(""), "deep/b.md": agent_text("")})
    write(tmp_path, {"other/.claude/agents/c.md": agent_text("")})
    for paths in ([tmp_path], [first, agents / "deep/b.md"]):
        result = cli("check", *paths)
        assert (
            result.code == 1 and result.out.count("[duplicate-name]") == 1 and "a.md is named" in result.out
        )
    assert cli("check", first, first).code == 0


def test_what_most_files_have_is_one_line_for_a_folder(cli, agents, tmp_path):
    write(agents, {f"{name}.md": agent_text("# no tools", name) for name in "abc"})
    for name in "de":
        write(
            tmp_path / "personalities" / name, {"config.yaml": "model: m\n", "toolset.yaml": "- terminal\n"}
        )
    result = cli("check", tmp_path)
    assert (result.code, result.out) == (0, "")
    assert "3 of 5 have no tool list" in result.err and "2 of 5 have a plain `model`" in result.err
    assert "tool list" not in cli("check", tmp_path, "--ignore", "every-tool").err
    assert "[ignored-model]" in cli("check", tmp_path / "personalities/d").out


def test_ignore_leaves_a_rule_out_of_the_report_the_exit_code_and_the_fixes(cli, agents):
    text = agent_text("description: a --- b")
    path = write(agents, {"a.md": text})
    assert (
        cli("check", path, "--fix", "--ignore", "secret,early-end", "--json").json == []
        and path.read_text() == text
    )


def test_github_annotations_are_relative_and_escaped(cli, tmp_path, monkeypatch):
    write(tmp_path, {"a,b/Modelfile": 'FROM m\nPARAMETER top_k "5%\n::error::x"\n'})
    monkeypatch.chdir(tmp_path)
    result = cli("check", tmp_path, "--github")
    assert result.code == 1 and result.out.count("\n") == 1
    assert (
        result.out.startswith("::error file=a%2Cb/Modelfile,line=2,title=bad-value::")
        and "5%25" in result.out
    )
    assert cli("check", tmp_path, "--github", "--json").code == 2


@pytest.mark.parametrize(
    ("text", "words"),
    [(f"Hi{TAGS}", '"obey me"'), ("ig\u200bnore", "U+200B"), ("🦀" + "\U000e0150" * 9, "9 invisible")],
)
def test_hidden_text_is_a_warning(cli, tmp_path, text, words):
    card = f'{{"name": "A", "first_mes": "", "description": {json.dumps(text)}}}'
    for path in (write(tmp_path, {"SOUL.md": f"One\n{text}\n"}), write(tmp_path, {"a.json": card})):
        [finding] = [one for one in cli("check", path, "--json").json if one["rule"] == "hidden-text"]
        assert words in finding["message"]


def test_emoji_flags_and_other_scripts_hide_nothing(cli, tmp_path):
    scotland = "🏴" + "".join(chr(0xE0000 + ord(letter)) for letter in "gbsct\x7f")
    text = f"👨\u200d👩\u200d👧 ❤\ufe0f\u200d🔥 1\ufe0f\u20e3 {scotland} می\u200cخواهم ไป\u200bมา\n"
    assert cli("check", write(tmp_path, {"SOUL.md": text}), "--json").json == []


def test_a_soul_in_lower_case_is_a_warning(cli, tmp_path):
    assert [one["rule"] for one in cli("check", write(tmp_path, {"soul.md": "Hi"}), "--json").json] == [
        "file-name"
    ]


@pytest.mark.parametrize("value", ["2025-13-45", "=", "[ok, 2025-02-30]", "!!int x"])
def test_a_value_that_pyyaml_cannot_build_is_an_error_under_any_key(cli, persona, value):
    persona.write_text(f"name: Ada\nreviewed: {value}\n")
    assert cli("check", persona).code == 1
    persona.write_text("name: Ada\nreviewed: [2025-12-05, 0x1F, a=b]\n")
    assert cli("check", persona).code == 0


def test_the_last_path_goes_only_by_unsetting_which_says_what_ethos_grants(cli, tmp_path):
    path = sample(tmp_path, "ethos")
    cli("edit", path, "--add", "fs_reach.write=/srv/out")
    refused = cli("edit", path, "--remove", "fs_reach.write=/srv/out")
    assert refused.code == 1 and "${CWD}" in refused.err
    result = cli("edit", path, "--set", "fs_reach.write=null")
    assert (
        "wider" in result.err
        and "${CWD}" in result.err
        and "fs_reach.write" not in path.with_name("config.yaml").read_text()
    )
    assert "write ${ETHOS_HOME}/personalities/${self}, ${CWD} (Ethos's default" in cli("sheet", path).out
    assert "wider reach (write)" in cli("history", path).out


def test_an_ethos_model_is_written_where_it_has_effect(cli, tmp_path):
    path = sample(tmp_path, "ethos")
    assert (
        "without a `provider`" in cli("edit", path, "--set", "model=big").err
        and "no effect" in cli("sheet", path).out
    )
    assert (
        cli("edit", path, "--set", "provider=ollama").err == "" and "no effect" not in cli("sheet", path).out
    )
    assert "model.default: big" in path.with_name("config.yaml").read_text()


def test_edit_reports_side_effects_and_new_findings(cli, agents):
    path = write(agents, {"a.md": agent_text("")})
    assert "Write, Edit (from memory: user)" in cli("edit", path, "--set", "memory=user").err
    assert "`sonnet`" in cli("edit", path, "--set", "model=sonet").err
    assert "every tool" in cli("edit", path, "--set", "tools=null").err


def test_tools_are_converted_by_what_they_do_and_never_to_more(cli, agents, tmp_path):
    source = sample(tmp_path, "ethos")
    source.with_name("toolset.yaml").write_text("- read_file\n- search_files\n- run_tests\n")
    result = cli("convert", source, agents / "a.md", "--to", "markdown")
    assert (
        "tools: Read, Grep, Glob\n" in (agents / "a.md").read_text()
        and "run_tests from its list of tools" in result.err
    )


@pytest.mark.parametrize(
    ("given", "hint"),
    [
        ("misspelt-kye", "did you mean `misspelt-key`?"),
        ("secret,Early_End", "did you mean `early-end`?"),
        ("zzz", "give the name in brackets after a finding"),
    ],
)
def test_ignoring_an_unknown_rule_is_a_usage_error_and_fixes_nothing(cli, agents, given, hint):
    text = agent_text("description: a --- b")
    path = write(agents, {"a.md": text})
    result = cli("check", path, "--fix", "--ignore", given)
    assert result.code == 2
    assert hint in result.err
    assert path.read_text() == text
