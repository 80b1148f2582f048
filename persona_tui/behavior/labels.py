"""The labels that a message can get, and the thresholds between them."""

from collections.abc import Mapping
from types import MappingProxyType

TONES = ("casual", "formal", "frustrated", "technical", "brief", "verbose")
INTENTS = (
    "greeting",
    "farewell",
    "confirmation",
    "frustration",
    "troubleshooting",
    "clarification",
    "feedback",
    "exploration",
    "command",
    "question",
)
URGENCIES = ("high", "medium", "low")

TONE_WINDOW = 5
LONG_CONVERSATION = 10
BRIEF_BELOW = 8
VERBOSE_ABOVE = 40

TEACHABLE: Mapping[str, tuple[str, ...]] = MappingProxyType(
    {"tone": ("casual", "formal", "frustrated", "technical"), "intent": INTENTS, "urgency": URGENCIES}
)
"""The labels that words can signal. Brief and verbose are matters of length."""
