"""Finding text that was left in a file by accident, such as an API key or a conflict marker."""

from collections.abc import Iterator

from persona_tui.formats.document import Document
from persona_tui.lint.placing import finding_at
from persona_tui.model.findings import Finding
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.markers import MARKER
from persona_tui.model.secret_search import find_secrets
from persona_tui.review.diffs.changes import CONFLICT_MARKER
from persona_tui.review.masking.secrets import secret_warning


def secret_findings(document: Document) -> Iterator[Finding]:
    for offset, key in find_secrets(document.text):
        yield finding_at(document, LintRule.SECRET, offset, f"{secret_warning(key)}; remove it")
    for marker in MARKER.finditer(document.text):
        message = "this marker stands for a key that the history does not hold; put the key in its place"
        yield finding_at(document, LintRule.SECRET, marker.start(), message)


def conflict_findings(document: Document) -> Iterator[Finding]:
    marker = CONFLICT_MARKER.search(document.text)
    if marker is None:
        return
    # In a code fence, the markers are only an example.
    is_in_fence = document.text.count("```", 0, marker.start()) % 2 == 1
    if not is_in_fence:
        message = "a merge conflict is unresolved; keep one side and delete the markers"
        yield finding_at(document, LintRule.SYNTAX, marker.start(), message)
