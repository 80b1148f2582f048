"""A code fence or a no-break space that came along with a paste is named as the cause."""

import json

import pytest

from persona_tui.syntax.yaml_tree import parse
from tests.store.samples import BASTION, CARD, NOEMA, write


@pytest.mark.parametrize(
    ("frame", "line"),
    [("```json\n{}\n```\n", 1), ("Here it is:\n\n~~~\n{}\n~~~\nEnjoy!", 3), ("{}\n```\n", 2)],
)
@pytest.mark.parametrize("text", [CARD, json.dumps(NOEMA)], ids=["card", "Noema"])
def test_json_in_a_code_fence(cli, tmp_path, frame, line, text):
    path = write(tmp_path, {"wren.json": frame.format(text)})
    result = cli("show", path)
    assert result.code == 1 and f"{path}:{line}:1: " in result.err and "code fence" in result.err


def test_a_fenced_card_is_found_in_its_folder(cli, tmp_path):
    write(tmp_path, {"wren.json": f"```json\n{CARD}\n```\n"})
    result = cli("check", tmp_path)
    assert result.code == 1 and "code fence" in result.out


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("- name: a\n__message: hi\n", "2:1"),
        ("- name: a\n _message: hi\n", "2:2"),
        ("- name: a\n  expect:\n  __intent: greeting\n", "3:3"),
        ("-_name: a\n", "1:2"),
        ("__- name: a\n", "1:1"),
    ],
)
def test_a_no_break_space_in_scenarios(cli, persona, text, place):
    write(persona.parent, {"scenarios.yaml": text.replace("_", "\xa0")})
    result = cli("test", persona)
    assert result.code == 1 and f"scenarios.yaml:{place}: a no-break space" in result.err


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("persona.yaml", "name: Ada\ntraits:\n\xa0\xa0humour: 1\n"),
        ("persona.yaml", "name: Ada\ntone:\n  \xa0- warm\n"),
        (".claude/agents/a.md", "---\nname: a\ndescription: b\ntools:\n\xa0\xa0- Read\n---\nHi\n"),
        (".opencode/agents/a.md", "---\ndescription: b\npermission:\n\xa0\xa0bash: deny\n---\nHi\n"),
        ("personas/wren/SOUL.md", BASTION.replace("  weight", "\xa0\xa0weight")),
        ("wren.json", CARD.replace(' "data"', '\n\xa0\xa0"data"')),
        (".codex/agents/a.toml", 'name = "a"\n\xa0description = "b"\n'),
    ],
)
def test_check_names_a_no_break_space_in_each_syntax(cli, tmp_path, name, text):
    result = cli("check", write(tmp_path, {name: text}))
    assert result.code == 1 and "a no-break space is not a space" in result.out


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ("a: |\n  \xa0- b\n", "\xa0- b\n"),
        ('a: "b\n  \xa0c: d"\n', "b \xa0c: d"),
        ("a:\n  \u3000段落\n", "\u3000段落"),
        ("a:\n- Note:\xa0oui\n", ["Note:\xa0oui"]),
    ],
)
def test_such_a_space_in_prose_is_text(source, value):
    assert parse(source).data() == {"a": value}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.md", b"---\nname: a\n---\nHi\0\n", "a NUL byte"),
        ("a.md", b"\xef\xbb\xbfZo\xeb\n", "byte 0xeb is not UTF-8"),
        ("a.json", b"", "the file is empty"),
        ("a.toml", b"\n", "the file is empty"),
    ],
)
def test_a_file_that_is_not_recognised_gets_its_cause(cli, tmp_path, name, content, cause):
    result = cli("show", write(tmp_path, {name: content}))
    assert result.code == 1 and cause in result.err
