import codecs

import pytest
from hypothesis import strategies as st

from persona_tui.formats.document import Document
from persona_tui.formats.front_matter_fields import ParsedFrontMatter
from persona_tui.formats.front_matter_keys import Style, custom_key
from persona_tui.model.encoding import Encoding
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import PROSE, Kind
from persona_tui.render.prompt import system_prompt
from persona_tui.syntax.front_matter_layout import trimmed
from tests.support import ROOT

FORMS = [
    lambda data: data,
    lambda data: codecs.BOM_UTF8 + data.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n") + "Ação".encode(),
]
AWKWARD = ["---", "\n---\n", "\n", "a: b", "no", "18:00", " #x", ", ", "(", '"', "é", "\\n", "tools: x", " "]
TEXTS = st.lists(
    st.sampled_from(AWKWARD) | st.text(st.characters(min_codepoint=1, codec="utf-8"), max_size=4)
)
TEXTS = TEXTS.map(lambda pieces: "".join(pieces[:5]))
KEYS = [
    custom_key("name", "", Kind.LINE, ""),
    custom_key("description", "", Kind.PROSE, ""),
    custom_key("tools", "", Kind.WORDS, "", style=Style.COMMAS),
]
RUN_ON = """\
---
name: scout
description: Use it when: lost.\\n<example>
user: "Where am I?"
name: not a key
</example>
# checked
tools: Read, Agent(a, b)
shade: deep: blue
---

Find the way.
"""


def corpus(*kinds):
    folder = ROOT.parent / "shared/corpus"
    if not folder.is_dir():
        pytest.skip("the public corpus is not beside this checkout")
    return sorted(path for kind in kinds for path in (folder / kind).rglob("*.md"))


def values_for(fields):
    def value(field):
        if field.name == PROSE:
            return TEXTS.map(lambda text: trimmed(text.replace("\r", "").replace("\ufeff", "")))
        return st.none() | {
            Kind.LEVEL: st.floats(0, 1),
            Kind.SWITCH: st.booleans(),
            Kind.CHOICE: st.sampled_from(field.choices or [""]),
        }.get(field.kind, st.lists(TEXTS, max_size=3).map(tuple) if field.is_list else TEXTS)

    pairs = st.one_of([st.tuples(st.just(field.name), value(field)) for field in fields])
    return st.lists(pairs, max_size=3).map(dict)


def assert_each_edit_is_alone(format, data):
    before = Document.from_bytes(format, data)
    assert before.data == data
    for field in format.fields:
        old = before.values[field.name]
        new = {Kind.LEVEL: 0.33, Kind.SWITCH: not old, Kind.CHOICE: "local-only"}.get(field.kind, "Zoë: 1")
        new = "Zoë" if field.name in ("name", "capabilities.toolset", "disallowedTools") else new
        new = (*(old or ()), new) if field.is_list else new
        after = Document.from_bytes(format, before.with_values({field.name: new}).data)
        assert after.values == {**before.values, field.name: new}
        assert after.encoding.bom == before.encoding.bom
        assert after.encoding.newline == before.encoding.newline or field.name == PROSE
        start, end = before.parsed.spans.get(field.name, (0, 0))
        lines = iter(after.text.split("\n"))
        above, below = before.text[:start].split("\n")[:-1], before.text[end:].split("\n")[1:]
        assert all(line in lines for line in above + below)
        if isinstance(new, str | tuple):
            assert ("Zoë" in system_prompt(after).text) == field.in_prompt


def read(text):
    return ParsedFrontMatter(text, Encoding(), KEYS)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("---\nname: a\n---\n\n\n  Old\n\n", "---\nname: a\n---\n\n\nNew\n\n"),
        ("---\r\nname: a\n---\r\nOld\r\n", "---\r\nname: a\n---\r\nNew\r\n"),
        ("---\nname: a\n---\n", "---\nname: a\n---\n\nNew\n"),
        ("---\nname: a\n---", "---\nname: a\n---\nNew\n"),
        ("\nOld", "\nNew"),
        ("", "New\n"),
    ],
)
def test_the_space_around_the_body_stays(text, expected):
    assert read(text).write({PROSE: "\nNew \n"}).text == expected


@pytest.mark.parametrize(
    "text",
    [
        "# Title\n\n---\nname: a\n---",
        "---\nJust prose: really.\n---\nMore",
        "---\n\n# Title\n\nNote: be kind\n\n---\nMore",
        "---\nRole: never closed",
    ],
)
def test_rules_are_not_front_matter(text):
    assert read(text).values[PROSE] == text
    assert read(text).write({"name": "b"}).text == f"---\nname: b\n---\n\n{text}"


def test_a_body_can_look_like_front_matter_and_a_value_like_its_end():
    body = "---\nname: a\n---\nText"
    assert read(read("Old\n").write({PROSE: body}).text).values[PROSE] == body
    written = read("---\nname: a\n---\nText").write({"description": "one\n---\ntwo"})
    assert (written.values["description"], written.values[PROSE]) == ("one\n---\ntwo", "Text")


def test_the_last_key_can_go_and_leaves_its_comment():
    assert read("---\nname: a # mine\n---\nText").write({"name": None}).text == "---\n# mine\n---\nText"


def test_a_description_continues_to_the_next_known_key():
    parsed = read(RUN_ON)
    assert parsed.values == {
        "name": "scout",
        "description": 'Use it when: lost.\\n<example>\nuser: "Where am I?"\nname: not a key\n</example>',
        "tools": ("Read", "Agent(a, b)"),
        PROSE: "Find the way.",
    }
    assert set(parsed.extras()) == {"# checked", "shade:"}


def test_an_edit_leaves_the_other_invalid_lines_alone():
    assert read(RUN_ON).write({"tools": ("Grep",)}).text == RUN_ON.replace("Read, Agent(a, b)", "Grep")
    assert read(RUN_ON).write({"description": "a: b"}).text == (
        '---\nname: scout\ndescription: "a: b"\n' + RUN_ON[RUN_ON.index("# checked") :]
    )


def test_the_last_of_a_repeated_key_counts():
    parsed = read("---\nname: a\nname: b\n---\n")
    assert parsed.write({"name": "c"}).text == "---\nname: a\nname: c\n---\n"
    assert parsed.write({"name": None}).text == "---\n---\n"


def test_a_removal_that_would_run_two_values_together_is_refused():
    with pytest.raises(PersonaError, match="description would not read back"):
        read(RUN_ON).write({"tools": None})


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("---\na: " + "[" * 99 + "\n---\n", "limit"),
        ("---\n" + "a: 1\n" * 501 + "---\n", "limit"),
        ("a\0", "NUL"),
    ],
)
def test_refusals(text, words):
    with pytest.raises(PersonaError, match=words):
        read(text)
