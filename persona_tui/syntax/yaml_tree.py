"""Parsing YAML into nodes with positions, and explaining its errors. Scalars stay text."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Literal

import yaml

from persona_tui.model.errors import PersonaError, error_at
from persona_tui.model.limits import MAX_FILE_BYTES, MAX_NESTING, limit_error_at, nesting_error
from persona_tui.model.patches import Patch, line_end, line_start
from persona_tui.syntax.pasting import ODD_SPACE, odd_space_error

_PROPERTY = re.compile(r"[&!]\S*(?:\s+#.*)*\s*")
_SURROGATE = re.compile("[\ud800-\udfff]")
# Where libyaml counts positions differently from PyYAML's own parser, or accepts more.
_READ_DIFFERENTLY = re.compile(
    r"[\t\r\x85\u2028\u2029\ufeff\ud800-\udfff]|[\[{][^\[\]{}?:]{0,400}+[?:]"
    r"|[|>][-+\d]*#|^%|(?<!\w)[!&?]|\\[uUx]",
    re.MULTILINE,
)
_COMMENT = re.compile("#.*")
_ODD = ODD_SPACE.pattern
_ODD_INDENT = re.compile(rf"^ *+(?:- ++)*+(?:-|[\w-]++:)?({_ODD})", re.MULTILINE)
# In valid YAML it may be prose, so it counts only before a key or an item, or after a dash or a key.
_ODD_STRUCTURE = re.compile(
    rf"^ *+(?:(?:- ++)*+(?={_ODD}[^\S\n]*+(?:-\s|[\w.-]++:(?!\S)))|-|[a-z_]++:)({_ODD})", re.MULTILINE
)
_QUOTE_IT = "put quotes around the whole text"
_LEAD = r"\s*(?:- +|[\w -]+: +)"
# A pattern, a problem and a hint, tried in order on the line with the error. Group 1 gives the column.
_LINE_ERRORS = (
    (r" *(\t)", "a tab cannot indent YAML", "use spaces"),
    (r"(<{7}|={7}|>{7})", "a merge conflict is unresolved", "keep one side and delete the markers"),
    (r" *([*•]) ", "an item of a list starts with a dash", "write `- ` in its place"),
    (r"(```|~~~)", "a Markdown fence is not YAML", "delete both fence lines"),
    (_LEAD + r"(\{\{|\{.*\} *[^\s#]|\[.*\] *[^\s#])", "text cannot start with a bracket", _QUOTE_IT),
    (_LEAD + r"([@`%*]|[>|] *[^\s#\d+-])", "text cannot start with this sign", _QUOTE_IT),
    (_LEAD + r"(\"[^\"]*\" *[^\s#]|'[^']*' *[^\s#])", "text goes on after its closing quote", _QUOTE_IT),
    (r"[\w-]+(:)[^\s]", "a space must follow the colon", "add one"),
    (r" *(-)[^\s-]", "a space must follow the dash", "add one"),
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
    depth: int = 0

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
        return Patch(self.start, self.end, f" {source}" if self.is_blank else source)

    def entries(self) -> list[tuple["Node", "Node"]]:
        """Return a map's keys and values, followed by those that it merges in with `<<`."""
        found = [pair for pair in self.pairs if not _is_merge(*pair)]
        seen = {key.text for key, _ in found}
        for key, value in self.pairs:
            if not _is_merge(key, value):
                continue
            for source in value.items or [value]:
                merged = [pair for pair in source.entries() if pair[0].text not in seen]
                seen.update(name.text for name, _ in merged)
                found += merged
        return found

    def by_key(self) -> dict[str, "Node"]:
        return {key.text: value for key, value in self.entries()}

    def walk(self) -> Iterator["Node"]:
        """Yield this node and its descendants in text order, without following aliases."""
        yield self
        if not self.is_alias:
            for child in self.items or [node for pair in self.pairs for node in pair]:
                yield from child.walk()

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
    if not allow_odd_indent and (error := odd_indent_error(text, root)):
        raise error
    return root


def odd_indent_error(text: str, root: Node | None) -> PersonaError | None:
    """Find a line indented with a no-break space or the like. That can be valid YAML, but never as meant."""
    if root is None or not ODD_SPACE.search(text, root.start, root.end):
        return None
    # Inside quotes or a block scalar, it is the user's text.
    plain_texts = [node for node in root.walk() if node.is_plain]
    starts = [node.start for node in plain_texts]
    for found in _ODD_STRUCTURE.finditer(text, line_start(text, root.start), line_end(text, root.end)):
        index = bisect_right(starts, found.start(1)) - 1
        if index >= 0 and found.start(1) < plain_texts[index].end:
            return odd_space_error(text, found.start(1), "YAML")
    return None


def _parse(text: str, allow_repeats: bool) -> Node | None:
    refuse_nul(text)
    if yaml.__with_libyaml__ and not _READ_DIFFERENTLY.search(text):
        with suppress(yaml.YAMLError, ValueError, OverflowError):  # The parser below explains errors better.
            return _Builder(text, iter(yaml.CBaseLoader(text).get_event, None), allow_repeats).document()
    parser = _Parser(text)
    try:
        return _Builder(text, iter(parser.get_event, None), allow_repeats).document()
    except yaml.MarkedYAMLError as error:
        raise _explained(text, error) from error
    except (ValueError, OverflowError) as error:
        raise error_at(text, parser.index, "this escape or number is out of range", "correct it") from error


