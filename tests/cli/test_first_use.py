"""What a newcomer would expect of a folder, a private file and a skipped check."""

import pytest

import persona_tui
from tests.chat.stand_in import StandIn
from tests.support import ADA, commit, git

SHORT = "- name: short\n  messages: [hi]\n  expect: {reply_max_words: 3}\n"


@pytest.mark.parametrize("name", ["USER.md", "MEMORY.md"])
def test_private_files_are_refused(cli, tmp_path, name):
    (tmp_path / name).write_text("---\nsecret: x\n---\nAbout me\n")
    assert "for ever" in cli("history", tmp_path / name).err
    assert cli("show", tmp_path / name, "--format", "markdown").code == 0


def test_a_soul_at_the_root_hides_no_other_persona(cli, tmp_path):
    (tmp_path / "SOUL.md").write_text("Be kind.\n")
    (tmp_path / "ada.yaml").write_text("tone: [warm\n")
    assert cli("check", tmp_path).code == 1 and "Be kind" in cli("show", tmp_path).out


def test_check_finds_a_dead_entry_joined_keywords_and_broken_scenarios(cli, tmp_path):
    for name in ("Ada", "Bob"):
        cli("new", name, "--dir", tmp_path, "--format", "bastion", "--add", "trigger_keywords=paper, study")
    (tmp_path / "personas/bob").rename(tmp_path / "node_modules")
    (tmp_path / "personas/ada/scenarios.yaml").write_text("bad: [")
    rules = {finding["rule"] for finding in cli("check", tmp_path, "--json").json}
    assert rules >= {"user-file", "joined-keywords", "scenarios"}


def test_a_rename_points_out_the_old_name_in_the_prose(cli, tmp_path):
    folder = cli("new", "Money", "--dir", tmp_path, "--format", "bastion").out.strip()
    assert 'still says "Money"' in cli("edit", folder, "--name", "Finance").err
    assert "--format bastion" in cli("new", "Coach", "--dir", tmp_path).err


def test_a_model_of_another_runtime_is_pointed_out(cli, tmp_path):
    (source := tmp_path / "Modelfile").write_text("FROM llama3\nSYSTEM Be brief.\n")
    assert "the model is still llama3" in cli("convert", source, tmp_path / "a", "--to", "ethos").err
    assert "still" not in cli("convert", source, tmp_path / "b", "--to", "ethos", "--model", "m").err


def test_strict_fails_on_a_skip(cli, persona):
    persona.with_name("scenarios.yaml").write_text(SHORT.replace("{", "{intent: greeting, "))
    assert (cli("test", persona).code, cli("test", persona, "--strict").code) == (0, 1)


def test_against_a_git_commit_asks_the_model_for_both_sides(cli, persona):
    persona.with_name("scenarios.yaml").write_text(SHORT)
    git(persona.parent, "init")
    commit(persona, ADA, "First")
    commit(persona, ADA.replace("warm", "chatty"), "Second")
    with StandIn(lambda request: "Word " * (9 if "chatty" in str(request.json) else 1)) as server:
        outcome = cli("test", persona, "--against", "HEAD~1", "--url", server.url, "--model", "small")
    assert outcome.code == 1 and "began to fail: reply_max_words" in outcome.out
    assert "no revision" in cli("diff", persona, "--from", "nowhere").err


def test_the_api_takes_a_time_as_text_and_warns_of_a_broken_persona(cli, tmp_path):
    hours = ("--set", "routing.active_hours.start=09:00", "--set", "routing.active_hours.end=10:00")
    cli("new", "Ada", "--dir", tmp_path, "--set", "trigger_keywords=deploy", *hours)
    (tmp_path / "personas/bob").mkdir()
    (tmp_path / "personas/bob/persona.yaml").write_text("tone: [")
    with pytest.warns(UserWarning, match="bob"):
        assert persona_tui.route("deploy", tmp_path, at="07:00") == [
            {"slug": "ada", "weight": 0.35, "reason": "keyword"}
        ]
