"""The labels that a message can get, and the results that explain them."""

from collections.abc import Mapping
from dataclasses import dataclass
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


@dataclass(frozen=True)
class Evidence:
    """Words that a rule matched: `text` is `start:end` of the message."""

    rule: str
    text: str
    start: int
    end: int
    message: int = 0
    """For tone, which of the conversation's user messages holds the words."""


@dataclass(frozen=True)
class Verdict:
    label: str
    evidence: tuple[Evidence, ...] = ()
    reason: str = ""
    """Why, when it is not a matter of words: a length, or that nothing matched."""
    fallback: bool = False
    outranked: tuple["Verdict", ...] = ()
    """The labels that matched too, in the order in which they lost."""


@dataclass(frozen=True)
class Guideline:
    text: str
    signal: str
    """What called for it, such as `tone: frustrated`, or the name of a persona field."""
    field: str | None = None
    """The persona field that it came from, if it is not from the conversation."""


@dataclass(frozen=True)
class Removal:
    """A stretch of the raw reply that cleaning takes out."""

    rule: str
    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Cleaning:
    text: str
    removals: tuple[Removal, ...]
    code: tuple[tuple[int, int], ...]
    """The spans of the raw reply that were protected as code."""
