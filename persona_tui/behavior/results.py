"""What the rules found, with the words that made them find it."""

from dataclasses import dataclass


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
