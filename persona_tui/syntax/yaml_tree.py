"""Parsing YAML into nodes that know their positions. Scalars stay text."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Literal

import yaml

from persona_tui.model.errors import PersonaError, error_at, position
from persona_tui.model.limits import MAX_FILE_BYTES, MAX_NESTING, limit_error_at, nesting_error
from persona_tui.model.patches import Patch, line_end, line_start
from persona_tui.model.patterns import lazy_pattern
from persona_tui.syntax.pasting import ODD_SPACE, odd_space_error
from persona_tui.syntax.yaml_errors import explain_error

# An anchor or a tag, with the whitespace and comments after it.
_ANCHOR_OR_TAG = lazy_pattern(r"[&!]\S*(?:\s+#.*)*\s*")
_SURROGATE = lazy_pattern("[\ud800-\udfff]")
_COMMENT = lazy_pattern("#.*")
# Where libyaml counts positions differently from PyYAML's own parser, or accepts more.
_DIFFERS_IN_LIBYAML = lazy_pattern(
    r"[\t\r\x85\u2028\u2029\ufeff\ud800-\udfff]"  # Unusual whitespace, a byte order mark or a surrogate.
    r"|[\[{][^\[\]{}?:]{0,400}+[?:]"  # A colon or a question mark in brackets.
    r"|[|>][-+\d]*#"  # A comment that touches a block scalar's sign.
    r"|^%|(?<!\w)[!&?]"  # A directive, a tag, an anchor or an explicit key.
    r"|\\[uUx]",  # An escape by number.
    re.MULTILINE,
)
# In valid YAML an odd space may be prose. It counts only before a key or an item, or after a dash or a key.
_ODD_SPACE_BEFORE_ENTRY = rf"(?:- ++)*+(?={ODD_SPACE.pattern}[^\S\n]*+(?:-\s|[\w.-]++:(?!\S)))"
_STRUCTURAL_ODD_SPACE = lazy_pattern(
    rf"^ *+(?:{_ODD_SPACE_BEFORE_ENTRY}|-|[a-z_]++:)({ODD_SPACE.pattern})", re.MULTILINE
)


@dataclass(eq=False)
class Node:
    """A YAML value. `start` and `end` exclude its anchor, its tag and the comments after it."""

    kind: Literal["scalar", "list", "map"]
    start: int
    end: int
    text: str = ""
    style: str = ""
    """A scalar's quote or block indicator, or a flow collection's opening bracket. Otherwise empty."""
    tag: str | None = None
    items: list["Node"] = field(default_factory=list)
    pairs: list[tuple["Node", "Node"]] = field(default_factory=list)
    anchor: str | None = None
    is_alias: bool = False
    """An alias spans its `*name` and holds the content of its anchor."""
    size: int = 1
    """About how many characters it has with its aliases expanded."""
    depth: int = 0
    """How many levels of lists and maps it has."""

    @property
    def is_plain(self) -> bool:
        return self.kind == "scalar" and not self.style

    @property
    def is_block_scalar(self) -> bool:
        return self.style in ("|", ">")

    @property
    def is_blank(self) -> bool:
        return self.is_plain and not self.text

    @property
    def is_nothing(self) -> bool:
        """Whether it is null in a text field. `Null` and `NULL` do not count, as they may be words."""
        return self.is_plain and self.text in ("", "~", "null")

    @property
    def has_alias(self) -> bool:
        return any(node.is_alias for node in self.walk())

    def replaced_by(self, source: str) -> Patch:
        """Return a patch that replaces it. A blank value is right after its colon, so a space is added."""
        if self.is_blank:
            source = f" {source}"
        return Patch(self.start, self.end, source)

    def entries(self) -> list[tuple["Node", "Node"]]:
        """Return a map's keys and values, followed by those that it merges in with `<<`."""
        entries = []
        merged_maps = []
        for key, value in self.pairs:
            if _is_merge(key, value):
                merged_maps += value.items or [value]
            else:
                entries.append((key, value))
        present = {key.text for key, _ in entries}
        for merged_map in merged_maps:
            inherited = [(key, value) for key, value in merged_map.entries() if key.text not in present]
            present.update(key.text for key, _ in inherited)
            entries += inherited
        return entries

    def by_key(self) -> dict[str, "Node"]:
        return {key.text: value for key, value in self.entries()}

    def walk(self) -> Iterator["Node"]:
        """Yield this node and its descendants in text order, without following aliases."""
        yield self
        if self.is_alias:
            return
        for item in self.items:
            yield from item.walk()
        for key, value in self.pairs:
            yield from key.walk()
            yield from value.walk()

    def data(self) -> object:
        """Return the content as plain data, for comparing."""
        if self.kind == "scalar":
            return self.text
        if self.kind == "list":
            return [item.data() for item in self.items]
        return {key.text: value.data() for key, value in self.entries()}