def comments(text: str, node: Node, start: int = 0, end: int | None = None) -> Iterator[tuple[int, str]]:
    """Yield the offset and text of each comment in a range that contains no node but `node`."""
    end = len(text) if end is None else end
    for scalar in node.walk():
        if scalar.kind == "scalar":
            is_block = scalar.is_block_scalar and not scalar.is_alias
            until = min(scalar.end, line_end(text, scalar.start)) if is_block else scalar.start
            yield from ((found.start(), found[0].rstrip()) for found in _COMMENT.finditer(text, start, until))
            start = scalar.end
    yield from ((found.start(), found[0].rstrip()) for found in _COMMENT.finditer(text, start, end))


def refuse_nul(text: str) -> None:
    if "\0" in text:
        raise error_at(text, text.index("\0"), "a NUL byte is not text", "remove it")


def repeated_key(text: str, first: Node, second: Node) -> Exception:
    lines = [text.count("\n", 0, key.start) + 1 for key in (first, second)]
    problem = f"`{second.text}` is set twice, on lines {lines[0]} and {lines[1]}"
    return error_at(text, second.start, problem, "merge the two into one")


class _Parser(yaml.SafeLoader):
    def check_printable(self, data: str) -> None:
        """Let control characters through: they are the user's text, and `check` reports them."""


class _Builder:
    def __init__(self, text: str, events: Iterator[yaml.Event], allow_repeats: bool) -> None:
        self.allow_repeats = allow_repeats
        self.text = text
        self.events = events
        self.anchors: dict[str | None, Node] = {}
        self.expanded = 0

    def document(self) -> Node | None:
        root = None
        for event in self.events:
            if not isinstance(event, yaml.NodeEvent):
                continue
            node = self._node(event, 0)
            if root and not node.is_blank:
                raise error_at(self.text, node.start, "a second document starts here", "remove its `---`")
            if not node.is_blank:
                root = node
        return root

    def _node(self, event: yaml.NodeEvent, level: int) -> Node:
        start, end = _span(event)
        self._check_depth(level, start)
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event, level)
        while start < end and (written := _PROPERTY.match(self.text, start, end)):
            start = written.end()
        if isinstance(event, yaml.ScalarEvent):
            node = self._scalar(event, start, end)
        else:
            node = self._collection(event, start, level)
        if event.anchor:
            self.anchors[event.anchor], node.anchor = node, event.anchor
        return node

    def _alias(self, event: yaml.AliasEvent, level: int) -> Node:
        start, end = _span(event)
        target = self.anchors.get(event.anchor)
        if target is None:
            problem = f"*{event.anchor} refers to no earlier anchor"
            raise error_at(self.text, start, problem, "put quotes around text that starts with `*`")
        self.expanded += target.size
        if self.expanded > MAX_FILE_BYTES:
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
        bracketed = event.flow_style and _span(inner)[0] < _span(inner)[1]
        end = _span(inner)[1] if bracketed else children[-1].end
        node = Node("list", start, end, style=self.text[start] if bracketed else "", tag=event.tag)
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
            if key.kind == "scalar" and key.text != "<<" and seen.setdefault(key.text, key) is not key:
                raise repeated_key(self.text, seen[key.text], key)


def _is_merge(key: Node, value: Node) -> bool:
    return key.is_plain and key.text == "<<" and value.kind != "scalar"


def _span(event: yaml.Event) -> tuple[int, int]:
    assert event.start_mark and event.end_mark
    return event.start_mark.index, event.end_mark.index


def _explained(text: str, error: yaml.MarkedYAMLError) -> PersonaError:
    problem, context = error.problem or "", error.context or ""
    at = error.problem_mark.index if error.problem_mark else 0
    context_at = error.context_mark.index if error.context_mark else at
    if "simple key" in context:
        at = context_at
    elif "flow" in context and "cannot start any token" not in problem:
        opener = (
            context_at
            if text[context_at : context_at + 1] in ("[", "{")
            else max(text.rfind(c, 0, at) for c in "[{")
        )
        if opener >= 0 and not text.startswith("{{", opener):
            closer = "]" if text[opener] == "[" else "}"
            hint = f"close it with `{closer}`, and put quotes around any item that holds punctuation"
            return error_at(text, opener, f"this `{text[opener]}` is not closed", hint)
    elif "quoted scalar" in context:
        if "escape" in problem:
            return error_at(text, at, "this backslash starts no escape", "double it, or use single quotes")
        return error_at(text, context_at, "this quote is not closed", f"end the text with {text[context_at]}")
    if text[at : at + 1] == "\t":
        return error_at(text, at, "a tab cannot indent or separate YAML", "use spaces")
    start = line_start(text, at)
    line = text[start : start + 2000].partition("\n")[0]
    for pattern, mistake, hint in _LINE_ERRORS:
        if found := re.match(pattern, line):
            return error_at(text, start + found.start(1), mistake, hint)
    if found := _ODD_INDENT.search(text, 0, line_end(text, at)):
        return odd_space_error(text, found.start(1), "YAML")
    if "mapping values are not allowed" in problem:
        hint = f"{_QUOTE_IT}, or, if this is a key, line it up with the others"
        return error_at(text, at, "a colon here starts a new key", hint)
    if "simple key" in context:
        hint = "write `key: value` or `- item`, or indent the line to continue the text above"
        return error_at(text, at, "this line is neither a key nor an item", hint)
    if "block" in context:
        hint = "line it up with its neighbours, and check the quotes above it"
        return error_at(text, at, "this does not fit the lines before it", hint)
    return error_at(text, at, f"this is not valid YAML ({problem})", _QUOTE_IT)
