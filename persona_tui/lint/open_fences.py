"""Reporting a code fence that never closes, or that is around a whole prompt."""

from collections.abc import Iterator

from persona_tui.formats.document import Document
from persona_tui.lint.placing import finding_in_field
from persona_tui.model.fields import PROSE
from persona_tui.model.findings import Finding, Fix
from persona_tui.model.lint_rules import LintRule
from persona_tui.prose.fences import unclosed_fences, without_fences, wrapping_fences


def fence_findings(document: Document) -> Iterator[Finding]:
    for field in document.format.fields:
        if field.is_list or not field.holds_instructions:
            continue
        text = str(document.values[field.name] or "")
        wrapping = wrapping_fences(text) if field.name == PROSE else []
        if wrapping:
            message = "the whole text is in a code fence, so it reads as an example; remove the fence"
            fix = Fix("Remove the fence", values={field.name: without_fences(text, wrapping).strip()})
            yield finding_in_field(document, field.name, wrapping[0].start, LintRule.OPEN_FENCE, message, fix)
        elif unclosed := unclosed_fences(text):
            message = "this code fence never closes, so what follows reads as code; close it or remove it"
            yield finding_in_field(document, field.name, unclosed[0].start, LintRule.OPEN_FENCE, message)
