from dataclasses import replace

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from persona_tui import PersonaError
from persona_tui.scenarios.appending import with_scenario
from persona_tui.scenarios.expectation import LABELS, Check, Expectation
from persona_tui.scenarios.parsing import parse_scenarios
from persona_tui.scenarios.scenario import Scenario
from persona_tui.store.sidecars import add_scenario, read_scenarios

OUTAGE = """\
- name: outage
  messages: ["production is down"]
  reply: "Certainly! Check the logs."     # optional
  expect:
    urgency: high
    prompt_contains: ["Never reveal"]
    reply_lacks: ["Certainly"]
"""


def test_a_scenario_is_read():
    expected = (("urgency", "high"), ("prompt_contains", "Never reveal"), ("reply_lacks", "Certainly"))
    assert parse_scenarios(f"# Ours\n{OUTAGE}") == [
        Scenario(
            "outage",
            ("production is down",),
            "Certainly! Check the logs.",
            tuple(Expectation(Check(check), value) for check, value in expected),
            2,
        )
    ]


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("urgency:", "urgncy:", 5, "did you mean `urgency`"),
        ("  reply:", "  url: http://example.com\n  reply:", 3, '"url" is not a key'),
        ("    urgency", "  urgency", 6, ""),
        (": high", ": severe", 5, "is not a label"),
        (": high", ":", 5, "urgency"),
        (": high", ": [high, low]", 5, "urgency"),
        ("urgency: high", "reply_max_words: many", 5, "whole number"),
        ("urgency: high", "reply_max_words: -1", 5, "whole number"),
        ("urgency: high", "reply_lacks: Sure", 7, "lines 5 and 7"),
        ('["Certainly"]', '[""]', 7, "empty text"),
        ('["Certainly"]', "", 7, "no value"),
        ('["Certainly"]', "[[a]]", 7, "must be text"),
        ('["production is down"]', "[]", 1, "no messages"),
        ('["production is down"]', "\n    - role: user\n      content: hi", 3, "must be text"),
        ("name: outage\n  ", "", 1, "no name"),
        ('["Certainly"]\n', f'["Certainly"]\n{OUTAGE}', 8, "also the name on line 1"),
        ('["Certainly"]\n', f'["Certainly"]\n---\n{OUTAGE}', 9, "second document"),
        ("- name", "  name", 1, "a list of scenarios"),
    ],
)
def test_a_mistake_is_an_error_with_its_line(old, new, line, words):
    with pytest.raises(PersonaError) as raised:
        parse_scenarios(OUTAGE.replace(old, new))
    assert raised.value.line == line and words in raised.value.message


def test_text_is_read_as_it_is_typed():
    (one,) = parse_scenarios("- name: 42\n  messages:\n    - no\n    - Error: 18:00\n  reply: on\n")
    assert (one.name, one.messages, one.reply) == ("42", ("no", "Error: 18:00"), "on")


TEXTS = (st.text() | st.text("a:#-'\"\n \\[]{}|")).filter(str.strip)
EXPECTATIONS = st.one_of(
    st.builds(
        Expectation, st.sampled_from([Check.PROMPT_CONTAINS, Check.REPLY_LACKS, Check.ROUTES_TO]), TEXTS
    ),
    st.builds(Expectation, st.just(Check.TONE), st.sampled_from(LABELS[Check.TONE])),
    st.builds(Expectation, st.just(Check.REPLY_MAX_WORDS), st.integers(0, 999).map(str)),
)
SCENARIOS = st.builds(
    Scenario,
    TEXTS,
    st.lists(TEXTS, min_size=1, max_size=3).map(tuple),
    st.none() | TEXTS | st.just(""),
    st.lists(EXPECTATIONS, unique_by=lambda expected: expected.check).map(tuple),
)
FILES = [
    "",
    "# None yet",
    "[]\n",
    "---\n",
    OUTAGE.rstrip(),
    "  - name: a\n    messages: b\n    reply: |\n      c\n",
]


@given(st.sampled_from(FILES), SCENARIOS)
@example("", Scenario("spaces", ("one\n \ntwo\n ",), None, ()))
def test_any_scenario_can_be_added_and_reads_back(text, scenario):
    before = parse_scenarios(text)
    if scenario.name not in [one.name for one in before]:
        longer = with_scenario(text, scenario)
        *kept, added = parse_scenarios(longer)
        assert kept == before and replace(added, line=1) == scenario
        assert longer.startswith(text) or text == "[]\n"


def test_adding_keeps_the_form_of_the_file_and_takes_a_free_name(tmp_path):
    path, first = tmp_path / "scenarios.yaml", ("\ufeff" + OUTAGE.replace("\n", "\r\n")).encode()
    path.write_bytes(first)
    assert add_scenario(path, Scenario("outage", ("olá\nagain",), None, ())) == "outage-2"
    data = path.read_bytes()
    assert data.startswith(first) and data.count(b"\n") == data.count(b"\r\n")
    assert read_scenarios(path)[1].messages == ("olá\nagain",)
