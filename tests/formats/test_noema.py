import json
from pathlib import PurePath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from persona_tui.formats import detect
from persona_tui.formats.document import Document
from persona_tui.formats.file_probe import FileProbe
from persona_tui.lint.checks import check
from persona_tui.lint.fixes import with_certain_fixes
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Kind
from persona_tui.render.prompt import system_prompt
from tests.support import recognised_as

FORMAT = detect.named("noema", FileProbe(PurePath("/minds/persona.json"), None))
BARE = {
    "identity": {"name": "Ida", "description": "Ida reads maps.", "role": "guide", "backstory": "Long ago."},
    "values": {"privacy": 0.9, "caution": 0.2},
    "traits": {"humour": 0.75},
    "communication": {"language": "cy", "formality": 0.8, "verbosity": 0.5},
    "behaviour": {"cite_uncertainty": True},
    "free_text": "Hums.",
}
BODY = {"personality": BARE, "change_note": "First"}
SEED = {"schema": "noema.mind-seed/1", "slug": "ida", "personality": BARE, "memories": [{"text": "A hill."}]}
EDITABLE = [field for field in FORMAT.fields if field.editable]


def encoded(content):
    return content if isinstance(content, bytes) else json.dumps(content, indent=2).encode()


def opened(content):
    return Document.from_bytes(FORMAT, encoded(content))


def recognised(content):
    return recognised_as("noema", FileProbe(PurePath("/minds/ida.json"), encoded(content)))


def prompt(document):
    return system_prompt(document).text


def found(document):
    return sorted((finding.rule, finding.severity) for finding in check(document))


@pytest.mark.parametrize(("shape", "extras"), [(BARE, []), (BODY, ["change_note:"]), (SEED, ["memories:"])])
def test_each_shape_is_recognised_and_edited_in_place(shape, extras):
    document = opened(shape)
    assert (recognised(shape), found(document), list(document.parsed.extras())) == (FORMAT, [], extras)
    assert document.with_values({"profile.traits.humour": 0.1}).text == document.text.replace("0.75", "0.1")


@pytest.mark.parametrize(
    "content",
    [
        {"name": "app", "description": "A package."},
        {"identity": {"name": "service", "role": "admin"}},
        {"identity": {"name": "Bo", "age": 3}, "traits": {"curiosity": 1, "warmth": 1, "wit": 1}},
        {"name": "Wren", "personality": "dry", "identity": "keeper"},
        b'{"identity": ',
    ],
)
def test_other_json_is_not_recognised(content):
    assert recognised(content) is None


def test_a_broken_seed_is_recognised():
    assert recognised(encoded(SEED)[:-5]) == FORMAT


def test_the_brief_is_in_noemas_order():
    assert prompt(opened(SEED)).split("\n") == [
        "You go by Ida. Your role is guide.",
        "Ida reads maps.",
        "You care deeply about privacy.",
        "You give little weight to caution.",
        "You are high in humour.",
        "Your language is cy. Your register is formal. Your replies are balanced.",
        "By habit you cite uncertainty.",
        "Hums.",
    ]


def test_what_is_absent_counts_as_noema_counts_it():
    document = opened({"identity": {"name": "Ida"}})
    assert prompt(document) == "You go by Ida.\nYour register is casual. Your replies are concise."
    assert found(document) == [("missing-level", "warning")] * 2
    assert document.persona.tone == []
    assert document.persona.profile["values"]["evidence"] == 0.5


def test_a_new_file_gets_the_new_persona_defaults():
    new = Document(FORMAT, FORMAT.default_text())
    with pytest.raises(PersonaError, match="must have a name"):
        FORMAT.required(new.values)
    new = new.with_values({"name": "Ida Bell", "profile.values.privacy": 0.0})
    new = new.with_values(FORMAT.required(new.values))
    seed = json.loads(new.text)
    assert (seed["slug"], seed["display_name"], found(new)) == ("ida-bell", "Ida Bell", [])
    assert seed["personality"]["communication"] == {"formality": 0.5, "verbosity": 0.5, "language": "en"}
    assert [seed["personality"]["values"][key] for key in ("privacy", "evidence")] == [0, 0.8]


def test_a_save_clamps_numbers_and_drops_only_unknown_values_and_traits():
    document, steps = opened(BARE | {"traits": {"humour": 7, "wit": 1}, "mood": "calm"}).normalised()
    assert json.loads(document.text) == BARE | {"traits": {"humour": 1}, "mood": "calm"}
    assert steps == [
        "clamped profile.traits.humour from 7 to 1.0",
        "dropped the unknown profile.traits.wit (1)",
    ]


@pytest.mark.parametrize(
    ("change", "wanted"),
    [
        ({"identity": {"name": " "}}, ("no-name", "error")),
        ({"identity": {"name": "Ida", "age": 3}}, ("unknown-key", "error")),
        ({"behavior": {}}, ("unknown-key", "error")),
        ({"traits": {"humor": 0.5}}, ("misspelt-key", "warning")),
        ({"traits": {"humour": "0.5"}}, ("wrong-type", "error")),
        ({"traits": {"humour": -1}}, ("out-of-range", "warning")),
        ({"traits": {"humour": "very"}}, ("syntax", "error")),
        ({"traits": ["funny"]}, ("syntax", "error")),
        ({"free_text": "é" * 10_001}, ("bad-value", "error")),
    ],
)
def test_what_the_api_rejects_is_found(change, wanted):
    assert found(opened(SEED | {"personality": BARE | change})) == [wanted]


def test_a_misspelt_key_can_be_renamed():
    document = opened(encoded(BARE).replace(b"behaviour", b"behavior"))
    assert document.with_fixes([finding.fix for finding in check(document)]) == opened(BARE)


def test_in_prompt_is_right_for_each_text_field():
    for field in (field for field in EDITABLE if field.kind in (Kind.LINE, Kind.PROSE)):
        assert ("Zebra" in prompt(opened(BARE).with_values({field.name: "Zebra"}))) == field.in_prompt


@given(st.sampled_from([BARE, BODY, SEED, {}]), st.sampled_from(EDITABLE), st.data())
def test_any_value_reads_back_and_changes_no_other(shape, field, data):
    kinds = {Kind.LEVEL: st.integers(0, 100).map(lambda n: n / 100), Kind.SWITCH: st.booleans()}
    values = kinds.get(field.kind, st.text())
    change = {field.name: data.draw(values | st.none() if field.is_optional else values)}
    assert opened(opened(shape).with_values(change).data).values == opened(shape).values | change


NAMES = st.sampled_from([*BARE, *SEED, "name", "humour", "formality", "cite_uncertainty", "\ud800"])
JUNK = st.recursive(
    st.sampled_from([None, True, 2, "", "0,5", "yes", "\ud800", [], [1]]),
    lambda inner: st.dictionaries(NAMES, inner),
    max_leaves=6,
)


@given(st.dictionaries(NAMES, JUNK, max_size=3))
def test_any_shape_gives_a_result_or_an_error_with_a_place(junk):
    for content in (junk, BARE | junk, SEED | {"personality": BARE | junk}):
        assert recognised(content) in (FORMAT, None)
        if (document := opened(content)).error:
            assert document.error.line
        else:
            assert with_certain_fixes(document).normalised()[0].values == document.values
