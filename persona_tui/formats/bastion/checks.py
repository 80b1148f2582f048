"""What would make Bastion skip or misread a persona's front matter."""

from collections.abc import Iterator
from contextlib import suppress

from persona_tui.formats.bastion.fields import BLOCK, DEFAULT_TIER, TIER, TIER_PATH, TIERS, WEIGHT_PATH
from persona_tui.formats.front_matter_fields import ParsedFrontMatter
from persona_tui.formats.front_matter_keys import Key, KeyPath, Style
from persona_tui.model.blocks import BASE_WEIGHT, DEFAULT_WEIGHT
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import TOOLSET, Kind, Value, number_in
from persona_tui.model.findings import Finding, Fix
from persona_tui.model.lint_rules import LintRule, Severity
from persona_tui.model.patches import Patch
from persona_tui.model.text import quoted
from persona_tui.syntax.front_matter import KeyValue
from persona_tui.syntax.yaml_scalars import plain_type
from persona_tui.syntax.yaml_splice import value_patch
from persona_tui.syntax.yaml_tree import Node
from persona_tui.syntax.yaml_values import is_clearly_list, is_clearly_text, is_null, typed_text

SKIPS = "Bastion would skip this file"
_LOADER_KEYS = {"name", "description", "scope", "skills", "objectives", "goals", "tools", BLOCK}
"""The keys that Bastion's loader reads."""


def front_matter_findings(parsed: ParsedFrontMatter) -> Iterator[Finding]:
    if not parsed.values["name"] and "name" not in parsed.unreadable:
        yield parsed.field_finding("name", LintRule.MISSING_NAME, f"{SKIPS}, as it has no name; give it one")
    invalid_blocks = parsed.invalid_blocks()
    for name in invalid_blocks:
        offset = parsed.front.entries[name].key.start
        yield _wrong_type(parsed, (name,), offset, f"{name} must hold keys; indent them under it")
    if BLOCK not in invalid_blocks:
        yield from _incomplete_block(parsed)
        yield from _unknown_tier(parsed)
    yield from parsed.unreadable_findings(list(parsed.unreadable))
    for key in parsed.keys:
        for path in key.paths:
            if entry := _entry_with_value(parsed, path):
                with suppress(PersonaError):  # A value that cannot be read is reported above.
                    yield from _type_findings(parsed, key, path, entry)
    yield from _tool_findings(parsed)
    yield from _differing_weights(parsed)


def _entry_with_value(parsed: ParsedFrontMatter, path: KeyPath) -> KeyValue | None:
    entry = parsed.front.find(path)
    if entry is None or is_null(entry.value):
        return None
    return entry


def _incomplete_block(parsed: ParsedFrontMatter) -> Iterator[Finding]:
    missing: dict[str, Value] = {}
    if not _entry_with_value(parsed, TIER_PATH):
        missing[TIER] = DEFAULT_TIER
    if not _entry_with_value(parsed, WEIGHT_PATH):
        weight = parsed.values[BASE_WEIGHT]
        missing["weight"] = DEFAULT_WEIGHT if weight is None else weight
    if not missing:
        return
    names = " and ".join(missing)
    fix = None
    with suppress(PersonaError):
        patch = parsed.front.patch(parsed.front.sections[0], {BLOCK: missing}, parsed.encoding)
        fix = Fix(f"Add {names}", patch)
    block = parsed.front.entries.get(BLOCK)
    offset = block.key.start if block else 0
    message = f"{SKIPS}, as it has no `{BLOCK}:` block with {names}; add {names}"
    yield parsed.finding(LintRule.NO_BASTION_BLOCK, offset, message, TIER, fix)


def _unknown_tier(parsed: ParsedFrontMatter) -> Iterator[Finding]:
    tier = parsed.values[TIER]
    if tier is not None and tier not in TIERS:
        message = f"{SKIPS}, as {quoted(str(tier))} is not a privacy tier; write {' or '.join(TIERS)}"
        yield parsed.field_finding(TIER, LintRule.BAD_TIER, message)


