"""Splitting front matter into sections that can be parsed.

Valid YAML is one section. Otherwise each key is a section, so that one bad value does not hide the others.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from persona_tui.model.errors import LimitError, PersonaError
from persona_tui.model.limits import limit_error_at
from persona_tui.model.patterns import lazy_pattern
from persona_tui.syntax.yaml_tree import Node, parse

_MAX_KEYS = 500
_MULTILINE_KEY = "description"
# The keys that end a description. Any other line that looks like a key is part of it.
_KNOWN_KEYS = frozenset(
    {"name", "tools", "disallowedTools", "model", "permissionMode", "maxTurns", "skills", "mcpServers"}
    | {"hooks", "memory", "background", "isolation", "effort", "color", "keep-coding-instructions"}
    | {"allowed-tools", "author", "category", "emoji", "tags", "version", "vibe"}
    | {
        "mode",
        "permission",
        "temperature",
        "top_p",
        "steps",
        "hidden",
        "disable",
        "readonly",
        "is_background",
    }
    | {"target", "handoffs", "mcp-servers", "user-invocable", "max_turns", "timeout_mins"}
    | {"globs", "alwaysApply", "applyTo", "paths", "argument-hint", "disable-model-invocation", "subtask"}
    | {"when_to_use", "disallowed-tools", "license", "compatibility", "metadata"}
)
_KEY_LINE = lazy_pattern(r"^(?P<name>[^\W\d][\w.-]*+)[ \t]*+:(?!//)[ \t]*+", re.MULTILINE)
_BLOCK_SIGN = lazy_pattern(r"\A[|>][-+]?[ \t]*\n")


class YamlSection(NamedTuple):
    """Some whole lines of the front matter. Its nodes' offsets are into the whole text."""

    start: int
    end: int
    root: Node | None = None
    is_literal: bool = False
    """Whether it is one key whose value is not valid YAML, and is read literally."""


def parse_keys(text: str) -> Node | PersonaError | None:
    """Parse a YAML map. Return a syntax error, for the caller to recover from, but raise a LimitError."""
    try:
        root = parse(text, allow_odd_indent=True)  # As in the runtimes. `check` reports it.
    except LimitError:
        raise
    except PersonaError as error:
        return error
    if root and root.kind != "map":
        return PersonaError("this front matter holds no keys", "write them as `name: Ada`", line=2)
    return root


def split_into_sections(text: str, start: int, end: int) -> Iterator[YamlSection]:
    """Yield a section for each key of front matter that is not valid YAML, and for the lines between them."""
    keys = list(_section_keys(text, start, end))
    if len(keys) > _MAX_KEYS:
        problem = f"front matter that is not valid YAML is over the limit of {_MAX_KEYS} keys"
        raise limit_error_at(text, keys[_MAX_KEYS].start(), problem, "make it valid, or shorten it")
    boundaries = [key.start() for key in keys] + [end]
    yield YamlSection(start, boundaries[0])
    for key, section_end in zip(keys, boundaries[1:], strict=True):
        root = parse_keys(text[key.start() : section_end])
        if isinstance(root, Node):
            for node in root.walk():
                node.start += key.start()
                node.end += key.start()
            yield YamlSection(key.start(), section_end, root)
        else:
            literal = _literal_section(text, key, section_end)
            yield literal
            yield YamlSection(literal.end, section_end)


def _section_keys(text: str, start: int, end: int) -> Iterator[re.Match[str]]:
    """Yield the keys that start a section. A line such as `user: "..."` in a description does not."""
    seen: set[str] = set()
    is_in_description = False
    for key in _KEY_LINE.finditer(text, start, end):
        name = key["name"]
        ends_description = name == _MULTILINE_KEY or (name in _KNOWN_KEYS and name not in seen)
        if is_in_description and not ends_description:
            continue
        is_in_description = name == _MULTILINE_KEY
        seen.add(name)
        yield key


def _literal_section(text: str, key: re.Match[str], end: int) -> YamlSection:
    """Read a value as it is typed. The comments and blank lines below it are left out."""
    lines = text[key.end() : end].split("\n")
    while len(lines) > 1 and (lines[-1].startswith("#") or not lines[-1].strip()):
        lines.pop()
    source = "\n".join(lines)
    content = _BLOCK_SIGN.sub("", source.replace("\r\n", "\n")).strip()
    is_quoted = len(content) > 1 and content[0] == content[-1] and content[0] in "\"'"
    if is_quoted:
        content = content[1:-1]
    key_node = Node("scalar", key.start("name"), key.end("name"), key["name"])
    # The style keeps the text from being taken for a number or a null.
    value_node = Node("scalar", key.end(), key.end() + len(source.rstrip()), content, style='"')
    root = Node("map", key.start(), value_node.end, pairs=[(key_node, value_node)])
    return YamlSection(key.start(), key.end() + len(source) + 1, root, is_literal=True)
