"""The user's tone over their last few messages: frustration first, then length, then register."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from persona_tui.behavior.labels import BRIEF_BELOW, TONE_WINDOW, VERBOSE_ABOVE
from persona_tui.behavior.message import Message, read_message
from persona_tui.behavior.results import Evidence, Verdict
from persona_tui.behavior.rules import Rules
from persona_tui.behavior.signals import MAX_EVIDENCE, TAUGHT, Hit, evidence, first_of

_REGISTERS = ("formal", "technical", "casual")
"""In the order that settles a tie."""


@dataclass
class _Tally:
    """The case for one tone. A phrase counts once, however often it is used."""

    taught: bool = False
    weights: dict[tuple[str, ...], float] = field(default_factory=dict)
    evidence: tuple[Evidence, ...] = ()

    def add(self, hits: list[Hit], message: Message, index: int) -> None:
        weights = _weights(hits, message)
        # Hints add up within a message, not across a conversation.
        if sum(weights.values()) >= 1:
            self.taught |= hits[0].signal.name == TAUGHT
            self.weights |= weights
            self.evidence = (self.evidence + evidence(hits, message, index))[-MAX_EVIDENCE:]

    def strength(self) -> tuple[bool, float]:
        return self.taught, sum(self.weights.values())


def _weights(hits: list[Hit], message: Message) -> dict[tuple[str, ...], float]:
    weights: dict[tuple[str, ...], float] = {}
    counted: set[int] = set()
    for signal, first, last in sorted(hits, key=lambda hit: -hit.signal.weight):
        if counted.isdisjoint(range(first, last)):
            counted.update(range(first, last))
            weights[tuple(message.words[first:last])] = signal.weight
    return weights


def read_tone(messages: Sequence[str], rules: Rules) -> Verdict:
    """`messages` are the user's, oldest first."""
    window = range(max(0, len(messages) - TONE_WINDOW), len(messages))
    tallies = {label: _Tally() for label in ("frustrated", *_REGISTERS)}
    lengths = []
    for index in window:
        message = read_message(messages[index])
        if message.length:
            lengths.append(message.length)
        for label, hits in rules.tone.find(message).items():
            tallies[label].add(hits, message, index)
    if not lengths:
        return Verdict("casual", reason="nothing to read", fallback=True)

    def matched(labels: Sequence[str]) -> list[Verdict]:
        return [Verdict(label, tallies[label].evidence) for label in labels if tallies[label].evidence]

    registers = sorted(_REGISTERS, key=lambda label: tallies[label].strength(), reverse=True)
    verdicts = matched(["frustrated"]) + _by_length(lengths) + matched(registers)
    return first_of(verdicts) if verdicts else Verdict("casual", reason="no rule matched", fallback=True)


def _by_length(lengths: list[int]) -> list[Verdict]:
    mean = sum(lengths) / len(lengths)
    count = f"{mean:,.1f}".removesuffix(".0") + (" word" if mean == 1 else " words")
    count += " on average" if len(lengths) > 1 else ""
    if mean < BRIEF_BELOW:
        return [Verdict("brief", reason=f"{count}, under {BRIEF_BELOW}")]
    if mean > VERBOSE_ABOVE:
        return [Verdict("verbose", reason=f"{count}, over {VERBOSE_ABOVE}")]
    return []
