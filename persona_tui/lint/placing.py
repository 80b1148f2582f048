"""Placing a finding in a document, so that the form can show it beside the right line."""

from dataclasses import replace

from persona_tui.formats.document import Document
from persona_tui.model.findings import Finding, Fix
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.patches import line_end


def finding_at(
    document: Document, rule: LintRule, offset: int, message: str, fix: Fix | None = None
) -> Finding:
    """Return a finding at an offset into the text, in whichever field is there."""
    finding = document.parsed.finding(rule, offset, message, _field_at(document, offset), fix)
    return with_field_line(document, finding, offset)


def finding_in_field(
    document: Document, field: str, offset: int, rule: LintRule, message: str, fix: Fix | None = None
) -> Finding:
    """Return a finding at an offset into a field's value, which the file may hold quoted or escaped."""
    value = str(document.values[field])
    lines_so_far = value[: line_end(value, offset)].split("\n")
    line = document.line_within(field, lines_so_far)
    return Finding(rule, message, line, field, fix, field_line=len(lines_so_far) - 1)


def with_field_line(document: Document, finding: Finding, offset: int) -> Finding:
    """Add the finding's line within its field, if the file holds that field's text verbatim."""
    if finding.field is None:
        return finding
    value = document.values.get(finding.field)
    if not isinstance(value, str):
        return finding
    value_start = document.text.find(value, document.parsed.start_of(finding.field))
    if not 0 <= value_start <= offset:
        return finding
    return replace(finding, field_line=document.text.count("\n", value_start, offset))


def _field_at(document: Document, offset: int) -> str | None:
    for name, (start, end) in document.parsed.spans.items():
        if start <= offset < end:
            return name
    return None
