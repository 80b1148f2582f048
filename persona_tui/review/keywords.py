"""Checks on routing: within one persona, and between several."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from persona_tui.formats.base import Finding, Fix
from persona_tui.formats.document import Document
from persona_tui.formats.patch import Patch, column, line_start
from persona_tui.model.fields import items_of, split_commas
from persona_tui.model.keywords import NO_KEYWORDS, acceptance, why_generic
from persona_tui.model.routing import DOMAINS, KEYWORDS
from persona_tui.model.wording import quoted
from persona_tui.routing.keywords import folded

_HOURS = ("routing.active_hours.start", "routing.active_hours.end")
_MAX_REPORTED = 50
_LONGEST_PART = 40
_OTHERS_NAMED = 3


def routing_findings(document: Document) -> Iterator[Finding]:
    values = document.values
    keywords = items_of(values.get(KEYWORDS))
    generic = [keyword for keyword in keywords if why_generic(keyword)][:_MAX_REPORTED]
    for keyword in (keyword for keyword in generic if acceptance(keyword) not in document.text):
        message = f"the keyword {quoted(keyword)} {why_generic(keyword)}, so it will match too many messages"
        fix = Fix("Keep it, and say so in a comment", _comment(document, acceptance(keyword)), certain=False)
        yield Finding("generic-keyword", message, document.line_of(KEYWORDS), KEYWORDS, fix=fix)
    if joined := [keyword for keyword in keywords if "," in keyword]:
        apart = tuple(dict.fromkeys(part for keyword in keywords for part in split_commas(keyword)))
        message = f"{quoted(joined[0])} is one keyword, comma and all; give each a line of its own"
        fix = Fix("Split it at the commas", values={KEYWORDS: apart}, certain=False)
        yield Finding("joined-keywords", message, document.line_of(KEYWORDS), KEYWORDS, fix=fix)
    if not keywords and values.get(DOMAINS):
        yield Finding("no-keywords", f"{NO_KEYWORDS}; add one", document.line_of(DOMAINS), KEYWORDS)
    if len(given := [name for name in _HOURS if values.get(name)]) == 1:
        message = "active hours need both a start and an end, and are ignored until then"
        yield Finding("half-hours", message, document.line_of(given[0]), given[0])


def with_generic_keywords_accepted(document: Document) -> Document:
    fixes = [f.fix for f in routing_findings(document) if f.rule == "generic-keyword" and f.fix]
    return document.with_fixes(fixes) if fixes else document


def collisions(personas: Sequence[tuple[str, Document]]) -> Iterator[tuple[int, Finding]]:
    """For each keyword that also calls up another persona: its own persona's index, and the finding."""
    owners: dict[str, list[int]] = defaultdict(list)
    for index, (_, document) in enumerate(personas):
        for keyword in _keywords(document):
            owners[keyword].append(index)
    for index, (_, document) in enumerate(personas):
        for keyword in _keywords(document):
            head = keyword[:_LONGEST_PART]
            parts = {keyword, *(head[a:b] for b in range(len(head) + 1) for a in range(b))}
            for part in sorted(parts & owners.keys()):
                if others := [personas[other][0] for other in owners[part] if other != index]:
                    more = f" and {len(others) - _OTHERS_NAMED} more" if len(others) > _OTHERS_NAMED else ""
                    how = "is also a keyword of" if part == keyword else f"holds {quoted(part)}, a keyword of"
                    message = (
                        f"{quoted(keyword)} {how} {', '.join(others[:_OTHERS_NAMED])}{more}, so they answer "
                        "together; if they should not, make one more specific"
                    )
                    yield index, Finding("keyword-collision", message, document.line_of(KEYWORDS), KEYWORDS)


def _keywords(document: Document) -> list[str]:
    forms = (folded(keyword.strip()) for keyword in items_of(document.values.get(KEYWORDS)))
    return list(dict.fromkeys(filter(None, forms)))


def _comment(document: Document, comment: str) -> Patch:
    start = document.reading.spans[KEYWORDS][0]
    top = line_start(document.text, start)
    margin = "" if document.text[top:start].strip() else " " * column(document.text, start)
    return Patch(top, top, f"{margin}{comment}\n")
