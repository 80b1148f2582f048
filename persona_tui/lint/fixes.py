"""Applying the fixes that cannot change a persona's meaning."""

from collections.abc import Collection

from persona_tui.formats.document import Document
from persona_tui.lint import checks
from persona_tui.model.errors import PersonaError
from persona_tui.model.findings import Finding, Fix
from persona_tui.model.lint_rules import LintRule

_MAX_ROUNDS = 6
_MAX_TRIED_ALONE = 20


def fixable_findings(document: Document, ignored: Collection[LintRule] = ()) -> list[Finding]:
    """Return the findings that have a certain fix."""
    fixable = []
    for finding in checks.check(document):
        if finding.fix and finding.fix.certain and finding.rule not in ignored:
            fixable.append(finding)
    return fixable


def with_certain_fixes(document: Document, ignored: Collection[LintRule] = ()) -> Document:
    """Apply every certain fix. That takes several rounds, as one fix can uncover another."""
    for _ in range(_MAX_ROUNDS):
        fixes = [finding.fix for finding in fixable_findings(document, ignored) if finding.fix]
        fixed = _apply_some(document, fixes)
        if fixed == document:
            break
        document = fixed
    return document


def _apply_some(document: Document, fixes: list[Fix]) -> Document:
    """Apply all of the fixes. If they fail together, apply the first that works alone."""
    fixed = _apply_if_safe(document, fixes)
    if fixed != document:
        return fixed
    for fix in fixes[:_MAX_TRIED_ALONE]:
        fixed = _apply_if_safe(document, [fix])
        if fixed != document:
            return fixed
    return document


def _apply_if_safe(document: Document, fixes: list[Fix]) -> Document:
    """Return the document unchanged if the fixes would break it or change a value."""
    try:
        fixed = document.with_fixes(fixes)
        return fixed if fixed.values == document.values else document
    except PersonaError:
        return document
