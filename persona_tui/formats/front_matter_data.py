"""Front matter as plain data, and the ways in which a runtime may read it differently."""

from collections.abc import Iterator

from persona_tui.model.encoding import Encoding
from persona_tui.model.key_data import Data, KeyData
from persona_tui.model.patterns import lazy_pattern
from persona_tui.syntax.front_matter import FrontMatter, entries_of
from persona_tui.syntax.yaml_tree import Node

INVALID_YAML = "the front matter is not valid YAML"

_SWITCHES = {"true": True, "True": True, "TRUE": True, "false": False, "False": False, "FALSE": False}
_LATER_KEY = lazy_pattern(r"\n[ \t]*+([\w.-]++[ \t]*+:.*)")


def node_data(node: Node) -> Data:
    if node.kind == "list":
        return [node_data(item) for item in node.items]
    if node.kind == "map":
        return map_data(node)
    if node.tag:
        return f"{node.tag} {node.text}"
    if node.is_nothing:
        return ""
    if node.is_plain:
        return _SWITCHES.get(node.text, node.text)
    return node.text


def map_data(node: Node) -> KeyData:
    return {key.text: node_data(value) for key, value in node.entries()}


def opening_doubts(front: FrontMatter, encoding: Encoding) -> Iterator[str]:
    if front.layout.opener is None:
        return
    if front.layout.opener:
        yield "a blank line is above the front matter"
    if encoding.codec != "utf-8":
        yield f"the file is {encoding.name}"
    if any(front.odd_indent_errors()):
        yield "a line is indented with an unusual space"


def repeat_doubts(front: FrontMatter) -> Iterator[str]:
    """Runtimes differ in which copy of a repeated key counts, so each earlier copy is quoted."""
    for section in front.sections:
        if not section.root:
            continue
        for name, entry in entries_of(section.root).items():
            if front.entries[name].parent is not section.root:
                yield f"`{name}` is set twice, first to {front.text[entry.value.start : entry.value.end]}"


def stray_line_doubts(front: FrontMatter) -> Iterator[str]:
    """In invalid YAML, a line that we take for text may be a key to the runtime."""
    for section in front.sections:
        source = front.text[max(section.start, front.layout.start) : section.end]
        if section.is_literal or (front.error and not section.root):
            for line in _LATER_KEY.findall(source if section.root else f"\n{source}"):
                yield f"this line may be a key: {line}"
