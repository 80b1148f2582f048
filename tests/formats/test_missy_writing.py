import pytest
import yaml

from tests.support import document


@pytest.mark.parametrize(
    "value", ["no", "42", "18:00", "a: b", "#1", "{{user}}", "🦉", "", " x ", "1e3", "=", "<<"]
)
@pytest.mark.parametrize(
    "text", ["name: Ada\ntone:\n- a\n", "name: 'A'\ntone: [a]", '{"name": "A", "tone": ["a"]}']
)
def test_any_reader_gets_the_same_strings_back(text, value):
    edited = document(text).with_values({"name": value, "tone": ("a", value), "boundaries": (value,)})
    assert yaml.safe_load(edited.text) == {"name": value, "tone": ["a", value], "boundaries": [value]}


@pytest.mark.parametrize(
    ("before", "changes", "after"),
    [
        ("name: 小雨  # keep\ntone: [a]\n", {"tone": ("b",)}, "name: 小雨  # keep\ntone: [b]\n"),
        ("name:   'Ada'  # c\n", {"name": "O'Neil"}, "name:   'O''Neil'  # c\n"),
        ('tone: ["a",  "b"]\n', {"tone": ("a", "b", "c")}, 'tone: ["a",  "b",  "c"]\n'),
        ("tone:\n- a  # 1\n# 2\n- b\n", {"tone": ("b", "a")}, "tone:\n# 2\n- b\n- a  # 1\n"),
        ("tone:\n  - a  # 1\n  - b\n", {"tone": ("x", "b")}, "tone:\n  - x  # 1\n  - b\n"),
        ("tone:\n  - a  # 1\n  - b\n", {"tone": ("b",)}, "tone:\n  # 1\n  - b\n"),
        ("tone:  # c\nname: A\n", {"tone": ("a",)}, "tone:  # c\n  - a\nname: A\n"),
        ("Tone: a, b\n", {"tone": ("a", "c")}, "Tone: [a, c]\n"),
        ("name: one two\n  three four\n", {"name": "one 2 three four"}, "name: one 2\n  three four\n"),
        (
            "name: >  # c\n    a b\n    c d\n\n# e\n",
            {"name": "a b c x\n"},
            "name: >  # c\n    a b\n    c x\n\n# e\n",
        ),
        ("name: Ada\n", {"name": "two\nlines"}, "name: |-\n  two\n  lines\n"),
        ("---\ntone:\n- a\n...\n", {"boundaries": ("b",)}, "---\ntone:\n- a\nboundaries:\n- b\n...\n"),
        ("name: |\n  Ada", {"version": 2}, "version: 2\nname: |\n  Ada"),
    ],
)
def test_the_layout_stays(before, changes, after):
    assert document(before).with_values(changes).text == after
