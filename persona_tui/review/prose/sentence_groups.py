"""Grouping the sentences of two texts by what they say, even if a sentence was split or two were joined."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from persona_tui.prose.align import align, topic_words
from persona_tui.prose.instructions import Instruction

_MIN_SHARED_TOPIC = 0.6
_MAX_REGROUPED = 400  # Regrouping takes quadratic time.


@dataclass
class SentenceGroup:
    """Sentences of the old text, and those of the new text that say the same. Either list may be empty."""

    old: list[Instruction] = field(default_factory=list)
    new: list[Instruction] = field(default_factory=list)
    removed_after: Instruction | None = None
    """For a removal, the new sentence that the removed one would have followed."""

    @property
    def size(self) -> int:
        return len(self.old) + len(self.new)

    @property
    def has_same_words(self) -> bool:
        return _all_words(self.old) == _all_words(self.new)


def group_sentences(old: Sequence[Instruction], new: Sequence[Instruction]) -> list[SentenceGroup]:
    groups = []
    group_of: dict[Instruction, SentenceGroup] = {}
    for pair in align(old, new):
        group = SentenceGroup()
        if pair.old:
            group.old.append(pair.old)
            group_of[pair.old] = group
        if pair.new:
            group.new.append(pair.new)
        groups.append(group)

    last_kept = None
    for sentence in old:
        group = group_of[sentence]
        if group.new:
            last_kept = group.new[0]
        else:
            group.removed_after = last_kept

    changed = [group for group in groups if not group.has_same_words]
    if len(changed) <= _MAX_REGROUPED:
        _join_lone_sentences(changed)
    return [group for group in groups if group.size]


def _join_lone_sentences(groups: list[SentenceGroup]) -> None:
    """Move each sentence with no counterpart into the group that it was split from or joined to, if any."""
    in_old = _groups_by_word([group.old for group in groups])
    in_new = _groups_by_word([group.new for group in groups])
    for index, lone in enumerate(groups):
        if lone.size != 1:
            continue
        own_side, other_side = (in_old, in_new) if lone.old else (in_new, in_old)
        topic = _topic(lone.old or lone.new)
        shared: Counter[int] = Counter()
        for word in topic:
            shared.update(other_side[word])
        most = max(shared.values(), default=0)
        if not most or most / len(topic) < _MIN_SHARED_TOPIC:
            continue
        closest = min(other for other, count in shared.items() if count == most)
        groups[closest].old += lone.old
        groups[closest].new += lone.new
        lone.old = []
        lone.new = []
        for word in topic:
            own_side[word].remove(index)
            own_side[word].add(closest)


def _groups_by_word(sides: list[list[Instruction]]) -> dict[str, set[int]]:
    """Return, for each word of a topic, the indexes of the sides that have it."""
    indexes = defaultdict(set)
    for index, sentences in enumerate(sides):
        for word in _topic(sentences):
            indexes[word].add(index)
    return indexes


def _topic(sentences: list[Instruction]) -> frozenset[str]:
    return topic_words(_all_words(sentences))


def _all_words(sentences: list[Instruction]) -> tuple[str, ...]:
    words: list[str] = []
    for sentence in sentences:
        words += sentence.words
    return tuple(words)
