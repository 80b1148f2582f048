"""Finds what PyYAML, which Missy reads with, refuses anywhere in a file, even under an ignored key."""

from collections.abc import Iterator
from dataclasses import replace

from yaml import SafeLoader, ScalarNode, YAMLError

from persona_tui.formats.missy.entries import MissyEntries
from persona_tui.model.findings import Finding, Fix, utf8_fix
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.patches import Patch
from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.persona import BLOCKS
from persona_tui.model.text import quoted
from persona_tui.syntax.yaml_scalars import plain_type
from persona_tui.syntax.yaml_tree import Node

REJECTS = "Missy would reject the whole file"

_CONTROL_CHARACTER = lazy_pattern("[\x01-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]")
_NON_SPECIFIC_TAG = "!"
_SAFE_TAGS = {_NON_SPECIFIC_TAG, *SafeLoader.yaml_constructors}
_SPECIAL_KEYS = ("<<", "=")
"""These are valid as keys, but not as values."""


def encoding_findings(parsed: MissyEntries) -> Iterator[Finding]:
    if parsed.encoding.codec != "utf-8":
        message = f"{REJECTS}, as it is {parsed.encoding.name}; save it as UTF-8"
        yield Finding(LintRule.ENCODING, message, fix=utf8_fix(parsed.encoding))


def control_character_findings(parsed: MissyEntries) -> Iterator[Finding]:
    first_match = _CONTROL_CHARACTER.search(parsed.text)
    if not first_match:
        return
    message = f"{REJECTS}, as it holds a raw control character; escape or remove it"
    quoting_writer = replace(parsed.scalars, always_quote=True)
    is_in_scalar = False
    for node in parsed.root.walk():
        if node.kind == "scalar" and _CONTROL_CHARACTER.search(parsed.text, node.start, node.end):
            is_in_scalar = True
            source = quoting_writer.write(node.text, node, None)
            fix = Fix("Write it as an escape", Patch(node.start, node.end, source), certain=True)
            yield parsed.finding(LintRule.CONTROL_CHARACTER, node.start, message, fix=fix)
    if not is_in_scalar:
        yield parsed.finding(LintRule.CONTROL_CHARACTER, first_match.start(), message)


def construction_findings(parsed: MissyEntries) -> Iterator[Finding]:
    """Find the values that PyYAML parses but cannot build, such as the date 2020-13-45."""
    # The top-level fields have their own, more exact, checks.
    checked_ids: set[int] = set()
    for name, entry in parsed.known.items():
        if not entry.block and name not in BLOCKS:
            checked_ids.update(map(id, entry.value.walk()))

    for node in parsed.root.walk():
        if node.tag not in _SAFE_TAGS:
            message = f"{REJECTS}, as `{node.tag}` is read as a tag; put quotes around the text"
            yield parsed.finding(LintRule.WRONG_TYPE, node.start, message)
        elif node.kind == "scalar" and id(node) not in checked_ids and not _can_be_built(parsed.text, node):
            patch = node.replaced_by(parsed.scalars.double_quoted(node.text))
            fix = Fix("Put quotes around it", patch, certain=not node.tag)
            message = f"{REJECTS}, as YAML cannot make a value of {quoted(node.text)}; put quotes around it"
            yield parsed.finding(LintRule.WRONG_TYPE, node.start, message, fix=fix)


def _can_be_built(text: str, node: Node) -> bool:
    tag = node.tag
    if not tag or tag == _NON_SPECIFIC_TAG:
        if not node.is_plain or node.is_alias or plain_type(node.text) in ("str", "null"):
            return True
        tag = f"tag:yaml.org,2002:{plain_type(node.text)}"
    is_key = text.startswith(":", node.end)
    if is_key and node.text in _SPECIAL_KEYS:
        return True
    try:
        SafeLoader("").construct_object(ScalarNode(tag, node.text), deep=True)
    except (YAMLError, ValueError, LookupError, AttributeError):
        return False
    return True