def parse(text: str, *, allow_repeats: bool = False, allow_odd_indent: bool = False) -> Node | None:
    """Return the root of the text's only document, or None if there is none."""
    root = _parse(text, allow_repeats)
    if allow_odd_indent:
        return root
    if error := odd_indent_error(text, root):
        raise error
    return root


def odd_indent_error(text: str, root: Node | None) -> PersonaError | None:
    """Find a line indented with a no-break space or the like. Such YAML may be valid, but is misread."""
    if root is None or not ODD_SPACE.search(text, root.start, root.end):
        return None
    # Inside quotes or a block scalar, it is the user's text.
    plain_scalars = [node for node in root.walk() if node.is_plain]
    starts = [node.start for node in plain_scalars]
    for match in _STRUCTURAL_ODD_SPACE.finditer(text, line_start(text, root.start), line_end(text, root.end)):
        offset = match.start(1)
        index = bisect_right(starts, offset) - 1
        if index >= 0 and offset < plain_scalars[index].end:
            return odd_space_error(text, offset, "YAML")
    return None


def _parse(text: str, allow_repeats: bool) -> Node | None:
    refuse_nul(text)
    if yaml.__with_libyaml__ and not _DIFFERS_IN_LIBYAML.search(text):
        # libyaml is faster, but the parser below gives better errors.
        with suppress(yaml.YAMLError, ValueError, OverflowError):
            events = iter(yaml.CBaseLoader(text).get_event, None)
            return _Builder(text, events, allow_repeats).document()
    parser = _Parser(text)
    try:
        events = iter(parser.get_event, None)
        return _Builder(text, events, allow_repeats).document()
    except yaml.MarkedYAMLError as error:
        raise explain_error(text, error) from error
    except (ValueError, OverflowError) as error:
        raise error_at(text, parser.index, "this escape or number is out of range", "correct it") from error


def comments(text: str, node: Node, start: int = 0, end: int | None = None) -> Iterator[tuple[int, str]]:
    """Yield the offset and text of each comment in a range that contains no node but `node`."""
    for gap_start, gap_end in _gaps_between_scalars(text, node, start, end):
        for comment in _COMMENT.finditer(text, gap_start, gap_end):
            yield comment.start(), comment[0].rstrip()


def _gaps_between_scalars(text: str, node: Node, start: int, end: int | None) -> Iterator[tuple[int, int]]:
    """Yield the spans in which a `#` starts a comment. A block scalar's first line is one of them."""
    for scalar in node.walk():
        if scalar.kind != "scalar":
            continue
        if scalar.is_block_scalar and not scalar.is_alias:
            yield start, min(scalar.end, line_end(text, scalar.start))
        else:
            yield start, scalar.start
        start = scalar.end
    yield start, len(text) if end is None else end


def refuse_nul(text: str) -> None:
    if "\0" in text:
        raise error_at(text, text.index("\0"), "a NUL byte is not text", "remove it")


def repeated_key(text: str, first: Node, second: Node) -> Exception:
    first_line, _ = position(text, first.start)
    second_line, _ = position(text, second.start)
    problem = f"`{second.text}` is set twice, on lines {first_line} and {second_line}"
    return error_at(text, second.start, problem, "merge the two into one")


class _Parser(yaml.SafeLoader):
    def check_printable(self, data: str) -> None:
        """Let control characters through: they are the user's text, and `check` reports them."""


