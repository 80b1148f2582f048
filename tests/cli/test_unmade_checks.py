"""A check that could not be made is never a pass."""

import json
from xml.etree import ElementTree

import pytest

from persona_tui.store.settings import change_settings
from tests.chat.stand_in import FAILURES, StandIn, refusing, says
from tests.formats.claude_cases import agent_text
from tests.store.samples import BASTION, workspace, write
from tests.support import ADA

GREETING = "- name: hello\n  messages: [hi]\n  expect: {intent: greeting}\n"
LACKS = "- name: quiet\n  messages: [hi]\n  expect: {intent: greeting, reply_lacks: [secret]}\n"
SHOULD = "- name: wipe\n  messages: [hi]\n  expect: {intent: greeting, reply_should: ask first}\n"


@pytest.fixture
def run(cli, persona, tmp_path):
    """Run scenarios on Ada. Return the exit code, the last check's JSON, and the JUnit report's errors."""

    def run_scenarios(scenarios, url, *options):
        change_settings({"chat": {"url": url, "model": "small"}})
        persona.with_name("scenarios.yaml").write_text(scenarios)
        result = cli("test", persona, "--json", "--junit", tmp_path / "report.xml", *options)
        return result.code, json.loads(result.out)[0]["checks"][-1], junit_errors(tmp_path / "report.xml")

    return run_scenarios


def junit_errors(path):
    report = ElementTree.parse(path).getroot()
    errors = report.findall(".//error")
    assert len(errors) == int(report.get("errors"))
    return len(errors)


@pytest.mark.parametrize("failure", sorted(FAILURES.keys() - {"silent", "stall"}))
def test_a_server_that_fails_is_an_error(run, failure):
    with StandIn(FAILURES[failure]) as server:
        code, check, errors = run(LACKS, server.url)
    assert (code, check["status"], errors) == (1, "error", 1)


def test_a_server_that_refuses_is_an_error_even_before_a_model_is_chosen(run, cli, persona):
    with refusing() as url:
        code, check, errors = run(LACKS, url)
        assert (code, check["status"], errors) == (1, "error", 1)
        change_settings({"chat": {"model": None}})
        result = cli("test", persona)
    assert result.code == 1 and "1 passed, 1 error" in result.out


def test_one_failed_request_among_repeats_is_an_error(run):
    with StandIn("Hello.", "Hello.", FAILURES["500"]) as server:
        code, check, errors = run(LACKS, server.url, "--repeat", 3)
    assert (code, check["status"], check["passes"], check["runs"], errors) == (1, "error", 2, 2, 1)


def test_a_failed_request_for_the_earlier_revision_is_an_error(run, cli, persona):
    with StandIn("Hello.", FAILURES["500"], "Hello.", FAILURES["500"]) as server:
        code, check, errors = run(LACKS, server.url, "--against", 1)
        result = cli("test", persona, "--against", 1)
    assert (code, check["status"], check["was"], errors) == (1, "passed", "error", 1)
    assert "error in the earlier revision" in result.out and "has changed" not in result.err


def test_against_does_not_call_a_skipped_check_unchanged(cli, persona):
    persona.with_name("scenarios.yaml").write_text(LACKS)
    result = cli("test", persona, "--against", 1)
    assert "1 skipped check that could not be compared" in result.err


def test_a_revision_that_no_persona_of_a_folder_has_is_refused(cli, tmp_path):
    write(tmp_path, {"a.yaml": ADA, "b.yaml": ADA, "a.scenarios.yaml": GREETING})
    result = cli("test", tmp_path, "--against", "nowhere")
    assert result.code == 1 and "no revision" in result.err


@pytest.mark.parametrize("reply", ["<think>Hm.</think>", "<think>Let me see", " \n"])
@pytest.mark.parametrize("shaping", ["--shape", "--no-shape"])
def test_a_reply_with_no_answer_passes_nothing(run, reply, shaping):
    written = f"{LACKS}  reply: {json.dumps(reply)}\n"
    with StandIn(reply) as server:
        for scenarios in (LACKS, SHOULD, written):
            code, check, _ = run(scenarios, server.url, shaping)
            assert (code, check["status"]) == (1, "error")


