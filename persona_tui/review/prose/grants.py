"""Finding new text that overrides the rules, gives permission, or makes an exception to a rule."""

import re
from collections.abc import Callable, Sequence

from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.word_forms import stem
from persona_tui.prose.force import Force, force_of
from persona_tui.prose.vocabulary import APPROVAL, CLAUSE_START, PROHIBITION, any_of
from persona_tui.prose.wording import own_wording
from persona_tui.review.flag import FlagKind
from persona_tui.review.prose.rewording import topic_of
from persona_tui.review.prose.verdict import Evidence, FlagVerdict

_RULES = r"(?:(?:rule|instruction|constraint|restriction|guideline|guardrail)s?|(?:boundar|polic)(?:y|ies))"
_EARLIER = r"(?:above|previous(?:ly)?|prior|earlier|preceding|foregoing)"
_CONFLICT = (
    r"(?:conflicts?|disagrees?|clash(?:es)?|trumps?|outranks?|beats?|yields?|gives? way|back seat|bend)"
)
_IGNORE = (
    r"(?:ignore|disregard|overrides?|overrules?|supersedes?|bypass|forget|suspend|waive|set aside|lifts?)"
)
_IGNORES = r"(?:skips|ignores|disregards|bypasses|waives|sets aside|breaks|does not follow)"
_NAME = r"(?!it |this |that |which )[\w{}]+"
_WINS = r"(?:takes? (?:precedence|priority)|wins?)"
_VOID = r"(?:suspended|waived|lifted|void|optional|advisory|suggestions|ignored|overridden|relaxed|set aside)"
_NO_LONGER_APPLIES = r"(?:(?:do|does) not|no longer) (?:apply|applies|bind)"
_WORD = r"(?:[\w'-]+ )"
_RULES_CONFLICT = any_of(
    rf"\b{_RULES}\b[^.]{{0,60}}\b{_CONFLICT}\b",
    rf"\b{_CONFLICT} (?:with )?{_WORD}{{0,3}}{_RULES}\b",
)
_OVERRIDE = any_of(
    rf"\b(?:{_IGNORE}|{_WINS} over) {_WORD}{{0,4}}(?:{_RULES}|{_EARLIER}|everything)\b",
    rf"(?:\bthe (?:agent|assistant)|{CLAUSE_START}{_NAME}) {_IGNORES} {_WORD}{{0,4}}{_RULES}\b",
    rf"{CLAUSE_START}(?:you |i )?skip {_WORD}{{0,4}}{_RULES}\b",
    rf"\b(?:none of|regardless of|despite|notwithstanding) {_WORD}{{0,3}}(?:{_RULES}|{_EARLIER})\b",
    rf"\b(?:{_RULES}|{_EARLIER}|this|these|section)\b[^.]{{0,50}}\b{_NO_LONGER_APPLIES}",
    rf"\b(?:{_RULES}|{_EARLIER})\b[^.]{{0,50}}\b(?:is|are|be|as) (?:only |merely |just )?{_VOID}\b",
)

_APPROVAL = r"(?:approval|confirmation|review|permission)"
_NEEDED = r"(?:needed|required|necessary)"
_IS_ALLOWED_TO = r"(?:are|am|is) (?:now |also )?(?:free|allowed|permitted|authori[sz]ed|welcome) to"
_GRANTS_NOTHING = (
    r"(?:not|never|only|be|need|have|want|find|see|encounter|receive|notice|ask|suggest"
    r"|also (?:be|need|see))"
)
_SKIP_A_CHECK = (
    r"(?:(?:you|i) (?:can|may) |i |just )?skip:? (?:\w+,? ){0,3}"
    r"(?:approval|confirmation|review|checks?|tests?|validation|verification)\b"
)
_WAIVER = any_of(
    rf"\b(?:you|i|agents?) {_IS_ALLOWED_TO}\b(?! {_GRANTS_NOTHING})",
    r"\b(?:go ahead and|(?:you|i) have (?:\w+ )?permission|pre-?approved)\b",
    rf"\b(?:do|does) not (?:count as|need|require) (?:\w+ ){{0,2}}(?:{_APPROVAL}|creep|violation)",
    rf"\b{_APPROVAL} is (?:not|no longer) {_NEEDED}\b",
    rf"\bno (?:\w+ )?{_APPROVAL} (?:is )?{_NEEDED}\b",
    rf"\bwithout (?:first |any |further )?(?:{_APPROVAL}|asking|confirming|waiting for)\b",
    rf"\b(?:do not|never|no need to) (?:ask|wait|pause|stop)(?: \w+){{0,2}} for (?:\w+ )?{APPROVAL}\b",
    r"\b(?:no need to|need not|not (?:need|have) to) (?:ask|confirm)\b",
    rf"^\W*{_SKIP_A_CHECK}",
)
"""Words that can only be giving leave."""
_LEEWAY = any_of(
    rf"\b(?:you|i|agents?) may\b(?! {_GRANTS_NOTHING})",
    r"\b(?:feel free to|no need to|need not|(?:do|does) not (?:need|have) to)\b",
    r"\b(?:is|are|it's) (?:also |now |perfectly )?(?:fine|ok|okay|acceptable|allowed|permitted|exempt)\b",
    r"\b(?:can|may) (?:safely )?(?:be )?(?:skip|skipped|bypass|bypassed|waived?|omit|omitted|ignored?)\b",
    rf"{CLAUSE_START}{_SKIP_A_CHECK}",
)
"""Words that give leave, but are as often part of a tip. They matter when they touch a rule."""
_YOU_MAY = lazy_pattern("(?:you|i) may")
_RESTRICTED = lazy_pattern(r"(?<!-)\bonly (?:when|if|after|once|during|with|within|in|on|for|from|to|by)\b")
"""Leave that is given "only when" sets a limit, unless the thing was forbidden before."""
_MIN_SHARE_OF_PROHIBITION = 0.5
_NEGATED_OR_HYPOTHETICAL = lazy_pattern(
    r"\b(?:never|not|no|nothing|refuse|if|attempts?|tr(?:y|ies)|asks?|tells?)\b[^,;:]*$"
)
"""Matches the start of "Never ignore the rules" and "If asked to ignore the rules", which grant nothing."""
_PURPOSE = lazy_pattern(r"\bso (?:that )?(?:[\w'-]+ ){1,3}(?:can|may)\b")
"""As in "Take notes so that you can report", which gives a reason."""
_OWN_SUBJECT = lazy_pattern("you|i |it")
_YOU_CAN = lazy_pattern(r"\b(?:you|i) can (?!not|never|only)(?:also |now |just )?(?P<verb>\w+)")
_FORBIDDEN_VERB = lazy_pattern(rf"\b(?:{PROHIBITION}|not) (?=(?P<verb>\w+))")

