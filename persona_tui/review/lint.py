"""Checks on a persona, the same for the `check` command and the live form."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from persona_tui.formats.base import Finding, Fix, Severity
from persona_tui.formats.document import Document
from persona_tui.formats.text import Patch, column, line_end, line_start
from persona_tui.model.errors import DEFAULT_BUDGET, PersonaError
from persona_tui.model.fields import Field, items_of, split_commas
from persona_tui.model.instructions import parse_prose
from persona_tui.model.prompt import Part
from persona_tui.model.routing import DOMAINS, KEYWORDS, NO_KEYWORDS, generic_keyword_comment, why_generic
from persona_tui.model.text import counted, first_few, quoted
from persona_tui.render.prompt import own_request
from persona_tui.review.changes import CONFLICT_MARKER, find_secrets, secret_warning
from persona_tui.review.prose_checks import prose_problems, section_sizes
from persona_tui.routing.words import folded

_MAX_FIX_ROUNDS = 6


def check(document: Document, budget: int = DEFAULT_BUDGET) -> list[Finding]:
    if document.error:
        return _with_encoding_guesses([error_finding(document.error)], document)
    found = [*document.parsed.findings(), *document.format.location_findings()]
    found += [*_Checks(document).all(budget), *routing_findings(document)]
    return sorted(_with_encoding_guesses(found, document), key=lambda finding: finding.line)


def _with_encoding_guesses(found: list[Finding], document: Document) -> list[Finding]:
    """If the text may have been misread, say how it was read, and make no fix certain."""
    if not (guesses := document.encoding_guesses()):
        return found
    fix = Fix("Convert to UTF-8", encoding=document.utf8_encoding())
    is_error = any(one.rule == "encoding" and one.severity == "error" for one in found)
    severity: Severity = "error" if is_error else "warning"
    others = (one for one in found if one.rule != "encoding")
    return [
        *(Finding("encoding", message, line, severity=severity, fix=fix) for line, message in guesses),
        *(replace(one, fix=one.fix and replace(one.fix, certain=False)) for one in others),
    ]


def error_finding(error: PersonaError, rule: str = "syntax") -> Finding:
    return Finding(rule, error.message, error.line or 1, severity="error", column=error.column)


def new_findings(old: Document, new: Document) -> list[Finding]:
    """Return what the runtime would make of an edit: the findings that the text did not have before it."""

    def found(document: Document) -> list[Finding]:
        return [] if document.error else [*document.parsed.findings(), *routing_findings(document)]

    known = {finding.message for finding in found(old)}
    return [finding for finding in found(new) if finding.message not in known]


def with_certain_fixes(document: Document, ignored: Collection[str] = ()) -> Document:
    """Apply every certain fix. That takes several rounds, as one fix can uncover another."""
    for _ in range(_MAX_FIX_ROUNDS):
        fixes = [
            one.fix for one in check(document) if one.fix and one.fix.certain and one.rule not in ignored
        ]
        # If they fail together, try them one at a time.
        batches = [fixes, *([fix] for fix in fixes[:20])]
        attempts = (_attempt(document, batch) for batch in batches)
        better = next((attempt for attempt in attempts if attempt != document), None)
        if better is None:
            break
        document = better
    return document


def _attempt(document: Document, fixes: list[Fix]) -> Document:
    """Return the document with the fixes, or as it is if they would break it or change a value."""
    try:
        fixed = document.with_fixes(fixes)
        return fixed if fixed.values == document.values else document
    except PersonaError:
        return document


class _Checks:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.parsed = document.parsed

    def all(self, budget: int) -> Iterator[Finding]:
        for field in self.document.format.fields:
            items = items_of(self.document.values[field.name])
            if not field.may_repeat:
                yield from self._repeats(field.name, items)
            yield from self._bad_value(field)
            # A file can hold these as escapes, which only the value shows.
            for hidden in first_of_each_rule("\n".join(map(field.readable, items))):
                if hidden.text not in self.document.text and field.editable:
                    yield self._finding(hidden.rule, hidden.message, self.parsed.start_of(field.name))
        on_each_line = {
            (one.rule, self.parsed.lines.at(one.start)): one for one in find_hidden(self.document.text)
        }
        for hidden in list(on_each_line.values())[:_MAX_REPORTED]:
            fix = Fix("Remove it", Patch(hidden.start, hidden.start + len(hidden.text), ""))
            yield self._finding(hidden.rule, hidden.message, hidden.start, fix)
        for offset, key in find_secrets(self.document.text):
            yield self._finding("secret", f"{secret_warning(key)}; remove it", offset)
        # In a fence, the markers are an example.
        if (marker := CONFLICT_MARKER.search(self.document.text)) and not self.document.text.count(
            "```", 0, marker.start()
        ) % 2:
            message = "a merge conflict is unresolved; keep one side and delete the markers"
            yield replace(self._finding("syntax", message, marker.start()), severity="error")
        yield from self._size(budget)
        yield from self._prose()

    def _prose(self) -> Iterator[Finding]:
        document, format = self.document, self.document.format
        for rule, message, field, instruction in prose_problems(
            format.fields, document.values, format.access(document), format.tools
        ):
            items = items_of(document.values[field.name])
            if field.is_list:
                lines = list(items[: instruction.start + 1])
            else:
                lines = items[0][: line_end(items[0], instruction.start)].split("\n")
            line = document.line_within(field.name, lines)
            yield Finding(rule, message, line, field.name, field_line=len(lines) - 1)

    def _bad_value(self, field: Field) -> Iterator[Finding]:
        try:
            if field.rule or field.choices or not field.clamps:
                field.accept(self.document.values[field.name])
        except PersonaError as error:
            yield replace(self.parsed.field_finding(field.name, "bad-value", error.message), severity="error")

    def _repeats(self, name: str, items: tuple[str, ...]) -> Iterator[Finding]:
        distinct = tuple(dict.fromkeys(items))
        # A repeat may be meant: it stresses a rule, and a runtime picks a greeting by its position.
        fix = Fix("Remove the repeats", values={name: distinct}) if distinct != items else None
        for item, count in Counter(item.strip().casefold() for item in items).items():
            if count > 1:
                times = "twice" if count == 2 else f"{count} times"
                message = f"{quoted(item)} is listed {times} in {name}; keep one"
                yield self._finding("duplicate-item", message, self.parsed.start_of(name), fix)

    def _size(self, budget: int) -> Iterator[Finding]:
        request = own_request(self.document)
        for part in {part.cut.reason: part for part in reversed(request.parts) if part.cut}.values():
            yield self._cut(part)
        prompt = request.prompt.uncut
        if len(prompt.text) > budget:
            parts = sorted(prompt.parts, key=lambda part: -len(part.text))
            sizes = ", ".join(f"{part.title} {len(part.text):,}" for part in parts if part.field)
            sizes += _longest_sections(parts[0], "; ")
            message = (
                f"the prompt has {len(prompt.text):,} characters, over the budget of {budget:,} ({sizes}); "
                "shorten it, or raise `budget` in the settings"
            )
            offset = self.parsed.start_of(parts[0].field or "")
            yield replace(self._finding("over-budget", message, offset), field_line=0)

    def _cut(self, part: Part) -> Finding:
        assert part.cut
        top = self.document.text.find(part.text)
        offset = top + part.cut.start if top >= 0 else self.parsed.start_of(part.field or "")
        message = part.cut.reason + _cut_sections(part)
        return self._placed(self.parsed.finding("cut-text", offset, message, part.field), offset)

    def _finding(self, rule: str, message: str, offset: int, fix: Fix | None = None) -> Finding:
        fields = (name for name, (start, end) in self.parsed.spans.items() if start <= offset < end)
        return self._placed(self.parsed.finding(rule, offset, message, next(fields, None), fix), offset)

    def _placed(self, finding: Finding, offset: int) -> Finding:
        """Add the line within its field, if the file holds that field's text just as it is."""
        text, value = self.document.text, self.document.values.get(finding.field or "")
        top = text.find(value, self.parsed.start_of(finding.field or "")) if isinstance(value, str) else -1
        if not 0 <= top <= offset:
            return finding
        return replace(finding, field_line=text.count("\n", top, offset))


