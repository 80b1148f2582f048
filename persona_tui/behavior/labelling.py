"""A conversation's three labels."""

from collections.abc import Sequence

from persona_tui.behavior.intent import read_intent
from persona_tui.behavior.results import Verdict
from persona_tui.behavior.rules import Rules
from persona_tui.behavior.tone import read_tone
from persona_tui.behavior.urgency import read_urgency


def read_labels(messages: Sequence[str], rules: Rules) -> dict[str, Verdict]:
    """Tone over the user's messages; intent and urgency of the last. No messages have no labels."""
    if not messages:
        return {}
    return {
        "tone": read_tone(messages, rules),
        "intent": read_intent(messages[-1], rules),
        "urgency": read_urgency(messages[-1], rules),
    }
