"""Finds the fields of a Missy file that are not read as their author means them."""

from collections.abc import Iterator
from functools import cached_property

from persona_tui.formats.missy.entries import MissyEntries
from persona_tui.formats.missy.loader_checks import REJECTS
from persona_tui.model.findings import Finding, Fix
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.patches import Patch
from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.persona import BLOCKS, COMMON_FIELD
from persona_tui.model.text import quoted
from persona_tui.syntax.yaml_scalars import plain_type
from persona_tui.syntax.yaml_splice import value_patch
from persona_tui.syntax.yaml_tree import Node
from persona_tui.syntax.yaml_values import (
    is_clearly_list,
    is_clearly_text,
    is_null,
    is_out_of_range,
    swallowed_text,
    typed_text,
)

_TYPE_NAMES = {
    "bool": "true or false",
    "int": "a number",
    "float": "a number",
    "timestamp": "a date",
    "null": "nothing",
}
_INDENTED_DASH = lazy_pattern(r"\n +- ")


class FieldChecks:
    def __init__(self, parsed: MissyEntries) -> None:
        self._parsed = parsed

    def findings(self) -> Iterator[Finding]:
        for name, entry in self._parsed.known.items():
            if name in BLOCKS:
                continue
            if COMMON_FIELD[name].block:
                yield from self._block_field_findings(name, entry.value)
                continue
            value_findings = list(self._value_findings(name, entry.value))
            if entry.key.text != name:
                yield self._spelling_finding(name, entry.key, value_findings)
            yield from value_findings

    def _spelling_finding(self, name: str, key: Node, value_findings: list[Finding]) -> Finding:
        # Once Missy reads the key, a value that is left unfixed makes it reject the whole file.
        is_safe = all(finding.fix and finding.fix.certain for finding in value_findings)
        fix = Fix(f"Rename to {name}", Patch(key.start, key.end, name), certain=is_safe)
        message = f"Missy would ignore `{key.text}`; write `{name}`"
        return self._parsed.finding(LintRule.KEY_SPELLING, key.start, message, name, fix)

    def _value_findings(self, name: str, node: Node) -> Iterator[Finding]:
        value = self._parsed.values[name]
        if isinstance(value, str):
            yield from self._text_findings(name, node, value)
        elif isinstance(value, int):
            if not node.is_plain or plain_type(node.text) != "int":
                yield self._shape_finding(name, "is not a bare whole number", f"write `{name}: {value}`")
        elif node.kind != "list":
            hint = "start each item with `- `" if value else "write `[]`"
            yield self._shape_finding(name, "is not a list", hint)
        elif any(item.is_blank for item in node.items):
            yield self._shape_finding(name, "has an empty item", "remove it")
        else:
            for item in node.items:
                yield from self._text_findings(name, item, typed_text(self._parsed.text, item) or "")

    def _block_field_findings(self, name: str, node: Node) -> Iterator[Finding]:
        """Check a field inside a block. Missy ignores the blocks, so any type is safe there."""
        value = self._parsed.values[name]
        if is_out_of_range(COMMON_FIELD[name], node):
            message = f"{name} is {node.text}, and counts as {value}; give it a number from 0 to 1"
            fix = Fix(f"Write {value}", Patch(node.start, node.end, str(value)))
            yield self._parsed.finding(LintRule.OUT_OF_RANGE, node.start, message, name, fix)
        if isinstance(value, str | tuple):
            for item in node.items or [node]:
                yield from self._swallowed_text_findings(name, item)

    def _shape_finding(self, name: str, problem: str, hint: str) -> Finding:
        parsed = self._parsed
        entry = parsed.known[name]
        value = parsed.values[name]
        if isinstance(value, tuple):
            is_certain = is_clearly_list(parsed.text, entry.value, value)
        else:
            is_certain = not is_null(entry.value)
        patch = value_patch(parsed.scalars, parsed.root, entry.key, entry.value, value)
        fix = Fix("Rewrite it", patch, certain=is_certain)
        message = f"{REJECTS}, as {name} {problem}; {hint}"
        return parsed.finding(LintRule.WRONG_TYPE, entry.key.start, message, name, fix)

    def _text_findings(self, name: str, node: Node, value: str) -> Iterator[Finding]:
        yaml_type = _yaml_type(node)
        if yaml_type == "str":
            yield from self._swallowed_text_findings(name, node)
            return
        if value:
            type_name = _TYPE_NAMES.get(yaml_type, f"a {yaml_type}")
            message = f"{REJECTS}, as YAML reads {quoted(value)} as {type_name}; put quotes around it"
        else:
            message = f'{REJECTS}, as {name} has no value; give it one, or write ""'
        patch = node.replaced_by(self._parsed.scalars.double_quoted(value))
        fix = Fix("Put quotes around it", patch, certain=is_clearly_text(self._parsed.text, node))
        yield self._parsed.finding(LintRule.WRONG_TYPE, node.start, message, name, fix)

    def _swallowed_text_findings(self, name: str, node: Node) -> Iterator[Finding]:
        """Find text that YAML silently reads as an anchor, part of another item, or a comment."""
        parsed = self._parsed
        if node.is_plain and node.anchor and not node.is_alias and node.anchor not in self._used_anchors:
            start = parsed.text.rfind(f"&{node.anchor}", 0, node.start)
            patch = Patch(start, node.end, parsed.scalars.double_quoted(f"&{node.anchor} {node.text}"))
            message = (
                f"`&{node.anchor}` is read as an anchor, not as text; if it is text, quote the whole text"
            )
            yield parsed.finding(LintRule.SWALLOWED_TEXT, start, message, name, Fix("Quote it", patch))

        dash = _INDENTED_DASH.search(parsed.text, node.start, node.end)
        if dash and node.is_plain:
            message = "this line is indented so far that it continues the item above; line its dash up"
            yield parsed.finding(LintRule.SWALLOWED_TEXT, dash.end(), message, name)

        if not node.text:
            return
        if swallowed := swallowed_text(parsed.scalars, node):
            message, fix = swallowed
            yield parsed.finding(LintRule.SWALLOWED_TEXT, node.end, message, name, fix)

    @cached_property
    def _used_anchors(self) -> set[str | None]:
        return {node.anchor for node in self._parsed.root.walk() if node.is_alias}


def _yaml_type(node: Node) -> str:
    """Return the type that YAML gives a node, such as `str`, `bool` or `list`."""
    is_tagged_as_text = (node.tag or "").endswith(":str")
    if node.is_plain and not is_tagged_as_text:
        return plain_type(node.text)
    if node.kind == "scalar":
        return "str"
    return node.kind
