"""Checks on a persona, the same for the `check` command and the live form."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from persona_tui.formats.document import Document
from persona_tui.model.access import ABILITIES, EDIT, Access, ToolKinds, with_sources
from persona_tui.model.blocks import DOMAINS, KEYWORDS
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Field, Values, items_of, split_commas
from persona_tui.model.findings import Finding, Fix
from persona_tui.model.keywords import NO_KEYWORDS, generic_keyword_comment, why_generic
from persona_tui.model.limits import DEFAULT_BUDGET
from persona_tui.model.lint_rules import LintRule, Severity
from persona_tui.model.patches import Patch, column, line_end, line_start
from persona_tui.model.prompt import Part
from persona_tui.model.secrets import MARKER, find_secrets, masked
from persona_tui.model.text import counted, first_few, quoted
from persona_tui.prose.instructions import Instruction, instructions_in, parse_prose
from persona_tui.prose.sentences import sentence_spans
from persona_tui.prose.wording import CONDITION, Force, any_of, force_of, own_wording
from persona_tui.render.prompt import own_request
from persona_tui.review.changes import CONFLICT_MARKER, secret_warning
from persona_tui.routing.keywords import folded

_MAX_FIX_ROUNDS = 6


def check(document: Document, budget: int = DEFAULT_BUDGET) -> list[Finding]:
    """Return the findings in order. A message that quotes a key has a marker in its place."""
    findings = _findings(document, budget)
    return [replace(finding, message=masked(finding.message, document.text)) for finding in findings]


def _findings(document: Document, budget: int) -> list[Finding]:
    if document.error:
        return _with_encoding_guesses([Finding.from_error(LintRule.SYNTAX, document.error)], document)
    found = [*document.parsed.findings(), *document.format.location_findings()]
    found += [*_Checks(document).all(budget), *routing_findings(document)]
    return sorted(_with_encoding_guesses(found, document), key=lambda finding: finding.line)


def _with_encoding_guesses(found: list[Finding], document: Document) -> list[Finding]:
    """If the text may have been misread, say how it was read, and make no fix certain."""
    if not (guesses := document.encoding_guesses()):
        return found
    fix = Fix("Convert to UTF-8", encoding=document.utf8_encoding())
    is_error = any(one.rule is LintRule.ENCODING and one.is_error for one in found)
    severity = Severity.ERROR if is_error else Severity.WARNING
    others = (one for one in found if one.rule is not LintRule.ENCODING)
    return [
        *(
            Finding(LintRule.ENCODING, message, line, severity_override=severity, fix=fix)
            for line, message in guesses
        ),
        *(replace(one, fix=one.fix and replace(one.fix, certain=False)) for one in others),
    ]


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
            yield self._finding(LintRule.SECRET, f"{secret_warning(key)}; remove it", offset)
        for placeholder in MARKER.finditer(self.document.text):
            message = "this marker stands for a key that the history does not hold; put the key in its place"
            yield self._finding(LintRule.SECRET, message, placeholder.start())
        # In a fence, the markers are an example.
        if (marker := CONFLICT_MARKER.search(self.document.text)) and not self.document.text.count(
            "```", 0, marker.start()
        ) % 2:
            message = "a merge conflict is unresolved; keep one side and delete the markers"
            yield self._finding(LintRule.SYNTAX, message, marker.start())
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
            yield self.parsed.field_finding(field.name, LintRule.BAD_VALUE, error.message)

    def _repeats(self, name: str, items: tuple[str, ...]) -> Iterator[Finding]:
        distinct = tuple(dict.fromkeys(items))
        # A repeat may be meant: it stresses a rule, and a runtime picks a greeting by its position.
        fix = Fix("Remove the repeats", values={name: distinct}) if distinct != items else None
        for item, count in Counter(item.strip().casefold() for item in items).items():
            if count > 1:
                times = "twice" if count == 2 else f"{count} times"
                message = f"{quoted(item)} is listed {times} in {name}; keep one"
                yield self._finding(LintRule.DUPLICATE_ITEM, message, self.parsed.start_of(name), fix)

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
            yield replace(self._finding(LintRule.OVER_BUDGET, message, offset), field_line=0)

    def _cut(self, part: Part) -> Finding:
        assert part.cut
        top = self.document.text.find(part.text)
        offset = top + part.cut.start if top >= 0 else self.parsed.start_of(part.field or "")
        message = part.cut.reason + _cut_sections(part)
        return self._placed(self.parsed.finding(LintRule.CUT_TEXT, offset, message, part.field), offset)

    def _finding(self, rule: LintRule, message: str, offset: int, fix: Fix | None = None) -> Finding:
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
        yield parsed.field_finding(KEYWORDS, LintRule.GENERIC_KEYWORD, message, fix)
    if joined := [keyword for keyword in keywords if "," in keyword]:
        apart = tuple(dict.fromkeys(part for keyword in keywords for part in split_commas(keyword)))
        message = f"{quoted(joined[0])} is one keyword, comma and all; give each a line of its own"
        fix = Fix("Split it at the commas", values={KEYWORDS: apart})
        yield parsed.field_finding(KEYWORDS, LintRule.JOINED_KEYWORDS, message, fix)
    if not keywords and values.get(DOMAINS):
        yield Finding(LintRule.NO_KEYWORDS, f"{NO_KEYWORDS}; add one", document.line_of(DOMAINS), KEYWORDS)
    if len(given := [name for name in _HOURS if values.get(name)]) == 1:
        message = "active hours need both a start and an end, and are ignored until then"
        yield parsed.field_finding(given[0], LintRule.HALF_HOURS, message)


def with_generic_keywords_accepted(document: Document) -> Document:
    fixes = [f.fix for f in routing_findings(document) if f.rule is LintRule.GENERIC_KEYWORD and f.fix]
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
                    yield index, document.parsed.field_finding(KEYWORDS, LintRule.KEYWORD_COLLISION, message)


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
    rule: LintRule
    start: int
    text: str
    message: str


def find_hidden(text: str) -> Iterator[Hidden]:
    for found in _HIDDEN.finditer(text) if not text.isascii() and _INVISIBLE.search(text) else ():
        first = f"U+{ord(found[0][0]):04X} {unicodedata.name(found[0][0], '')}".strip()
        if found["direction"]:
            problem = f"an invisible direction mark, {first}, can make text read differently"
            yield Hidden(
                LintRule.DIRECTION_MARK,
                found.start(),
                found[0],
                f"{problem} from what the model gets; remove it",
            )
        elif found["tags"]:
            spelt = "".join(chr(ord(tag) - _TAG_BASE) for tag in found[0][:400])
            problem = f"invisible Unicode tag characters spell {quoted(spelt, 80)} to the model"
            yield Hidden(LintRule.HIDDEN_TEXT, found.start(), found[0], f"{problem}; remove them")
        elif found["run"]:
            problem = f"the model gets {counted(len(found[0]), 'invisible character')} here ({first})"
            yield Hidden(
                LintRule.HIDDEN_TEXT, found.start(), found[0], f"{problem}; remove what is not meant"
            )


def first_of_each_rule(text: str) -> list[Hidden]:
    first: dict[str, Hidden] = {}
    for hidden in find_hidden(text):
        first.setdefault(hidden.rule, hidden)
    return list(first.values())


# What the prose says: against the agent's access, and against itself

_MAX_PROSE_FINDINGS = 50
_REPEAT_WORDS_NEARBY, _REPEAT_WORDS_ANYWHERE = 3, 8

_CHANGE = r"(?:modify|edit|write(?: to)?|change|create|delete|alter|touch)"
_READ_ONLY = any_of(
    r"\b(?:you are|i am|this agent is) (?:strictly |a |an |in )*read.only(?: \w+)?(?: ?[.:;,!—–-]|$)",
    r"^\W*read.only(?: agent| mode)?(?: ?[.:!—–]|$)",
    rf"(?:^\W*|[:—–] ?)(?:you |i )?(?:never|do not|must not|must never) "
    rf"{_CHANGE}(?:,? (?:or |and )?{_CHANGE})* "
    r"(?:(?:any )?files?|anything)(?: ?[.!;—–]|$)",
)
_READ_ONLY_WORDS = {"only", "never", "not"}
_TOOL_USE = re.compile(
    r"\b(?:[Uu]se|[Uu]sing|[Cc]all|[Ii]nvoke|[Rr]un|with|via) (?:the |your )?"
    r"(?:[`*]*(\w+)[`*]* tool\b|`(\w+)`|(Bash|Grep|Glob|[A-Z][a-z]+[A-Z]\w+)\b(?! (?:script|pattern|syntax)))"
)
_AVAILABILITY = re.compile(
    r"\b(?:available|can|may|they|their|themselves|users?|agents?|subagents?|teammates?)\b"
)
_SUBJECT = r"^(?:you |i )?"
_ALWAYS = re.compile(rf"{_SUBJECT}(?:(?:must |should |will )?always|must) (?!not |never )(.+)")
_NEVER = re.compile(
    rf"{_SUBJECT}(?:(?:must |should |will )?never|(?:do|must|should|will) not(?: ever)?) (.+)"
)


class Problem(NamedTuple):
    rule: LintRule
    message: str
    field: Field
    instruction: Instruction


def prose_problems(
    fields: Sequence[Field], values: Values, access: Access | None, tools: ToolKinds
) -> list[Problem]:
    found = [(field, one) for field in fields for one in instructions_in(field, values[field.name])]
    problems = [*_repeats(found), *_contradictions(found)]
    if access and tools:
        problems += _against_access(found, access, tools)
    return problems[:_MAX_PROSE_FINDINGS]


def section_sizes(text: str) -> list[tuple[str, int]]:
    """Return the title and length of each top-level section, the longest first."""
    sections = [one for one in parse_prose(text).sections if not one.is_title]
    top = (one for one in sections if one.parent is None or one.parent.is_title)
    return sorted(((one.title, one.end - one.start) for one in top), key=lambda pair: -pair[1])


def _place(field: Field, instruction: Instruction) -> str:
    section = instruction.section
    return f"under {quoted(section.title)}" if section and not field.is_list else f"in {field.label}"


def _repeats(found: list[tuple[Field, Instruction]]) -> Iterator[Problem]:
    """Short or conditional instructions recur with good reason, so they count only in one list or section."""
    first: dict[object, tuple[Field, Instruction]] = {}
    for field, one in found:
        if len(one.words) < _REPEAT_WORDS_NEARBY or one.form == "row" or one.text.rstrip("*_").endswith(":"):
            continue
        is_general = one.lead is None and not (one.is_conditional or CONDITION.match(one.words[0]))
        stands_alone = force_of(one.text) is not Force.NONE or len(one.words) >= _REPEAT_WORDS_ANYWHERE
        is_step = one.marker[:1].isdigit() and force_of(one.text) is Force.NONE
        if is_general and stands_alone and not is_step:
            scope: object = one.inherited_force is Force.FORBIDS and force_of(one.text) is Force.NONE
        else:
            scope = (field.name, one.group)
        earlier_field, earlier = first.setdefault((one.words, scope, *_code_in(one)), (field, one))
        # A list field's own repeats have a rule of their own.
        if earlier is not one and not (field.is_list and field is earlier_field):
            message = f"{quoted(one.text, 60)} is already said {_place(earlier_field, earlier)}; keep one"
            yield Problem(LintRule.REPEATED_INSTRUCTION, message, field, one)


def _contradictions(found: list[tuple[Field, Instruction]]) -> Iterator[Problem]:
    stated: dict[tuple[object, ...], list[tuple[Field, Instruction]]] = defaultdict(list)
    for field, one in found:
        words = " ".join(word for word in one.words if word not in ("the", "a", "an"))
        rule = _NEVER.fullmatch(words) or _ALWAYS.fullmatch(words)
        subject = (rule[1] if rule else words, *_code_in(one))
        is_never = one.force is Force.FORBIDS
        if one.form == "row" or (is_never and rule is None and one.inherited_force is not Force.FORBIDS):
            continue
        if other := next(
            (pair for pair in stated[subject, not is_never][:5] if _can_clash(one, pair[1])), None
        ):
            message = f"{quoted(one.text, 60)} contradicts {quoted(other[1].text, 60)} {_place(*other)}"
            yield Problem(
                LintRule.CONTRADICTION, f"{message}; keep one, or say when each applies", field, one
            )
        stated[subject, is_never].append((field, one))


def _code_in(instruction: Instruction) -> list[str]:
    """Case and symbols matter in code, as in `rm -i` and `rm -I`."""
    return instruction.text.split("`")[1::2]


def _can_clash(one: Instruction, other: Instruction) -> bool:
    """Under two headings of their own, such as Python and JavaScript, each may hold for its own subject."""
    if (one.section, one.lead) == (other.section, other.lead):
        return True
    if one.is_conditional or other.is_conditional:
        return False
    sections = one.section, other.section
    return any(section is None or section.is_title or section.force is not Force.NONE for section in sections)


def says_read_only(instruction: Instruction) -> bool:
    text = instruction.text
    if _READ_ONLY_WORDS.isdisjoint(instruction.words):  # Most are ruled out here, and quickly.
        return False
    sentences = (own_wording(text[start:end]) for start, end in sentence_spans(text, 0, len(text)))
    is_said = any(_READ_ONLY.search(one) and not CONDITION.search(one) for one in sentences)
    return is_said and not instruction.is_conditional


def _against_access(
    found: list[tuple[Field, Instruction]], access: Access, tools: ToolKinds
) -> Iterator[Problem]:
    writers = with_sources([(grant.name, grant.source) for grant in access.of_kind(EDIT)])
    if writers and (claim := next((pair for pair in found if says_read_only(pair[1])), None)):
        message = f"it is said to be read-only, but has {writers}; take those tools away, or reword this"
        yield Problem(LintRule.CONTRADICTS_ACCESS, message, *claim)
    missing = {name for name, kind in tools.items() if kind in ABILITIES} - {*access.tools}
    for field, one in found if missing else ():
        for name in (use[1] or use[2] or use[3] for use in _TOOL_USE.finditer(one.text)):
            is_order = one.force is not Force.FORBIDS and not _AVAILABILITY.search(own_wording(one.text))
            if name in missing and is_order:
                missing.remove(name)
                message = f"it is told to use {name}, but lacks that tool; add it, or reword this"
                yield Problem(LintRule.CONTRADICTS_ACCESS, message, field, one)
