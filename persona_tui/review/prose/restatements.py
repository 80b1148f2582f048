"""Finding whether the new text still says what a lost sentence said, in other words or in another place."""

from collections.abc import Sequence

from persona_tui.prose.align import topic_words
from persona_tui.prose.force import Force
from persona_tui.prose.instructions import Instruction
from persona_tui.prose.vocabulary import HEDGE, NEGATION
from persona_tui.prose.wording import own_wording
from persona_tui.review.prose.sentence_groups import SentenceGroup

_MIN_SHARE_IN_KEPT = 0.75
_MIN_SHARE_IN_WRITTEN = 0.5
_MIN_SHARED_WORDS = 2


class Restatements:
    def __init__(self, groups: Sequence[SentenceGroup]) -> None:
        self._topics: dict[Instruction, frozenset[str]] = {}
        self._written: set[Instruction] = set()
        for group in groups:
            for sentence in group.new:
                self._topics[sentence] = topic_words(sentence.words)
            if not group.has_same_words:
                self._written.update(group.new)

    def has_whole(self, lost: Instruction) -> bool:
        """Return whether a sentence with the same force has all its words."""
        topic = topic_words(lost.words)
        return any(
            topic <= other and sentence.force is lost.force for sentence, other in self._topics.items()
        )

    def has_most(self, lost: Instruction, besides: Sequence[Instruction] = ()) -> bool:
        """Return whether a sentence seems to restate it. A newly written one needs fewer of its words."""
        topic = topic_words(lost.words)
        # A path or a tool may have been renamed.
        without_names = topic_words(tuple(word for word in lost.words if word.isalpha()))
        for sentence, other in self._topics.items():
            if len(topic & other) < _MIN_SHARED_WORDS or sentence in besides:
                continue
            if sentence in self._written:
                is_close = max(_share(topic, other), _share(without_names, other)) >= _MIN_SHARE_IN_WRITTEN
            else:
                is_close = _share(topic, other) >= _MIN_SHARE_IN_KEPT
            if is_close and _points_the_same_way(lost, sentence):
                return True
        return False


def _share(topic: frozenset[str], other: frozenset[str]) -> float:
    shared = len(topic & other)
    return shared / len(topic) if shared >= _MIN_SHARED_WORDS else 0


def _points_the_same_way(lost: Instruction, sentence: Instruction) -> bool:
    """A plain order can restate a duty. A prohibition needs a rule or a negation."""
    wording = own_wording(sentence.text)
    if HEDGE.search(wording):
        return False
    return lost.force is not Force.FORBIDS or sentence.is_boundary or NEGATION.search(wording) is not None
