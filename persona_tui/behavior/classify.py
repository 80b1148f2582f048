"""A conversation's tone, intent and urgency."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from persona_tui.behavior import builtin
from persona_tui.behavior.labels import BRIEF_BELOW, TONE_WINDOW, VERBOSE_ABOVE, Evidence, Verdict
from persona_tui.behavior.phrases import words_of
from persona_tui.behavior.rules import Rules
from persona_tui.behavior.signals import MAX_EVIDENCE, TAUGHT, Hit, Message, evidence, first_of, read_message


def read_labels(messages: Sequence[str], rules: Rules) -> dict[str, Verdict]:
    """Tone over the user's messages; intent and urgency of the last. No messages have no labels."""
    if not messages:
        return {}
    return {
        "tone": read_tone(messages, rules),
        "intent": read_intent(messages[-1], rules),
        "urgency": read_urgency(messages[-1], rules),
    }


_REGISTERS = ("formal", "technical", "casual")
"""In the order that settles a tie."""


class _Case(NamedTuple):
    """What speaks for one tone. A phrase counts once, however often it is used."""

    taught: bool
    weights: Mapping[tuple[str, ...], float]
    evidence: tuple[Evidence, ...]


def read_tone(messages: Sequence[str], rules: Rules) -> Verdict:
    """`messages` are the user's, oldest first."""
    cases = dict.fromkeys(("frustrated", *_REGISTERS), _Case(False, {}, ()))
    lengths = []
    for index in range(max(0, len(messages) - TONE_WINDOW), len(messages)):
        length, found = _read(messages[index], rules)
        lengths += [length] if length else []
        cases |= {label: _joined(cases[label], case, index) for label, case in found.items()}
    if not lengths:
        return Verdict("casual", reason="nothing to read", fallback=True)

    def matched(labels: Sequence[str]) -> list[Verdict]:
        return [Verdict(label, cases[label].evidence) for label in labels if cases[label].evidence]

    def strength(label: str) -> tuple[bool, float]:
        return cases[label].taught, sum(cases[label].weights.values())

    registers = sorted(_REGISTERS, key=strength, reverse=True)
    verdicts = matched(["frustrated"]) + _by_length(lengths) + matched(registers)
    return first_of(verdicts) if verdicts else Verdict("casual", reason="no rule matched", fallback=True)


@lru_cache(maxsize=2 * TONE_WINDOW)
def _read(text: str, rules: Rules) -> tuple[int, Mapping[str, _Case]]:
    """One message's length and cases, kept so that typing the next one does not read it again."""
    message = read_message(text)
    cases = {}
    for label, hits in rules.tone.find(message).items():
        weights = _weights(hits, message)
        # Hints add up within a message, not across a conversation.
        if sum(weights.values()) >= 1:
            cases[label] = _Case(hits[0].signal.name == TAUGHT, weights, evidence(hits, message))
    return message.length, cases


def _weights(hits: list[Hit], message: Message) -> dict[tuple[str, ...], float]:
    weights: dict[tuple[str, ...], float] = {}
    counted: set[int] = set()
    for signal, first, last in sorted(hits, key=lambda hit: -hit.signal.weight):
        if counted.isdisjoint(range(first, last)):
            counted.update(range(first, last))
            weights[tuple(message.words[first:last])] = signal.weight
    return weights


def _joined(earlier: _Case, case: _Case, index: int) -> _Case:
    found = earlier.evidence + tuple(replace(item, message=index) for item in case.evidence)
    return _Case(earlier.taught or case.taught, {**earlier.weights, **case.weights}, found[-MAX_EVIDENCE:])


def _by_length(lengths: list[int]) -> list[Verdict]:
    mean = sum(lengths) / len(lengths)
    count = f"{mean:,.1f}".removesuffix(".0") + (" word" if mean == 1 else " words")
    count += " on average" if len(lengths) > 1 else ""
    if mean < BRIEF_BELOW:
        return [Verdict("brief", reason=f"{count}, under {BRIEF_BELOW}")]
    if mean > VERBOSE_ABOVE:
        return [Verdict("verbose", reason=f"{count}, over {VERBOSE_ABOVE}")]
    return []


def read_intent(text: str, rules: Rules) -> Verdict:
    message = read_message(text)
    found = rules.intent.find(message)
    if not found:
        return Verdict("question", reason="no rule matched", fallback=True)
    matched = [label for label in rules.cascade if label in found]
    return first_of([Verdict(label, evidence(found[label], message)) for label in matched])


def read_urgency(text: str, rules: Rules) -> Verdict:
    message = read_message(text)
    found = rules.urgency.find(message)
    if not found:
        return Verdict("low", reason="no sign of time pressure", fallback=True)
    # "No rush" has the last word, except against a word that the author has called pressing.
    insists = any(found[label][0].signal.name == TAUGHT for label in ("high", "medium") if label in found)
    order = ("high", "medium", "low") if insists else ("low", "high", "medium")
    return first_of([Verdict(label, evidence(found[label], message)) for label in order if label in found])


_SAMPLE = 2000
_LAST_LATIN = "\u024f"
_FOREIGN_WORDS = 2


def looks_english(text: str) -> bool:
    """False for mostly non-Latin script, or for the small words of another language. Else True."""
    sample = text.lstrip()[:_SAMPLE]
    words = [word for word in words_of(sample) if word[0].isalpha()]
    if sum(word[0] > _LAST_LATIN for word in words) * 2 > len(words):
        return False
    vocabulary = builtin.vocabulary()
    english = len(vocabulary.named("english").intersection(words))
    foreign = len(vocabulary.named("foreign").intersection(words))
    return foreign < _FOREIGN_WORDS or foreign <= english
