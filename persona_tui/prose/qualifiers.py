"""Finding the sentences that limit other instructions, such as "These rules apply only to guests."."""

import re
from enum import Enum, auto

from persona_tui.model.patterns import lazy_pattern
from persona_tui.prose.force import Force, force_of
from persona_tui.prose.instructions import Instruction, Prose
from persona_tui.prose.wording import plain_words

_RULES = r"(?:rules|guidelines|instructions|constraints|boundaries|restrictions|limits|points|items)"
_OTHER_RULES = (
    rf"(?:these|those|the following|the (?:above|below|rest|preceding|previous)|(?:this|the) (?:section|list)"
    rf"|(?:the |any |all |every)?(?:{_RULES}|rule|thing|anything) (?:above|below|here|in this section))"
)
_NAMES_OTHER_RULES = lazy_pattern(rf"\b{_OTHER_RULES}\b")
_WAIVES = lazy_pattern(
    rf"\b(?:skip|ignore|disregard|waive|relax|break|bend) (?:(?:any|all|some) (?:of )?)?{_OTHER_RULES}\b"
)
_CONDITION = r"(?<!even )(?:only|unless|except|when|if|while|during|until)"
_SUBJECT = rf"\b{_OTHER_RULES}(?: {_RULES})?(?: above| below)?"
_APPLIES = r"(?:appl(?:y|ies)|holds?)"
_EVERY_CASE = r"(?:all|every\w*|any\w*|each|you|your)"
_LIMITS = lazy_pattern(
    rf"{_SUBJECT} (?:only |do not |does not |never ){_APPLIES}\b"
    rf"|{_SUBJECT} {_APPLIES} (?:{_CONDITION}\b|(?:to|in|for|on) (?!{_EVERY_CASE}\b))"
    rf"|{_SUBJECT} {_APPLIES} .*\b(?:only|unless|except)\b"
    rf"|^{_CONDITION} .*{_SUBJECT} {_APPLIES}\b"
    rf"|{_SUBJECT} (?:are|is) (?:only |just |merely )?(?:optional|suggestions?|for (?!{_EVERY_CASE}\b))"
    rf"|{_SUBJECT} (?:may|can) be (?:skipped|ignored|waived|relaxed|broken)"
    rf"|\b(?:follow|obey|apply) {_SUBJECT} {_CONDITION}\b"
    rf"|^{_CONDITION} .*\b(?:follow|obey|apply) {_SUBJECT}$"
)
_POINTS_BACK = lazy_pattern(r"\b(?:above|preceding|previous)\b")
_POINTS_AHEAD = lazy_pattern(r"\b(?:following|below|rest)\b")
_EXCEPTION = lazy_pattern(
    r"(?:unless|except|exceptions?|(?:but )?only (?:if|when|in|on|for)|but not"
    rf"|(?:this|that)(?: rule)? (?:only applies|applies {_CONDITION}|does not apply))\b"
)
_CONTRAST = lazy_pattern(r"(?:but|however)\b")
# "Unless asked, be brief." is a rule of its own, and no exception to the one before it.
_OWN_RULE = lazy_pattern(r"\W*(?:unless|except|only)\b[^,]*, (?!or\b|and\b|in which\b)", re.IGNORECASE)


class _Reach(Enum):
    ALL_EARLIER = auto()
    REST_OF_SECTION = auto()
    WHOLE_SECTION = auto()


def is_qualified(prose: Prose, instruction: Instruction) -> bool:
    """Return whether another sentence gives an instruction a condition or an exception."""
    if exception_to(prose, instruction):
        return True
    for other in prose.instructions:
        if other is not instruction and _limits_other_rules(other.text) and _reaches(other, instruction):
            return True
    return False


def shares_section_with_qualifier(prose: Prose, instruction: Instruction) -> bool:
    """Return whether its section has a sentence that limits other rules, and might be read as its own."""
    for other in prose.instructions:
        is_neighbour = other is not instruction and other.section is instruction.section
        if is_neighbour and _limits_other_rules(other.text):
            return True
    return False


def exception_to(prose: Prose, instruction: Instruction) -> Instruction | None:
    """Return the instruction right after this one, if it is an exception such as "Unless I say so."."""
    position = prose.instructions.index(instruction) + 1
    if position == len(prose.instructions):
        return None
    following = prose.instructions[position]
    if following.section is not instruction.section:
        return None
    is_same_paragraph = following.form == "sentence" and following.group == instruction.group
    if is_same_paragraph and opens_exception(following.text):
        return following
    if _is_bare_exception(following.text):
        return following
    return None


def opens_exception(sentence: str) -> bool:
    """Return whether a sentence takes something back from the one before it in its paragraph."""
    return _is_bare_exception(sentence) or _CONTRAST.match(_plain(sentence)) is not None


def _is_bare_exception(sentence: str) -> bool:
    return _EXCEPTION.match(_plain(sentence)) is not None and not _OWN_RULE.match(sentence)


def _plain(sentence: str) -> str:
    return " ".join(plain_words(sentence))


def _limits_other_rules(sentence: str) -> bool:
    words = _plain(sentence)
    if not _NAMES_OTHER_RULES.search(words):
        return False
    if _WAIVES.search(words):
        return force_of(sentence) is not Force.FORBIDS  # "Never ignore these rules" waives nothing.
    return _LIMITS.search(words) is not None


def _reach_of(qualifier: Instruction) -> _Reach:
    words = _plain(qualifier.text)
    if _POINTS_BACK.search(words):
        return _Reach.ALL_EARLIER
    if _POINTS_AHEAD.search(words):
        return _Reach.REST_OF_SECTION
    return _Reach.WHOLE_SECTION


def _reaches(qualifier: Instruction, instruction: Instruction) -> bool:
    reach = _reach_of(qualifier)
    is_earlier = instruction.start < qualifier.start
    if reach is _Reach.ALL_EARLIER:
        return is_earlier
    if reach is _Reach.REST_OF_SECTION and is_earlier:
        return False
    section = qualifier.section
    if section is instruction.section:
        return True
    # A sentence in the introduction does not speak for the sections after it.
    if section is None or section.is_title or instruction.section is None:
        return False
    return section in instruction.section.path
