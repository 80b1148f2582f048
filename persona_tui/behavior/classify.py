"""Labelling a conversation with a tone, an intent and an urgency."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from persona_tui.behavior.labels import BRIEF_BELOW, TONE_WINDOW, VERBOSE_ABOVE, Evidence, Verdict
from persona_tui.behavior.message import TokenizedMessage, tokenize_message
from persona_tui.behavior.rules import Rules
from persona_tui.behavior.signals import Hit

MAX_EVIDENCE = 12
_REGISTERS = ("formal", "technical", "casual")  # The earlier one wins a tie.
_MIN_TONE_WEIGHT = 1


def read_labels(messages: Sequence[str], rules: Rules) -> dict[str, Verdict]:
    """Return the tone of the user's messages, and the intent and urgency of the last one."""
    if not messages:
        return {}
    return {
        "tone": read_tone(messages, rules),
        "intent": read_intent(messages[-1], rules),
        "urgency": read_urgency(messages[-1], rules),
    }


def read_intent(text: str, rules: Rules) -> Verdict:
    message = tokenize_message(text)
    hits = rules.intent.find(message)
    if not hits:
        return Verdict("question", reason="no rule matched", fallback=True)
    return _first_matched(rules.cascade, hits, message)


def read_urgency(text: str, rules: Rules) -> Verdict:
    message = tokenize_message(text)
    hits = rules.urgency.find(message)
    if not hits:
        return Verdict("low", reason="no sign of time pressure", fallback=True)
    # "No rush" wins, unless the message also has one of the author's own urgent phrases.
    urgent_hits = hits.get("high", []) + hits.get("medium", [])
    if any(hit.signal.is_custom for hit in urgent_hits):
        return _first_matched(("high", "medium", "low"), hits, message)
    return _first_matched(("low", "high", "medium"), hits, message)


def _first_matched(order: Sequence[str], hits: Mapping[str, list[Hit]], message: TokenizedMessage) -> Verdict:
    verdicts = []
    for label in order:
        if label in hits:
            verdicts.append(Verdict(label, _evidence(hits[label], message)))
    return _winner(verdicts)


class _ToneScore(NamedTuple):
    """The support for one tone. Weights are kept by phrase, so that a repeated phrase counts once."""

    has_custom_signal: bool
    weights: Mapping[tuple[str, ...], float]
    evidence: tuple[Evidence, ...]

    def add(self, later: "_ToneScore", message_index: int) -> "_ToneScore":
        evidence = self.evidence + tuple(replace(item, message=message_index) for item in later.evidence)
        has_custom_signal = self.has_custom_signal or later.has_custom_signal
        return _ToneScore(has_custom_signal, {**self.weights, **later.weights}, evidence[-MAX_EVIDENCE:])

    def strength(self) -> tuple[bool, float]:
        return self.has_custom_signal, sum(self.weights.values())


def read_tone(messages: Sequence[str], rules: Rules) -> Verdict:
    """Return the tone of the user's latest messages. `messages` is oldest first."""
    scores = dict.fromkeys(("frustrated", *_REGISTERS), _ToneScore(False, {}, ()))
    lengths = []
    for index in range(max(0, len(messages) - TONE_WINDOW), len(messages)):
        length, message_scores = _score_message(messages[index], rules)
        if length:
            lengths.append(length)
        for label, score in message_scores.items():
            scores[label] = scores[label].add(score, index)
    if not lengths:
        return Verdict("casual", reason="nothing to read", fallback=True)

    def matched(labels: Sequence[str]) -> list[Verdict]:
        return [Verdict(label, scores[label].evidence) for label in labels if scores[label].evidence]

    registers = sorted(_REGISTERS, key=lambda label: scores[label].strength(), reverse=True)
    verdicts = matched(["frustrated"]) + _length_verdicts(lengths) + matched(registers)
    if not verdicts:
        return Verdict("casual", reason="no rule matched", fallback=True)
    return _winner(verdicts)


@lru_cache(maxsize=2 * TONE_WINDOW)  # So that typing a message does not rescore the earlier ones.
def _score_message(text: str, rules: Rules) -> tuple[int, Mapping[str, _ToneScore]]:
    """Return a message's length in words, and its score for each tone."""
    message = tokenize_message(text)
    scores = {}
    for label, hits in rules.tone.find(message).items():
        weights = _phrase_weights(hits, message)
        # Weak signals add up within a message, not across a conversation.
        if sum(weights.values()) >= _MIN_TONE_WEIGHT:
            is_custom = hits[0].signal.is_custom  # Custom hits come first.
            scores[label] = _ToneScore(is_custom, weights, _evidence(hits, message))
    return message.length, scores


def _phrase_weights(hits: list[Hit], message: TokenizedMessage) -> dict[tuple[str, ...], float]:
    """Return the weight of each matched phrase. Of overlapping hits, only the heaviest counts."""
    weights: dict[tuple[str, ...], float] = {}
    counted: set[int] = set()
    for signal, first, last in sorted(hits, key=lambda hit: -hit.signal.weight):
        if counted.isdisjoint(range(first, last)):
            counted.update(range(first, last))
            weights[tuple(message.words[first:last])] = signal.weight
    return weights


def _length_verdicts(lengths: list[int]) -> list[Verdict]:
    mean = sum(lengths) / len(lengths)
    number = f"{mean:,.1f}".removesuffix(".0")
    noun = "word" if mean == 1 else "words"
    count = f"{number} {noun}"
    if len(lengths) > 1:
        count += " on average"
    if mean < BRIEF_BELOW:
        return [Verdict("brief", reason=f"{count}, under {BRIEF_BELOW}")]
    if mean > VERBOSE_ABOVE:
        return [Verdict("verbose", reason=f"{count}, over {VERBOSE_ABOVE}")]
    return []


def _evidence(hits: Iterable[Hit], message: TokenizedMessage) -> tuple[Evidence, ...]:
    """Return the first few hits that do not overlap, in the message's order."""
    kept: list[Evidence] = []
    for signal, first, last in hits:
        start = message.starts[first]
        end = message.ends[last - 1]
        if all(end <= other.start or other.end <= start for other in kept):
            kept.append(Evidence(signal.name, message.text[start:end], start, end))
            if len(kept) == MAX_EVIDENCE:
                break
    return tuple(sorted(kept, key=lambda item: item.start))


def _winner(verdicts: Sequence[Verdict]) -> Verdict:
    """Return the first verdict, with the others recorded as outranked."""
    return replace(verdicts[0], outranked=tuple(verdicts[1:]))
