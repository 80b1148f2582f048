"""Checking a field's value against what the field allows."""

from collections import Counter
from collections.abc import Iterator

from persona_tui.formats.document import Document
from persona_tui.lint.placing import finding_at
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Field, items_of
from persona_tui.model.findings import Finding, Fix
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.text import quoted


def value_findings(document: Document, field: Field) -> Iterator[Finding]:
    if not field.may_repeat:
        yield from _duplicate_items(document, field.name)
    if field.rule or field.choices or not field.clamps:
        try:
            field.accept(document.values[field.name])
        except PersonaError as error:
            yield document.parsed.field_finding(field.name, LintRule.BAD_VALUE, error.message)


def _duplicate_items(document: Document, name: str) -> Iterator[Finding]:
    items = items_of(document.values[name])
    if len(items) < 2:
        return
    distinct_items = tuple(dict.fromkeys(items))
    fix = None
    if distinct_items != items:
        # Not certain: a repeat may stress a rule, and a runtime picks a greeting by its position.
        fix = Fix("Remove the repeats", values={name: distinct_items})
    counts = Counter(item.strip().casefold() for item in items)
    for item, count in counts.items():
        if count > 1:
            times = "twice" if count == 2 else f"{count} times"
            message = f"{quoted(item)} is listed {times} in {name}; keep one"
            yield finding_at(document, LintRule.DUPLICATE_ITEM, document.parsed.start_of(name), message, fix)
