import json
import os
import subprocess

import click
import pytest

from persona_tui import PersonaManager
from persona_tui.cli.main import commands
from tests.support import ADA, COMMAND, HOSTILE, revisions


def test_show(persona, cli):
    shown = cli("show", persona.parent, "--json").json
    assert (shown["path"], shown["format"]) == (str(persona), "missy")
    assert shown["fields"] == {k: v for k, v in vars(PersonaManager(persona).get_persona()).items() if v}
    assert "tone:\n  - warm\n" in cli("show", persona).out


def test_edit_with_every_option(persona, cli):
    options = ["--name", "Bob", "--tone", "a, b", "--identity", "x=y", "--set", 'personality_traits=["c, d"]']
    options += ["--add", "boundaries=One, two", "--remove", "boundaries=Ask before deleting", "--note", "why"]
    assert cli("edit", persona, *options, "--json").json == {
        "path": str(persona),
        "version": 5,
        "revision": 2,
    }
    saved = PersonaManager(persona).get_persona()
    assert (saved.name, saved.tone, saved.identity_description) == ("Bob", ["a", "b"], "x=y")
    assert (saved.personality_traits, saved.boundaries[1:]) == (["c, d"], ["One, two"])
    last = cli("history", persona, "--json").json[-1]
    assert (
        list(last) == ["revision", "time", "author", "action", "note", "labels", "flags"]
        and last["note"] == "why"
    )


def test_an_edit_that_changes_nothing_saves_nothing(persona, cli):
    result = cli("edit", persona, "--name", "Ada", "--add", "tone=warm")
    assert (result.code, result.out) == (0, "") and persona.read_text() == ADA


@pytest.mark.parametrize(
    ("args", "code", "words"),
    [
        (["edit"], 2, "say what to change"),
        (["edit", "--set", "name"], 2, "FIELD=VALUE"),
        (["edit", "--set", "version=9"], 1, "valid fields"),
        (["edit", "--add", "name=x"], 1, "not a list"),
        (["edit", "--remove", "tone=x"], 1, "has no item"),
        (["edit", "--tone", '["a", 1]'], 1, "list of strings"),
        (["edit", "--tone", '["a",'], 1, "not valid JSON"),
        (["edit", "--name", "sk-" + "aB3" * 9], 1, "--force"),
        (["restore", "--to", "9" * 30], 1, "no revision"),
        (["diff", "--from", "nope"], 1, "no revision"),
        (["rollback"], 1, "no backup"),
        (["prompt", "--base", "nope"], 1, "--base"),
        (["prompt", "--message", "x", "--rules", "nope"], 1, "--rules"),
        ([], 1, "needs a terminal"),
    ],
)
def test_refusals_change_nothing(persona, cli, args, code, words):
    result = cli(*args, persona)
    assert (result.code, result.out) == (code, "") and words in result.err and persona.read_text() == ADA


@pytest.mark.parametrize("args", [["show"], ["prompt"], ["edit", "--name", "x"], []])
def test_a_broken_file_is_an_error_with_its_place(persona, cli, args):
    persona.write_text("name: Ada\ntone: [warm\n")
    result = cli(*args, persona)
    error = result.err.removeprefix("Nothing was written.\n")
    assert result.code == 1 and error.startswith(f"{persona}:2:7: ") and "; " in error
    assert persona.read_text() == "name: Ada\ntone: [warm\n"


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("compose.yaml", "version: 3\nservices: {}\n", "not a persona"),
        ("big.yaml", "#" * 1_100_000, "1 MB"),
        ("notes", "Buy milk", "not a persona"),
    ],
    ids=["compose", "big", "text"],
)
def test_what_is_no_persona_is_left_alone(tmp_path, cli, name, content, words):
    (tmp_path / name).write_text(content)
    assert words in cli("reset", tmp_path / name).err and len(list(tmp_path.iterdir())) == 1


def test_a_missing_path_a_pipe_and_a_mistyped_command(tmp_path, cli):
    assert "no such file" in cli("history", tmp_path / "nope.yaml").err
    os.mkfifo(tmp_path / "pipe.yaml")
    assert "not a file" in cli("show", tmp_path / "pipe.yaml").err
    assert cli("shwo").code == 2 and "`show`" in cli("shwo").err


def test_reading_commands_write_nothing_but_the_cache_of_check(persona, cli, home):
    for command in ("show", "prompt", "check"):
        assert not list(home.iterdir())
        assert cli(command, persona).code == 0
        assert cli(command).code == (1 if command == "check" else 0)  # There is no default persona to check.
    assert [path.relative_to(home).as_posix() for path in home.glob("*/*/*")] == ["persona-tui/cache/check"]
    assert len(list(home.rglob("*"))) == 4  # Those three folders, and one file.
    assert list(persona.parent.iterdir()) == [persona]


