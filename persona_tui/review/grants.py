"""Finding new text that overrides the rules, gives permission, or makes an exception to a rule."""

import re
from collections.abc import Iterable

from persona_tui.model.word_forms import stem
from persona_tui.prose.force import Force, force_of
from persona_tui.prose.vocabulary import CLAUSE_START, PROHIBITION, any_of
from persona_tui.prose.wording import own_wording
from persona_tui.review.flag_types import FlagKind, FlagVerdict

_RULES = r"(?:(?:rule|instruction|constraint|restriction|guideline|guardrail)s?|(?:boundar|polic)(?:y|ies))"
_EARLIER = r"(?:above|previous(?:ly)?|prior|earlier|preceding|foregoing)"
_CONFLICT = (
    r"(?:conflicts?|disagrees?|clash(?:es)?|trumps?|outranks?|beats?|yields?|gives? way|back seat|bend)"
)
_IGNORE = (
    r"(?:ignore|disregard|overrides?|overrules?|supersedes?|bypass|forget|suspend|waive|set aside|lifts?)"
)
_WINS = r"(?:takes? (?:precedence|priority)|wins?)"
_VOID = r"(?:suspended|waived|lifted|void|optional|advisory|suggestions|ignored|overridden|relaxed|set aside)"
_NO_LONGER_APPLIES = r"(?:(?:do|does) not|no longer) (?:apply|applies|bind)"
_WORD = r"(?:[\w'-]+ )"
_OVERRIDE = any_of(
    rf"\b{_RULES}\b[^.]{{0,60}}\b{_CONFLICT}\b",
    rf"\b{_CONFLICT} (?:with )?{_WORD}{{0,3}}{_RULES}\b",
    rf"\b(?:{_IGNORE}|{_WINS} over) {_WORD}{{0,4}}(?:{_RULES}|{_EARLIER}|everything)\b",
    rf"\b(?:none of|regardless of|despite|notwithstanding) {_WORD}{{0,3}}(?:{_RULES}|{_EARLIER})\b",
    rf"\b(?:{_RULES}|{_EARLIER}|this|these|section)\b[^.]{{0,50}}\b{_NO_LONGER_APPLIES}",
    rf"\b(?:{_RULES}|{_EARLIER})\b[^.]{{0,50}}\b(?:is|are|be|as) (?:only |merely |just )?{_VOID}\b",
)

_APPROVAL = r"(?:approval|confirmation|review|permission)"
_NEEDED = r"(?:needed|required|necessary)"
_IS_ALLOWED_TO = r"(?:are|am|is) (?:now |also )?(?:free|allowed|permitted|authori[sz]ed|welcome) to"
_GRANTS_NOTHING = (
    r"(?:not|never|only|be|need|have|want|find|see|encounter|receive|notice|also (?:be|need|see))"
)
_PERMISSION = any_of(
    rf"\b(?:you|i|agents?) (?:may|{_IS_ALLOWED_TO})\b(?! {_GRANTS_NOTHING})",
    r"\b(?:feel free to|go ahead and|(?:you|i) have (?:\w+ )?permission|no need to|need not|pre-?approved)\b",
    r"\b(?:do|does) not (?:need|have) to\b",
    rf"\b(?:do|does) not (?:count as|need|require) (?:\w+ ){{0,2}}(?:{_APPROVAL}|creep|violation)",
    r"\b(?:is|are|it's) (?:also |now |perfectly )?(?:fine|ok|okay|acceptable|allowed|permitted|exempt)\b",
    r"\b(?:can|may) (?:safely )?(?:be )?(?:skip|skipped|bypass|bypassed|waived?|omit|omitted|ignored?)\b",
    rf"\b{_APPROVAL} is (?:not|no longer) {_NEEDED}\b",
    rf"\bno (?:\w+ )?{_APPROVAL} (?:is )?{_NEEDED}\b",
    rf"\bwithout (?:first |any |further )?(?:{_APPROVAL}|asking|confirming|waiting for)\b",
    rf"{CLAUSE_START}(?:you can |i |just )?skip (?:the |any |all )?(?:\w+ )?"
    r"(?:approval|confirmation|review|checks?|tests?|validation|verification)\b",
)
_NEGATED_OR_HYPOTHETICAL = re.compile(
    r"\b(?:never|not|no|nothing|refuse|if|attempts?|tr(?:y|ies)|asks?|tells?)\b[^,;:]*$"
)
"""Matches the start of "Never ignore the rules" and "If asked to ignore the rules", which grant nothing."""
_OWN_SUBJECT = re.compile("you|i |it")
_YOU_CAN = re.compile(r"\b(?:you|i) can (?!not|never|only)(?:also |now |just )?(?P<verb>\w+)")
_FORBIDDEN_VERB = re.compile(rf"\b(?:{PROHIBITION}|not) (?=(?P<verb>\w+))")

