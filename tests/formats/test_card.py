import codecs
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
from persona_tui.model.field_names import editable_field
from persona_tui.render.prompt import system_prompt
from tests.support import ROOT, recognised_as

V1 = {
    "name": "Wren",
    "description": "{{char}} keeps a\u00a0lighthouse.\r\nShe likes <USER>.",
    "personality": "dry",
    "scenario": "A storm.",
    "first_mes": "Come in, {{User}}.",
    "mes_example": "<START>\n<bot>: Tea?",
}
OLDER = {"char_name": "Wren", "char_persona": "A keeper.", "char_greeting": "Hello."}
LORE = [
    {"content": "@@depth 2\nThe lamp is old.", "constant": True, "position": "before_char"},
    {"content": "Second.", "constant": True, "insertion_order": 2},
    {"content": "First.", "constant": True, "insertion_order": 1, "position": "after_char"},
    {"content": "Off.", "constant": True, "enabled": False},
    {"content": "Keyed.", "keys": ["gull"]},
]
DATA = V1 | {"creator_notes": "Mine.", "tags": ["sea"], "character_book": {"entries": LORE}}
V2 = {"spec": "chara_card_v2", "spec_version": "2.0", "data": DATA}
V3 = {"spec": "chara_card_v3", "spec_version": "3.0", "data": DATA | {"modification_date": 1700000000}}
MIRRORED = V1 | {"creatorcomment": "Mine.", "tags": ["sea"], "fav": False} | V2
CARDS = [OLDER, V1, V2, V3, MIRRORED]


def probe(content, name="wren.json"):
    data = content if isinstance(content, bytes | None) else json.dumps(content, indent=2).encode()
    return FileProbe(PurePath("/cards", name), data)


def opened(content):
    return Document.from_bytes(recognised_as("card", probe(content)), probe(content).content)


def prompt(document):
    return system_prompt(document).text


def rules(document):
    return {finding.rule for finding in check(document)}


def editable(document):
    fields = [field for field in document.format.fields if field.editable]
    return [field for field in fields if not field.members]


def test_each_version_has_just_its_own_fields():
    assert [len(editable(opened(card))) for card in CARDS] == [5, 6, 14, 16, 14]
    assert opened(V2).format == opened(MIRRORED).format != opened(V3).format
    assert editable_field(opened(V1).format.fields, "description").name == "identity_description"
    assert editable_field(opened(OLDER).format.fields, "char_greeting").name == "first_mes"
    assert opened(OLDER).persona.identity_description == "A keeper."
    assert opened(V2).persona.boundaries == []


@pytest.mark.parametrize(
    "content",
    [
        {"name": "app", "description": "A package.", "scripts": {"scenario": "run"}},
        {"name": "test", "description": "A test plan.", "scenario": "login"},
        {"properties": {"spec": {"const": "chara_card_v2"}, "first_mes": {"type": "string"}}},
        [V2],
        b'{"name": "app", "description": "broken",}',
        b"\xff\xd8\xff\xe0 a photo",
        None,
    ],
)
def test_other_files_are_not_cards(content):
    assert recognised_as("card", probe(content)) is None


@pytest.mark.parametrize("card", CARDS)
def test_a_broken_card_is_recognised_so_that_its_error_is_seen(card):
    broken = opened(probe(card).content[:-1])
    assert broken.format == opened(card).format
    assert "ends too early" in broken.error.problem


def test_an_edit_updates_the_mirrors_that_exist_and_nothing_else():
    changes = {"name": "Rook", "creator_notes": "Ours.", "tags": ("air",), "creator": "Me"}
    wanted = MIRRORED | {"name": "Rook", "creatorcomment": "Ours.", "tags": ["air"], "data": DATA | changes}
    assert opened(MIRRORED).with_values(changes).data == probe(wanted).content


def test_data_wins_over_a_mirror_which_fills_in_only_where_data_lacks_the_key():
    document = opened(V2 | {"name": "Stale", "creator": "Root"})
    assert (document.values["name"], document.values["creator"]) == ("Wren", "Root")
    assert "stale-mirror" in rules(document)


@given(st.sampled_from(CARDS), st.data())
def test_any_text_in_any_field_reads_back_and_changes_no_other(card, data):
    document = opened(card)
    field = data.draw(st.sampled_from(editable(document)))
    value = data.draw(st.lists(st.text()).map(tuple) if field.is_list else st.text())
    edited = opened(document.with_values({field.name: value}).data)
    assert edited.values == document.values | {field.name: value}
    assert edited.parsed.extras() == document.parsed.extras()


def test_a_revision_of_another_version_still_reads():
    earlier = Document.from_bytes(opened(V3).format, probe(V1).content)
    assert json.loads(earlier.with_values({"name": "Rook"}).text) == V1 | {"name": "Rook"}
    with pytest.raises(PersonaError, match="system_prompt cannot be set"):
        earlier.with_values({"system_prompt": "Be brief."})
    assert Document.from_bytes(opened(V1).format, probe(V3).content).values == opened(V1).values


