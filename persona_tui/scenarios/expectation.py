"""The checks that a scenario can ask for, each with its expected value."""

from dataclasses import dataclass
from enum import StrEnum

from persona_tui.behavior.labels import INTENTS, TONES, URGENCIES
from persona_tui.model.text import quoted

_MAX_QUOTED_LENGTH = 60


class Check(StrEnum):
    """A key under a scenario's `expect`."""

    TONE = "tone"
    INTENT = "intent"
    URGENCY = "urgency"
    ROUTES_TO = "routes_to"
    PROMPT_CONTAINS = "prompt_contains"
    PROMPT_LACKS = "prompt_lacks"
    REPLY_CONTAINS = "reply_contains"
    REPLY_LACKS = "reply_lacks"
    REPLY_MAX_WORDS = "reply_max_words"
    REPLY_SHOULD = "reply_should"

    @property
    def is_about_prompt(self) -> bool:
        return self in (Check.PROMPT_CONTAINS, Check.PROMPT_LACKS)

    @property
    def is_about_reply(self) -> bool:
        return self in (Check.REPLY_CONTAINS, Check.REPLY_LACKS, Check.REPLY_MAX_WORDS, Check.REPLY_SHOULD)

    @property
    def requires_phrase(self) -> bool:
        return self in (Check.PROMPT_CONTAINS, Check.REPLY_CONTAINS)

    @property
    def forbids_phrase(self) -> bool:
        return self in (Check.PROMPT_LACKS, Check.REPLY_LACKS)

    @property
    def takes_phrase(self) -> bool:
        return self.requires_phrase or self.forbids_phrase


LABELS = {Check.TONE: TONES, Check.INTENT: INTENTS, Check.URGENCY: URGENCIES}
"""The checks on how the user's message is labelled, with the values that each allows."""


@dataclass(frozen=True)
class Expectation:
    check: Check
    value: str

    def implies(self, other: "Expectation") -> bool:
        """Return whether it asks at least as much as another."""
        if self.check != other.check:
            return False
        if self.check is Check.REPLY_MAX_WORDS:
            return int(self.value) <= int(other.value)
        if self.check.requires_phrase:
            return other.value in self.value
        if self.check.forbids_phrase:
            return self.value in other.value
        return self.value == other.value

    def __str__(self) -> str:
        if self.check.takes_phrase or self.check is Check.REPLY_SHOULD:
            return f"{self.check}: {quoted(self.value, _MAX_QUOTED_LENGTH)}"
        return f"{self.check}: {self.value}"
