"""What Noema would reject, ignore or misread in a personality."""

from collections.abc import Iterator

from persona_tui.formats.json_fields import ParsedJson
from persona_tui.formats.noema.fields import MIDDLE_LEVEL, SCHEMA
from persona_tui.formats.noema.shape import Shape
from persona_tui.model.fields import Kind
from persona_tui.model.findings import Finding, Fix
from persona_tui.model.lint_rules import LintRule, Severity
from persona_tui.model.patches import Patch
from persona_tui.model.suggestions import did_you_mean, nearest
from persona_tui.model.text import quoted, shortened
from persona_tui.syntax.json_tree import Keys, Member, Node, without_surrogates

_MAX_SUGGESTIONS = 200
"""Finding the nearest key is slow, so only this many unknown keys get a suggestion."""


def personality_findings(parsed: ParsedJson, shape: Shape) -> Iterator[Finding]:
    if not str(parsed.values["name"]).strip():
        message = "Noema rejects a personality without `identity.name`; give it a name"
        yield parsed.finding(LintRule.NO_NAME, _offset_for(parsed, "name"), message, "name")
    schema = parsed.root.entries.get("schema")
    if shape is Shape.SEED and schema and schema.node.value != SCHEMA:
        message = f"the schema is {shortened(schema.node.source)}, which may differ; this reads {SCHEMA}"
        yield parsed.finding(LintRule.UNKNOWN_SCHEMA, schema.start, message)
    yield from _level_findings(parsed)
    for index, (parent, member) in enumerate(parsed.unknown_members()):
        if member.key not in shape.known_keys(parent):
            yield _unknown_key(parsed, shape, parent, member, suggest=index < _MAX_SUGGESTIONS)


def levels_out_of_range(parsed: ParsedJson) -> Iterator[tuple[str, Node]]:
    """Yield the field's name and the node of each level that is not from 0 to 1."""
    for name, copies in parsed.copies.items():
        if parsed.fields[name].kind is not Kind.LEVEL:
            continue
        for member in copies:
            level = member.node.value
            if isinstance(level, float) and not 0 <= level <= 1:
                yield name, member.node


def _level_findings(parsed: ParsedJson) -> Iterator[Finding]:
    for name, node in levels_out_of_range(parsed):
        clamped = parsed.values[name]
        message = f"{name} is {shortened(node.source)}, and counts as {clamped}; give it a number from 0 to 1"
        fix = parsed.rewrite_fix(f"Write {clamped}", node, clamped, certain=False)
        yield parsed.finding(LintRule.OUT_OF_RANGE, node.start, message, name, fix)
    for name, field in parsed.fields.items():
        if field.kind is Kind.LEVEL and field.default == 0 and parsed.values[name] is None:
            message = f"{name} is not set, which Noema takes as 0; set it, to {MIDDLE_LEVEL} for the middle"
            fix = Fix(f"Set it to {MIDDLE_LEVEL}", values={name: MIDDLE_LEVEL})
            yield parsed.finding(LintRule.MISSING_LEVEL, _offset_for(parsed, name), message, name, fix)


def _unknown_key(parsed: ParsedJson, shape: Shape, parent: Keys, member: Member, *, suggest: bool) -> Finding:
    if shape.is_vocabulary(parent):
        effect = "the next save drops it"
        severity = Severity.WARNING
    elif shape is Shape.SEED and not parent:
        effect = "Noema has no use for it"
        severity = Severity.WARNING
    else:
        effect = "Noema's API rejects it"
        severity = Severity.ERROR
    where = f" of {parent[-1]}" if parent else ""
    problem = f"{quoted(without_surrogates(member.key))} is not a key{where}, so {effect}"

    known_keys = shape.known_keys(parent)
    meant = None
    if suggest:
        absent_keys = [key for key in known_keys if key not in parsed.objects[parent].entries]
        meant = nearest(member.key, absent_keys)
    if meant is None:
        message = f"{problem}; it takes {', '.join(known_keys)}"
        return parsed.finding(LintRule.UNKNOWN_KEY, member.start, message, severity=severity)
    closing_quote = parsed.text.rindex('"', member.start, member.node.start)
    fix = Fix(f"Rename to {meant}", Patch(member.start + 1, closing_quote, meant))
    message = f"{problem}; {did_you_mean(meant)}"
    return parsed.finding(LintRule.MISSPELT_KEY, member.start, message, fix=fix, severity=severity)


def _offset_for(parsed: ParsedJson, field: str) -> int:
    """Return the offset of a field, or else of the innermost object that should hold it."""
    path = parsed.paths[field][0]
    while path:
        if member := parsed.root.find(path):
            return member.start
        path = path[:-1]
    return parsed.root.start