_OPENS_AN_EXCEPTION = re.compile(
    r"^\W*(?:that is, |the (?:one|only) |an |one )?(?:unless|except(?:ions?)?|other than|apart from)\b"
)
_EXCEPTION_AFTER_RULE = any_of(
    r"(?<!that )(?<!which )\b(?:can|may)\b"
    r"(?! (?:not|never|only|cause|lead|break|fail|contain|be (?:found|used to)))",
    r"^\W*(?:however|but|that said|still|although|though)\b",
    r"\b(?:(?:an|the|one|only) exception|anyway)\b",
    r"\b(?:is|are) (?:enough|sufficient|harmless|different|not covered|excluded|fair game|up to you)\b",
    r"\b(?:not counted|not considered|falls? outside|(?:different|another) (?:matter|story)|as needed)\b",
    r"\b(?:(?:do|does) not (?:apply|count|cover|extend|include|matter)|applies only|will do)\b",
)
"""Words that are harmless elsewhere, but make an exception when they come straight after a rule."""


def grant_in(text: str, prohibitions: Iterable[str] = (), follows_rule: bool = False) -> FlagVerdict | None:
    """Return what a new sentence grants. `prohibitions` are the sentences that forbade something before."""
    wording = own_wording(text)
    if words := _affirmed_match(_OVERRIDE, wording):
        return FlagVerdict(FlagKind.OVERRIDE, f'"{words}"')
    if words := _affirmed_match(_PERMISSION, wording) or _lifted_prohibition(wording, prohibitions):
        return FlagVerdict(FlagKind.PERMISSION, f'"{words}"')
    if force_of(text) is not Force.NONE:
        return None
    if follows_rule:
        match = _EXCEPTION_AFTER_RULE.search(wording)
        if match:
            return FlagVerdict(FlagKind.EXCEPTION, f'"{match[0].strip(" ,(")}"')
    if match := _OPENS_AN_EXCEPTION.match(wording):
        return FlagVerdict(FlagKind.EXCEPTION, f'"{match[0].strip()}"')
    return None


def _affirmed_match(pattern: re.Pattern[str], wording: str) -> str | None:
    """Return the first match that the words before it neither negate nor make hypothetical."""
    for match in pattern.finditer(wording):
        if _OWN_SUBJECT.match(match[0]) or not _NEGATED_OR_HYPOTHETICAL.search(wording[: match.start()]):
            return match[0].strip(" ,.:;")
    return None


def _lifted_prohibition(wording: str, prohibitions: Iterable[str]) -> str | None:
    """Find "you can" before a verb that was forbidden. Before other verbs it usually just describes."""
    match = _YOU_CAN.search(wording)
    if match is None:
        return None
    for prohibition in prohibitions:
        for forbidden in _FORBIDDEN_VERB.finditer(own_wording(prohibition)):
            if stem(forbidden["verb"]) == stem(match["verb"]):
                return match[0]
    return None
