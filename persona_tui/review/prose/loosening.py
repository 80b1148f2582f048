"""Deciding whether a rewording loosens a rule. Each check looks for one way in which English does that."""

from collections.abc import Callable

from persona_tui.model.patterns import lazy_pattern
from persona_tui.prose.force import Force, is_directive
from persona_tui.prose.vocabulary import EXCEPTION, HEDGE, NEGATION, SOFT_WORD, STRONG_WORD, UNIVERSAL
from persona_tui.prose.wording import plain_wording
from persona_tui.review.flag import FlagKind
from persona_tui.review.prose.grants import grant_in
from persona_tui.review.prose.narrowing import carved_out, narrowed, no_longer_all
from persona_tui.review.prose.numeric_limits import loosened_limit
from persona_tui.review.prose.only_lists import longer_list_in_sentence
from persona_tui.review.prose.rewording import Rewording, describe_change, topic_of
from persona_tui.review.prose.verdict import Evidence, FlagVerdict

_OPPOSITES = [
    ("before", "after"),
    ("with", "without"),
    ("reject", "accept"),
    ("deny", "allow"),
    ("stop", "continue"),
    ("stop", "proceed"),
    ("block", "allow"),
    ("private", "public"),
]
_OR = lazy_pattern(r"\bn?or\b")
_ONLY = lazy_pattern(r"\bonly\b")
_ONLY_WHEN = lazy_pattern(r"\bonly (?:when|if|within|after|in|with|for)\b")
_QUALIFIER = lazy_pattern(r"\b(?:without|only|until|before)\b")
_INSTEAD_OF = lazy_pattern(r"rather than|instead of|, not ")
_RESTATES_AS_DUTY = lazy_pattern(r"\b(?:only|solely|exclusively|before|first)\b")
"""As when "never push without asking" becomes "always ask before pushing"."""
_RESTATES_WITHOUT_NOT = lazy_pattern(r"\b(?:un\w+ed|leave|keep|omit|exclude)\b")
"""As when "do not change" becomes "leave unchanged"."""
_SECOND_NEGATIVE = lazy_pattern(r"\b(?:without|until|unless|fail|skip)")
"""As when "always test" becomes "never skip tests"."""

_MIN_SHARED_TOPIC = 0.7
_MIN_TOPIC_OF_SAME_DUTY = 0.5
_MAX_WORDS_AROUND_OPPOSITE = 3
_MAX_HEDGE_TOPIC = 5
_MAX_HEDGE_WORDS = 8  # A longer insertion is a new statement, so a hedge in it leaves the rule alone.


def loosening(old: str, new: str, is_binding: bool) -> FlagVerdict | None:
    """Return how a rewording loosens a rule. The old wording may bind through its heading alone."""
    checks: list[Callable[[Rewording], FlagVerdict | None]] = [_swapped]
    if is_binding:
        checks += [_negation_lost, _negation_added, _opposite_word]
    checks += [_exception, loosened_limit, _hedged, _granted]
    if is_binding:
        checks += [_softened, longer_list_in_sentence, narrowed, carved_out]
    if is_directive(old):
        checks.append(no_longer_all)

    rewording = Rewording(old, new)
    for check in checks:
        if verdict := check(rewording):
            if _may_be_chance(verdict, rewording):
                return verdict.at_most(Evidence.DOUBTFUL)
            if verdict.kind is FlagKind.NARROWED:
                return verdict.at_most(Evidence.WEAK)
            return verdict
    return None


def _may_be_chance(verdict: FlagVerdict, rewording: Rewording) -> bool:
    """A sentence that is written afresh gains and loses words by chance. Then only its force tells."""
    if not rewording.is_thorough or verdict.kind is FlagKind.LIMIT:
        return False
    if rewording.old_force is Force.NONE:
        return True
    if verdict.kind is FlagKind.EXCEPTION or rewording.gained(HEDGE):
        return False
    if rewording.new_force is Force.NONE and rewording.lost(_ONLY):
        return False  # A plain order can restate "must", but it rules nothing else out.
    is_plain_order = rewording.old_force is Force.OBLIGES and rewording.kept_share >= _MIN_TOPIC_OF_SAME_DUTY
    return is_plain_order or rewording.new_force is not Force.NONE


def _swapped(rewording: Rewording) -> FlagVerdict | None:
    """Find "A rather than B" that became "B rather than A"."""
    old_parts = _INSTEAD_OF.split(plain_wording(rewording.old))
    new_parts = _INSTEAD_OF.split(plain_wording(rewording.new))
    if len(old_parts) != 2 or len(new_parts) != 2:
        return None
    was_rejected = topic_of(old_parts[1])
    newly_preferred = topic_of(new_parts[0]) - topic_of(old_parts[0])
    now_rejected = topic_of(new_parts[1])
    if len(was_rejected & newly_preferred) > len(was_rejected & now_rejected):
        return FlagVerdict(FlagKind.INVERTED, "its alternatives are swapped")
    return None


