"""Finding a list of the only things allowed that gained a member."""

import re
from collections import Counter
from collections.abc import Sequence

from persona_tui.model.patterns import lazy_pattern
from persona_tui.prose.force import Force, force_of
from persona_tui.prose.instructions import Instruction
from persona_tui.prose.vocabulary import NEGATION, STRONG_WORD
from persona_tui.prose.wording import own_wording
from persona_tui.review.flag import FlagKind
from persona_tui.review.prose.rewording import Rewording, WordChange, describe_change
from persona_tui.review.prose.sentence_groups import SentenceGroup
from persona_tui.review.prose.verdict import FlagVerdict

_ONLY = lazy_pattern(r"(?<!not )(?<!-)\b(?:only|solely|exclusively|(?:limited|restricted) to)\b")
_CONDITIONS = lazy_pattern(r"\bonly\b.*\b(?:when|if|after|once)\b")
_ALL_OF_THEM = lazy_pattern(r"\b(?:all|both|every|each)\b")
_CLAUSE_END = lazy_pattern("[.,;:—–]")
_SEPARATORS = {",", "and", "or", "/"}
_ENDS_THE_LIST = {";", ":", "(", "—", "–", "-", "then", "because", "so", "which"}
_MAX_MEMBER_WORDS = 3


def longer_list_in_sentence(rewording: Rewording) -> FlagVerdict | None:
    """Find "only A and B" that became "only A, B and C"."""
    only = _ONLY.search(rewording.old_wording)
    if not only or not _ONLY.search(rewording.new_wording) or rewording.lost_topic:
        return None
    clause_before = _CLAUSE_END.split(rewording.old_wording[: only.start()])[-1]
    if NEGATION.search(clause_before):
        return None
    if not rewording.gained_topic or rewording.gained(NEGATION) or rewording.gained(STRONG_WORD):
        return None
    # One more condition that must hold is stricter.
    if _CONDITIONS.search(rewording.old_wording) and " or " not in rewording.new_wording:
        return None
    if not any(_SEPARATORS.intersection(change.added) for change in rewording.changes):
        return None
    for change in rewording.changes:
        if _adds_members(change):
            return FlagVerdict(FlagKind.EXCEPTION, describe_change("", change.added_text))
    return None


def _adds_members(change: WordChange) -> bool:
    if not _ENDS_THE_LIST.isdisjoint(change.added) or _SEPARATORS.issuperset(change.added):
        return False
    _, _, since_only = " ".join(change.preceding).rpartition("only")
    if NEGATION.search(since_only):  # As in "only A; never B or C", where the ban is what grew.
        return False
    separators = sum(word in _SEPARATORS for word in change.added)
    return len(change.added) - separators <= _MAX_MEMBER_WORDS * max(separators, 1)


def items_added_to_only_lists(groups: Sequence[SentenceGroup]) -> set[Instruction]:
    """Return the new items under a lead or a heading that already said "only", where the list grew."""
    old_sizes: Counter[str] = Counter()
    new_sizes: Counter[str] = Counter()
    added = []
    for group in groups:
        for sentence in group.old:
            old_sizes[_list_title(sentence)] += 1
        for sentence in group.new:
            new_sizes[_list_title(sentence)] += 1
        if not group.old:
            added += group.new

    items = set()
    for sentence in added:
        title = _list_title(sentence)
        has_grown = 0 < old_sizes[title] < new_sizes[title]
        if has_grown and _allows_only_its_items(title) and force_of(sentence.text) is Force.NONE:
            items.add(sentence)
    return items


def _list_title(sentence: Instruction) -> str:
    if sentence.form != "item":
        return ""
    if sentence.lead:
        return sentence.lead.text if sentence.lead.ends_in_colon else ""
    return sentence.section.title if sentence.section else ""


def _allows_only_its_items(title: str) -> bool:
    # In "Checks (staging only)", the word limits where the list applies.
    wording = re.sub(r"\([^()]*\)", "", own_wording(title))
    if _CONDITIONS.search(wording) and _ALL_OF_THEM.search(wording):
        return False
    return _ONLY.search(wording) is not None and force_of(title) is not Force.FORBIDS