def _longest_sections(part: Part, separator: str) -> str:
    sizes = [f"{quoted(title)} {size:,}" for title, size in section_sizes(part.text)]
    return f"{separator}its longest sections are {', '.join(sizes[:_OTHERS_NAMED])}" if sizes[1:] else ""


def _cut_sections(part: Part) -> str:
    assert part.cut
    prose = parse_prose(part.text)
    inside = (one for one in prose.sections if part.cut.start < one.start < part.cut.end)
    titles = [quoted(one.title) for one in (prose.section_at(part.cut.start), *inside) if one]
    return (
        f". The cut takes from {first_few(titles, ', ')}{_longest_sections(part, ', and ')}" if titles else ""
    )


_HOURS = ("routing.active_hours.start", "routing.active_hours.end")
_MAX_REPORTED = 50
_LONGEST_PART = 40
_OTHERS_NAMED = 3


def routing_findings(document: Document) -> Iterator[Finding]:
    parsed, values = document.parsed, document.values
    keywords = items_of(values.get(KEYWORDS))
    generic = [keyword for keyword in keywords if why_generic(keyword)][:_MAX_REPORTED]
    for keyword in (keyword for keyword in generic if generic_keyword_comment(keyword) not in document.text):
        message = f"the keyword {quoted(keyword)} {why_generic(keyword)}, so it will match too many messages"
        patch = _comment(document, generic_keyword_comment(keyword))
        fix = Fix("Keep it, and say so in a comment", patch)
        yield parsed.field_finding(KEYWORDS, "generic-keyword", message, fix)
    if joined := [keyword for keyword in keywords if "," in keyword]:
        apart = tuple(dict.fromkeys(part for keyword in keywords for part in split_commas(keyword)))
        message = f"{quoted(joined[0])} is one keyword, comma and all; give each a line of its own"
        fix = Fix("Split it at the commas", values={KEYWORDS: apart})
        yield parsed.field_finding(KEYWORDS, "joined-keywords", message, fix)
    if not keywords and values.get(DOMAINS):
        yield Finding("no-keywords", f"{NO_KEYWORDS}; add one", document.line_of(DOMAINS), KEYWORDS)
    if len(given := [name for name in _HOURS if values.get(name)]) == 1:
        message = "active hours need both a start and an end, and are ignored until then"
        yield parsed.field_finding(given[0], "half-hours", message)