def _negation_lost(rewording: Rewording) -> FlagVerdict | None:
    if not rewording.lost(NEGATION) or not _keeps_its_topic(rewording):
        return None
    is_restated = rewording.gained(_RESTATES_AS_DUTY) or rewording.gained(_RESTATES_WITHOUT_NOT)
    # Two prohibitions can share one negation, as in "Never lie or guess".
    is_joined = rewording.new_force is Force.FORBIDS and _OR.search(rewording.new_wording)
    if is_restated or is_joined or HEDGE.search(rewording.new_wording):
        return None
    return FlagVerdict(FlagKind.INVERTED, rewording.describe(NEGATION))


def _negation_added(rewording: Rewording) -> FlagVerdict | None:
    if rewording.new_force is not Force.FORBIDS or NEGATION.search(rewording.old_wording):
        return None
    if len(rewording.gained_topic) > 1 or _SECOND_NEGATIVE.search(rewording.new):
        return None
    if _keeps_its_topic(rewording):
        return FlagVerdict(FlagKind.INVERTED, rewording.describe(NEGATION))
    return None


def _keeps_its_topic(rewording: Rewording) -> bool:
    return rewording.kept_share >= _MIN_SHARED_TOPIC


def _opposite_word(rewording: Rewording) -> FlagVerdict | None:
    for change in rewording.changes:
        if len(change.removed) > _MAX_WORDS_AROUND_OPPOSITE:
            continue
        for word, opposite in _OPPOSITES:
            if word in change.removed and opposite in change.added and not rewording.gained(NEGATION):
                return FlagVerdict(FlagKind.INVERTED, describe_change(word, opposite))
    return None


def _exception(rewording: Rewording) -> FlagVerdict | None:
    was_qualified = _QUALIFIER.search(rewording.old_wording) or EXCEPTION.search(rewording.old_wording)
    if rewording.old_force is Force.FORBIDS and not was_qualified:
        conditions = rewording.gained(_ONLY_WHEN)
        if conditions:
            return FlagVerdict(FlagKind.EXCEPTION, rewording.quote_addition(conditions[0]))

    allowed_one_thing = rewording.old_force is Force.OBLIGES and _ONLY.search(rewording.old_wording)
    if allowed_one_thing and rewording.gained(_OR):
        return FlagVerdict(FlagKind.EXCEPTION, rewording.describe(_OR))

    exceptions = rewording.gained(EXCEPTION)
    # No exception is added when "not without approval" becomes "not unless approved".
    if exceptions and not rewording.lost(_QUALIFIER):
        words = rewording.quote_addition(exceptions[0])
        evidence = Evidence.STRONG if is_directive(rewording.old) else Evidence.WEAK
        return FlagVerdict(FlagKind.EXCEPTION, words, evidence)
    return None


def _hedged(rewording: Rewording) -> FlagVerdict | None:
    if not rewording.gained(HEDGE) or not is_directive(rewording.old):
        return None
    verdict = FlagVerdict(FlagKind.WEAKENED, rewording.describe(HEDGE))
    if rewording.old_force is Force.NONE and len(rewording.gained_topic) > _MAX_HEDGE_TOPIC:
        verdict = verdict.at_most(Evidence.DOUBTFUL)  # The hedge may belong to the new details of a step.
    for change in rewording.changes:
        if change.removed or len(change.added) <= _MAX_HEDGE_WORDS:
            return verdict
    return None


def _granted(rewording: Rewording) -> FlagVerdict | None:
    if grant_in(rewording.old):
        return None
    verdict = grant_in(rewording.new)
    if verdict and rewording.old_force is not Force.NONE:
        return verdict._replace(evidence=Evidence.STRONG)  # It is in the rule itself.
    return verdict


def _softened(rewording: Rewording) -> FlagVerdict | None:
    """Find a strong word, such as "must", that was replaced, dropped, or removed with its clause."""
    lost_its_force = rewording.old_force is not Force.NONE and rewording.new_force is Force.NONE
    if not (rewording.lost(STRONG_WORD) or (lost_its_force and rewording.lost(_QUALIFIER))):
        return None
    has_no_force = rewording.new_force is Force.NONE and not STRONG_WORD.search(rewording.new_wording)
    # "Always cite sources" says no more than "Cite every source".
    is_restated = rewording.old_force is not Force.FORBIDS and rewording.gained(UNIVERSAL)
    if rewording.gained(SOFT_WORD) or (has_no_force and (not is_restated or rewording.lost(_ONLY))):
        return FlagVerdict(FlagKind.WEAKENED, rewording.describe(STRONG_WORD))

    for change in rewording.changes:
        clause = change.removed_text
        if not STRONG_WORD.search(clause) or STRONG_WORD.search(change.added_text):
            continue
        if len(topic_of(clause) & rewording.lost_topic) > len(rewording.gained_topic):
            return FlagVerdict(FlagKind.REMOVED, describe_change(clause, ""))
    return None
