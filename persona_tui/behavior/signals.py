"""Finding the phrases and patterns in a message that are evidence for each label."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple, TypeVar

from persona_tui.behavior import builtin
from persona_tui.behavior.builtin import Signal
from persona_tui.behavior.labels import TEACHABLE
from persona_tui.behavior.message import ANYWHERE, CLAUSE_START, MESSAGE_START, TokenizedMessage
from persona_tui.behavior.notation import literal_slot, slots_of
from persona_tui.behavior.phrases import PhraseMatcher
from persona_tui.behavior.tokens import words_of

T = TypeVar("T")

_CUSTOM_RULE_NAME = "your signal"
_START_ANCHORS = {"^": CLAUSE_START, "^^": MESSAGE_START}
_CLAUSE_END = "$"
_SENTENCE_END = "$$"
ANCHORS = frozenset([*_START_ANCHORS, _CLAUSE_END, _SENTENCE_END])


class CustomSignal(NamedTuple):
    """A phrase under `signals` in the author's `behavior.yaml`."""

    kind: str
    label: str
    phrase: str


class Hit(NamedTuple):
    """A rule's match, as the range `first:last` of the message's tokens."""

    signal: Signal
    first: int
    last: int


class _Effect(Enum):
    """What a match of one of a rule's phrases does."""

    HIT = auto()
    CANCEL = auto()
    """It is under `unless`, and cancels the hits that it overlaps."""
    CUE = auto()
    """It is under `after`, and allows hits in the rest of its sentence."""
    BLOCK = auto()
    """It is under `not_after`, and cancels hits in the rest of its sentence."""


class _SignalPhrase(NamedTuple):
    signal: Signal
    effect: _Effect
    position: int
    last_slot: str


class _PhraseMatches:
    """The matches of the built-in phrases in one message, sorted by their effect."""

    def __init__(self, message: TokenizedMessage) -> None:
        self.hits: list[Hit] = []
        self._message = message
        self._cancelled_tokens: dict[Signal, set[int]] = defaultdict(set)
        # These two hold the index of a token, by rule and sentence number.
        self._first_cues: dict[tuple[Signal, int], int] = {}
        self._first_blocks: dict[tuple[Signal, int], int] = {}
        self._blocked_signals: set[Signal] = set()

    def add(self, phrase: _SignalPhrase, first: int, last: int) -> None:
        if phrase.last_slot == _CLAUSE_END and not self._message.clause_ends_at(last):
            return
        if phrase.last_slot == _SENTENCE_END and not self._message.sentence_ends_at(last):
            return
        if phrase.effect is _Effect.HIT:
            self.hits.append(Hit(phrase.signal, first, last))
        elif phrase.effect is _Effect.CANCEL:
            self._cancelled_tokens[phrase.signal].update(range(first, last))
        elif phrase.effect is _Effect.BLOCK and phrase.position == MESSAGE_START:
            self._blocked_signals.add(phrase.signal)
        else:
            firsts = self._first_cues if phrase.effect is _Effect.CUE else self._first_blocks
            key = (phrase.signal, self._message.sentence_numbers[first])
            firsts[key] = min(first, firsts.get(key, first))

    def allows(self, hit: Hit) -> bool:
        """Whether the hit passes its rule's `after`, `not_after` and `unless` phrases."""
        if hit.signal in self._blocked_signals:
            return False
        key = (hit.signal, self._message.sentence_numbers[hit.first])
        if hit.signal.after and self._first_cues.get(key, hit.last) > hit.first:
            return False
        if self._first_blocks.get(key, hit.last) <= hit.first:
            return False
        return self._cancelled_tokens[hit.signal].isdisjoint(range(hit.first, hit.last))


class _BuiltInRules:
    """A group of built-in rules, which is compiled when it is first used."""

    def __init__(self, signals: Sequence[Signal]) -> None:
        self._signals = signals
        self._signals_with_shapes = [signal for signal in signals if signal.shape]

    @cached_property
    def _matchers(self) -> dict[int, PhraseMatcher[_SignalPhrase]]:
        return _compile_built_in(self._signals)

    def hits(self, message: TokenizedMessage) -> list[Hit]:
        matches = _PhraseMatches(message)
        for position, matcher in self._matchers.items():
            for phrase, first, last in _scan(matcher, message, position):
                matches.add(phrase, first, last)
        for signal in self._signals_with_shapes:
            for first, last in message.shape_ranges(signal.shape):
                matches.hits.append(Hit(signal, first, last))
        return [hit for hit in matches.hits if matches.allows(hit) and not _is_ruled_out(hit, message)]


