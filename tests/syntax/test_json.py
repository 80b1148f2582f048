import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from persona_tui.model.encoding import Encoding
from persona_tui.model.errors import PersonaError
from persona_tui.syntax.json_splice import splice
from persona_tui.syntax.json_tree import parse

KEYS = st.sampled_from(["a", "b", "c", "é", 'q"', "k:,"])
LEAVES = st.text(max_size=8) | st.booleans() | st.sampled_from([0.25, 0.5]) | st.lists(st.text(max_size=4))
OBJECTS = st.dictionaries(
    KEYS, st.recursive(LEAVES, lambda inner: st.dictionaries(KEYS, inner), max_leaves=6)
)
LAYOUTS = st.sampled_from([{}, {"indent": 2}, {"indent": "\t"}, {"separators": (",", ":")}])


def spliced(text, changes, encoding=None):
    return splice(parse(text), changes, encoding or Encoding())


def merged(old, changes):
    new = dict(old) if isinstance(old, dict) else {}
    for key, value in changes.items():
        new[key] = merged(new.get(key), value) if isinstance(value, dict) else value
    return new


@given(OBJECTS, LAYOUTS)
def test_every_span_holds_its_value(data, layout):
    nodes = [parse(f" {json.dumps(data, **layout)}\n")]
    for node in nodes:
        assert json.loads(node.source) == node.value
        nodes += [member.node for member in node.members]


@given(OBJECTS, OBJECTS, LAYOUTS, st.booleans())
def test_a_splice_gives_what_the_files_own_writer_would(data, changes, layout, escapes):
    def dumped(value):
        return json.dumps({"first": "ü", **value}, ensure_ascii=escapes, **layout).replace("\\u007f", "\x7f")

    assert spliced(dumped(data), changes).replace("\\u007f", "\x7f") == dumped(merged(data, changes))


@given(OBJECTS, st.sets(KEYS), LAYOUTS)
def test_removing_keys_leaves_the_rest(data, gone, layout):
    kept = {key: value for key, value in data.items() if key not in gone}
    assert spliced(json.dumps(data, **layout), dict.fromkeys(gone)) == json.dumps(kept, **layout)


@pytest.mark.parametrize(
    ("text", "changes", "wanted"),
    [
        ('{ "a" : 1e0 ,  "b" : "x" }', {"b": "y"}, '{ "a" : 1e0 ,  "b" : "y" }'),
        ('{"a": 0.50, "b": 0.75}', {"b": 0.8}, '{"a": 0.50, "b": 0.80}'),
        ('{"a": 1.0, "b": 0.7}', {"b": 0.0, "a": 0.25}, '{"a": 0.25, "b": 0.0}'),
        ('{"a": 0.7}', {"a": 1.0}, '{"a": 1}'),
        (r'{"a": "\u003Cb\/"}', {"a": "<c/"}, r'{"a": "\u003Cc\/"}'),
        (r'{"a": ["\u0078", "y"]}', {"a": ["z", "x"]}, r'{"a": ["z", "\u0078"]}'),
        ('{\n  "a": ["x"]\n}', {"a": ["x", "y"]}, '{\n  "a": ["x", "y"]\n}'),
        ('{\r\n "a": 1\n}', {"b": True}, '{\r\n "a": 1,\r\n "b": true\n}'),
        ('{"a": 1, "a": 2}', {"a": "x"}, '{"a": 1, "a": "x"}'),
        ('{"a": 1, "b": 0, "a": 2}', {"a": None}, '{"b": 0}'),
        ('{"a": null}', {"a": {"b": None}, "c": {"d": None}}, '{"a": null}'),
    ],
)
def test_the_files_style_is_followed(text, changes, wanted):
    assert spliced(text, changes) == wanted


def test_what_the_encoding_lacks_is_escaped():
    assert spliced('{"a": "é"}', {"a": "é雨"}, Encoding("cp1252")) == '{"a": "é\\u96e8"}'


@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        ("", (1, 1), "empty"),
        ('{\n "a": 1,\n}', (2, 8), "comma"),
        ('{"a": [1,]}', (1, 9), "comma"),
        ('{\n // note\n "a": 1}', (2, 2), "comments"),
        ("{'a': 1}", (1, 2), "quote"),
        ('{"a": "x\ny"}', (1, 9), "line break"),
        ('{"a": "C:\\dir"}', (1, 10), "backslash"),
        ('{"a": 1\n "b": 2}', (2, 2), "comma"),
        ('{"a": {"b": 1}\n', (1, 15), "ends too early"),
        ('{"a": "NaN", "b": NaN}', (1, 19), "NaN is not JSON"),
        ("{} {}", (1, 4), "after the end"),
        ("[" * 65 + "]" * 65, (1, 65), "limit of 64"),
        pytest.param("[" * 100_000, (1, 65), "limit of 64", id="very deep"),
    ],
)
def test_an_error_names_the_place_and_the_hint(text, place, words):
    with pytest.raises(PersonaError, match=words) as caught:
        parse(text)
    assert (caught.value.line, caught.value.column) == place
    assert caught.value.hint


def test_the_deepest_nesting_and_a_very_long_number_are_read():
    assert parse("[" * 64 + "]" * 64).end == 128
    assert parse(f'{{"a": {"9" * 5000}}}').find(["a"]).node.as_text == "9" * 5000


@given(st.lists(st.sampled_from([*'{}[]",: \n\\-1e/', '"a"', '"a":', "null", "NaN", "\\ud800"])).map("".join))
def test_any_text_is_read_as_the_standard_reads_it_or_refused(text):
    try:
        root = parse(text)
    except PersonaError as error:
        assert error.line and error.hint
    else:
        assert root.value == json.loads(text, parse_int=float)
