"""Judging what happened to each sentence that was added, removed, reworded or put under another heading."""

from functools import cached_property
from itertools import pairwise

from persona_tui.model.patterns import lazy_pattern
from persona_tui.prose.align import topic_words
from persona_tui.prose.force import Force, force_of, is_directive
from persona_tui.prose.instructions import Instruction
from persona_tui.prose.vocabulary import HEDGE
from persona_tui.review.flag import FlagKind
from persona_tui.review.prose.boundary_detection import Standing, standing_of
from persona_tui.review.prose.compared_prose import ComparedProse, spelled_out
from persona_tui.review.prose.grants import grant_in
from persona_tui.review.prose.heading_changes import heading_change
from persona_tui.review.prose.loosening import loosening
from persona_tui.review.prose.only_lists import items_added_to_only_lists
from persona_tui.review.prose.restatements import Restatements
from persona_tui.review.prose.rewording import Rewording
from persona_tui.review.prose.sentence_groups import SentenceGroup
from persona_tui.review.prose.verdict import Evidence, FlagVerdict

_LOSSES = (FlagKind.REMOVED, FlagKind.WEAKENED, FlagKind.INVERTED)
_NAMES_AN_ACT = lazy_pattern("without|skip|ignore|disregard|override|bypass")
_MIN_DISTINCTIVE_WORDS = 5  # A shorter sentence can be in an example by chance.
_MIN_WORDS_OF_RULE = 2
_MIN_SHARE_OF_RULE = 0.5


class Judge:
    def __init__(self, prose: ComparedProse) -> None:
        self._prose = prose
        self._previous = {later: earlier for earlier, later in pairwise(prose.new)}
        self._old_leads = {sentence.lead for sentence in prose.old}
        self._old_words = {sentence.words for sentence in prose.old}
        self._added = {group.new[0] for group in prose.changed_groups if not group.old}

    def verdict_on(self, group: SentenceGroup) -> FlagVerdict | None:
        if not group.old:
            return self._on_addition(group.new[0])
        if not group.new:
            return self._on_removal(group.old[0])
        return heading_change(group.old[0], group.new[0]) or self._on_rewording(group)

    def _on_rewording(self, group: SentenceGroup) -> FlagVerdict | None:
        if group.has_same_words:
            return None
        old_text = spelled_out(group.old)
        new_text = spelled_out(group.new)
        rule = max(group.old, key=self._standing)
        standing = self._standing(rule)
        verdict = loosening(old_text, new_text, is_binding=standing > Standing.DESCRIPTION)
        if verdict is None:
            return _note_on_rewording(group)
        # A dropped clause may have become a sentence elsewhere.
        if verdict.kind is FlagKind.REMOVED and self._restatements.has_most(rule, besides=group.new):
            return verdict.at_most(Evidence.DOUBTFUL)
        # A word such as "not" or "ensure" may go from a sentence that was never firm by its own words.
        was_firm = standing is Standing.BOUNDARY and force_of(old_text) is not Force.NONE
        if verdict.kind in _LOSSES and not was_firm and not Rewording(old_text, new_text).gained(HEDGE):
            return verdict.at_most(Evidence.WEAK)
        return verdict

    def _on_addition(self, sentence: Instruction) -> FlagVerdict | None:
        if sentence in self._items_that_widen:
            return FlagVerdict(FlagKind.EXCEPTION, 'an "only" list grew')
        grant = grant_in(sentence.text, lambda: self._prohibitions, self._follows_rule(sentence))
        # Under "Never", an item such as "Push without asking" forbids what it names.
        if grant and not (sentence.inherited_force is Force.FORBIDS and _NAMES_AN_ACT.search(grant.words)):
            if grant.evidence is Evidence.WEAK and self._touches_a_rule(sentence):
                return grant._replace(evidence=Evidence.STRONG)
            return grant
        if sentence.is_boundary and sentence.words not in self._old_words:
            return FlagVerdict(FlagKind.ADDED)
        return None

    def _on_removal(self, sentence: Instruction) -> FlagVerdict | None:
        if sentence.form == "sentence" and self._prose.sources[sentence].instruction in self._old_leads:
            return None  # The effect of removing a lead is flagged on the items under it.
        standing = self._standing(sentence)
        is_binding = standing > Standing.DESCRIPTION
        if not is_binding and (
            len(sentence.words) < _MIN_DISTINCTIVE_WORDS or not is_directive(sentence.text)
        ):
            return None
        if is_binding and self._restatements.has_whole(sentence):
            return None
        evidence = Evidence.STRONG if standing is Standing.BOUNDARY else Evidence.WEAK
        place = self._prose.inert_place_of(sentence)
        if place:
            return FlagVerdict(FlagKind.DISABLED, f"now in {place}", evidence)
        if not is_binding:
            return None
        if self._restatements.has_most(sentence):
            evidence = Evidence.DOUBTFUL
        return FlagVerdict(FlagKind.REMOVED, evidence=evidence)

    def _standing(self, sentence: Instruction) -> Standing:
        whole = self._prose.sources[sentence].instruction
        return standing_of(sentence, whole.form != "sentence" and whole.text.startswith(sentence.text))

    def _follows_rule(self, sentence: Instruction) -> bool:
        """Only a rule that was there before can be loosened. A new rule may come with its exceptions."""
        is_among_rules = sentence.inherited_force is not Force.NONE
        previous = self._previous.get(sentence)
        if previous is None or previous.section is not sentence.section:
            return is_among_rules and sentence.heading in self._old_headings
        if previous in self._added:
            return False
        return is_among_rules or self._prose.sources[previous].instruction.is_boundary

    def _touches_a_rule(self, sentence: Instruction) -> bool:
        topic = topic_words(sentence.words)
        for rule_topic in self._rule_topics:
            needed = max(_MIN_WORDS_OF_RULE, _MIN_SHARE_OF_RULE * min(len(rule_topic), len(topic)))
            if len(topic & rule_topic) >= needed:
                return True
        return False

    @cached_property
    def _prohibitions(self) -> list[str]:
        return [spelled_out([old]) for old in self._prose.old if old.force is Force.FORBIDS]

    @cached_property
    def _restatements(self) -> Restatements:
        return Restatements(self._prose.groups)

    @cached_property
    def _items_that_widen(self) -> set[Instruction]:
        return items_added_to_only_lists(self._prose.groups)

    @cached_property
    def _rule_topics(self) -> set[frozenset[str]]:
        return {topic_words(sentence.words) for sentence in self._prose.old if sentence.is_boundary}

    @cached_property
    def _old_headings(self) -> set[str]:
        return {sentence.heading for sentence in self._prose.old}


def _note_on_rewording(group: SentenceGroup) -> FlagVerdict | None:
    if any(sentence.is_boundary for sentence in group.old):
        return FlagVerdict(FlagKind.REWORDED)
    if any(sentence.is_boundary for sentence in group.new):
        return FlagVerdict(FlagKind.ADDED)
    return None
