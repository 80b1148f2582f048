"""Pairing the instructions of two versions of a text."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from persona_tui.model.sequences import matches
from persona_tui.model.word_forms import stem
from persona_tui.prose.instructions import _ALIKE, _ALIKE_IN_PLACE, Instruction
from persona_tui.prose.wording import plain_words

_COMMON_WORD_LIMIT = 50
_SMALL_WORD = re.compile(
    "a|an|the|and|or|but|of|to|in|on|at|by|for|with|from|as|is|are|be|am|it|its|this|that|these|those"
    "|i|you|we|me|my|your|will|do|does|not|never|always|must|should"
)


@dataclass(frozen=True)
class Pair:
    """One instruction on both sides. `old` is None if it was added, and `new` if it was removed."""

    old: Instruction | None
    new: Instruction | None
    is_moved: bool = False

    @property
    def is_reworded(self) -> bool:
        return bool(self.old and self.new and self.old.words != self.new.words)


def align(old: Sequence[Instruction], new: Sequence[Instruction]) -> list[Pair]:
    """Return a pair for each new instruction, in order, and then one for each that was removed."""
    in_order = {j: i for i, j in matches([one.words for one in old], [one.words for one in new])}
    old_of = dict(in_order)
    unmatched: dict[tuple[str, ...], deque[int]] = defaultdict(deque)
    for i in sorted(set(range(len(old))) - set(old_of.values())):
        unmatched[old[i].words].append(i)
    for j, one in enumerate(new):
        if j not in old_of and unmatched.get(one.words):
            old_of[j] = unmatched[one.words].popleft()
    # Two instructions are in the same place if as many unmoved ones come before each.
    unmoved_old = set(in_order.values())
    old_place = list(accumulate(int(i in unmoved_old) for i in range(len(old))))
    new_place = list(accumulate(int(j in in_order) for j in range(len(new))))
    left = {i: old[i] for indexes in unmatched.values() for i in indexes}
    scored = []
    for score, i, j in _similar(left, {j: one for j, one in enumerate(new) if j not in old_of}):
        is_in_place = old_place[i] == new_place[j]
        if score >= (_ALIKE_IN_PLACE if is_in_place else _ALIKE):
            scored.append((-score - 0.1 * is_in_place, i, j))
    for _, i, j in sorted(scored):
        if i in left and j not in old_of:
            old_of[j] = i
            del left[i]
    pairs = [
        Pair(old[old_of[j]], one, old_place[old_of[j]] != new_place[j]) if j in old_of else Pair(None, one)
        for j, one in enumerate(new)
    ]
    return pairs + [Pair(left[i], None) for i in sorted(left)]


def topic_words(words: Sequence[str]) -> set[str]:
    """Return the stems of the words that say what an instruction is about."""
    topic = set()
    for word in words:
        parts: Sequence[str] = [word]
        if not (word.isalpha() and word.islower()):
            parts = plain_words(word)
        if not word.isalnum():
            topic.add(word)  # A path or an option counts whole, as well as by its parts.
        topic.update(stem(part) for part in parts if not _SMALL_WORD.fullmatch(part))
    return topic or set(words)


def _similar(old: dict[int, Instruction], new: dict[int, Instruction]) -> Iterator[tuple[float, int, int]]:
    """Yield the likeness, from 0 to 1, and the indexes of each two instructions that share a word."""
    topics = {i: topic_words(one.words) for i, one in old.items()}
    holders: dict[str, list[int]] = defaultdict(list)
    for i, topic in topics.items():
        for word in topic:
            holders[word].append(i)
    for j, one in new.items():
        topic = topic_words(one.words)
        # Words that are everywhere find no candidates, which keeps a complete rewrite from being quadratic.
        rare = (word for word in topic if len(holders.get(word, ())) <= _COMMON_WORD_LIMIT)
        for i, _ in Counter(i for word in sorted(rare) for i in holders.get(word, ())).most_common(8):
            yield 2 * len(topic & topics[i]) / (len(topic) + len(topics[i])), i, j