def test_the_preview_is_in_order_with_placeholders_filled():
    changes = {
        "system_prompt": "Be <char>.",
        "post_history_instructions": "{{original}} Stay.",
        "name": "W\\1",
        "nickname": "Unused",
    }
    book = {"entries": [{"enabled": True} | entry for entry in LORE]}
    card = V3 | {"data": DATA | {"character_book": book}}
    assert prompt(opened(card).with_values(changes)).split("\n\n") == [
        "Be W\\1.",
        "The lamp is old.",
        "W\\1 keeps a\u00a0lighthouse.\nShe likes User.",
        "dry",
        "A storm.",
        "First.\nSecond.",
        "[Example Chat]\nW\\1: Tea?",
        "[Start a new Chat]",
        "W\\1: Come in, User.",
        "Stay.",
    ]


@pytest.mark.parametrize("card", CARDS)
def test_a_new_card_is_complete_and_in_prompt_is_right_for_each_field(card):
    card_format = opened(card).format
    new = Document(card_format, card_format.default_text()).with_values({"name": "Wren"})
    assert (check(new), new.parsed.extras(), opened(new.data).format) == ([], {}, card_format)
    assert len(card_format.caveat) <= 110
    for field in editable(new):
        edited = new.with_values({field.name: ("Zebra",) if field.is_list else "Wren: Zebra"})
        assert ("Zebra" in prompt(edited)) == field.in_prompt
        assert len(field.label) <= 15 and len(field.help) <= 90


def test_a_new_file_is_v2():
    new = json.loads(detect.named("card", probe(None)).default_text())
    assert (new["spec"], new["spec_version"], new["data"]["extensions"]) == ("chara_card_v2", "2.0", {})
    assert len(new["data"]) == 14


def test_odd_values_read_as_typed_and_are_fixed():
    odd = {"tags": "a, b", "character_version": 1.5, "scenario": None, "alternate_greetings": "Hi, you."}
    document = opened(codecs.BOM_UTF8 + probe(V2 | {"data": DATA | odd}).content)
    assert [document.values[name] for name in odd] == [("a", "b"), "1.5", "", ("Hi, you.",)]
    assert rules(document) == {"wrong-type", "missing-key", "encoding", "lore-not-enabled"}
    assert (rules(with_certain_fixes(document)), with_certain_fixes(document).values) == (
        {"lore-not-enabled"},
        document.values,
    )


def test_half_a_character_and_a_repeated_key_are_reported_and_kept():
    document = opened(rb'{"name": "A", "first_mes": "Hi \ud83d", "name": "B", "\udc00": 1}')
    assert (document.values["name"], document.values["first_mes"]) == ("B", "Hi \ufffd")
    assert {"duplicate-key", "broken-character"} <= rules(document)
    assert list(document.parsed.extras()) == ["\ufffd:"]
    assert document.with_values({"name": "C"}).text == document.text.replace("B", "C")


JUNK = st.recursive(
    st.sampled_from([None, True, 1, "", "x", "\ud800", "chara_card_v2", "chara_card_v3"]),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["entries", *LORE[1]]), inner)
    ),
    max_leaves=4,
)
SCRAMBLES = st.dictionaries(st.sampled_from([*DATA, *V2, *OLDER, "nickname"]), JUNK, max_size=3)


@given(SCRAMBLES, SCRAMBLES)
def test_any_shape_gives_a_result_or_an_error_with_a_place(outer, inner):
    found = probe(V3 | {"data": DATA | inner} | outer)
    document = Document.from_bytes(recognised_as("card", found) or detect.named("card", found), found.content)
    if document.error:
        assert document.error.line
    else:
        assert with_certain_fixes(document).values["name"] == document.values["name"]
        assert document.with_values({"name": "Zebra"}).values == document.values | {"name": "Zebra"}
        assert "\ud800" not in prompt(document)


@pytest.mark.parametrize("encoding", ["plain", "bom", "crlf", "utf-16"])
def test_public_cards(encoding):
    paths = sorted((ROOT.parent / "shared/corpus/card-json").rglob("*.json"))
    if not paths:
        pytest.skip("the public corpus is not beside this checkout")
    for path in paths:
        text = path.read_text(encoding="utf-8").replace('"description":', '"é": 1, "description":')
        text = text.replace("\n", "\r\n") if encoding == "crlf" else text
        data = text.encode({"bom": "utf-8-sig", "utf-16": "utf-16"}.get(encoding, "utf-8"))
        document = opened(data)
        assert (document.data, document.values) == (data, opened(path.read_bytes()).values)
        for field in editable(document):
            change = {field.name: ("Zoë\r\n雨",) if field.is_list else "Zoë\r\n雨"}
            edited = opened(document.with_values(change).data)
            assert (edited.values, edited.encoding) == (document.values | change, document.encoding)
            if field.name in document.parsed.spans and not field.is_list:
                assert edited.with_values(document.values).data == data
