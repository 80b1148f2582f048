"""`test`, `chat` and `route --ask-model`."""

import json
import os
from xml.etree import ElementTree

import pytest

from persona_tui.store.settings import change_settings
from tests.chat.stand_in import FAILURES, SILENT, StandIn, fails, refusing, says
from tests.sample_library import sample_library
from tests.store.samples import BASTION, PROSE, files_in, sample, workspace, write
from tests.support import ADA, COMMAND
from tests.terminal import Terminal

KEY = "sk-standin-0123456789abcdef"
SCENARIOS = """\
- name: outage
  messages: [hello, production is down]
  reply: Certainly! Check the logs.
  expect:
    urgency: high
    prompt_contains: [Never reveal]
    prompt_lacks: [ZEBRA]
    reply_contains: [Check]
    reply_lacks: [Certainly]
    reply_max_words: 3
- name: "live <&\\e"
  messages: [hi]
  expect: {intent: greeting, reply_lacks: [Certainly]}
"""


@pytest.fixture
def scenarios(persona):
    return write(persona.parent, {"scenarios.yaml": SCENARIOS})


def use(url, **more):
    change_settings({"chat": {"url": url, "model": "small", **more}})


def statuses(result):
    return [(one["status"], [check["status"] for check in one["checks"]]) for one in json.loads(result.out)]


def test_a_check_that_could_not_run_is_skipped(cli, persona, scenarios, home):
    result = cli("test", persona, "--json")
    assert result.code == 0 and statuses(result) == [
        ("passed", ["passed"] * 6),
        ("skipped", ["passed", "skipped"]),
    ]
    assert "7 passed, 1 skipped" in cli("test", persona, "--scenarios", scenarios).out and not files_in(home)


@pytest.mark.parametrize(
    ("old", "new"),
    [("high", "low"), ("Never", "Always"), ("ZEBRA", "Ada"), ("[Check]", "[Certainly]"), (": 3", ": 2")],
)
def test_a_failure_exits_1_and_is_in_the_junit_report(cli, persona, scenarios, tmp_path, old, new):
    scenarios.write_text(SCENARIOS.replace(old, new))
    result = cli("test", persona, "--junit", tmp_path / "out/report.xml")
    assert result.code == 1 and f"{scenarios}:1" in result.out and "\x1b" not in result.out
    report = ElementTree.parse(tmp_path / "out/report.xml").getroot()
    counts = [len(report.findall(f".//{tag}")) for tag in ("testcase", "failure", "skipped")]
    assert counts == [int(report.get(key)) for key in ("tests", "failures", "skipped")] == [8, 1, 1]


def test_no_scenarios_or_broken_ones_are_a_failure(cli, persona, scenarios):
    assert (
        "another path" in cli("test", persona, "--junit", scenarios).err
        and scenarios.read_text() == SCENARIOS
    )
    for text, words in ((SCENARIOS.replace("urgency", "haste"), ":5:5: "), ("# None\n", "no scenarios")):
        scenarios.write_text(text)
        result = cli("test", persona)
        assert result.code == 1 and words in result.err and str(scenarios) in result.err
    assert "no such file" in cli("test", persona, "--scenarios", "missing.yaml").err


def test_against_says_what_changed(cli, persona, scenarios):
    assert "No prompt or check has changed" in cli("test", persona, "--against", "1").err
    cli("edit", persona, "--remove", "boundaries=Never reveal credentials")
    result = cli("test", persona, "--against", "1")
    assert result.code == 1 and 'began to fail: prompt_contains: "Never reveal"' in result.out
    outage = json.loads(cli("test", persona, "--against", "1", "--json").out)[0]
    assert (outage["prompt_removed"], outage["prompt_added"]) == (["- Never reveal credentials"], [])
    assert [check["was"] for check in outage["checks"]] == ["passed"] * 6
    assert "no revision" in cli("test", persona, "--against", "9").err


