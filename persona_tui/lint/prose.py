"""Running the checks on what a persona's prose says."""

from collections.abc import Iterator

from persona_tui.formats.base import tools_of
from persona_tui.formats.document import Document
from persona_tui.lint.access_claims import access_problems
from persona_tui.lint.contradictions import contradictions
from persona_tui.lint.repetitions import repetitions
from persona_tui.lint.statements import statements_in
from persona_tui.model.findings import Finding

_MAX_FINDINGS = 50


def prose_findings(document: Document) -> Iterator[Finding]:
    statements = statements_in(document)
    problems = list(repetitions(statements))
    problems += contradictions(statements)
    access = document.format.access(document)
    if access and document.format.tools:
        problems += access_problems(statements, access, tools_of(document.format).kinds)
    for problem in problems[:_MAX_FINDINGS]:
        yield problem.as_finding(document)