class _Builder:
    """Builds nodes from a parser's events."""

    def __init__(self, text: str, events: Iterator[yaml.Event], allow_repeats: bool) -> None:
        self.allow_repeats = allow_repeats
        self.text = text
        self.events = events
        self.anchors: dict[str | None, Node] = {}
        self.expanded_size = 0

    def document(self) -> Node | None:
        root = None
        for event in self.events:
            if not isinstance(event, yaml.NodeEvent):
                continue
            node = self._node(event, 0)
            if node.is_blank:
                continue
            if root:
                raise error_at(self.text, node.start, "a second document starts here", "remove its `---`")
            root = node
        return root

    def _node(self, event: yaml.NodeEvent, level: int) -> Node:
        start, end = _span(event)
        self._check_depth(level, start)
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event, level)
        while prefix := _ANCHOR_OR_TAG.match(self.text, start, end):
            start = prefix.end()
        if isinstance(event, yaml.ScalarEvent):
            node = self._scalar(event, start, end)
        else:
            node = self._collection(event, start, level)
        if event.anchor:
            node.anchor = event.anchor
            self.anchors[event.anchor] = node
        return node

    def _alias(self, event: yaml.AliasEvent, level: int) -> Node:
        start, end = _span(event)
        target = self.anchors.get(event.anchor)
        if target is None:
            problem = f"*{event.anchor} refers to no earlier anchor"
            raise error_at(self.text, start, problem, "put quotes around text that starts with `*`")
        self.expanded_size += target.size
        if self.expanded_size > MAX_FILE_BYTES:
            problem = "aliases expand past the limit of 1 MB"
            raise limit_error_at(self.text, start, problem, "use fewer of them")
        self._check_depth(level + target.depth, start)
        return replace(target, start=start, end=end, is_alias=True)

    def _scalar(self, event: yaml.ScalarEvent, start: int, end: int) -> Node:
        value = event.value
        if _SURROGATE.search(value):
            # JSON writes an emoji as two escapes, which PyYAML leaves apart.
            try:
                value = value.encode("utf-16", "surrogatepass").decode("utf-16")
            except UnicodeError as error:
                raise error_at(self.text, start, "an escape is half a character", "remove it") from error
        if event.style in ("|", ">"):
            end = self._block_end(start, end)
        return Node("scalar", start, end, value, event.style or "", event.tag, size=len(value) + 1)

    def _block_end(self, start: int, end: int) -> int:
        """Return the end of a block scalar's last line of text, before any blank lines."""
        last = start + len(self.text[start:end].rstrip(" \r\n"))
        while last < end and self.text[last] == " ":
            last += 1
        return last

    def _collection(self, event: yaml.NodeEvent, start: int, level: int) -> Node:
        assert isinstance(event, yaml.CollectionStartEvent)
        children: list[Node] = []
        for inner in self.events:
            if not isinstance(inner, yaml.NodeEvent):
                break
            children.append(self._node(inner, level + 1))
        closer_start, closer_end = _span(inner)
        # A pair in a flow list, as in `[a: b]`, is a flow map with no brackets.
        if event.flow_style and closer_start < closer_end:
            node = Node("list", start, closer_end, style=self.text[start], tag=event.tag)
        else:
            node = Node("list", start, children[-1].end, tag=event.tag)
        node.size = 1 + sum(child.size for child in children)
        node.depth = 1 + max((child.depth for child in children), default=0)
        if isinstance(event, yaml.SequenceStartEvent):
            node.items = children
        else:
            node.kind = "map"
            node.pairs = list(zip(children[::2], children[1::2], strict=True))
            if not self.allow_repeats:
                self._refuse_repeats(node)
        return node

    def _check_depth(self, depth: int, offset: int) -> None:
        if depth > MAX_NESTING:
            raise nesting_error(self.text, offset)

    def _refuse_repeats(self, node: Node) -> None:
        seen: dict[str, Node] = {}
        for key, _ in node.pairs:
            if key.kind != "scalar" or key.text == "<<":
                continue
            if key.text in seen:
                raise repeated_key(self.text, seen[key.text], key)
            seen[key.text] = key


def _is_merge(key: Node, value: Node) -> bool:
    return key.is_plain and key.text == "<<" and value.kind != "scalar"


def _span(event: yaml.Event) -> tuple[int, int]:
    assert event.start_mark and event.end_mark
    return event.start_mark.index, event.end_mark.index
