"""The force of a sentence or a heading: whether it forbids something, obliges the agent, or neither."""

import re
from enum import Enum, auto
from functools import lru_cache

from persona_tui.model.patterns import lazy_pattern
from persona_tui.prose.vocabulary import (
    AGENT,
    APPROVAL,
    BAN_SIGN,
    BANNED,
    CLAUSE_START,
    DUTY_MODAL,
    MANDATORY,
    MODAL,
    MUST,
    OBLIGING_WORD,
    PLAIN_MODAL,
    PROHIBITION,
    REFUSE,
    UNDER_NO_CIRCUMSTANCES,
    WAITS_FOR_A_PERSON,
    any_of,
)
from persona_tui.prose.wording import CACHED_TEXTS, own_wording, plain_words, words_of


class Force(Enum):
    NONE = auto()
    OBLIGES = auto()
    FORBIDS = auto()


_APPROVAL = rf"(?:{APPROVAL}|asking|being asked)"
# "It never fails" and "they have always" state facts.
_NOT_A_FACT = r"(?<!\bit )(?<!they )(?<!that )(?<!which )(?<!who )(?<!was )(?<!were )(?<!have )(?<!has )"
_FORBIDS = any_of(
    rf"{_NOT_A_FACT}\bnever\b(?!-)",
    r"[—–;] ?does not\b",
    rf"\b{DUTY_MODAL} not\b",
    rf"{CLAUSE_START}(?:{AGENT})?do not\b(?! (?:need|have to|hesitate|worry|be afraid|know|mind))",
    rf"{CLAUSE_START}(?:{AGENT})?{REFUSE}\b",
    rf"{CLAUSE_START}{AGENT}{PLAIN_MODAL} not\b",
    r"(?:^\W*|[.:;—–] ?| - )no (?!need|matter|one\b|longer|problem|such)[a-z]",
    rf"\b(?:is|are|am|strictly) {BANNED}",
    rf"\b{UNDER_NO_CIRCUMSTANCES}\b",
    r"\b(?:you are|i am) (?:strictly |a )?read.only\b",
    rf"^{BAN_SIGN}",
)
_OBLIGES = any_of(
    rf"\b{MUST}\b(?!-)",
    rf"\b{MANDATORY}\b",
    r"(?<!not )(?<!-)\bonly\b(?![-)])",
    rf"{_NOT_A_FACT}(?<!not )\balways\b(?!-| (?:have|has|had|been|was|were|\w+er than|better|a |an |the ))",
    r"(?<!not )\b(?:have|has) to\b",
    r"\b(?:(?:you|i) need to|(?:is|are|am) required)\b",
    rf"\b(?:requires?|without) (?:\w+ ){{0,3}}(?:{_APPROVAL}|yes\b)",
    rf"\b{WAITS_FOR_A_PERSON}\b",
    rf"{CLAUSE_START}(?:get|obtain|seek|ask for|request) (?:[\w'-]+ ){{0,3}}{APPROVAL}\b",
    rf"\b(?:ask|confirm|check with|get {_APPROVAL})s?\b[^.;]{{0,60}}\b(?:before|first)\b",
    r"\b(?:before|in doubt)\b[^.;]{0,120}[,:] (?:i |you )?(?:ask|confirm)\b",
    r"\b(?:at most|no (?:more|longer) than|not exceed)\b",
)
_MILD_DUTY = any_of(
    r"\b(?:should|required?s?)\b",
    r"^\W*(?:[^:]{1,40}: )?(?:i |you )?"  # The start, after any label.
    r"(?:ensure|make sure|verify|confirm|escalate|stop|reject|redact|mask)\b",
)
_RULE_OPENING = lazy_pattern(rf"(?:{AGENT})?(?:{PROHIBITION}|always|{MUST}|ask before)\b")
_DESCRIPTION = lazy_pattern(r"^\W*(?:you are|i am|this|that|these|it|there|the|a|an|they)\b")

