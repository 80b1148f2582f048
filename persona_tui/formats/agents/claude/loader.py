"""A file as Claude Code itself reads it, which is not quite as YAML. `make test-runtimes` checks it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from persona_tui.formats.syntax.front_matter_fields import split_outside_parentheses
from persona_tui.formats.syntax.yaml_tree import Node, parse
from persona_tui.formats.syntax.yaml_values import ScalarWriter
from persona_tui.model.errors import PersonaError, error_at

DASHES = "---"

_OPENER = re.compile(r"---[ \t\r]*\n")
_KEY_LINE = re.compile(r"^([A-Za-z_-]+:[ \t]+)([^\r\n]+)", re.MULTILINE)
_PUNCTUATION = re.compile(r"[{}\[\]*&#!|>%@`]|: |\A,")
_LEADING_TABS = re.compile(r"^\t+", re.MULTILINE)
_UNINDENTED_LINE = re.compile(r"\n[^\s]")
# PyYAML stops at these within a line, and Claude Code's parser does not.
_AS_SPACES = str.maketrans(dict.fromkeys("\t\x85\u2028\u2029", " "))
# YAML 1.2, in which `yes`, `12:30` and a date are text.
_NULL = re.compile(r"|~|null|Null|NULL")
_FALSE = re.compile(r"false|False|FALSE")
_NUMBER_OR_TRUE = re.compile(
    r"true|True|TRUE|0o[0-7]+|0x[0-9a-fA-F]+|[-+]?(?:\.[0-9]+|[0-9]+\.?[0-9]*)(?:[eE][-+]?[0-9]+)?"
    r"|[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN)"
)


@dataclass(frozen=True)
class Loaded:
    body: str
    keys: Mapping[str, object] = field(default_factory=dict)
    """Texts, lists and maps. A null is None, and any other scalar is True or False."""
    end: int | None = None
    """The offset of the dashes that end the front matter, if it has any."""
    error: PersonaError | None = None
    """Why the front matter could not be read, which leaves no keys."""

    def text(self, key: str) -> str | None:
        return value if isinstance(value := self.keys.get(key), str) else None

    def names(self, key: str) -> tuple[str, ...] | None:
        """Return the items of a list of tools, or None if the key is absent."""
        if key not in self.keys:
            return None
        items = value if isinstance(value := self.keys[key], list) else [value]
        texts = (item for item in items if isinstance(item, str))
        return tuple(name for text in texts for name in split_outside_parentheses(text, ", "))


@lru_cache(maxsize=8)
def load(text: str) -> Loaded:
    # The front matter ends at the next three dashes, even in mid-line or inside quotes.
    opener = _OPENER.match(text)
    if not opener or (end := text.find(DASHES, opener.end())) < 0:
        return Loaded(text.strip())
    body, front_matter = text[end + len(DASHES) :].strip(), text[:end]
    errors = []
    for attempt in (front_matter, front_matter.translate(_AS_SPACES), _repaired(front_matter)):
        try:
            keys = _value(_parse(attempt))
        except PersonaError as error:
            errors.append(error)
        else:
            return Loaded(body, keys if isinstance(keys, dict) else {}, end)
    return Loaded(body, {}, end, errors[-1])


def safely_quoted(scalars: ScalarWriter, text: str) -> str:
    """Return a text in double quotes, with no three dashes in a row. That way any text is read whole."""
    return re.sub("(?<=-)-(?=-)", r"\\x2d", scalars.double_quoted(text))


def _parse(text: str) -> Node | None:
    root = parse(text, allow_repeats=True)
    for node in root.walk() if root else ():
        if node.style in ("'", '"') and (line := _UNINDENTED_LINE.search(text, node.start, node.end)):
            raise error_at(text, line.end() - 1, "a quoted text goes on at the margin", "indent this line")
    return root


def _repaired(text: str) -> str:
    """Return what Claude Code tries if the YAML is invalid: every value with punctuation in it is quoted."""

    def quote(line: re.Match[str]) -> str:
        key, value = line.groups()
        if not _PUNCTUATION.search(value) or _is_quoted_or_list(value):
            return line[0]
        escaped = value.replace("\\", "\\\\").replace('"', '\\"')
        return f'{key}"{escaped}"'

    indented = _LEADING_TABS.sub(lambda tabs: "  " * len(tabs[0]), text)
    return _KEY_LINE.sub(quote, indented).translate(_AS_SPACES)


def _is_quoted_or_list(value: str) -> bool:
    if value[0] == value[-1] and value[0] in "'\"":
        return True
    try:
        node = parse(value) if value[0] in "'\"[" else None
    except PersonaError:
        return False
    return node is not None and node.kind != "map"


def _value(node: Node | None) -> object:
    if node is None:
        return None
    if node.kind == "map":
        return {key.text: _value(value) for key, value in node.entries()}
    if node.kind == "list":
        return [_value(item) for item in node.items]
    if not node.is_plain or node.tag:
        return node.text
    if _NULL.fullmatch(node.text):
        return None
    if _FALSE.fullmatch(node.text):
        return False
    return True if _NUMBER_OR_TRUE.fullmatch(node.text) else node.text
