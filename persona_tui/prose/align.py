"""Pairing the instructions of two versions of a text."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.sequences import matches
from persona_tui.model.word_forms import stem
from persona_tui.prose.instructions import Instruction
from persona_tui.prose.wording import CACHED_TEXTS, plain_words

_MIN_LIKENESS = 0.5
_MIN_LIKENESS_IN_PLACE = 0.3
_IN_PLACE_BONUS = 0.1
_MAX_USES_OF_RARE_WORD = 50
_MAX_CANDIDATES = 8
_SMALL_WORD = lazy_pattern(
    "a|an|the|and|or|but|of|to|in|on|at|by|for|with|from|as|is|are|be|am|it|its|this|that|these|those"
    "|i|you|we|me|my|your|will|do|does|not|never|always|must|shall|should"
)


@dataclass(frozen=True)
class Pair:
    """One instruction on both sides. `old` is None if it was added, and `new` if it was removed."""

    old: Instruction | None
    new: Instruction | None

    @property
    def is_reworded(self) -> bool:
        return bool(self.old and self.new and self.old.words != self.new.words)


class _Candidate(NamedTuple):
    """An old and a new instruction that may be the same one, reworded."""

    likeness: float
    old_index: int
    new_index: int


def align(old: Sequence[Instruction], new: Sequence[Instruction]) -> list[Pair]:
    """Return a pair for each new instruction, in order, and then one for each that was removed."""
    unpaired_old = dict(enumerate(old))
    unpaired_new = dict(enumerate(new))
    counterparts: dict[int, Instruction] = {}

    def pair_up(old_index: int, new_index: int) -> None:
        counterparts[new_index] = unpaired_old.pop(old_index)
        del unpaired_new[new_index]

    # First, those with the same words that kept their order.
    for old_index, new_index in matches([item.words for item in old], [item.words for item in new]):
        pair_up(old_index, new_index)
    # Two instructions are in the same place if the same number of these come before each.
    old_places = list(accumulate(int(index not in unpaired_old) for index in range(len(old))))
    new_places = list(accumulate(int(index not in unpaired_new) for index in range(len(new))))

    # Then those with the same words that moved.
    by_words: dict[tuple[str, ...], deque[int]] = defaultdict(deque)
    for old_index, instruction in unpaired_old.items():
        by_words[instruction.words].append(old_index)
    for new_index, instruction in list(unpaired_new.items()):
        if same_words := by_words.get(instruction.words):
            pair_up(same_words.popleft(), new_index)

    # Last, those that were reworded, the most alike first.
    candidates = _rewording_candidates(unpaired_old, unpaired_new)
    for _, old_index, new_index in _best_first(candidates, old_places, new_places):
        if old_index in unpaired_old and new_index in unpaired_new:
            pair_up(old_index, new_index)

    pairs = [Pair(counterparts.get(index), instruction) for index, instruction in enumerate(new)]
    return pairs + [Pair(removed, None) for removed in unpaired_old.values()]


@lru_cache(maxsize=CACHED_TEXTS)
def topic_words(words: tuple[str, ...]) -> frozenset[str]:
    """Return the stems of the words that say what an instruction is about."""
    topic: set[str] = set()
    for word in words:
        topic.update(_topic_of_word(word))
    return frozenset(topic or words)


@lru_cache(maxsize=CACHED_TEXTS)
def _topic_of_word(word: str) -> tuple[str, ...]:
    is_plain = word.isalpha() and word.islower()
    parts = (word,) if is_plain else plain_words(word)
    topic = [stem(part) for part in parts if not _SMALL_WORD.fullmatch(part)]
    if not word.isalnum():
        topic.append(word)  # A path or an option counts whole, as well as by its parts.
    return tuple(topic)


def _rewording_candidates(old: dict[int, Instruction], new: dict[int, Instruction]) -> Iterator[_Candidate]:
    """Yield the instructions that share a word, with their likeness from 0 to 1."""
    old_topics = {index: topic_words(instruction.words) for index, instruction in old.items()}
    uses: dict[str, list[int]] = defaultdict(list)
    for old_index, old_topic in old_topics.items():
        for word in old_topic:
            uses[word].append(old_index)
    for new_index, instruction in new.items():
        new_topic = topic_words(instruction.words)
        sharing: list[int] = []
        for word in sorted(new_topic):
            # Skipping the words that are everywhere keeps a complete rewrite from taking quadratic time.
            if len(uses[word]) <= _MAX_USES_OF_RARE_WORD:
                sharing += uses[word]
        for old_index, _ in Counter(sharing).most_common(_MAX_CANDIDATES):
            old_topic = old_topics[old_index]
            likeness = 2 * len(new_topic & old_topic) / (len(new_topic) + len(old_topic))
            yield _Candidate(likeness, old_index, new_index)


def _best_first(
    candidates: Iterator[_Candidate], old_places: list[int], new_places: list[int]
) -> list[_Candidate]:
    """Keep the candidates that are alike enough. Those in the same place need to be less alike."""
    kept = []
    for likeness, old_index, new_index in candidates:
        if old_places[old_index] == new_places[new_index]:
            if likeness >= _MIN_LIKENESS_IN_PLACE:
                kept.append(_Candidate(likeness + _IN_PLACE_BONUS, old_index, new_index))
        elif likeness >= _MIN_LIKENESS:
            kept.append(_Candidate(likeness, old_index, new_index))
    return sorted(kept, key=lambda candidate: (-candidate.likeness, candidate.old_index, candidate.new_index))