def _type_findings(parsed: ParsedFrontMatter, key: Key, path: KeyPath, entry: KeyValue) -> Iterator[Finding]:
    if key.style is Style.COMMAS:
        return
    node = entry.value
    field = key.field.name
    value = key.read(parsed.text, node)
    if key.style is Style.QUOTED and node.is_plain:
        message = f"YAML can read a bare {quoted(node.text)} as a number or a date; put quotes around it"
        yield parsed.finding(LintRule.BARE_TIME, node.start, message, field, _quote_fix(parsed, node))
    elif problem := _type_problem(key, node, value):
        is_clear = not isinstance(value, tuple) or is_clearly_list(parsed.text, node, value)
        patch = value_patch(parsed.scalars, entry.parent, entry.key, node, value)
        fix = Fix("Rewrite it", patch, certain=is_clear)
        yield _wrong_type(parsed, path, entry.key.start, f"{path[-1]} {problem}", field, fix)
    elif key.field.kind is not Kind.LEVEL:
        items = node.items if isinstance(value, tuple) else [node]
        for item in items:
            if not _is_yaml_text(item):
                words = quoted(typed_text(parsed.text, item) or "")
                reason = f"YAML does not read {words} as text; put quotes around it"
                yield _wrong_type(parsed, path, item.start, reason, field, _quote_fix(parsed, item))


def _type_problem(key: Key, node: Node, value: Value) -> str:
    """Describe what is wrong with the way a readable value is written, or return an empty string."""
    if isinstance(value, tuple) and node.kind != "list":
        return "is not a list; start each item with `- `"
    if any(item.is_blank for item in node.items):
        return "has an empty item; remove it"
    if isinstance(value, float) and not (node.is_plain and plain_type(node.text) in ("int", "float")):
        return f"is not a bare number; write {value}"
    if value in key.field.choices and node.text != value:
        return f"is not in lower case; write {value}"
    return ""


def _is_yaml_text(node: Node) -> bool:
    if node.kind != "scalar":
        return False
    return not node.is_plain or plain_type(node.text) == "str"


def _wrong_type(
    parsed: ParsedFrontMatter,
    path: KeyPath,
    offset: int,
    reason: str,
    field: str | None = None,
    fix: Fix | None = None,
) -> Finding:
    """A value of the wrong type stops the file from loading only if Bastion's loader reads its key."""
    if path[0] in _LOADER_KEYS:
        effect = SKIPS
        severity = Severity.ERROR
    else:
        effect = "Bastion could misread this file"
        severity = Severity.WARNING
    return parsed.finding(LintRule.WRONG_TYPE, offset, f"{effect}, as {reason}", field, fix, severity)


def _quote_fix(parsed: ParsedFrontMatter, node: Node) -> Fix:
    patch = node.replaced_by(parsed.scalars.double_quoted(typed_text(parsed.text, node) or ""))
    return Fix("Put quotes around it", patch, certain=is_clearly_text(parsed.text, node))


def _tool_findings(parsed: ParsedFrontMatter) -> Iterator[Finding]:
    tools = parsed.values[TOOLSET]
    if tools is None:
        message = "with no list of tools, it may use every tool; list those that it needs"
        yield parsed.field_finding(TOOLSET, LintRule.EVERY_TOOL, message)
    elif not tools and TOOLSET not in parsed.unreadable:
        message = "an empty list denies every tool, and Bastion warns of it; list those that it needs"
        yield parsed.field_finding(TOOLSET, LintRule.NO_TOOLS, message)


def _differing_weights(parsed: ParsedFrontMatter) -> Iterator[Finding]:
    entry = parsed.front.find(WEIGHT_PATH)
    base_weight = parsed.values[BASE_WEIGHT]
    if entry is None or base_weight is None:
        return
    node = entry.value
    loaded_weight = number_in(node.text)
    if loaded_weight is not None and loaded_weight != base_weight:
        fix = Fix(f"Write {base_weight}", Patch(node.start, node.end, str(base_weight)))
        message = f"Bastion loads the weight {node.text}, but base_weight is {base_weight}; make them agree"
        yield parsed.finding(LintRule.WEIGHTS_DIFFER, entry.key.start, message, BASE_WEIGHT, fix)
