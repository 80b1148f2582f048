"""How Claude Code reads front matter, which is not quite how YAML does."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from persona_tui.formats.front_matter_keys import split_outside_parentheses
from persona_tui.model.errors import PersonaError, error_at
from persona_tui.model.one_pass import once_per_pass
from persona_tui.model.patterns import lazy_pattern
from persona_tui.syntax.yaml_tree import Node, parse

DASHES = "---"

_OPENER = lazy_pattern(r"---[ \t\r]*\n")
_KEY_LINE = lazy_pattern(r"^([A-Za-z_-]+:[ \t]+)([^\r\n]+)", re.MULTILINE)
_YAML_PUNCTUATION = lazy_pattern(r"[{}\[\]*&#!|>%@`]|: |\A,")
_LEADING_TABS = lazy_pattern(r"^\t+", re.MULTILINE)
_UNINDENTED_LINE = lazy_pattern(r"\n[^\s]")
# PyYAML stops at these within a line, and Claude Code's parser does not.
_AS_SPACES = str.maketrans(dict.fromkeys("\t\x85\u2028\u2029", " "))
# YAML 1.2, in which `yes`, `12:30` and a date are text.
_NULL = lazy_pattern(r"|~|null|Null|NULL")
_FALSE = lazy_pattern(r"false|False|FALSE")
_NUMBER_OR_TRUE = lazy_pattern(
    r"true|True|TRUE"
    r"|0o[0-7]+|0x[0-9a-fA-F]+"  # Octal and hexadecimal.
    r"|[-+]?(?:\.[0-9]+|[0-9]+\.?[0-9]*)(?:[eE][-+]?[0-9]+)?"  # Decimal.
    r"|[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN)"
)


class LoadedFile(NamedTuple):
    """A file as Claude Code sees it."""

    body: str
    keys: Mapping[str, object]
    """Texts, lists and maps. A null is None, and any other scalar is True or False."""
    end: int | None = None
    """The offset of the dashes that end the front matter, if it has any."""
    error: PersonaError | None = None
    """Why the front matter could not be read, which leaves no keys."""
    root: Node | None = None

    def text(self, key: str) -> str | None:
        value = self.keys.get(key)
        if isinstance(value, str):
            return value
        return None

    def names(self, key: str) -> tuple[str, ...] | None:
        """Return the items of a list of tools, or None if the key is absent."""
        if key not in self.keys:
            return None
        names: list[str] = []
        for item in as_list(self.keys[key]):
            if isinstance(item, str):
                names += split_outside_parentheses(item, ", ")
        return tuple(names)


@once_per_pass
@lru_cache(maxsize=8)
def load(text: str) -> LoadedFile:
    opener = _OPENER.match(text)
    # The front matter ends at the next three dashes, even in mid-line or inside quotes.
    end = text.find(DASHES, opener.end()) if opener else -1
    if end < 0:
        return LoadedFile(text.strip(), {})
    front_matter = text[:end]
    body = text[end + len(DASHES) :].strip()
    last_error = None
    for attempt in _attempts(front_matter):
        try:
            root = _parse(attempt)
        except PersonaError as error:
            last_error = error
            continue
        keys = _value_of(root)
        if not isinstance(keys, dict):
            keys = {}
        return LoadedFile(body, keys, end, root=root)
    return LoadedFile(body, {}, end, last_error)


def as_list(value: object) -> list[object]:
    """Claude Code accepts a single item wherever it accepts a list."""
    if isinstance(value, list):
        return value
    return [value]


def _attempts(front_matter: str) -> Iterator[str]:
    yield front_matter
    yield front_matter.translate(_AS_SPACES)
    yield _repaired(front_matter)


def _parse(text: str) -> Node | None:
    root = parse(text, allow_repeats=True, allow_odd_indent=True)
    if root is None:
        return None
    for node in root.walk():
        if node.style not in ("'", '"'):
            continue
        if line := _UNINDENTED_LINE.search(text, node.start, node.end):
            raise error_at(text, line.end() - 1, "a quoted text goes on at the margin", "indent this line")
    return root


def _repaired(text: str) -> str:
    """Return what Claude Code tries if the YAML is invalid: every value with punctuation in it is quoted."""
    indented = _LEADING_TABS.sub(lambda tabs: "  " * len(tabs[0]), text)
    return _KEY_LINE.sub(_with_quoted_value, indented).translate(_AS_SPACES)


def _with_quoted_value(line: re.Match[str]) -> str:
    key, value = line.groups()
    if not _YAML_PUNCTUATION.search(value) or _is_quoted_or_list(value):
        return line[0]
    escaped = value.replace("\\", "\\\\").replace('"', '\\"')
    return f'{key}"{escaped}"'


def _is_quoted_or_list(value: str) -> bool:
    if value[0] == value[-1] and value[0] in "'\"":
        return True
    if value[0] not in "'\"[":
        return False
    try:
        node = parse(value)
    except PersonaError:
        return False
    return node is not None and node.kind != "map"


def _value_of(node: Node | None) -> object:
    if node is None:
        return None
    if node.kind == "map":
        return {key.text: _value_of(value) for key, value in node.entries()}
    if node.kind == "list":
        return [_value_of(item) for item in node.items]
    if not node.is_plain or node.tag:
        return node.text
    if _NULL.fullmatch(node.text):
        return None
    if _FALSE.fullmatch(node.text):
        return False
    if _NUMBER_OR_TRUE.fullmatch(node.text):
        return True
    return node.text
