"""Each syntax raises LimitError past a limit, and reads what is just within it."""

import io
import zipfile

import pytest

from persona_tui.formats.card.charx import unwrap_charx
from persona_tui.model.errors import LimitError
from persona_tui.store.reader import PersonaReader
from persona_tui.syntax import json_tree, toml_table, yaml_tree
from scripts.bench.limits import TOML_PAST_LIMITS
from tests.store.samples import write


@pytest.mark.parametrize("name", [name for name in TOML_PAST_LIMITS if name != "over 1 MB"])
def test_toml_past_a_limit(name):
    with pytest.raises(LimitError) as raised:
        toml_table.parse(f'name = "a"\n{TOML_PAST_LIMITS[name]}')
    assert raised.value.line >= 2


def test_toml_nesting_adds_up_over_headers_keys_and_brackets():
    key = ".".join("a" * 30)
    with pytest.raises(LimitError):
        toml_table.parse(f"[{key}]\n{key} = {'[' * 30}{']' * 30}")


@pytest.mark.parametrize("quote", ['"', "'", '"""', "'''"])
def test_toml_text_and_comments_may_hold_anything(quote):
    text = "[{." * 200 + "9" * 5_000
    assert toml_table.parse(f"# {text}\na = {quote}{text}{quote}") == {"a": text}


@pytest.mark.parametrize(
    "string", ['"\\""', '"\\\\"', "'\\'", '"""a""""', "'''a'''''", '"""\\""""', '"#"', '""']
)
def test_no_toml_string_hides_what_follows_it(string):
    assert list(toml_table.parse(f"a = [{string}, 1]")) == ["a"]
    with pytest.raises(LimitError, match="digits"):
        toml_table.parse(f"a = [{string}, {'9' * 5_000}]")


@pytest.mark.parametrize(
    ("parse", "frame"),
    [(toml_table.parse, "a = {}"), (yaml_tree.parse, "a: {}"), (json_tree.parse, '{{"a": {}}}')],
)
def test_nesting_in_each_syntax(parse, frame):
    assert parse(frame.format("[" * 63 + "]" * 63))
    with pytest.raises(LimitError, match="limit of 64"):
        parse(frame.format("[" * 200 + "]" * 200))


def test_commas_in_json_text_are_not_values():
    text = "," * 1_100_000
    assert json_tree.parse(f'["{text}"]').value == [text]


def test_an_archive_gives_back_its_card():
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_STORED) as archive:
        archive.writestr("card.json", "{}")
        archive.writestr("assets/a.txt", "after the card")
    assert unwrap_charx(output.getvalue()) == b"{}"


def test_loading_keeps_the_class_of_the_error(tmp_path):
    path = write(tmp_path, {"persona.yaml": "name: Ada\ntone: " + "[" * 200})
    with pytest.raises(LimitError) as raised:
        PersonaReader(path).load()
    assert (raised.value.path, raised.value.line) == (path, 2)