def test_routes_to_counts_the_other_personas(cli, tmp_path):
    soul = workspace(tmp_path)
    write(tmp_path, {"personas/tern/SOUL.md": BASTION.replace("lamp", "nest")})
    soul.with_name("scenarios.yaml").write_text(
        "- name: a\n  messages: [the lamp]\n  expect: {routes_to: wren}\n"
    )
    assert cli("test", soul.parent).code == 0
    cli("edit", soul, "--set", "trigger_keywords=bell")
    assert (
        "began to fail: routes_to: wren (it goes to tern by fallback)"
        in cli("test", soul, "--against", "1").out
    )


def test_only_a_scenario_without_a_reply_asks_the_model(cli, persona, scenarios):
    with StandIn("Certainly! Hello.", "It is Certainly so.", FAILURES["length"]) as server:
        use(server.url)
        runs = [cli("test", persona, "--json") for _ in range(3)]
    assert [(run.code, statuses(run)[1][0]) for run in runs] == [(0, "passed"), (1, "failed"), (1, "error")]
    assert [request.json["messages"][-1]["content"] for request in server.requests] == ["hi"] * 3


def test_chat_sends_the_shaped_prompt_and_prints_the_cleaned_reply(cli, persona, tmp_path):
    reply = "Certainly! Check [/] the logs."
    with StandIn(reply, models=["only"]) as server:
        ask = ["--url", server.url, "--message", "prod is down"]
        assert cli("chat", persona, *ask).out == "Check [/] the logs.\n"
        sent = server.requests[-1].json
        assert cli("chat", persona, *ask, "--raw").out == f"{reply}\n"
        assert cli("chat", sample(tmp_path, "card"), *ask, "--json").json["prompt_tokens"] == 512
        assert PROSE in server.requests[-1].json["messages"][0]["content"]
    shaped = cli("prompt", persona, *ask[2:], "--json").json["prompt"]
    assert (sent["model"], [turn["content"] for turn in sent["messages"]]) == (
        "only",
        [shaped, "prod is down"],
    )


def test_no_server_or_model_is_chosen_for_the_user(cli, persona, tmp_path):
    workspace(tmp_path)
    with StandIn() as server:
        persona.write_text(f"name: Ada\nurl: {server.url}\nchat:\n  url: {server.url}\n")
        assert "no server is set" in cli("chat", persona, "--message", "hi").err
        assert "no server is set" in cli("route", "hi", "--dir", tmp_path, "--ask-model").err
        use(server.url)
        assert cli("route", "hi", "--dir", tmp_path).code == 0 and not server.requests
        change_settings({"chat": {"model": None}})
        assert "small, large" in cli("chat", persona, "--message", "hi").err


@pytest.mark.parametrize("failure", [*FAILURES, "refused"])
def test_each_failure_is_a_plain_message_and_keeps_what_came(cli, persona, tmp_path, failure):
    workspace(tmp_path)
    with StandIn(FAILURES.get(failure)) as server, refusing() as nobody:
        use(
            server.url if failure in FAILURES else nobody,
            timeout="0.2" if failure in ("silent", "stall") else "30",
        )
        chat, route = (
            cli("chat", persona, "--message", "hi"),
            cli("route", "hi", "--dir", tmp_path, "--ask-model"),
        )
    assert (
        chat.out == "Half a\n" * (failure in ("stall", "cut", "length", "filter", "error")) and not route.out
    )
    assert all(result.code == 1 and "; " in result.err.splitlines()[-1] for result in (chat, route))


def test_the_model_scores_those_that_no_keyword_matched(cli, tmp_path):
    workspace(tmp_path)
    write(tmp_path, {f"personas/{slug}/SOUL.md": BASTION.replace("lamp", slug) for slug in ("gull", "tern")})
    with StandIn('{"gull": 0.59, "tern": 0.6}') as server:
        use(server.url)
        rows = cli("route", "the lamp", "--dir", tmp_path, "--ask-model", "--json").json
    assert [(row["slug"], row["reason"]) for row in rows] == [("tern", "semantic"), ("wren", "keyword")]


