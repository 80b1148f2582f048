"""Matching many phrases at once against a row of tokens."""

from collections.abc import Callable, Iterable, Sequence
from typing import Generic, TypeVar

from persona_tui.behavior.notation import WORD_FORMS, Slot, word_form
from persona_tui.behavior.tokens import is_break

MAX_PHRASE_LENGTH = 200

T = TypeVar("T")
_Progress = tuple[int, int]
"""The index of a phrase, and how many of its slots are filled."""


class PhraseMatcher(Generic[T]):
    """A state machine over words. Each phrase comes with a value, which a match of it returns.

    States are built on first use. Racing threads at worst build one twice.
    """

    def __init__(self, phrases: Iterable[tuple[Sequence[str], T]], slot: Callable[[str], Slot]) -> None:
        self.phrases = list(phrases)
        self.slot = slot
        self._states: dict[frozenset[_Progress], State[T]] = {}
        self.start = self.state((index, 0) for index in range(len(self.phrases)))

    def state(self, progress: Iterable[_Progress]) -> "State[T]":
        key = frozenset(progress)
        if key not in self._states:
            self._states[key] = State(self, key)
        return self._states[key]


class State(Generic[T]):
    """`matches` holds the values of the phrases that end here, and `next_words` the words that can follow."""

    def __init__(self, matcher: PhraseMatcher[T], progress: frozenset[_Progress]) -> None:
        self._matcher = matcher
        self._transitions: dict[str, State[T] | None] = {}
        self._on_any_word: list[_Progress] = []
        self._on_listed_words: dict[frozenset[str], list[_Progress]] = {}
        finished = set()
        for index, filled in progress:
            can_end_here = self._add_transitions(index, filled)
            if can_end_here:
                finished.add(index)
        self.matches = tuple(matcher.phrases[index][1] for index in sorted(finished))
        self.next_words: frozenset[str] = frozenset().union(*self._on_listed_words)
        takes_word_forms = not self.next_words.isdisjoint(WORD_FORMS)
        self.takes_unlisted_words = takes_word_forms or bool(self._on_any_word)

    def _add_transitions(self, index: int, filled: int) -> bool:
        """Record the words that can continue a phrase, and return whether it can end here."""
        slots = self._matcher.phrases[index][0]
        for position in range(filled, len(slots)):
            slot = self._matcher.slot(slots[position])
            next_position = position if slot.repeats else position + 1
            after = (index, next_position)
            if slot.words is None:
                self._on_any_word.append(after)
            else:
                self._on_listed_words.setdefault(slot.words, []).append(after)
            if not slot.optional:
                return False
        return True

    def step(self, word: str) -> "State[T] | None":
        """Return the state after a word, or None if no phrase continues with it."""
        if word not in self.next_words:
            if not self.takes_unlisted_words or is_break(word):
                return None
            word = word_form(word)  # All unlisted words of one form share one transition.
        if word not in self._transitions:
            progress = self._progress_after(word)
            self._transitions[word] = self._matcher.state(progress) if progress else None
        return self._transitions[word]

    def _progress_after(self, word: str) -> list[_Progress]:
        progress = [] if is_break(word) else list(self._on_any_word)
        form = word_form(word)
        for words, after in self._on_listed_words.items():
            if word in words or form in words:
                progress += after
        return progress
