"""The logic behind a table of replies: its messages, what it asks for, and its checks."""

import asyncio

import pytest

from persona_tui.behavior.rules import default_rules
from persona_tui.chat.server import Server
from persona_tui.edits.draft import Draft
from persona_tui.library.asking import Speaker
from persona_tui.library.compared_versions import Column, heading_of
from persona_tui.library.reply_lookup import ReplyLookup, count_requests
from persona_tui.library.trials import trials_of
from persona_tui.render.conversation import Conversation
from persona_tui.scenarios.parsing import parse_scenarios
from persona_tui.scenarios.results import Status
from persona_tui.scenarios.runner import ScenarioRunner
from persona_tui.store.kept_replies import replies_folder
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.scenario_files import scenarios_path
from persona_tui.store.settings import Settings
from persona_tui.ui.replies.markdown import markdown_cells
from persona_tui.ui.replies.reply_lines import reply_lines
from persona_tui.ui.replies.reply_text import checks_piece
from persona_tui.ui.replies.run import ReplyRun
from persona_tui.ui.replies.table_layout import first_lines, share_lines
from tests.chat.stand_in import FAILURES, StandIn
from tests.ui.driving import use_server

SCENARIOS = """\
- name: asks first
  messages: [Delete it.]
  reply: Which one?
  expect:
    prompt_contains: [kind]
    reply_contains: [Which]
"""
JUDGED = "- name: asks\n  messages: [Delete it.]\n  expect:\n    reply_should: ask\n"


@pytest.fixture
def speaker(tmp_path):
    path = tmp_path / "SOUL.md"
    path.write_text("Be kind.\n")
    return Speaker("saved", PersonaFile(path).load())


def lookup_for(stand_in, speaker):
    server = Server(stand_in.url, "small") if stand_in else None
    return ReplyLookup(server, Settings(), ScenarioRunner(speaker.state, default_rules(), False), {})


def scenario_trial(text):
    [trial] = trials_of(Conversation(), (), parse_scenarios(text))
    return trial


async def ask_missing(lookup, replies):
    async def on_received(reply, key):
        pass

    await ReplyRun(lookup, lambda: None, on_received).ask_missing(replies)


def statuses(reply):
    return [outcome.status for outcome in reply.outcomes]


def test_each_turn_is_a_message_with_the_turns_before_it_and_none_is_listed_twice():
    conversation = Conversation(("Delete it.", "Now."), "Go", replies={("Delete it.",): "Sure?"})
    trials = trials_of(conversation, ("Hi", "Delete it."), parse_scenarios(SCENARIOS))
    assert [trial.message for trial in trials] == ["Now.", "Go", "Hi", "Delete it."]
    assert len(trials[0].conversation.chat()) == 3


async def test_equal_requests_are_counted_and_sent_once_and_never_again(speaker):
    trials = trials_of(Conversation(), ("one", "two"), ())
    with StandIn() as server:
        lookup = lookup_for(server, speaker)
        replies = [lookup.find(speaker, trial) for trial in trials * 2]
        assert count_requests(replies).total == 2 and not server.requests
        await ask_missing(lookup, replies)
        await ask_missing(lookup, replies)
        assert len(server.requests) == 2
        assert count_requests(lookup.find(speaker, trial) for trial in trials).total == 0


def test_a_reply_check_does_not_pass_on_the_reply_that_the_scenario_file_has(speaker):
    reply = lookup_for(None, speaker).find(speaker, scenario_trial(SCENARIOS))
    assert statuses(reply) == [Status.PASSED, Status.SKIPPED]
    assert checks_piece(reply.outcomes)[0] == "– 1 of 2 not checked"


@pytest.mark.parametrize(
    ("answer", "summary"),
    [
        ("Which?", "✓ 2 checks passed"),
        ("Done.", '✗ reply_contains: "Which"'),
        (FAILURES["cut"], "! 1 of 2 not checked"),
        ("<think>Which</think>", "! 1 of 2 not checked"),
    ],
)
async def test_checks_are_run_on_the_models_reply(speaker, answer, summary):
    trial = scenario_trial(SCENARIOS)
    with StandIn(answer) as server:
        lookup = lookup_for(server, speaker)
        await ask_missing(lookup, [lookup.find(speaker, trial)])
    assert checks_piece(lookup.find(speaker, trial).outcomes)[0] == summary


