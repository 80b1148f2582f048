"""Grouping the sentences of two texts by what they say, even if a sentence was split or two were joined."""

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
        for group in changed:
            if group.size == 1:
                _join_closest_group(group, changed)
    return [group for group in groups if group.size]


def _join_closest_group(lone: SentenceGroup, changed: list[SentenceGroup]) -> None:
    """Move a sentence with no counterpart into the group that it was split from or joined to, if any."""
    topic = topic_words((lone.old or lone.new)[0].words)
    if not topic:
        return

    def shared_topic(group: SentenceGroup) -> float:
        other_side = group.new if lone.old else group.old
        return len(topic & topic_words(_all_words(other_side))) / len(topic)

    closest = max(changed, key=shared_topic)
    if shared_topic(closest) >= _MIN_SHARED_TOPIC:
        closest.old += lone.old
        closest.new += lone.new
        lone.old = []
        lone.new = []


def _all_words(sentences: list[Instruction]) -> tuple[str, ...]:
    words: list[str] = []
    for sentence in sentences:
        words += sentence.words
    return tuple(words)
