"""The labels that a message can get, and the result types of labelling, guidelines and cleaning."""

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

DEFAULT_INTENT = "QUESTION".lower()
"""The intent of a message that no rule matched. It equals "question", but is not the same object.

Programs pass labels from the API's classifier to its guidelines as strings, so only `is` can tell the default
from a label that they chose. A subclass of `str` would be plainer, but YAML writers refuse one.
"""

TONE_WINDOW = 5  # messages
LONG_CONVERSATION = 10  # turns
BRIEF_BELOW = 8  # words
VERBOSE_ABOVE = 40  # words

TEACHABLE: Mapping[str, tuple[str, ...]] = MappingProxyType(
    {"tone": ("casual", "formal", "frustrated", "technical"), "intent": INTENTS, "urgency": URGENCIES}
)
"""The labels that an author can add phrases for. Brief and verbose depend only on length."""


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
    """The explanation when there is no evidence: the length, or that nothing matched."""
    fallback: bool = False
    outranked: tuple["Verdict", ...] = ()
    """The other labels that matched, best first."""

    @property
    def context_value(self) -> str:
        """The label, as guidelines are chosen by it."""
        is_default_intent = self.fallback and self.label == DEFAULT_INTENT
        return DEFAULT_INTENT if is_default_intent else self.label


@dataclass(frozen=True)
class Guideline:
    text: str
    signal: str
    """What triggered it, such as `tone: frustrated`, or the name of a persona field."""
    field: str | None = None
    """The persona field that it came from, if it is not from the conversation."""


@dataclass(frozen=True)
class Removal:
    """A span of the raw reply that cleaning removes."""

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
    kept: tuple[tuple[int, int], ...] = ()
    """The spans of the raw reply where a phrase under `keep` saved a filler."""