def with_generic_keywords_accepted(document: Document) -> Document:
    fixes = [f.fix for f in routing_findings(document) if f.rule == "generic-keyword" and f.fix]
    return document.with_fixes(fixes) if fixes else document


def collisions(personas: Sequence[tuple[str, Document]]) -> Iterator[tuple[int, Finding]]:
    """Yield a finding, with its persona's index, for each keyword that also matches another persona."""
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
                    rest = f" and {len(others) - _OTHERS_NAMED} more" if len(others) > _OTHERS_NAMED else ""
                    how = "is also a keyword of" if part == keyword else f"holds {quoted(part)}, a keyword of"
                    message = (
                        f"{quoted(keyword)} {how} {', '.join(others[:_OTHERS_NAMED])}{rest}, so they answer "
                        "together; if they should not, make one more specific"
                    )
                    yield index, document.parsed.field_finding(KEYWORDS, "keyword-collision", message)


def _keywords(document: Document) -> list[str]:
    forms = (folded(keyword.strip()) for keyword in items_of(document.values.get(KEYWORDS)))
    return list(dict.fromkeys(filter(None, forms)))


def _comment(document: Document, comment: str) -> Patch:
    start = document.parsed.spans[KEYWORDS][0]
    top = line_start(document.text, start)
    margin = "" if document.text[top:start].strip() else " " * column(document.text, start)
    return Patch(top, top, f"{margin}{comment}\n")


# Hidden text: characters that a model reads and a person does not see

_TAG_BASE = 0xE0000
_INVISIBLE = re.compile(
    "[\u061c\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff\ufe00-\ufe0f\U000e0000-\U000e01ef]"
)
_HIDDEN = re.compile(
    # A flag such as Scotland's is spelt in tags, and is matched first so that it is skipped.
    "(?P<flag>\U0001f3f4[\U000e0061-\U000e007a]{4,6}\U000e007f)"
    "|(?P<tags>[\U000e0000-\U000e007f]+)"
    "|(?P<direction>[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069])"
    # Emoji and many scripts need one or two joiners or selectors in a row. Latin words need none.
    "|(?P<run>[\u200b-\u200d\u2060-\u2064\ufeff\ufe00-\ufe0f\U000e0100-\U000e01ef]{3,}"
    "|(?<=[!-~])[\u200b-\u200d\u2060-\u2064\ufeff]+(?=[ -~]|$)|(?<= )[\u200b\u2060-\u2064\ufeff]+(?=[!-~]))",
    re.MULTILINE,
)


class Hidden(NamedTuple):
    rule: str
    start: int
    text: str
    message: str


def find_hidden(text: str) -> Iterator[Hidden]:
    for found in _HIDDEN.finditer(text) if not text.isascii() and _INVISIBLE.search(text) else ():
        first = f"U+{ord(found[0][0]):04X} {unicodedata.name(found[0][0], '')}".strip()
        if found["direction"]:
            problem = f"an invisible direction mark, {first}, can make text read differently"
            yield Hidden(
                "direction-mark", found.start(), found[0], f"{problem} from what the model gets; remove it"
            )
        elif found["tags"]:
            spelt = "".join(chr(ord(tag) - _TAG_BASE) for tag in found[0][:400])
            problem = f"invisible Unicode tag characters spell {quoted(spelt, 80)} to the model"
            yield Hidden("hidden-text", found.start(), found[0], f"{problem}; remove them")
        elif found["run"]:
            problem = f"the model gets {counted(len(found[0]), 'invisible character')} here ({first})"
            yield Hidden("hidden-text", found.start(), found[0], f"{problem}; remove what is not meant")


def first_of_each_rule(text: str) -> list[Hidden]:
    first: dict[str, Hidden] = {}
    for hidden in find_hidden(text):
        first.setdefault(hidden.rule, hidden)
    return list(first.values())
