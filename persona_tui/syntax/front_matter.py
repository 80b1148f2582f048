"""Finding, parsing and splicing the front matter of a Markdown text, even where it is not valid YAML."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from persona_tui.model.encoding import Encoding
from persona_tui.model.errors import LimitError, PersonaError, error_at
from persona_tui.model.limits import limit_error_at
from persona_tui.model.patches import Patch, line_end, line_start, patched
from persona_tui.syntax.yaml_splice import Changes, splice
from persona_tui.syntax.yaml_tree import Node, comments, odd_indent_error, parse, refuse_nul

EMPTY = "---\n---\n"

_OPENER = re.compile(r"(?:[ \t\r]*+\n)*+(---)[ \t\r]*+\n")
_CLOSER = re.compile(r"^---(?=[ \t\r]*+$)", re.MULTILINE)
_LOOSE_CLOSER = re.compile("^---", re.MULTILINE)
_INDENTED_CLOSER = re.compile(r"(?<=\n[ \t])---|(?<=\n  )---")
_COMMENT_LINES = r"(?:[ \t\r]*+(?:#.*+)?\n)*+"
_KEY = r"""[ {]*+["']?[\w$@][\w.-]*+["']?[ \t]*+:"""
# A blank line after the dashes makes them a horizontal rule, unless a key in lower case comes next.
_KEYS = re.compile(
    rf"(?![ \t\r]*+\n){_COMMENT_LINES}(?:{_KEY}(?!//)|\Z)|{_COMMENT_LINES}(?=[a-z]){_KEY}\s|\s*+\Z"
)
_TOP_KEY = re.compile(r"""^["']?([\w-]++)["']?[ \t]*+:""", re.MULTILINE)
_MAX_KEYS = 500
_MULTILINE_KEY = "description"
_KNOWN_KEYS = {
    *("name", "tools", "disallowedTools", "model", "permissionMode", "maxTurns", "skills", "mcpServers"),
    *("hooks", "memory", "background", "isolation", "effort", "color", "keep-coding-instructions"),
    *("allowed-tools", "author", "category", "emoji", "tags", "version", "vibe"),
    *(
        "mode",
        "permission",
        "temperature",
        "top_p",
        "steps",
        "hidden",
        "disable",
        "readonly",
        "is_background",
    ),
    *("target", "handoffs", "mcp-servers", "user-invocable", "max_turns", "timeout_mins"),
}
_KEY_LINE = re.compile(r"^([^\W\d][\w.-]*+)[ \t]*+:(?!//)[ \t]*+", re.MULTILINE)
_BLOCK_SIGN = re.compile(r"\A[|>][-+]?[ \t]*\n")


class Dialect(Enum):
    STRICT = auto()
    """Front matter is required and must be valid YAML. Any line that starts with three dashes ends it."""
    USUAL = auto()
    """Front matter is expected, and ends in the same way, but need not be valid YAML."""
    RARE = auto()
    """As USUAL, but only a line of three dashes ends it. Dashes that are never closed are a rule."""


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
        """The top-level keys, found without parsing, so that invalid YAML has them too."""
        return set(_TOP_KEY.findall(self.text, self.start, self.end))

    @property
    def body_span(self) -> tuple[int, int]:
        after = self.end + len("---") if self.is_closed else self.end
        rest = self.text[after:]
        if not rest.strip():
            at = after + rest.find("\n") + 1 if self.is_closed else after
            return at, at
        first = len(self.text) - len(rest.lstrip())
        return max(after, line_start(self.text, first)), len(self.text.rstrip())

    @property
    def body(self) -> str:
        return self.text[slice(*self.body_span)]

    def with_body(self, body: str) -> str:
        start, end = self.body_span
        if body and self.is_closed and (start == end or self.text[start - 1] != "\n"):
            body = "\n" + body
        if body and start == end:
            body += "\n"
        if not body and start < end:
            # The line breaks that a first body is given go with it.
            if self.is_closed and self.text.endswith("\n\n", 0, start):
                start -= 1
            if self.text.startswith("\n", end):
                end += 1
        return patched(self.text, [Patch(start, end, body)])


@lru_cache(maxsize=8)
def find_layout(text: str, dialect: Dialect) -> Layout:
    if not (opener := _OPENER.match(text)):
        return Layout(text)
    closer = (_CLOSER if dialect is Dialect.RARE else _LOOSE_CLOSER).search(text, opener.end())
    if dialect is Dialect.USUAL and not closer:
        closer = _INDENTED_CLOSER.search(text, opener.end())
    end = closer.start() if closer else len(text)
    is_rule = dialect is not Dialect.STRICT and not _KEYS.match(text, opener.end(), end)
    if is_rule or (dialect is Dialect.RARE and not closer):
        return Layout(text)
    return Layout(text, opener.start(1), opener.end(), end, bool(closer))


def trimmed(body: str) -> str:
    """Return a body without its leading blank lines and trailing whitespace."""
    return Layout(body).body


class Section(NamedTuple):
    """Some whole lines of the front matter. Its nodes' offsets are into the whole text."""

    start: int
    end: int
    root: Node | None = None
    is_literal: bool = False
    """Whether it is one key whose value is not valid YAML, and is read literally."""


class Entry(NamedTuple):
    key: Node
    value: Node
    parent: Node


class FrontMatter:
    def __init__(self, text: str, dialect: Dialect) -> None:
        refuse_nul(text)
        self.text = text
        self.layout = layout = find_layout(text, dialect)
        if layout.opener is not None and not layout.is_closed:
            raise error_at(text, layout.opener, "this front matter is not closed", "end it with a `---` line")
        # The opening dashes start a YAML document, so the nodes' offsets are into the whole text.
        root = _parse_whole(text[: layout.end])
        self.error = root if isinstance(root, PersonaError) else None
        """Why it is not valid YAML."""
        if not isinstance(root, PersonaError):
            self.sections = [Section(0, layout.end, root)]
        elif dialect is Dialect.STRICT:
            raise root
        else:
            self.sections = list(_split_into_sections(text, layout.start, layout.end))
        roots = [section.root for section in self.sections if section.root]
        self.entries = {name: entry for root in roots for name, entry in entries_of(root).items()}

    def find(self, path: Sequence[str]) -> Entry | None:
        entry = self.entries.get(path[0])
        for name in path[1:]:
            entry = entries_of(entry.value).get(name) if entry else None
        return entry

    def odd_indent_errors(self) -> Iterator[PersonaError]:
        """Yield an error for each section that is indented with a no-break space or the like."""
        for section in self.sections:
            root = section.root
            if root and section.is_literal:
                root = Node("scalar", root.start, root.end)  # Its quotes are unknown, so all of it counts.
            if error := odd_indent_error(self.text, root):
                yield error

    def comments(self) -> Iterator[str]:
        """Yield its comments, and any lines that belong to no key."""
        for start, end, root, _ in self.sections:
            start = max(start, self.layout.start)
            if root:
                yield from (comment for _, comment in comments(self.text, root, start, end))
            else:
                yield from (line.strip() for line in re.findall(r"\S.*", self.text[start:end]))

    def spliced(self, changes: Changes, encoding: Encoding) -> str:
        """Return the whole text with these keys set."""
        if not self.error:
            return patched(self.text, [self.patch(self.sections[0], changes, encoding)])
        patches = []
        for section in self.sections:
            # If a key is repeated, only the last copy is set, but every copy is removed.
            in_section = {
                name: changes[name]
                for name in (entries_of(section.root) if section.root else {})
                if name in changes and (changes[name] is None or self.entries[name].parent is section.root)
            }
            if in_section:
                patches.append(self.patch(section, in_section, encoding))
        added = {name: change for name, change in changes.items() if name not in self.entries}
        last = Section(self.layout.end, self.layout.end)
        return patched(self.text, [*patches, self.patch(last, added, encoding)])

    def patch(self, section: Section, changes: Changes, encoding: Encoding) -> Patch:
        """Return a patch that sets keys in one section. A literal section becomes valid YAML."""
        text = "" if section.is_literal else self.text[section.start : section.end]
        root = section.root if text and not section.start else parse(text, allow_odd_indent=True)
        if not _is_emptied(root, changes):
            text = splice(text, root, changes, encoding)[0]
        elif root:
            start, end = line_start(text, root.start), line_end(text, root.end) + 1
            kept = "".join(f"{comment}\n" for _, comment in comments(text, root, start, end))
            text = text[:start] + kept + text[end:]
        return Patch(section.start, section.end, text)


def entries_of(node: Node) -> dict[str, Entry]:
    return {key.text: Entry(key, value, node) for key, value in node.entries()}


def _parse_keys(text: str) -> Node | PersonaError | None:
    """Parse a YAML map. Return a syntax error for the caller to recover from; raise one about a limit."""
    try:
        root = parse(text, allow_odd_indent=True)  # As in the runtimes. `check` reports it.
    except LimitError:
        raise
    except PersonaError as error:
        return error
    if root and root.kind != "map":
        return PersonaError("this front matter holds no keys", "write them as `name: Ada`", line=2)
    return root


# Detection parses the front matter, and reading then does so again. Nothing changes these nodes.
_parse_whole = lru_cache(maxsize=2)(_parse_keys)


def _split_into_sections(text: str, start: int, end: int) -> Iterator[Section]:
    keys = list(_section_keys(text, start, end))
    if len(keys) > _MAX_KEYS:
        problem = f"front matter that is not valid YAML is over the limit of {_MAX_KEYS} keys"
        raise limit_error_at(text, keys[_MAX_KEYS].start(), problem, "make it valid, or shorten it")
    edges = [*(key.start() for key in keys), end]
    yield Section(start, edges[0])
    for key, until in zip(keys, edges[1:], strict=True):
        root = _parse_keys(text[key.start() : until])
        if isinstance(root, Node):
            for node in root.walk():
                node.start += key.start()
                node.end += key.start()
            yield Section(key.start(), until, root)
        else:
            literal = _literal_section(text, key, until)
            yield literal
            yield Section(literal.end, until)


def _section_keys(text: str, start: int, end: int) -> Iterator[re.Match[str]]:
    """Yield the keys that start a section. A description goes on, over `user: "..."`, until a known key."""
    seen: set[str] = set()
    current = ""
    for key in _KEY_LINE.finditer(text, start, end):
        ends_description = key[1] == _MULTILINE_KEY or (key[1] in _KNOWN_KEYS and key[1] not in seen)
        if current != _MULTILINE_KEY or ends_description:
            current = key[1]
            seen.add(current)
            yield key


def _literal_section(text: str, key: re.Match[str], until: int) -> Section:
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


def _is_emptied(node: Node | None, changes: Changes) -> bool:
    inner = node.by_key() if node else {}
    return inner.keys() <= changes.keys() and all(
        _is_emptied(inner.get(name), change) if isinstance(change, Mapping) else change is None
        for name, change in changes.items()
    )