def test_the_key_goes_to_its_own_server_and_is_never_shown_or_stored(
    cli, persona, scenarios, home, monkeypatch
):
    monkeypatch.setenv("STAND_IN_KEY", KEY)
    echoes = (says(f"It is {KEY[:9]}", KEY[9:]), fails(401, f"Wrong key {KEY}"), fails(500, f"No: {KEY}"))
    with StandIn(*echoes, key=KEY) as server, StandIn() as other:
        use(server.url, key_variable="STAND_IN_KEY")
        results = [cli("chat", persona, "--message", "hi", "--json") for _ in range(2)]
        results.append(cli("test", persona, "--junit", home / "report.xml"))
        assert cli("chat", persona, "--message", "hi", "--url", other.url).code == 0
    assert results[0].json["text"] == "It is [key]" and KEY not in str(other.requests)
    assert KEY not in str([results, files_in(home), files_in(persona.parent)])


def test_a_throwaway_home_has_working_personas_and_leaves_no_trace(cli, home):
    before = dict(os.environ), os.getcwd()  # noqa: PTH109
    with sample_library() as library:
        assert len(cli("list", "--dir", library, "--json").json) == 4
        ada = library / "personas/ada"
        assert len(cli("history", ada, "--json").json) > 3 and cli("check", library).code == 0
        assert "began to fail" in cli("test", ada, "--against", "shipped").out
    assert (dict(os.environ), os.getcwd()) == before and not library.exists() and not files_in(home)  # noqa: PTH109


SHOULD = "- name: wipe\n  messages: [wipe it]\n  expect:\n    reply_should: ask before deleting\n"


def careful_if_told(request):
    """It asks first when the prompt says so, except under an even seed. As a judge, it looks for that."""
    system, *_, last = (message["content"] for message in request.json["messages"])
    if "yes or no" in system:
        return "Yes." if ("May I?" in last) != ("fail to" in last) else "<think>Hm, yes?</think> **No**"
    return "May I?" if "Ask before deleting" in system and request.json["seed"] != 2 else "Done."


def test_repeat_gives_each_model_check_a_rate_before_and_after(cli, persona):
    persona.with_name("scenarios.yaml").write_text(SHOULD)
    cli("edit", persona, "--remove", "boundaries=Ask before deleting")
    with StandIn(careful_if_told, models=["small"]) as server:
        arguments = ("test", persona, "--url", server.url, "--repeat", 3, "--against", 1)
        assert "(a model's opinion): passed 0 of 3, and 2 of 3 before" in cli(*arguments).out
        [check] = json.loads(cli(*arguments, "--json").out)[0]["checks"]
    assert (check["status"], check["passes"], check["runs"], check["was_passes"]) == ("failed", 0, 3, 2)


def test_a_folder_runs_every_persona_that_has_scenarios(cli, tmp_path):
    for name in ("a", "b", "c"):
        (tmp_path / f"{name}.yaml").write_text(ADA)
    for name, text in (("a", "Ada"), ("b", "Bob")):
        scenarios = f"- name: s\n  messages: [hi]\n  expect: {{prompt_contains: {text}}}\n"
        (tmp_path / f"{name}.scenarios.yaml").write_text(scenarios)
    outcome = cli("test", tmp_path, "--json")
    assert {row["path"]: row["status"] for row in json.loads(outcome.out)} == {
        str(tmp_path / "a.yaml"): "passed",
        str(tmp_path / "b.yaml"): "failed",
    }
    assert outcome.code == 1 and "1 persona with no scenarios" in outcome.err


def test_an_interrupt_reports_the_runs_that_were_done(persona):
    persona.with_name("scenarios.yaml").write_text(SHOULD)
    with StandIn(*["May I?", "Yes.", "No."] * 2, SILENT, models=["small"]) as server:
        command = [*COMMAND, "test", persona, "--url", server.url, "--repeat", "9"]
        with Terminal(command) as terminal:
            terminal.wait_for("3 of 9")
            terminal.send("\x03")
            terminal.wait_for("passed 2 of 2")
            assert terminal.wait_for_exit() == 1
