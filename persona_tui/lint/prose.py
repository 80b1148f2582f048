"""Running the checks on what a persona's prose says."""

from collections.abc import Iterator

from persona_tui.formats.document import Document
from persona_tui.lint.access_claims import access_problems
from persona_tui.lint.contradictions import contradictions
from persona_tui.lint.repetitions import repetitions
from persona_tui.lint.statements import statements_in
from persona_tui.lint.tool_facts import ToolFacts
from persona_tui.model.findings import Finding
from persona_tui.model.lint_rules import LintRule
from persona_tui.prose.blocks import MAX_NESTING
from persona_tui.prose.reader import parse_prose

_MAX_FINDINGS = 50


def prose_findings(document: Document, facts: ToolFacts) -> Iterator[Finding]:
    yield from _nesting_findings(document)
    statements = statements_in(document)
    problems = list(contradictions(statements))
    problems += access_problems(statements, facts)
    problems += repetitions(statements)  # They come last, so that they never crowd out the others.
    for problem in problems[:_MAX_FINDINGS]:
        yield problem.as_finding(document)


def _nesting_findings(document: Document) -> Iterator[Finding]:
    for field in document.format.fields:
        if field.is_list or not field.holds_instructions:
            continue
        if parse_prose(str(document.values[field.name] or "")).is_too_complex:
            message = (
                f"{field.full_label} has more than {MAX_NESTING} levels of nesting, "
                "or too many nested quotes, so it was not fully checked; flatten its tags, lists and quotes"
            )
            start = document.parsed.start_of(field.name)
            yield document.parsed.finding(LintRule.NESTED_PROSE, start, message, field.name)
