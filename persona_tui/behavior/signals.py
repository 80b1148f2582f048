"""Finds the words in a message that point to each label of one kind."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from persona_tui.behavior import builtin
from persona_tui.behavior.builtin import Signal
from persona_tui.behavior.labels import TEACHABLE
from persona_tui.behavior.message import CLAUSE_START, INSIDE, OPENING, Message
from persona_tui.behavior.phrases import Phrases, literal, slots_of
from persona_tui.behavior.results import Evidence, Verdict
from persona_tui.behavior.shapes import find_shape
from persona_tui.behavior.tuning import Tuning
from persona_tui.behavior.words import words_of

TAUGHT = "your signal"
MAX_EVIDENCE = 12

T = TypeVar("T")
_ANCHORS = {"^": CLAUSE_START, "^^": OPENING}
_MARKERS = frozenset([*_ANCHORS, "$"])


class Hit(NamedTuple):
    """A rule's match, as a range of the message's words."""

    signal: Signal
    first: int
    last: int


class _Meaning(NamedTuple):
    signal: Signal
    cancels: bool
    ends_clause: bool


class Signals:
    """The compiled rules for tone, for intent or for urgency."""

    def __init__(self, kind: str, tuning: Tuning) -> None:
        self._signals = [signal for signal in builtin.signals(kind) if signal.name not in tuning.disable]
        phrases: dict[int, list[tuple[Sequence[str], _Meaning]]] = defaultdict(list)
        for signal in self._signals:
            for cancels, written in enumerate((signal.phrases, signal.unless)):
                for slots in map(slots_of, written):
                    position = _ANCHORS.get(slots[0], INSIDE)
                    meaning = _Meaning(signal, bool(cancels), slots[-1] == "$")
                    phrases[position].append(([slot for slot in slots if slot not in _MARKERS], meaning))
        slot = builtin.vocabulary().slot
        self._phrases = {position: Phrases(group, slot) for position, group in phrases.items()}
        taught = {label: Signal(TAUGHT, label) for label in TEACHABLE[kind]}
        self._taught = Phrases(
            ((words_of(phrase), taught[label]) for of, label, phrase in tuning.signals if of == kind), literal
        )
        self._ignored = Phrases(((words_of(phrase), None) for phrase in tuning.ignore), literal)

    def find(self, message: Message) -> dict[str, list[Hit]]:
        """The hits for each label that has any: the author's first, then in the message's order."""
        taught = [Hit(*found) for found in _scan(self._taught, message)]
        ignored = _covered((first, last) for _, first, last in _scan(self._ignored, message))
        # What an author says a word means replaces what it meant before.
        claimed = _covered((hit.first, hit.last) for hit in taught)
        hits = [
            hit
            for hit in self._built_in(message)
            if ignored.isdisjoint(span := range(hit.first, hit.last)) and not claimed.issuperset(span)
        ]
        found = _by_label(taught)
        for label, kept in _settle(_by_label(hits), found, self._signals).items():
            found.setdefault(label, []).extend(sorted(kept, key=lambda hit: (hit.first, -hit.last)))
        return found

    def _built_in(self, message: Message) -> Iterator[Hit]:
        hits = []
        cancelled: dict[Signal, set[int]] = defaultdict(set)
        for position, phrases in self._phrases.items():
            for meaning, first, last in _scan(phrases, message, position):
                if meaning.ends_clause and not message.ends_clause(last):
                    continue
                if meaning.cancels:
                    cancelled[meaning.signal].update(range(first, last))
                else:
                    hits.append(Hit(meaning.signal, first, last))
        for signal in self._signals:
            if signal.shape:
                hits += [
                    Hit(signal, *message.between(*span)) for span in find_shape(signal.shape, message.text)
                ]
        for hit in hits:
            if _holds(hit, message) and cancelled[hit.signal].isdisjoint(range(hit.first, hit.last)):
                yield hit


def _scan(phrases: Phrases[T], message: Message, position: int = INSIDE) -> Iterator[tuple[T, int, int]]:
    words, positions, start = message.words, message.positions, phrases.start
    takes = start.takes
    for first, word in enumerate(words if takes else ()):
        if word in takes and positions[first] >= position:
            last = first + 1
            state = start.step(word)
            while state:
                for value in state.found:
                    yield value, first, last
                state = state.step(words[last]) if last < len(words) else None
                last += 1


def _holds(hit: Hit, message: Message) -> bool:
    signal, first, last = hit
    return not (
        first >= last
        or (signal.max_words and message.length > signal.max_words)
        or (not signal.in_quotes and message.quoted[first])
        or (signal.negatable and message.is_negated(first))
        or (signal.not_in_questions and first > 0 and message.asked[first - 1])
    )


def _covered(spans: Iterable[tuple[int, int]]) -> set[int]:
    return {index for span in spans for index in range(*span)}


def _by_label(hits: Iterable[Hit]) -> dict[str, list[Hit]]:
    found: dict[str, list[Hit]] = {}
    for hit in hits:
        found.setdefault(hit.signal.label, []).append(hit)
    return found


def _settle(
    found: dict[str, list[Hit]], taught: dict[str, list[Hit]], signals: Sequence[Signal]
) -> dict[str, list[Hit]]:
    """Drop the hits that yield to a label signalled by other words. The last labels settle first."""
    for label in reversed(dict.fromkeys(signal.label for signal in signals)):
        hits = found.pop(label, [])
        if any(hit.signal.yields_to for hit in hits):
            own = _covered((hit.first, hit.last) for hit in hits)
            rivals = {other for other, theirs in found.items() if any(hit.first not in own for hit in theirs)}
            rivals.update(taught.keys() - {label})
            hits = [hit for hit in hits if rivals.isdisjoint(hit.signal.yields_to)]
        if hits:
            found[label] = hits
    return found


def evidence(hits: Iterable[Hit], message: Message) -> tuple[Evidence, ...]:
    """The first few hits that do not overlap, in the message's order."""
    kept: list[Evidence] = []
    for signal, first, last in hits:
        start, end = message.starts[first], message.ends[last - 1]
        if all(end <= other.start or other.end <= start for other in kept):
            kept.append(Evidence(signal.name, message.text[start:end], start, end))
            if len(kept) == MAX_EVIDENCE:
                break
    return tuple(sorted(kept, key=lambda item: item.start))


def first_of(verdicts: Sequence[Verdict]) -> Verdict:
    """The first verdict, holding the rest as outranked."""
    winner = verdicts[0]
    return Verdict(winner.label, winner.evidence, winner.reason, winner.fallback, tuple(verdicts[1:]))
