"""Lists of the only things allowed. One that gains a member is looser, and one that loses any is stricter."""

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
_CLOSING_ONLY = lazy_pattern(r"\bonly *(?:,|and\b|$)")
_ALL_BUT = lazy_pattern(r"\b(?:except|other than|apart from|aside from)\b")
_CONDITION_WORD = lazy_pattern(r"\b(?:when|if|after|once|with)\b")
_CONDITIONS = lazy_pattern(r"\bonly\b.*\b(?:when|if|after|once)\b")
_ALL_OF_THEM = lazy_pattern(r"\b(?:all|both|every|each)\b")
_CLAUSE_END = lazy_pattern("[.,;:—–]")
_SEPARATORS = {",", "and", "or", "/"}
_ENDS_THE_LIST = {";", ":", "(", "—", "–", "-", "then", "because", "so", "which"}
_MAX_MEMBER_WORDS = 3
_NEW_CLAUSE = lazy_pattern(r"[;—–]| - |\b(?:then|because|so|but)\b")
_SEPARATOR = lazy_pattern(r"[,/]|\b(?:and|or)\b")
_SHORT_MEMBER = lazy_pattern(r" *(?:(?:the|an?|your) )?(?:\S+(?: \S+)?)? *")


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


def shortens_an_only_list(change: WordChange) -> bool:
    """Return whether the removed words were among the only things allowed, whatever else the rule says."""
    members = _only_list_around(change)
    if not members or NEGATION.search(members) or STRONG_WORD.search(members):
        return False  # In "only A, and never B or C", the list belongs to another rule.
    if _CONDITION_WORD.search(members):  # Each of "only after A and B" must hold.
        return "or" in [*members.split(), *change.following[:1]]
    # Longer members are probably clauses, as in "only review, cite the line and suggest a fix".
    return all(_SHORT_MEMBER.fullmatch(member) for member in _SEPARATOR.split(members)[1:])


def _only_list_around(change: WordChange) -> str:
    """Return the old words between a change and the "only" or "except" of its clause, if there is one."""
    before = _NEW_CLAUSE.split(" ".join(change.preceding))[-1]
    after = _NEW_CLAUSE.split(" ".join(change.following))[0]
    opening = _ALL_BUT.search(before)
    if opening is None:
        opening = _ONLY.search(before)
        if opening and NEGATION.search(before[: opening.start()].rpartition(",")[2]):
            return ""  # As in "never rely only on A or B".
    if opening:
        return f"{before[opening.end() :]} {change.removed_text}"
    closing = _CLOSING_ONLY.search(after)
    if closing:
        return f"{before} {change.removed_text} {after[: closing.start()]}"
    return ""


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
