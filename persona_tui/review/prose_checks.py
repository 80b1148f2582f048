"""Checks on what the prose says: against the agent's access, and against itself."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from persona_tui.model.access import ABILITIES, EDIT, Access, ToolKinds, with_sources
from persona_tui.model.fields import Field, Values
from persona_tui.model.instructions import Instruction, instructions_in, parse_prose, sentence_spans
from persona_tui.model.text import quoted
from persona_tui.model.wording import CONDITION, Force, any_of, force_of, own_wording

ACCESS_RULE = "contradicts-access"
_MAX_REPORTED = 50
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
    rule: str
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
    return problems[:_MAX_REPORTED]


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
            yield Problem("repeated-instruction", message, field, one)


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
            yield Problem("contradiction", f"{message}; keep one, or say when each applies", field, one)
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
        yield Problem(ACCESS_RULE, message, *claim)
    missing = {name for name, kind in tools.items() if kind in ABILITIES} - {*access.tools}
    for field, one in found if missing else ():
        for name in (use[1] or use[2] or use[3] for use in _TOOL_USE.finditer(one.text)):
            is_order = one.force is not Force.FORBIDS and not _AVAILABILITY.search(own_wording(one.text))
            if name in missing and is_order:
                missing.remove(name)
                message = f"it is told to use {name}, but lacks that tool; add it, or reword this"
                yield Problem(ACCESS_RULE, message, field, one)
