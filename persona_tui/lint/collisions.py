"""Finding the routing keywords that make several personas answer the same message."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from persona_tui.formats.document import Document
from persona_tui.model.blocks import KEYWORDS
from persona_tui.model.fields import items_of
from persona_tui.model.findings import Finding
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.text import first_few, quoted
from persona_tui.routing.keywords import folded

_MAX_SEARCHED_LENGTH = 40
"""Only this much of a keyword is searched for other keywords, as the work grows with its square."""


def keyword_collisions(personas: Sequence[tuple[str, Document]]) -> Iterator[tuple[int, Finding]]:
    """Take each persona's slug and document. Yield each finding with the index of its persona."""
    slugs = [slug for slug, _ in personas]
    owners: dict[str, list[int]] = defaultdict(list)
    for index, (_, document) in enumerate(personas):
        for keyword in _folded_keywords(document):
            owners[keyword].append(index)
    for index, (_, document) in enumerate(personas):
        for keyword in _folded_keywords(document):
            for shared in sorted(_substrings(keyword) & owners.keys()):
                other_slugs = [slugs[owner] for owner in owners[shared] if owner != index]
                if other_slugs:
                    yield index, _collision(document, keyword, shared, other_slugs)


def _folded_keywords(document: Document) -> list[str]:
    """Return the distinct keywords, in the form in which they are matched."""
    keywords = [folded(keyword.strip()) for keyword in items_of(document.values.get(KEYWORDS))]
    return [keyword for keyword in dict.fromkeys(keywords) if keyword]


def _substrings(keyword: str) -> set[str]:
    substrings = {keyword}
    for end in range(min(len(keyword), _MAX_SEARCHED_LENGTH) + 1):
        for start in range(end):
            substrings.add(keyword[start:end])
    return substrings


def _collision(document: Document, keyword: str, shared: str, other_slugs: list[str]) -> Finding:
    relation = "is also a keyword of" if shared == keyword else f"holds {quoted(shared)}, a keyword of"
    message = (
        f"{quoted(keyword)} {relation} {first_few(other_slugs, ', ')}, so they answer together; "
        "if they should not, make one more specific"
    )
    return document.parsed.field_finding(KEYWORDS, LintRule.KEYWORD_COLLISION, message)