class SignalMatcher:
    """The compiled rules for one kind of label: tone, intent or urgency."""

    def __init__(
        self, kind: str, custom: Iterable[CustomSignal], ignore: Iterable[str], disable: Collection[str]
    ) -> None:
        signals = [signal for signal in builtin.signals(kind) if signal.name not in disable]
        self._labels = tuple(dict.fromkeys(signal.label for signal in signals))
        self._firm = _BuiltInRules([signal for signal in signals if not signal.last_resort])
        self._last_resort = _BuiltInRules([signal for signal in signals if signal.last_resort])
        self._custom = _compile_custom(kind, custom)
        self._ignored = PhraseMatcher([(words_of(phrase), None) for phrase in ignore], literal_slot)

    def find(self, message: TokenizedMessage) -> dict[str, list[Hit]]:
        """Return the hits by label: custom hits first, then built-in hits in the message's order."""
        custom_hits = [Hit(*match) for match in _scan(self._custom, message)]
        # A custom phrase replaces the built-in meaning of the same words.
        replaced_tokens = _covered_tokens(custom_hits)
        ignored_tokens: set[int] = set()
        for _, first, last in _scan(self._ignored, message):
            ignored_tokens.update(range(first, last))

        built_in_hits = _without(self._firm.hits(message), ignored_tokens, replaced_tokens)
        if not built_in_hits and not custom_hits:
            built_in_hits = _without(self._last_resort.hits(message), ignored_tokens, replaced_tokens)

        hits_by_label = _by_label(custom_hits)
        built_in_by_label = self._drop_yielding(_by_label(built_in_hits), set(hits_by_label))
        for label, hits in built_in_by_label.items():
            hits.sort(key=lambda hit: (hit.first, -hit.last))
            hits_by_label.setdefault(label, []).extend(hits)
        return hits_by_label

    def _drop_yielding(self, by_label: dict[str, list[Hit]], custom_labels: set[str]) -> dict[str, list[Hit]]:
        """Drop each hit whose `yields_to` names a label that other words in the message signal."""
        # A rule yields only to later labels, so those are decided first.
        for label in reversed(self._labels):
            hits = by_label.pop(label, [])
            if hits and any(hit.signal.yields_to for hit in hits):
                rivals = _labels_signalled_elsewhere(by_label, hits) | (custom_labels - {label})
                hits = [hit for hit in hits if rivals.isdisjoint(hit.signal.yields_to)]
            if hits:
                by_label[label] = hits
        return by_label


def _compile_built_in(signals: Iterable[Signal]) -> dict[int, PhraseMatcher[_SignalPhrase]]:
    """Return a matcher for each position at which phrases must start."""
    by_position: dict[int, list[tuple[Sequence[str], _SignalPhrase]]] = defaultdict(list)
    for signal in signals:
        by_effect = {
            _Effect.HIT: signal.phrases,
            _Effect.CANCEL: signal.unless,
            _Effect.CUE: signal.after,
            _Effect.BLOCK: signal.not_after,
        }
        for effect, phrases in by_effect.items():
            for phrase in phrases:
                slots = slots_of(phrase)
                position = _START_ANCHORS.get(slots[0], ANYWHERE)
                word_slots = [slot for slot in slots if slot not in ANCHORS]
                by_position[position].append((word_slots, _SignalPhrase(signal, effect, position, slots[-1])))
    compile_slot = builtin.vocabulary().slot
    return {position: PhraseMatcher(group, compile_slot) for position, group in by_position.items()}


def _compile_custom(kind: str, custom: Iterable[CustomSignal]) -> PhraseMatcher[Signal]:
    signals = {label: Signal(_CUSTOM_RULE_NAME, label, is_custom=True) for label in TEACHABLE[kind]}
    phrases = []
    for custom_signal in custom:
        if custom_signal.kind == kind:
            phrases.append((words_of(custom_signal.phrase), signals[custom_signal.label]))
    return PhraseMatcher(phrases, literal_slot)


def _scan(
    matcher: PhraseMatcher[T], message: TokenizedMessage, position: int = ANYWHERE
) -> Iterator[tuple[T, int, int]]:
    """Yield the value and token range of each phrase that starts at a token in this position."""
    words = message.words
    first_words = matcher.start.next_words
    any_word_can_start = matcher.start.takes_unlisted_words
    if not first_words and not any_word_can_start:
        return
    word_count = len(words)
    candidates = range(word_count) if position == ANYWHERE else message.clause_starts
    for first in candidates:
        word = words[first]
        if (any_word_can_start or word in first_words) and message.positions[first] >= position:
            last = first + 1
            state = matcher.start.step(word)
            while state:
                for value in state.matches:
                    yield value, first, last
                if last == word_count:
                    break
                state = state.step(words[last])
                last += 1


def _without(hits: list[Hit], ignored_tokens: set[int], replaced_tokens: set[int]) -> list[Hit]:
    """Return the hits that touch no ignored token, and are not wholly replaced."""
    if not ignored_tokens and not replaced_tokens:
        return hits
    kept = []
    for hit in hits:
        span = range(hit.first, hit.last)
        if ignored_tokens.isdisjoint(span) and not replaced_tokens.issuperset(span):
            kept.append(hit)
    return kept


def _is_ruled_out(hit: Hit, message: TokenizedMessage) -> bool:
    """Whether the hit is empty, or one of its rule's options rejects it."""
    signal, first, last = hit
    return bool(
        first >= last
        or (signal.max_words and message.length > signal.max_words)
        or (not signal.in_quotes and message.in_quotes[first])
        or (signal.negatable and message.is_negated(first))
        or (signal.not_in_questions and first > 0 and message.in_question[first - 1])
    )


def _labels_signalled_elsewhere(by_label: dict[str, list[Hit]], hits: list[Hit]) -> set[str]:
    """Return the labels that have a hit which starts outside all of `hits`."""
    covered = _covered_tokens(hits)
    labels = set()
    for label, other_hits in by_label.items():
        if any(hit.first not in covered for hit in other_hits):
            labels.add(label)
    return labels


def _covered_tokens(hits: Iterable[Hit]) -> set[int]:
    covered: set[int] = set()
    for hit in hits:
        covered.update(range(hit.first, hit.last))
    return covered


def _by_label(hits: Iterable[Hit]) -> dict[str, list[Hit]]:
    by_label: dict[str, list[Hit]] = {}
    for hit in hits:
        by_label.setdefault(hit.signal.label, []).append(hit)
    return by_label