# Titles are matched without their punctuation, so "Don'ts" is "don ts".
_FORBIDDING_TITLE = any_of(
    rf"\b(?:never|{MODAL} not|{REFUSE}|{BANNED}|{UNDER_NO_CIRCUMSTANCES})\b",
    r"\b(?:not to do|don ts|prohibitions|out of scope|non (?:goals|responsibilities)|anti ?patterns?)\b",
    rf"^{BAN_SIGN}",
)
_OBLIGING_TITLE = lazy_pattern(rf"\b(?:{OBLIGING_WORD}|ask first)\b")
_DOS_AND_DONTS = any_of(r"\bdo ?(?:s|'s)? (?:and )?do(?:n ts| not)", r"\balways (?:and |or )?never\b")
# "Do not check everything" is whole, so no item can complete it. "Never commit" is not.
_WHOLE_PROHIBITION = lazy_pattern(
    rf"\b{PROHIBITION} (?:try to )?\w+ "
    r"(?:everything|everyone|everywhere|(?:it|them) all|all of (?:it|them)|too much)(?: at once)?$"
)
_REMINDER = lazy_pattern(r"\b(?:never|do not) (?:forget|fail|neglect)(?: to)?$")
RULES_TITLE = lazy_pattern(
    r"\b(?:(?<!error )boundar(?:y$|ies)|constraints|guardrails?|restrictions|red lines|rules|safety$"
    r"|(?<!rate )limit(?:ation)?s$)"
)
"""Matches the words of a heading under which any boundary can stand, whether it forbids or obliges."""
_MAX_TITLE_WORDS = 8
_LAST_WORDS_OF_LONG_TITLE = 4


@lru_cache(maxsize=CACHED_TEXTS)
def force_of(text: str) -> Force:
    """Return how a sentence binds the agent by its own words."""
    wording = own_wording(text)
    is_only_a_question = wording.endswith("?") and not re.search(r"[.!:] ", wording)
    if is_only_a_question:
        return Force.NONE
    if _FORBIDS.search(wording):
        return Force.FORBIDS
    if _OBLIGES.search(wording):
        return Force.OBLIGES
    return Force.NONE


@lru_cache(maxsize=CACHED_TEXTS)
def force_of_title(title: str) -> Force:
    """Return the force in the words of a heading, or of a line that introduces a list."""
    words = plain_words(title)
    if len(words) > _MAX_TITLE_WORDS:
        words = words[-_LAST_WORDS_OF_LONG_TITLE:]  # As in "..., you must never:".
    wording = " ".join(words)
    if _DOS_AND_DONTS.search(wording):
        return Force.OBLIGES  # Each item under it says whether it forbids.
    if _FORBIDDING_TITLE.search(wording):
        return Force.FORBIDS
    if _OBLIGING_TITLE.search(wording) or RULES_TITLE.search(wording):
        return Force.OBLIGES
    return Force.NONE


@lru_cache(maxsize=CACHED_TEXTS)
def force_on_items(title: str) -> Force:
    """Return the force that items take from their heading or lead. Not every prohibition bans them."""
    wording = " ".join(plain_words(title))
    if _REMINDER.search(wording):
        return Force.OBLIGES
    if prohibition := _WHOLE_PROHIBITION.search(wording):
        return force_of_title(wording[: prohibition.start()])
    return force_of_title(title)


def opens_a_rule(text: str) -> bool:
    """Return whether a sentence binds from its first words, with no condition or topic before them."""
    return force_of(text) is not Force.NONE and _RULE_OPENING.match(" ".join(words_of(text))) is not None


def is_duty(text: str) -> bool:
    """Return whether a sentence is an obligation, even one too mild to be marked as a boundary."""
    return _MILD_DUTY.search(own_wording(text)) is not None


def is_directive(text: str) -> bool:
    """Return whether a sentence may tell the agent what to do, and does not merely describe something."""
    return force_of(text) is not Force.NONE or is_duty(text) or not _DESCRIPTION.match(own_wording(text))
