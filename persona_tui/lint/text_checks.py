"""The slow checks, which read all of a text. They depend on no other file, so their results are cached."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from typing import Any

from persona_tui.formats.document import Document
from persona_tui.lint.tool_facts import ToolFacts, tool_facts
from persona_tui.model.findings import Finding, Fix
from persona_tui.model.lint_rules import LintRule, Severity
from persona_tui.model.one_pass import once_per_pass
from persona_tui.model.patches import Patch
from persona_tui.model.result_cache import cached

_RULES_BY_NAME = {rule.value: rule for rule in LintRule}


def stray_text_findings(document: Document) -> list[Finding]:
    """Return the findings of hidden text, keys and conflict markers."""
    return _cached_findings("stray text", document.cache_inputs, lambda: _find_stray_text(document))


def wording_findings(document: Document) -> list[Finding]:
    return _wording_findings(document, tool_facts(document))


@once_per_pass
def _wording_findings(document: Document, facts: ToolFacts) -> list[Finding]:
    inputs = [*document.cache_inputs, repr(facts)]
    return _cached_findings("wording", inputs, lambda: _check_wording(document, facts))


def _find_stray_text(document: Document) -> Iterator[Finding]:
    # Imported here and below, as a run that finds every result in the cache needs none of them.
    from persona_tui.lint.hidden_text import hidden_text_findings
    from persona_tui.lint.leftovers import conflict_findings, secret_findings

    yield from hidden_text_findings(document)
    yield from secret_findings(document)
    yield from conflict_findings(document)


def _check_wording(document: Document, facts: ToolFacts) -> Iterator[Finding]:
    from persona_tui.lint.open_fences import fence_findings
    from persona_tui.lint.prose import prose_findings

    yield from fence_findings(document)
    yield from prose_findings(document, facts)


def _cached_findings(name: str, inputs: list[str], find: Callable[[], Iterator[Finding]]) -> list[Finding]:
    rows = cached(name, inputs, lambda: [asdict(finding) for finding in find()])
    return [_finding_from(row) for row in rows]


def _finding_from(row: dict[str, Any]) -> Finding:
    values: dict[str, Any] = row | {"rule": _RULES_BY_NAME[row["rule"]]}
    if row["severity_override"]:
        values["severity_override"] = Severity(row["severity_override"])
    if fix := row["fix"]:
        patch = Patch(*fix["patch"]) if fix["patch"] else None
        values["fix"] = Fix(**fix | {"patch": patch})
    return Finding(**values)
