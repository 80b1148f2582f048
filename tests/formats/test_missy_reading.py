"""Files as people write them."""

import pytest
import yaml

from persona_tui import PersonaError
from persona_tui.lint.checks import check
from persona_tui.lint.fixes import with_certain_fixes
from tests.support import ADA, document

ACCENTED = ADA.replace("Ada keeps", "Ada’s café keeps")
FORMS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "mixed": lambda text: text.replace("\n", "\r\n", 7).encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be without a mark": lambda text: text.encode("utf-16-be"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "no final newline": lambda text: (text + "# end").encode(),
}
LOOSE = [
    ("name: No", "name", "No"),
    ("name: 2049", "name", "2049"),
    ("name:", "name", ""),
    ("tone:\n- on\n- 18:00\n- 2025-01-01", "tone", ("on", "18:00", "2025-01-01")),
    ("boundaries:\n- Refunds: never promise them", "boundaries", ("Refunds: never promise them",)),
    ("boundaries:\n- Note: one\n    two  # why\n- [pause]", "boundaries", ("Note: one two", "[pause]")),
    ("boundaries: Never lie, cheat or steal", "boundaries", ("Never lie, cheat or steal",)),
    ("tone: warm, direct", "tone", ("warm", "direct")),
    ("tone:", "tone", ()),
    ("tone: null  # none", "tone", ()),
    ("tone:\n- warm\n-\n", "tone", ("warm",)),
    ("Tone: [dry]", "tone", ("dry",)),
    ("Tone: no, yes", "tone", ("no", "yes")),
    ("personality-traits: [calm]", "personality_traits", ("calm",)),
    ('version: "3"', "version", 3),
    ("name: a\x1bb", "name", "a\x1bb"),
]


@pytest.mark.parametrize("encoding", FORMS)
def test_each_form_reads_as_the_clean_file_and_saves_in_that_form(encoding):
    read = document(FORMS[encoding](ACCENTED))
    assert read.values == document(ACCENTED).values
    edited = read.with_values({"tone": ("dry",), "boundaries": ("Never reveal credentials", "Ask")})
    assert edited.data == FORMS[encoding](
        ACCENTED.replace("warm, direct", "dry").replace(" before deleting", "")
    )
    unreadable = encoding.startswith(("utf-16", "windows"))
    assert ("encoding" in [finding.rule for finding in check(read)]) is unreadable
    if read.encoding.is_guessed:
        assert with_certain_fixes(read) == read
        read = read.converted_from("cp1252")
    assert yaml.safe_load(with_certain_fixes(read).data.decode()) == yaml.safe_load(ACCENTED)


def test_windows_1252_holds_an_emoji_as_an_escape():
    edited = document("name: é\n".encode("cp1252")).with_values({"name": "é🦉"})
    assert yaml.safe_load(edited.data.decode("cp1252")) == {"name": "é🦉"}


@pytest.mark.parametrize(("text", "field", "value"), LOOSE)
def test_loose_values_read_as_typed_are_reported_and_have_a_fix(text, field, value):
    read = document(text)
    assert read.values[field] == value
    assert any("Missy would" in finding.message for finding in check(read))
    fixed = with_certain_fixes(read)
    if "null" in text or "[pause]" in text:
        fixed = fixed.with_fixes([finding.fix for finding in check(fixed)])
    assert yaml.safe_load(fixed.text) == {field: list(value) if isinstance(value, tuple) else value}
    assert check(fixed) == [] and fixed.text.count("#") == text.count("#")


@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        ("name: Ada\ntone: [warm\nboundaries: []", (2, 7), "close it with `]`"),
        ("tone:\n\t- warm", (2, 1), "use spaces"),
        ("boundaries:\n- {{user}} is right", (2, 3), "quotes"),
        ("boundaries: []\nname: Ada\nboundaries: []", (3, 1), "on lines 1 and 3"),
        ("tone: []\nTone: []", (2, 1), "on lines 1 and 2"),
        ('name: "Ada\ntone: []', (1, 7), "quote is not closed"),
        ("name: Ada: the helper", (1, 10), "quotes"),
        ("name: Ada\n<<<<<<< HEAD\ntone: []", (2, 1), "merge conflict"),
        ("name: Ada\ntone:warm\nversion: 1", (2, 5), "a space must follow"),
        ("tone:\n- *very* dry", (2, 3), "quotes"),
        ("name: [a, b]", (1, 7), "name must be text"),
        ("tone:\n  a: b", (2, 3), "tone must be a list"),
        ("version: three", (1, 10), "whole number"),
        ("name: A\n---\nname: B", (3, 1), "second document"),
        ("```yaml\nname: Ada\n```", (1, 1), "Markdown fence"),
        ("name:\xa0Ada\ntone: []", (1, 6), "no-break space"),
        ("boundaries:\n* Never lie", (2, 1), "starts with a dash"),
        ("- a", (1, 1), "not a persona"),
        ("# nothing\n", (1, 1), "empty"),
        ("name: café ".encode("utf-8-sig") + b"\xff", (1, 12), "UTF-8"),
        ("x: " + "[" * 100_000, (1, 68), "limit of 64"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_broken_file_names_the_place_and_the_hint(text, place, words):
    error = document(text).error
    assert (error.line, error.column) == place and words in error.message and error.hint


@pytest.mark.parametrize("use", ["[{}]", "{{<<: [{}]}}"])
def test_aliases_may_not_expand_past_the_limit(use):
    levels = [f"a{n}: &a{n} " + use.format(", ".join([f"*a{n - 1}"] * 9)) for n in range(1, 12)]
    assert "limit of 1 MB" in document("\n".join(["a0: &a0 {k: v}", *levels])).error.problem


def test_no_tag_builds_an_object():
    read = document("name: !!python/name:os.system x\nowner: !!python/object/apply:os.getcwd []")
    assert read.values["name"] == "x"
    assert "wrong-type" in [finding.rule for finding in check(read)]


def test_anchors_aliases_and_merge_keys_are_read():
    text = "base: &b {name: Ada, tone: [dry]}\n<<: *b\npersonality_traits: &t [calm]\nboundaries: *t\n"
    read = document(text)
    assert (read.values["name"], read.values["tone"], read.values["boundaries"]) == (
        "Ada",
        ("dry",),
        ("calm",),
    )
    edited = read.with_values({"name": "Bob", "boundaries": ("x",)})
    assert yaml.safe_load(edited.text) == yaml.safe_load(text) | {"name": "Bob", "boundaries": ["x"]}
    with pytest.raises(PersonaError, match=r"3:1: personality_traits cannot be changed.*an alias"):
        read.with_values({"personality_traits": ("x",)})


@pytest.mark.parametrize("value", ["", "null", "~"])
def test_a_name_with_no_value_is_reported_as_that(value):
    [finding] = [one for one in check(document(f"name: {value}\n")) if one.rule == "wrong-type"]
    assert "name has no value; give it one" in finding.message
