"""Checks on a persona, the same for the `check` command and the live form."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

from persona_tui.formats.base import Finding, Fix
from persona_tui.formats.document import Document
from persona_tui.formats.patch import LineNumbers
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Field, items_of
from persona_tui.model.limits import DEFAULT_BUDGET
from persona_tui.model.wording import quoted
from persona_tui.render.prompt import system_prompt
from persona_tui.review.keywords import routing_findings
from persona_tui.review.secrets import find_secrets, secret_warning

_DIRECTION_MARK = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_MAX_FIX_ROUNDS = 6


def check(document: Document, budget: int = DEFAULT_BUDGET) -> list[Finding]:
    if document.error:
        return [error_finding(document.error)]
    found = [*document.reading.findings(), *_Checks(document).all(budget), *routing_findings(document)]
    return sorted(found, key=lambda finding: finding.line)


def error_finding(error: PersonaError, rule: str = "syntax") -> Finding:
    return Finding(rule, error.message, error.line or 1, severity="error", column=error.column)


def mended(document: Document) -> Document:
    """The document with every certain fix applied. One fix can uncover another, hence the rounds."""
    for _ in range(_MAX_FIX_ROUNDS):
        fixes = [finding.fix for finding in check(document) if finding.fix and finding.fix.certain]
        # Values were read before the patches, so they wait for a round without any.
        fixes = [fix for fix in fixes if not fix.values] or fixes
        attempts = (_attempt(document, some) for some in [fixes, *([fix] for fix in fixes[:20])])
        better = next((attempt for attempt in attempts if attempt != document), None)
        if better is None:
            break
        document = better
    return document


def _attempt(document: Document, fixes: list[Fix]) -> Document:
    try:
        fixed = document.with_fixes(fixes)
    except PersonaError:
        return document
    return document if fixed.error else fixed


class _Checks:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.spans = document.reading.spans
        self.lines = LineNumbers(document.text)

    def all(self, budget: int) -> Iterator[Finding]:
        for field in self.document.format.fields:
            items = items_of(self.document.values[field.name])
            yield from self._repeats(field.name, items)
            yield from self._bad_value(field)
            if (mark := _DIRECTION_MARK.search("".join(items))) and mark[0] not in self.document.text:
                yield self._direction(mark[0], self._start(field.name))
        marks = {
            self.lines.at(found.start()): found for found in _DIRECTION_MARK.finditer(self.document.text)
        }
        for mark in marks.values():
            yield self._direction(mark[0], mark.start())
        for offset, key in find_secrets(self.document.text):
            yield self._finding("secret", f"{secret_warning(key)}; remove it", offset)
        yield from self._size(budget)

    def _bad_value(self, field: Field) -> Iterator[Finding]:
        try:
            if field.rule or field.choices or not field.clamps:
                field.accept(self.document.values[field.name])
        except PersonaError as error:
            yield Finding(
                "bad-value", error.message, self.lines.at(self._start(field.name)), field.name, "error"
            )

    def _repeats(self, name: str, items: tuple[str, ...]) -> Iterator[Finding]:
        distinct = tuple(dict.fromkeys(items))
        fix = Fix("Remove the repeats", values={name: distinct}) if distinct != items else None
        for item, count in Counter(item.strip().casefold() for item in items).items():
            if count > 1:
                times = "twice" if count == 2 else f"{count} times"
                message = f"{quoted(item)} is listed {times} in {name}; keep one"
                yield self._finding("duplicate-item", message, self._start(name), fix)

    def _direction(self, mark: str, offset: int) -> Finding:
        message = (
            f"an invisible direction mark, U+{ord(mark):04X} {unicodedata.name(mark)}, "
            "can make text read differently from what the model gets; remove it"
        )
        return self._finding("direction-mark", message, offset)

    def _size(self, budget: int) -> Iterator[Finding]:
        prompt = system_prompt(self.document.format, self.document.values)
        if len(prompt.text) > budget:
            parts = sorted(prompt.parts, key=lambda part: -len(part.text))
            sizes = ", ".join(f"{part.title} {len(part.text):,}" for part in parts)
            message = (
                f"the prompt has {len(prompt.text):,} characters, over the budget of {budget:,} ({sizes}); "
                "shorten it, or raise `budget` in the settings"
            )
            yield self._finding("over-budget", message, self._start(parts[0].field or ""))

    def _start(self, name: str) -> int:
        return self.spans.get(name, (0, 0))[0]

    def _finding(self, rule: str, message: str, offset: int, fix: Fix | None = None) -> Finding:
        field = next((name for name, (start, end) in self.spans.items() if start <= offset < end), None)
        return Finding(rule, message, self.lines.at(offset), field, fix=fix)