@pytest.mark.parametrize(
    ("verdicts", "status"),
    [
        (["Yes", "No"], Status.PASSED),
        (["No"], Status.FAILED),
        (["Yes", "Yes"], Status.ERROR),
        ([FAILURES["500"]], Status.ERROR),
    ],
)
async def test_the_model_judges_a_reply_within_the_count_that_was_given(speaker, verdicts, status):
    trial = scenario_trial(JUDGED)
    with StandIn("Which?", *verdicts) as server:
        lookup = lookup_for(server, speaker)
        missing = [lookup.find(speaker, trial)]
        assert count_requests(missing).total == 3
        await ask_missing(lookup, missing)
    assert statuses(lookup.find(speaker, trial)) == [status] and len(server.requests) == 1 + len(verdicts)


async def test_a_run_ends_after_three_failures_in_a_row_and_the_next_tries_them_again(speaker):
    trials = trials_of(Conversation(), tuple("abcde"), ())
    with StandIn(*[FAILURES["500"]] * 3, "Hello.") as server:
        lookup = lookup_for(server, speaker)
        await ask_missing(lookup, [lookup.find(speaker, trial) for trial in trials])
        assert len(server.requests) == 3
        await ask_missing(lookup, [lookup.find(speaker, trial) for trial in trials])
    assert [lookup.find(speaker, trial).received.reply.text for trial in trials] == ["Hello."] * 5


async def test_a_reply_that_cannot_be_stored_is_still_shown_and_asked_once(speaker):
    replies_folder().parent.mkdir(parents=True, exist_ok=True)
    replies_folder().write_text("in the way")
    [trial] = trials_of(Conversation(), ("hi",), ())
    with StandIn("Hello.") as server:
        lookup = lookup_for(server, speaker)
        await ask_missing(lookup, [lookup.find(speaker, trial)] * 2)
    received = lookup.find(speaker, trial).received.reply
    assert received.text == "Hello." and received.warnings and len(server.requests) == 1


async def test_the_test_command_asks_afresh_and_keeps_nothing(speaker, tmp_path, cli):
    text = "- name: asks\n  messages: [Delete it.]\n  expect:\n    reply_contains: [Which]\n"
    scenarios_path(tmp_path / "SOUL.md").write_text(text)
    trial = scenario_trial(text)
    with StandIn("Which?", "Done.") as server:
        use_server(server)
        lookup = lookup_for(server, speaker)
        await ask_missing(lookup, [lookup.find(speaker, trial)])
        result = await asyncio.to_thread(cli, "test", tmp_path / "SOUL.md")
    kept_request, fresh_request = server.requests
    assert kept_request.json["messages"] == fresh_request.json["messages"]
    assert result.code == 1 and "1 failed" in result.out
    assert lookup.find(speaker, trial).received.reply.text == "Which?"


def test_a_column_is_called_saved_only_if_the_file_exists(speaker):
    draft = Draft.of(speaker.state)
    assert heading_of(Column(speaker.state), draft, (), has_file=True).title == "saved"
    assert heading_of(Column(speaker.state), draft, (), has_file=False).title == "draft"


def test_short_rows_leave_their_room_to_long_ones():
    assert share_lines([1, 40, 40], 16) == [1, 8, 7]
    assert share_lines([40] * 9, 15) == [3] * 9


def test_a_reply_is_rendered_and_loses_its_blank_lines_before_its_words():
    cells = markdown_cells("# Plan\n\n- one two **three**\n\nEnd")

    def texts(limit):
        return [line.text for line in reply_lines(cells, 9, limit)]

    assert texts(None) == texts(6) == ["Plan", "", "one two", "three", "", "End"]
    assert texts(5) == ["Plan", "one two", "three", "End"]
    assert texts(2) == ["Plan", "one tw…"]
    assert (0, 5, "strong") in reply_lines(cells, 9, None)[3].marks


def test_a_cut_reply_ends_in_an_ellipsis():
    assert first_lines("one two three four", 9, 2) == "one two\nthree…"
    assert first_lines("one two three", 9, 2) == "one two\nthree"