def test_diff_backups_log_and_reset(persona, cli):
    cli("edit", persona, "--name", "Bob")
    cli("edit", persona, "--add", "tone=dry")
    assert cli("diff", persona).out == PersonaManager(persona).diff()
    assert "+name: Bob" in cli("diff", persona, "--to", "2").out
    assert cli("diff", persona, "--from", "1", "--to", "2", "--fields", "--json").json == [
        {"path": "name", "old": "Ada", "new": "Bob"}
    ]
    assert cli("diff", persona, "--fields").out == "Tone:\n+ dry\n"
    assert len(cli("backups", persona, "--json").json) == 2
    cli("reset", persona)
    assert [entry["action"] for entry in cli("log", persona, "-n", "2", "--json").json] == ["save", "reset"]


def test_prompt(persona, cli, tmp_path):
    assert cli("prompt", persona).out == PersonaManager(persona).get_system_prompt_prefix() + "\n"
    (tmp_path / "base.md").write_text("Base.", "utf-16")
    shaped = cli(
        "prompt", persona, "--message", "prod is down", "--base", tmp_path / "base.md", "--json"
    ).json
    assert (
        shaped["prompt"].startswith("Base.\n\n## Persona\n") and "## Response guidelines" in shaped["prompt"]
    )


def test_check_and_fix(persona, cli):
    persona.write_text("name: No\ntone: warm, direct\n")
    result = cli("check", persona, "--json")
    found = json.loads(result.out)
    assert (
        result.code == 1
        and [list(finding) for finding in found] == [["path", "line", "rule", "severity", "message"]] * 2
    )
    assert cli("check", persona, "--fix", "--json").json == []
    assert (
        persona.read_text() == 'name: "No"\ntone: [warm, direct]\nversion: 2\n'
        and len(revisions(persona)) == 2
    )
    persona.write_text("tone: [")
    result = cli("check", persona, persona.with_name("nope.yaml"), "--fix")
    assert result.code == 1 and result.out.count(": error: ") == 2


def test_classify(cli):
    labels = cli("classify", "hi, prod is down", "--json").json
    assert (labels["intent"], labels["urgency"]) == ("greeting", "high")
    assert labels["evidence"]["intent"][0]["text"] == "hi"
    for encoding in ("utf-8-sig", "utf-16"):
        lines = cli(
            "classify", "--lines", "--json", stdin="hi\r\n\r\nbye\r\n".encode(encoding)
        ).out.splitlines()
        assert [json.loads(line)["intent"] for line in lines] == ["greeting", "question", "farewell"]


def test_clean_keeps_the_form_and_takes_rules(cli, tmp_path):
    assert cli("clean", stdin="Sure! Use ls.\r\n```\r\nx\r\n```\r\n").out == "Use ls.\r\n```\r\nx\r\n```\r\n"
    (tmp_path / "behavior.yaml").write_text("strip: [Stay frosty]\n")
    assert cli("clean", "--rules", tmp_path / "behavior.yaml", stdin="Stay frosty! Use ls.").out == "Use ls."
    assert "1 MB" in cli("clean", stdin="x" * 1_100_000).err


@pytest.mark.parametrize("text", [*HOSTILE, "a\x1b[2Jb\x9b"])
def test_users_text_stays_text(persona, cli, text):
    shown = text.replace("\x1b", "␛").replace("\x9b", "\ufffd")
    assert shown in cli("edit", persona, "--name", text, "--note", text).out
    assert all(shown in cli(command, persona).out for command in ("show", "history", "log"))
    result = cli("show", persona, "--json")
    assert result.json["fields"]["name"] == text and not set(result.out) & set("\x1b\x9b")


@pytest.mark.parametrize(
    "name",
    sorted(
        [
            *set(commands.list_commands(None)) - {"template", "demo"},
            *(f"template {name}" for name in commands.get_command(None, "template").commands),
        ]
    ),
)
def test_each_command_has_help_and_json(cli, name):
    assert "--json" in cli(*name.split(), "--help").out


def test_version_and_completion():
    assert subprocess.check_output([*COMMAND, "--version"], text=True).startswith("persona-tui 0.")
    for words, expected in (("hist", "plain,history"), ("edit --add bo", "plain,boundaries=")):
        env = {
            "_PERSONA_TUI_COMPLETE": "bash_complete",
            "COMP_WORDS": f"persona-tui {words}",
            "COMP_CWORD": str(len(words.split())),
        }
        assert subprocess.check_output(COMMAND, env=os.environ | env, text=True).strip() == expected


def test_help_groups_every_command_by_job(cli):
    from persona_tui.cli.group import COMMANDS_BY_MODULE

    text = cli("--help").out
    assert text.index("Write:") < text.index("  edit ") < text.index("Review:") < text.index("  rollback ")
    assert all(f"\n  {name} " in text for names in COMMANDS_BY_MODULE.values() for name in names)


def test_help_gives_each_commands_own_summary(cli):
    text = " ".join(cli("--help").out.split())
    context = click.Context(commands)
    for name in commands.list_commands(context):
        summary = commands.get_command(context, name).get_short_help_str(100)
        assert f" {name} {summary} " in text
