"""Finding, parsing and splicing the front matter of a Markdown text, even where it is not valid YAML."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from persona_tui.formats.syntax.yaml_splice import Changes, splice
from persona_tui.formats.syntax.yaml_tree import Node, comments, parse
from persona_tui.formats.text import Encoding, Patch, line_end, line_start, patched
from persona_tui.model.errors import PersonaError, error_at

EMPTY = "---\n---\n"

_OPENER = re.compile(r"(?:[ \t\r]*+\n)*+(---)[ \t\r]*+\n")
_CLOSER = re.compile(r"^---(?=[ \t\r]*+$)", re.MULTILINE)
_LOOSE_CLOSER = re.compile("^---", re.MULTILINE)
_NOTES = r"(?:[ \t\r]*+(?:#.*+)?\n)*+"
_KEY = r"""[ {]*+["']?[\w$@][\w.-]*+["']?[ \t]*+:"""
# A blank line after the dashes makes them a rule, unless a key in lower case comes next.
_KEYS = re.compile(rf"(?![ \t\r]*+\n){_NOTES}(?:{_KEY}(?!//)|\Z)|{_NOTES}(?=[a-z]){_KEY}\s|\s*+\Z")
_TOP_KEY = re.compile(r"""^["']?([\w-]++)["']?[ \t]*+:""", re.MULTILINE)


class Dialect(Enum):
    STRICT = auto()
    """It is always there and is real YAML. Any line that starts with three dashes ends it."""
    USUAL = auto()
    """It should be there, but need not be valid YAML."""
    RARE = auto()
    """The same, but dashes that are never closed are only a rule."""


@dataclass(frozen=True)
class Layout:
    text: str
    opener: int | None = None
    """Where the opening dashes are, if there is front matter."""
    start: int = 0
    end: int = 0
    """`start` and `end` span the lines between the dashes."""
    is_closed: bool = False

    @property
    def top_keys(self) -> set[str]:
        """A cheap guess that holds for broken YAML too."""
        return set(_TOP_KEY.findall(self.text, self.start, self.end))

    @property
    def body_span(self) -> tuple[int, int]:
        after = self.end + len("---") if self.is_closed else self.end
        rest = self.text[after:]
        if not rest.strip():
            return (at := after + rest.find("\n") + 1 if self.is_closed else after), at
        first = len(self.text) - len(rest.lstrip())
        return max(after, line_start(self.text, first)), len(self.text.rstrip())

    @property
    def body(self) -> str:
        return self.text[slice(*self.body_span)]

    def with_body(self, body: str) -> str:
        start, end = self.body_span
        if body and self.is_closed and (start == end or self.text[start - 1] != "\n"):
            body = "\n" + body
        if body and start == end and not self.text[end:].endswith("\n"):
            body += "\n"
        return patched(self.text, [Patch(start, end, body)])


def lay_out(text: str, dialect: Dialect) -> Layout:
    if not (opener := _OPENER.match(text)):
        return Layout(text)
    closer = (_LOOSE_CLOSER if dialect is Dialect.STRICT else _CLOSER).search(text, opener.end())
    end = closer.start() if closer else len(text)
    is_rule = dialect is not Dialect.STRICT and not _KEYS.match(text, opener.end(), end)
    if is_rule or (dialect is Dialect.RARE and not closer):
        return Layout(text)
    return Layout(text, opener.start(1), opener.end(), end, bool(closer))


def trimmed(body: str) -> str:
    """Without the blank lines before it and the whitespace after it."""
    return Layout(body).body


_MAX_KEYS = 500
_RUNS_ON = "description"
_KNOWN_KEYS = {
    *("name", "tools", "disallowedTools", "model", "permissionMode", "maxTurns", "skills", "mcpServers"),
    *("hooks", "memory", "background", "isolation", "effort", "color", "keep-coding-instructions"),
    *("allowed-tools", "author", "category", "emoji", "tags", "version", "vibe"),
}
_KEY_LINE = re.compile(r"^([^\W\d][\w.-]*+)[ \t]*+:(?!//)[ \t]*+", re.MULTILINE)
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
    for key in _KEY_LINE.finditer(text, start, end):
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


class Entry(NamedTuple):
    key: Node
    value: Node
    parent: Node


class Head:
    def __init__(self, text: str, dialect: Dialect) -> None:
        if "\0" in text:
            raise error_at(text, text.index("\0"), "a NUL byte is not text", "remove it")
        self.text = text
        self.layout = layout = lay_out(text, dialect)
        if layout.opener is not None and not layout.is_closed:
            raise error_at(text, layout.opener, "this front matter is not closed", "end it with a `---` line")
        # The opening dashes start a YAML document, so every place is one in the whole text.
        root = parse_keys(text[: layout.end])
        self.fault = root if isinstance(root, PersonaError) else None
        """Why it is not valid YAML."""
        if not isinstance(root, PersonaError):
            self.sections = [Section(0, layout.end, root)]
        elif dialect is Dialect.STRICT:
            raise root
        else:
            self.sections = list(sections_in(text, layout.start, layout.end))
        roots = [section.root for section in self.sections if section.root]
        self.entries = {name: entry for root in roots for name, entry in entries_of(root).items()}

    def find(self, path: Sequence[str]) -> Entry | None:
        entry = self.entries.get(path[0])
        for name in path[1:]:
            entry = entries_of(entry.value).get(name) if entry else None
        return entry

    def notes(self) -> Iterator[str]:
        """Its comments, and any lines that belong to no key."""
        for start, end, root, _ in self.sections:
            start = max(start, self.layout.start)
            if root:
                yield from (note for _, note in comments(self.text, root, start, end))
            else:
                yield from (line.strip() for line in re.findall(r"\S.*", self.text[start:end]))

    def spliced(self, changes: Changes, encoding: Encoding) -> str:
        """The whole text with these keys set."""
        if not self.fault:
            return patched(self.text, [self.patch(self.sections[0], changes, encoding)])
        patches = []
        for section in self.sections:
            # Of a key that is written twice the last counts, so that is set, but all are removed.
            own = {
                name: changes[name]
                for name in (entries_of(section.root) if section.root else {})
                if name in changes and (changes[name] is None or self.entries[name].parent is section.root)
            }
            if own:
                patches.append(self.patch(section, own, encoding))
        added = {name: change for name, change in changes.items() if name not in self.entries}
        last = Section(self.layout.end, self.layout.end)
        return patched(self.text, [*patches, self.patch(last, added, encoding)])

    def patch(self, section: Section, changes: Changes, encoding: Encoding) -> Patch:
        """A section afresh. One that was not valid YAML becomes so."""
        text = "" if section.is_literal else self.text[section.start : section.end]
        root = section.root if text and not section.start else parse(text)
        if not _is_emptied(root, changes):
            text = splice(text, root, changes, encoding)[0]
        elif root:
            start, end = line_start(text, root.start), line_end(text, root.end) + 1
            notes = "".join(f"{note}\n" for _, note in comments(text, root, start, end))
            text = text[:start] + notes + text[end:]
        return Patch(section.start, section.end, text)


def entries_of(node: Node) -> dict[str, Entry]:
    return {key.text: Entry(key, value, node) for key, value in node.entries()}


def _is_emptied(node: Node | None, changes: Changes) -> bool:
    inner = {key.text: value for key, value in node.entries()} if node else {}
    return inner.keys() <= changes.keys() and all(
        _is_emptied(inner.get(name), change) if isinstance(change, Mapping) else change is None
        for name, change in changes.items()
    )
