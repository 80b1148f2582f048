"""A card's lorebook, macros and depth prompt: editing the entries, and what a chat brings in."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from persona_tui.edits.merge.by_field import merge
from persona_tui.formats.card.format import CardFormat
from persona_tui.formats.document import Document
from persona_tui.lint.checks import check
from persona_tui.model.errors import PersonaError
from persona_tui.render.conversation import Conversation
from persona_tui.render.conversion import imported

BOOK = "character_book"


def entry(content, *keys, **options):
    return {
        "keys": list(keys),
        "content": content,
        "enabled": True,
        "insertion_order": 1,
        "extensions": {},
    } | options


def card(*entries, book=None, **data):
    blank = json.loads(CardFormat().default_text())
    data = blank["data"] | {"name": "Wren"} | data
    if entries:
        data[BOOK] = {"entries": list(entries), "extensions": {}} | (book or {})
    return Document(CardFormat(), json.dumps(blank | {"data": data}, indent=2))


def sent(document, *messages):
    request = Conversation(messages).request(document, None)
    return [tuple(message.values()) for message in request.sent_messages()]


def entries_of(document):
    return json.loads(document.text)["data"][BOOK]["entries"]


@pytest.mark.parametrize(
    ("options", "messages", "is_sent"),
    [
        ({}, ["A Dragon!"], True),
        ({}, ["dragonfly"], False),
        ({}, ["dragon", "a", "b"], False),
        ({"extensions": {"scan_depth": 3}}, ["dragon", "a", "b"], True),
        ({"enabled": False}, ["dragon"], False),
        ({"constant": True}, ["hi"], True),
        ({"case_sensitive": True}, ["Dragon"], False),
        ({"selective": True, "secondary_keys": ["red"]}, ["dragon"], False),
        ({"selective": True, "secondary_keys": ["red"]}, ["red dragon"], True),
        (
            {"selective": True, "secondary_keys": ["red"], "extensions": {"selectiveLogic": 2}},
            ["dragon"],
            True,
        ),
        ({"keys": ["龍"]}, ["大きな龍だ"], True),
        ({"keys": ["/drag(on|ão)s?/i"]}, ["DRAGONS"], True),
        ({"keys": ["/(a+)+$/"]}, ["a" * 99 + "!"], False),
        ({"keys": [7, None], "insertion_order": "x", "extensions": []}, ["dragon"], False),
    ],
)
def test_when_an_entry_is_sent(options, messages, is_sent):
    assert ("LORE" in sent(card(entry("LORE", "dragon") | options), *messages)[0][1]) == is_sent


def test_lore_brings_in_other_lore_unless_the_book_says_not():
    entries = entry("It guards gold.", "dragon"), entry("GOLD", "gold")
    assert "GOLD" in sent(card(*entries), "dragon")[0][1]
    assert "GOLD" not in sent(card(*entries, book={"recursive_scanning": False}), "dragon")[0][1]


def test_each_text_is_sent_in_its_place():
    document = card(
        entry("Second.", "tea", insertion_order=2),
        entry("First.", "tea"),
        entry("Before.", "tea", position="before_char"),
        entry("Near.", "tea", extensions={"position": 4, "depth": 0, "role": 1}),
        system_prompt="Be {{char}}.{{// a note on {{user}} }}",
        description="Tall.{{newline}}{{random:wry,glum}}.",
        mes_example="<START>\n{{user}}: Hi\n{{char}}: Ho\n<START>\nNobody speaks.",
        first_mes="Come in, {{user}}.",
        post_history_instructions="Stay.",
        extensions={"depth_prompt": {"prompt": "Whisper.", "depth": 1, "role": "system"}},
    )
    assert sent(document, "Tea?") == [
        (
            "system",
            "Be Wren.\n\nBefore.\n\nTall.\nwry.\n\nFirst.\nSecond.\n\n"
            "[Example Chat]\nUser: Hi\nWren: Ho\n\n[Start a new Chat]",
        ),
        ("assistant", "Come in, User."),
        ("system", "Whisper."),
        ("user", "Tea?"),
        ("user", "Near."),
        ("system", "Stay."),
    ]
    assert [finding.rule for finding in check(document)] == ["cut-text"]


def test_editing_one_entry_changes_one_line():
    document = card(entry("One", "a", id=1, note=None), entry("Two", "b", id=2, extensions={"depth": 4}))
    first, second = document.values[BOOK]
    edited = document.with_values({BOOK: (first, second.replace("Two", "Zoë"))})
    assert edited.text == document.text.replace("Two", "Zoë")


@given(st.permutations(range(3)), st.integers(0, 3), st.text())
def test_entries_keep_their_own_options_through_any_edit(order, kept, text):
    entries = [
        entry("One", "a", id=1),
        entry("Two", "b", extensions={"depth": 4}),
        entry("Three", priority=None),
    ]
    wanted = [entries[index] | {"content": text} for index in order[:kept]]
    edited = card(*entries).with_values({BOOK: tuple(map(json.dumps, wanted))})
    assert entries_of(edited) == wanted


def test_a_first_entry_makes_a_complete_book():
    edited = card().with_values({BOOK: ('{"keys": ["a"], "content": "One"}',)})
    assert json.loads(edited.text)["data"][BOOK] == {
        "entries": [entry("One", "a", insertion_order=100)],
        "extensions": {},
    }
    with pytest.raises(PersonaError, match="Keys cannot hold"):
        card().with_values({BOOK: ('{"keys": "a"}',)})


def test_constant_lore_follows_its_entry_through_a_merge_and_an_import():
    base = card(entry("Old", constant=True))
    mine = base.with_values({BOOK: (base.values[BOOK][0].replace("Old", "New"),)})
    merged = merge(base, mine, base.with_values({"name": "Rook"}), lambda _: pytest.fail("no conflict"))
    assert (merged.values["name"], merged.values["lore_after"]) == ("Rook", "New")
    assert imported(mine, base).document.values == mine.values
