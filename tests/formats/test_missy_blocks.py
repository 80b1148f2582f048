import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from persona_tui.edits.dropped import dropped, put_back
from persona_tui.lint.checks import check
from persona_tui.model.fields import Kind
from tests.support import ADA, MISSY, document

BLOCKS = """\
profile:  # who
  role: guide  # why
  traits: {humour: 0.8, patience: 0.1, confidence: 1}
  values:
    privacy: 0.9
capabilities:
  toolset: [read_file]
  extra: kept
  decisions:
    sites: {router: on}
"""
WORDS = st.sampled_from(["a", "no", "b: c", "🦉"])
VALUES = {
    Kind.LEVEL: st.sampled_from([0.0, 0.35, 1.0]),
    Kind.SWITCH: st.booleans(),
    Kind.CHOICE: st.just("orb"),
    Kind.MODES: st.sampled_from([("router: off",), ("approvals: on", "router: on")]),
    Kind.WORDS: st.lists(WORDS, max_size=2).map(tuple),
}
OPTIONAL = [field for field in MISSY.fields if field.block]


@given(
    st.sampled_from([ADA, ADA + BLOCKS, BLOCKS + ADA, "profile:\nname: A", "{name: A, profile: {role: x}}"]),
    st.data(),
)
def test_any_run_of_edits_reads_back_and_keeps_the_comments(text, data):
    read = document(text)
    for _ in range(3):
        present = [field for field in OPTIONAL if read.values[field.name] is not None]
        fields = data.draw(
            st.lists(st.sampled_from(OPTIONAL) | st.sampled_from(present or OPTIONAL), max_size=6)
        )
        changes = {f.name: data.draw(st.none() | VALUES.get(f.kind, WORDS)) for f in fields}
        expected = {**read.values, **changes}
        read = document(read.with_values(changes).data)
        assert read.values == expected
    assert read.text.count("#") == text.count("#") and ("extra: kept" in read.text) is ("extra" in text)


def test_a_bare_on_is_a_mode_and_is_written_so_that_yaml_agrees():
    read = document(BLOCKS)
    assert read.persona.capabilities["decisions"] == {"sites": {"router": "on"}}
    edited = read.with_values({"capabilities.decisions.sites": ("router: off",)})
    assert yaml.safe_load(edited.text)["capabilities"]["decisions"]["sites"] == {"router": "off"}


def test_an_absent_toolset_is_not_an_empty_one():
    texts = ["capabilities: {}", "capabilities:\n  toolset: []", "capabilities:\n  toolset:"]
    assert [document(text).values["capabilities.toolset"] for text in texts] == [None, (), ()]


def test_every_save_clamps_and_keeps_to_the_vocabularies(persona, cli):
    persona.write_text(
        "profile:\n  mood: fine\n  traits:\n    humour: 7  # very\n    humor: 1\n    patience: 0.333\n"
    )
    found = [finding.rule for finding in check(document(persona.read_text()))]
    assert found == ["unknown-key", "out-of-range", "misspelt-key"]
    notices = cli("edit", persona, "--name", "Ada").err
    assert "humour from 7 to 1.0" in notices and "dropped the unknown profile.traits.humor (1)" in notices
    assert len(cli("log", persona, "--json").json[-1]["details"]["normalised"]) == 2
    assert persona.read_text().startswith(
        "profile:\n  mood: fine\n  traits:\n    humour: 1.0  # very\n    patience: 0.333\n"
    )


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (
            "profile:\n  traits:\n    humour: lots",
            3,
            "Humour cannot hold 'lots'; give profile.traits.humour a number",
        ),
        ("name: A\nprofile: nice", 2, "profile must hold keys"),
        ("presentation:\n  call_style: [orb]", 2, "liquid, orb or rings"),
    ],
)
def test_a_bad_value_in_the_file_names_its_place(text, line, words):
    error = document(text).error
    assert error.line == line and words in error.message


def test_bad_words_are_all_reported_at_once():
    text = "presentation: {emoji: owl, call_style: cube}\ncapabilities: {decisions: {sites: {a: maybe}}}\n"
    assert [(finding.rule, finding.severity) for finding in check(document(text))] == [
        ("bad-value", "error")
    ] * 3


def test_blocks_that_missy_erases_can_be_put_back():
    before, after = document(ADA + BLOCKS), document(ADA.replace("warm", "cool"))
    assert {"profile:", "capabilities:"} <= set(dropped(before, after))
    assert put_back(before, after).text == after.text + BLOCKS