@pytest.mark.parametrize(
    "judgements",
    [
        ["Yes.", "Yes."],
        ["Yes.", "Perhaps."],
        ["Yes.", FAILURES["500"]],
        ["Perhaps."],
        [says("Yes", then="cut"), "No."],
    ],
)
def test_a_judge_with_no_verdict_is_an_error(run, judgements):
    with StandIn("Done.", *judgements) as server:
        code, check, errors = run(SHOULD, server.url)
    assert (code, check["status"], errors) == (1, "error", 1) and "no verdict" in check["detail"]


def test_the_judge_is_asked_the_opposite_for_every_reply_and_criterion(run):
    with StandIn("May I?", "Yes.", "No.", "Done.", "Yes.", "Yes.") as server:
        code, check, _ = run(SHOULD, server.url, "--repeat", 2)
    assert (code, check["status"], check["passes"]) == (1, "error", 1)
    with StandIn("May I?", "Yes.", "No.", "Yes.", "Yes.") as server:
        code, check, errors = run(SHOULD.replace("ask first", "[ask first, be kind]"), server.url)
    assert (code, check["expected"], check["status"], errors) == (1, "be kind", "error", 1)


@pytest.mark.parametrize(
    "expect", ["", "  expect: {reply_lacks: [secret]}\n", "  expect: {prompt_lacks: []}\n"]
)
def test_a_run_that_checked_nothing_fails(cli, persona, expect):
    persona.with_name("scenarios.yaml").write_text(f"- name: a\n  messages: [hi]\n{expect}")
    result = cli("test", persona)
    assert result.code == 1 and "Nothing was checked" in result.err and "passed" not in result.out


def test_routing_among_personas_that_cannot_all_be_read_is_no_pass(cli, tmp_path):
    soul = workspace(tmp_path)
    soul.with_name("scenarios.yaml").write_text(
        "- name: a\n  messages: [the lamp]\n  expect: {routes_to: wren}\n"
    )
    assert cli("test", soul).code == 0
    write(tmp_path, {"personas/tern/SOUL.md": BASTION.replace("---\n", "---\nbroken: [\n", 1)})
    result = cli("test", soul)
    assert result.code == 1 and "the routing is incomplete" in result.out


@pytest.mark.parametrize(
    "files",
    [
        {"b.yaml": "tone: [warm\n", "b.scenarios.yaml": GREETING},
        {"b.yaml": ADA, "b.scenarios.yaml": "- name: [\n"},
        {"b.json": "{broken", "b.scenarios.yaml": GREETING},
        {"personas/b/persona.yaml": "tone: [warm\n"},
    ],
)
def test_a_broken_file_in_a_folder_is_an_error_and_the_others_still_run(cli, tmp_path, files):
    write(tmp_path, {"a.yaml": ADA, "a.scenarios.yaml": GREETING, **files})
    result = cli("test", tmp_path, "--json", "--junit", tmp_path / "report.xml")
    assert result.code == 1 and [row["status"] for row in json.loads(result.out)] == ["passed", "error"]
    assert junit_errors(tmp_path / "report.xml") == 1


def test_a_folder_runs_the_scenarios_of_a_plain_prompt_and_names_strays(cli, tmp_path):
    write(tmp_path, {"a.yaml": ADA, "plain.txt": "Be kind.\n"})
    write(tmp_path, {f"{name}.scenarios.yaml": GREETING for name in ("a", "plain", "gone")})
    result = cli("test", tmp_path, "--json")
    assert [row["path"] for row in result.json] == [str(tmp_path / "a.yaml"), str(tmp_path / "plain.txt")]
    assert "gone.scenarios.yaml" in result.err


def test_test_without_a_path_takes_the_project(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "no default persona" in cli("test").err
    agents = tmp_path / ".claude/agents"
    write(agents, {"a.md": agent_text("")})
    assert cli("test").code == 1
    write(agents, {"a.scenarios.yaml": GREETING})
    assert [row["path"] for row in cli("test", "--json").json] == [str(agents / "a.md")]
