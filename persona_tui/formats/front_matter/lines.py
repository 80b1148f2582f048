"""Front matter that is not valid YAML, cut into sections that each are, or else are taken as typed."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from persona_tui.formats.yaml_text.tree import Node, parse
from persona_tui.model.errors import PersonaError, error_at

_MAX_KEYS = 500
_RUNS_ON = "description"
_KNOWN_KEYS = {
    *("name", "tools", "disallowedTools", "model", "permissionMode", "maxTurns", "skills", "mcpServers"),
    *("hooks", "memory", "background", "isolation", "effort", "color", "keep-coding-instructions"),
    *("allowed-tools", "author", "category", "emoji", "tags", "version", "vibe"),
}
_KEY = re.compile(r"^([^\W\d][\w.-]*+)[ \t]*+:(?!//)[ \t]*+", re.MULTILINE)
_BLOCK_SIGN = re.compile(r"\A[|>][-+]?[ \t]*\n")


class Section(NamedTuple):
    """Whole lines. Its nodes are placed in the whole text."""

    start: int
    end: int
    root: Node | None = None
    is_literal: bool = False
    """Whether it is one key whose value is not YAML."""


def parse_keys(text: str) -> Node | PersonaError | None:
    """A fault is returned, for the caller to read round it. One that passes a limit is raised."""
    try:
        root = parse(text)
    except PersonaError as error:
        if "the limit of" in error.problem:
            raise
        return error
    if root and root.kind != "map":
        return PersonaError("this front matter holds no keys", "write them as `name: Ada`", line=2)
    return root


def sections_in(text: str, start: int, end: int) -> Iterator[Section]:
    keys = list(_opening_keys(text, start, end))
    if len(keys) > _MAX_KEYS:
        problem = f"front matter that is not valid YAML is over the limit of {_MAX_KEYS} keys"
        raise error_at(text, keys[_MAX_KEYS].start(), problem, "make it valid, or shorten it")
    edges = [*(key.start() for key in keys), end]
    yield Section(start, edges[0])
    for key, until in zip(keys, edges[1:], strict=True):
        root = parse_keys(text[key.start() : until])
        if isinstance(root, Node):
            for node in root.walk():
                node.start += key.start()
                node.end += key.start()
            yield Section(key.start(), until, root)
        else:
            literal = _literal(text, key, until)
            yield literal
            yield Section(literal.end, until)


def _opening_keys(text: str, start: int, end: int) -> Iterator[re.Match[str]]:
    """A description runs on over lines such as `user: "..."`, as far as the next known key."""
    seen: set[str] = set()
    current = ""
    for key in _KEY.finditer(text, start, end):
        if current != _RUNS_ON or (key[1] in _KNOWN_KEYS and key[1] not in seen):
            seen.add(current := key[1])
            yield key


def _literal(text: str, key: re.Match[str], until: int) -> Section:
    lines = text[key.end() : until].split("\n")
    while len(lines) > 1 and (lines[-1].startswith("#") or not lines[-1].strip()):
        lines.pop()
    written = "\n".join(lines)
    words = _BLOCK_SIGN.sub("", written.replace("\r\n", "\n")).strip()
    if len(words) > 1 and words[0] == words[-1] and words[0] in "\"'":
        words = words[1:-1]
    # The style keeps the text from being taken for a number or a null.
    value = Node("scalar", key.end(), key.end() + len(written.rstrip()), words, style='"')
    root = Node("map", key.start(), value.end, pairs=[(Node("scalar", *key.span(1), key[1]), value)])
    return Section(key.start(), key.end() + len(written) + 1, root, is_literal=True)
