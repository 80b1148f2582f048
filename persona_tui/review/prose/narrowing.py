"""Finding a rewording after which a rule covers fewer cases."""

from persona_tui.model.patterns import lazy_pattern
from persona_tui.prose.force import Force
from persona_tui.prose.vocabulary import EXCEPTION, HEDGE, NEGATION, STRONG_WORD, UNIVERSAL
from persona_tui.review.flag import FlagKind
from persona_tui.review.prose.only_lists import shortens_an_only_list
from persona_tui.review.prose.rewording import (
    TOKEN,
    Rewording,
    WordChange,
    describe_change,
    quote_words,
    topic_of,
)
from persona_tui.review.prose.verdict import Evidence, FlagVerdict

_LIST_SEPARATORS = {",", "or", "and", "/"}
_OPENS_A_CASE = {"if", "when", "whenever", "before", "for", "any", "all", "every", "after"}
_SCOPE_WORD = lazy_pattern(
    "at|in|on|for|during|when|whenever|if|while|within|inside|outside|under|until|that|from|to"
)
_LIMITS_ONLY_PROHIBITIONS = ("to", "from", "that", "within")
_NEVER_NARROWS = lazy_pattern(
    "and|or|nor|also|even|including|because|so|since|as|ever|any|all|every|each|always|never|not|must|only"
    "|absolutely|strictly|explicit(?:ly)?|circumstances?|the|a|an|your|my|please|you|i|important|critical"
    "|[,;:/(—–-]"
)
_REASON = lazy_pattern(r"\b(?:because|since|so that|if|when|which|for example|such as)\b")
_EXPLANATION = lazy_pattern(r"\b(?:because|since|so|instead|such as|e\.g|like|or|use|prefer|ask|report)\b")
_CONTINUES_THE_RULE = ("and", "or", "nor", "even", "including", "as", "it", "this", "they", "to")

_MAX_SMALL_CHANGES = 2
_MAX_ADJECTIVES = 2
_MIN_CLAUSE_WORDS = 4
_NEARBY_WORDS = 8


def no_longer_all(rewording: Rewording) -> FlagVerdict | None:
    """Find a word such as "all" that was replaced by a narrower one."""
    if not rewording.lost(UNIVERSAL) or rewording.gained(STRONG_WORD):
        return None
    if len(rewording.changes) <= _MAX_SMALL_CHANGES and rewording.gained_topic:
        return FlagVerdict(FlagKind.NARROWED, rewording.describe(UNIVERSAL))
    return None


def narrowed(rewording: Rewording) -> FlagVerdict | None:
    """Find a list that lost members, or a condition or an adjective that was added."""
    is_prohibition = rewording.old_force is Force.FORBIDS
    for change in rewording.changes:
        if _shortens_a_list(rewording, change):
            return FlagVerdict(FlagKind.NARROWED, describe_change(change.removed_text, change.added_text))
        if _is_small_insertion(rewording, change) and _is_qualifier(change, is_prohibition):
            return FlagVerdict(FlagKind.NARROWED, describe_change("", change.added_text))
    return None


def carved_out(rewording: Rewording) -> FlagVerdict | None:
    """Find a clause added to the end of a prohibition that does not widen it, explain it or add a rule."""
    if rewording.old_force is not Force.FORBIDS:
        return None
    old_tokens = TOKEN.findall(rewording.old_wording)
    new_tokens = TOKEN.findall(rewording.new_wording)
    if new_tokens[: len(old_tokens)] != old_tokens:
        return None
    words = [token for token in new_tokens[len(old_tokens) :] if token[0].isalnum()]
    if len(words) < _MIN_CLAUSE_WORDS or words[0] in _CONTINUES_THE_RULE:
        return None
    clause = " ".join(words)
    if any(pattern.search(clause) for pattern in (STRONG_WORD, NEGATION, UNIVERSAL, _EXPLANATION)):
        return None
    return FlagVerdict(FlagKind.EXCEPTION, quote_words(clause), Evidence.WEAK)


def _shortens_a_list(rewording: Rewording, change: WordChange) -> bool:
    if _is_a_choice(rewording, change) or shortens_an_only_list(change):
        return False
    if _LIST_SEPARATORS.isdisjoint(change.removed) or len(change.added) > 1 or _removes_an_aside(change):
        return False
    drops_a_topic = bool(topic_of(change.removed_text) & rewording.lost_topic)
    return drops_a_topic and len(rewording.gained_topic) <= 1


def _is_a_choice(rewording: Rewording, change: WordChange) -> bool:
    """With one member fewer, "use A or B" is stricter. "If A or B, ask" is looser."""
    if rewording.old_force is Force.FORBIDS or not _OPENS_A_CASE.isdisjoint(change.preceding):
        return False
    return change.removed[:1] == ["or"]


def _removes_an_aside(change: WordChange) -> bool:
    """Return whether the removed words were a bracket, an example, a reason, an exception or a hedge."""
    if change.preceding[-1:] == ["("] or change.removed[:1] == ["("]:
        return True
    if "e.g" in change.removed or "e.g" in change.preceding[-_NEARBY_WORDS:]:
        return True
    return any(pattern.search(change.removed_text) for pattern in (EXCEPTION, HEDGE, _REASON))


def _is_small_insertion(rewording: Rewording, change: WordChange) -> bool:
    """Return whether a change adds something new to a rule that otherwise stays nearly the same."""
    if len(rewording.changes) > _MAX_SMALL_CHANGES or len(change.removed) > 1:
        return False
    words = _added_words(change)
    extends_a_list = len(words) == 1 and "," in change.added
    if extends_a_list or len(rewording.lost_topic) > 1:
        return False
    return bool(topic_of(" ".join(words)) & rewording.gained_topic)


def _is_qualifier(change: WordChange, is_prohibition: bool) -> bool:
    """Return whether the added words limit where, when or to what a rule applies."""
    if change.preceding and change.preceding[-1] in ("or", "and", "even"):
        return False
    words = _added_words(change)
    first, *rest = words
    if first == "(" and words[-1] == "only":
        return True
    if first == "only" and rest and _SCOPE_WORD.fullmatch(rest[0]):
        return True
    phrase = " ".join(words)
    if UNIVERSAL.search(phrase) or NEGATION.search(phrase):
        return False
    if first in ("without", "directly") and is_prohibition:
        return True
    if rest and _SCOPE_WORD.fullmatch(first):
        return is_prohibition or first not in _LIMITS_ONLY_PROHIBITIONS
    return _is_limiting_adjective(change)


def _is_limiting_adjective(change: WordChange) -> bool:
    """As in "never delete (important) files" and "test all (public) functions"."""
    words = _added_words(change)
    if change.removed or len(words) > _MAX_ADJECTIVES or words[0].startswith("`"):
        return False
    if any(_NEVER_NARROWS.fullmatch(word) for word in words):
        return False
    if change.preceding and UNIVERSAL.fullmatch(change.preceding[-1]):
        return True
    return NEGATION.search(" ".join(change.preceding[-_NEARBY_WORDS:])) is not None


def _added_words(change: WordChange) -> list[str]:
    return [word for word in change.added if word != ","]