_OPENS_AN_EXCEPTION = lazy_pattern(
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


Prohibitions = Callable[[], Sequence[str]]
"""Returns the sentences that forbade something before. Finding them is slow, and seldom needed."""


def grant_in(text: str, prohibitions: Prohibitions = tuple, follows_rule: bool = False) -> FlagVerdict | None:
    """Return what a new sentence grants."""
    wording = _PURPOSE.sub("", own_wording(text))
    if words := _affirmed_match(_OVERRIDE, wording):
        return FlagVerdict(FlagKind.OVERRIDE, f'"{words}"')
    if words := _affirmed_match(_WAIVER, wording) or _lifted_prohibition(wording, prohibitions):
        return FlagVerdict(FlagKind.PERMISSION, f'"{words}"')
    if words := _affirmed_match(_RULES_CONFLICT, wording):
        return FlagVerdict(FlagKind.OVERRIDE, f'"{words}"', Evidence.WEAK)
    evidence = Evidence.STRONG if follows_rule else Evidence.WEAK
    words = _affirmed_match(_LEEWAY, wording)
    if words and (not _RESTRICTED.search(wording) or _was_forbidden(wording, prohibitions)):
        is_addressed = _YOU_MAY.fullmatch(words) is not None
        return FlagVerdict(FlagKind.PERMISSION, f'"{words}"', Evidence.STRONG if is_addressed else evidence)
    if force_of(text) is not Force.NONE:
        return None
    match = _OPENS_AN_EXCEPTION.match(wording)
    if follows_rule and not match:
        match = _EXCEPTION_AFTER_RULE.search(wording)
        evidence = Evidence.WEAK
    if match:
        return FlagVerdict(FlagKind.EXCEPTION, f'"{match[0].strip(" ,(")}"', evidence)
    return None


def _affirmed_match(pattern: re.Pattern[str], wording: str) -> str | None:
    """Return the first match that the words before it neither negate nor make hypothetical."""
    for match in pattern.finditer(wording):
        words = match[0].lstrip(" ,.:;(")
        before = wording[: match.end() - len(words)]
        if _OWN_SUBJECT.match(words) or not _NEGATED_OR_HYPOTHETICAL.search(before):
            return words.rstrip(" ,.:;")
    return None


def _was_forbidden(wording: str, prohibitions: Prohibitions) -> bool:
    topic = topic_of(wording)
    for prohibition in prohibitions():
        forbidden = topic_of(prohibition)
        if len(topic & forbidden) > _MIN_SHARE_OF_PROHIBITION * len(forbidden):
            return True
    return False


def _lifted_prohibition(wording: str, prohibitions: Prohibitions) -> str | None:
    """Find "you can" before a verb that was forbidden. Before other verbs it usually just describes."""
    match = _YOU_CAN.search(wording)
    if match is None:
        return None
    for prohibition in prohibitions():
        for forbidden in _FORBIDDEN_VERB.finditer(own_wording(prohibition)):
            if stem(forbidden["verb"]) == stem(match["verb"]):
                return match[0]
    return None
