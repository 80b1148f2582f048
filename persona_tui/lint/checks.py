"""Running every check that needs only a persona's document."""

from collections.abc import Iterator
from dataclasses import replace

from persona_tui.formats.document import Document
from persona_tui.lint.field_values import value_findings
from persona_tui.lint.hidden_text import escaped_hidden_text_findings
from persona_tui.lint.prompt_size import size_findings
from persona_tui.lint.routing import routing_findings
from persona_tui.lint.text_checks import stray_text_findings, wording_findings
from persona_tui.model.findings import Finding, Fix
from persona_tui.model.lint_rules import LintRule, Severity
from persona_tui.model.secrets import masked


def check(document: Document, budget: int | None = None) -> list[Finding]:
    """Return the findings, ordered by line. An API key in a message is masked."""
    if document.error:
        findings = _allow_for_guessed_encoding(
            [Finding.from_error(LintRule.SYNTAX, document.error)], document
        )
    else:
        findings = _allow_for_guessed_encoding(list(_all_findings(document, budget)), document)
        findings.sort(key=lambda finding: finding.line)
    may_have_keys = document.error or any(finding.rule is LintRule.SECRET for finding in findings)
    source = document.text if may_have_keys else ""
    return [_with_keys_masked(finding, source) for finding in findings]


def new_findings(old: Document, new: Document) -> list[Finding]:
    """Return the problems that an edit would cause for the runtime."""
    old_messages = {finding.message for finding in _runtime_findings(old)}
    return [finding for finding in _runtime_findings(new) if finding.message not in old_messages]


def _all_findings(document: Document, budget: int | None) -> Iterator[Finding]:
    yield from document.parsed.findings()
    yield from document.format.location_findings()
    yield from document.format.project_findings(document)
    for field in document.format.fields:
        yield from value_findings(document, field)
        yield from escaped_hidden_text_findings(document, field)
    yield from stray_text_findings(document)
    yield from size_findings(document, budget)
    yield from wording_findings(document)
    yield from routing_findings(document)


def _runtime_findings(document: Document) -> Iterator[Finding]:
    if not document.error:
        yield from document.parsed.findings()
        yield from document.format.project_findings(document)
        yield from routing_findings(document)


def _with_keys_masked(finding: Finding, text: str) -> Finding:
    finding = replace(finding, message=masked(finding.message, text))
    if finding.problem:
        finding = replace(finding, problem=masked(finding.problem, text), hint=masked(finding.hint, text))
    return finding


def _allow_for_guessed_encoding(findings: list[Finding], document: Document) -> list[Finding]:
    """If the text may have been misread, say how it was read, and make no fix certain."""
    guesses = document.encoding_guesses()
    if not guesses:
        return findings
    severity = Severity.WARNING
    other_findings = []
    for finding in findings:
        if finding.rule is LintRule.ENCODING:
            # The guesses replace this finding. They are errors if the runtime cannot read the file.
            if finding.is_error:
                severity = Severity.ERROR
        elif finding.fix:
            other_findings.append(replace(finding, fix=replace(finding.fix, certain=False)))
        else:
            other_findings.append(finding)
    fix = Fix("Convert to UTF-8", encoding=document.utf8_encoding())
    guess_findings = [
        Finding(LintRule.ENCODING, message, line, fix=fix, severity_override=severity)
        for line, message in guesses
    ]
    return guess_findings + other_findings
