"""Checking the fields that decide which messages one persona answers."""

from collections.abc import Iterator

from persona_tui.formats.document import Document
from persona_tui.model.blocks import DOMAINS, KEYWORDS
from persona_tui.model.fields import items_of, split_commas
from persona_tui.model.findings import Finding, Fix
from persona_tui.model.keywords import NO_KEYWORDS, generic_keyword_comment, why_generic
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.patches import Patch, column, line_start
from persona_tui.model.text import quoted

_ACTIVE_HOURS = ("routing.active_hours.start", "routing.active_hours.end")
_MAX_GENERIC_KEYWORDS = 50


def routing_findings(document: Document) -> Iterator[Finding]:
    yield from _generic_keywords(document)
    yield from _joined_keywords(document)
    if document.values.get(DOMAINS) and not _keywords(document):
        yield Finding(LintRule.NO_KEYWORDS, f"{NO_KEYWORDS}; add one", document.line_of(DOMAINS), KEYWORDS)
    hours_given = [name for name in _ACTIVE_HOURS if document.values.get(name)]
    if len(hours_given) == 1:
        message = "active hours need both a start and an end, and are ignored until then"
        yield document.parsed.field_finding(hours_given[0], LintRule.HALF_HOURS, message)


def with_generic_keywords_accepted(document: Document) -> Document:
    """Add a comment for each generic keyword to say that it is meant, which ends its finding."""
    fixes = [finding.fix for finding in _generic_keywords(document) if finding.fix]
    return document.with_fixes(fixes) if fixes else document


def _keywords(document: Document) -> tuple[str, ...]:
    return items_of(document.values.get(KEYWORDS))


def _generic_keywords(document: Document) -> Iterator[Finding]:
    generic_keywords = [keyword for keyword in _keywords(document) if why_generic(keyword)]
    for keyword in generic_keywords[:_MAX_GENERIC_KEYWORDS]:
        comment = generic_keyword_comment(keyword)
        if comment in document.text:
            continue
        message = f"the keyword {quoted(keyword)} {why_generic(keyword)}, so it will match too many messages"
        fix = Fix("Keep it, and say so in a comment", _comment_above_keywords(document, comment))
        yield document.parsed.field_finding(KEYWORDS, LintRule.GENERIC_KEYWORD, message, fix)


def _comment_above_keywords(document: Document, comment: str) -> Patch:
    key_start, _ = document.parsed.spans[KEYWORDS]
    start_of_line = line_start(document.text, key_start)
    indent = ""
    if not document.text[start_of_line:key_start].strip():
        indent = " " * column(document.text, key_start)
    return Patch(start_of_line, start_of_line, f"{indent}{comment}\n")


def _joined_keywords(document: Document) -> Iterator[Finding]:
    keywords = _keywords(document)
    with_commas = [keyword for keyword in keywords if "," in keyword]
    if not with_commas:
        return
    separated: list[str] = []
    for keyword in keywords:
        separated += split_commas(keyword)
    message = f"{quoted(with_commas[0])} is one keyword, comma and all; give each a line of its own"
    fix = Fix("Split it at the commas", values={KEYWORDS: tuple(dict.fromkeys(separated))})
    yield document.parsed.field_finding(KEYWORDS, LintRule.JOINED_KEYWORDS, message, fix)
