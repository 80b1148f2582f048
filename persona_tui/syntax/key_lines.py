"""Finding the line of a nested key in JSON, YAML, TOML or front matter."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress

from persona_tui.model.errors import PersonaError
from persona_tui.model.patches import LineNumbers
from persona_tui.model.patterns import lazy_pattern
from persona_tui.syntax import json_tree, yaml_tree
from persona_tui.syntax.json_tree import Keys
from persona_tui.syntax.jsonc import as_plain_json

FRONT_MATTER = lazy_pattern(r"\s*---[^\n]*\n.*?(?=^---)", re.DOTALL | re.MULTILINE)
_TOML_PART = r"""(?:[\w-]+|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')"""
_TOML_KEY = rf"{_TOML_PART}(?:[ \t]*\.[ \t]*{_TOML_PART})*"
_TOML_TOKEN = lazy_pattern(
    rf"^[ \t]*(?:\[\[?[ \t]*(?P<table>{_TOML_KEY})[ \t]*\]|(?P<key>{_TOML_KEY})[ \t]*=)"
    r"|(?P<quotes>\"\"\"|''')(?s:.*?)(?P=quotes)",
    re.MULTILINE,
)


def key_lines(text: str, language: str) -> dict[Keys, int]:
    """Return the line of each key by its path. A list's keys are its indexes. A broken text has none."""
    lines = LineNumbers(text)
    with suppress(PersonaError, tomllib.TOMLDecodeError):
        return {path: lines.at(offset) for path, offset in _keys(text, language)}
    return {}


def _keys(text: str, language: str) -> Iterator[tuple[Keys, int]]:
    if language == "toml":
        yield from _toml_keys(text)
    elif language == "json":
        yield from _json_keys(json_tree.parse(as_plain_json(text)), ())
    else:
        if language != "yaml":
            front_matter = FRONT_MATTER.match(text)
            text = front_matter[0] if front_matter else ""
        root = yaml_tree.parse(text, allow_repeats=True, allow_odd_indent=True)
        if root:
            yield from _yaml_keys(root, ())


def _json_keys(node: json_tree.Node, path: Keys) -> Iterator[tuple[Keys, int]]:
    # Of a repeated key, only the last copy has the value that the tree holds.
    members = node.entries or {str(index): member for index, member in enumerate(node.members)}
    for name, member in members.items():
        yield (*path, name), member.start
        yield from _json_keys(member.node, (*path, name))


def _yaml_keys(node: yaml_tree.Node, path: Keys) -> Iterator[tuple[Keys, int]]:
    if node.is_alias:
        return
    for index, item in enumerate(node.items):
        yield (*path, str(index)), item.start
        yield from _yaml_keys(item, (*path, str(index)))
    for key, value in node.pairs:
        yield (*path, key.text), key.start
        yield from _yaml_keys(value, (*path, key.text))


def _toml_keys(text: str) -> Iterator[tuple[Keys, int]]:
    """The parser gives no positions. The keys inside an inline table are left out."""
    table: Keys = ()
    seen = set()
    for token in _TOML_TOKEN.finditer(text):
        if token["table"]:
            table = _toml_path(token["table"])
            path = table
        elif token["key"]:
            path = table + _toml_path(token["key"])
        else:
            continue  # A string of several lines, which may look like keys.
        for length in range(1, len(path) + 1):
            if path[:length] not in seen:
                seen.add(path[:length])
                yield path[:length], token.start()


def _toml_path(dotted_key: str) -> Keys:
    path = []
    value = tomllib.loads(f"{dotted_key} = 0")
    while isinstance(value, dict):
        name, value = value.popitem()
        path.append(name)
    return tuple(path)
