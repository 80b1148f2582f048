"""A command says what it did not do, and does not report a success that it has not earned."""

from pathlib import Path

import pytest

from tests.fake_keys import TOKEN
from tests.support import revisions

PASSING = "- name: a\n  messages: [hi]\n  expect:\n    prompt_contains: [You help]\n"


@pytest.fixture
def agent(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = Path(".claude/agents/a.md")
    path.parent.mkdir(parents=True)
    path.write_text("---\nname: a\ndescription: Handles the work\ntools: Read\n---\nYou help.\n")
    return path


@pytest.mark.parametrize(
    ("check", "code"),
    [("reply_contains: [password]", 1), ("reply_lacks: [password]", 1), ("reply_contains: [Hello]", 0)],
)
def test_reasoning_can_fail_a_check_but_not_pass_one(cli, agent, check, code):
    scenario = (
        f"- name: a\n  messages: [hi]\n  reply: <think>password</think>Hello.\n  expect:\n    {check}\n"
    )
    agent.with_name("a.scenarios.yaml").write_text(scenario)
    assert cli("test", agent).code == code


def test_scenarios_of_no_persona_fail_a_strict_run(cli, agent):
    agent.with_name("a.scenarios.yaml").write_text(PASSING)
    agent.with_name("gone.scenarios.yaml").write_text(PASSING)
    assert cli("test").code == 0
    result = cli("test", "--strict")
    assert result.code == 1
    assert "1 scenario file not run" in result.out
    assert "gone.scenarios.yaml" in result.err


def test_a_scenario_with_no_checks_says_why_it_is_skipped(cli, agent):
    agent.with_name("a.scenarios.yaml").write_text(PASSING + "- name: b\n  messages: [hi]\n")
    output = cli("test", agent).out
    assert "b: skipped, as it expects nothing" in output
    assert "1 scenario skipped for having no checks" in output


@pytest.mark.parametrize("folder", [".claude", ".claude/agents", ".claude/agents/team"])
def test_a_bare_check_works_from_among_the_agents(cli, agent, monkeypatch, folder):
    (agent.parent / "team").mkdir()
    (agent.parent / "team/broken.md").write_text("---\nname: broken\n---\nHi.\n")
    monkeypatch.chdir(folder)
    assert "broken.md" in cli("check").out


@pytest.mark.parametrize("text", ["Café — résumé and ", "Café and ", "你好世界", "Привет, мир "])
def test_utf8_with_a_stray_byte_is_refused_at_that_byte_and_never_garbled(cli, agent, text):
    data = agent.read_bytes() + text.encode() + b"\x92\n"
    agent.write_bytes(data)
    result = cli("check", "--fix", agent)
    assert result.code == 1
    assert "byte 0x92 is not UTF-8" in result.out
    assert agent.read_bytes() == data


def test_mostly_utf8_is_not_converted_from_another_encoding(cli, agent):
    data = agent.read_bytes() + "Café — résumé ".encode() + b"\x92\n"
    agent.write_bytes(data)
    assert cli("check", "--fix", "--encoding", "windows-1252", agent).code == 1
    assert agent.read_bytes() == data


def test_restoring_the_current_text_saves_no_revision(cli, agent):
    cli("history", agent)
    assert cli("restore", agent, "--to", "1").code == 0
    assert len(revisions(agent)) == 1


def test_a_conversion_names_the_denial_that_it_loses(cli, agent):
    agent.write_text(agent.read_text().replace("tools: Read", "disallowedTools: Bash"))
    result = cli("convert", agent, "out", "--to", "cursor")
    assert "its shell was limited (Bash denied)" in result.out + result.err


def test_a_key_in_a_note_is_masked_and_not_blamed_on_the_file(cli, agent):
    result = cli("edit", agent, "--add", "boundaries=Never lie.", "--note", f"rotated {TOKEN}")
    assert result.code == 0
    assert "the note has what looks like a key" in result.err
    assert revisions(agent)[-1].note.startswith("rotated hidden-secret-")


def test_check_says_how_many_personas_are_archived(cli, agent):
    archived = Path(".claude/.archive/agents/b.md")
    archived.parent.mkdir(parents=True)
    archived.write_text(agent.read_text().replace("name: a", "name: b"))
    result = cli("check")
    assert "No problems found in 2 personas (1 archived)." in result.out + result.err


@pytest.mark.parametrize(
    ("reply", "cleaned"),
    [
        ("Great question about Node.js! Use it.", "Use it."),
        ("Great question about ASP.NET! Use it.", "Use it."),
        ("Great question about Python! Use it.", "Use it."),
        ("Great question about Yahoo! Mail. It still works.", None),
        ("Great question about Yahoo! Mail and Gmail. Both work.", None),
        ("Great question about Hello! Magazine. It is weekly.", None),
    ],
)
def test_cleaning_never_cuts_a_name_in_half(cli, reply, cleaned):
    assert cli("clean", stdin=reply).out.strip() == (cleaned or reply)
