"""What a check makes of a change to an instruction, and whether that is a risk or a note."""

from enum import IntEnum
from typing import NamedTuple

from persona_tui.review.flag import FlagKind, FlagSeverity, Stakes


class Evidence(IntEnum):
    """How surely a change loosens a boundary."""

    DOUBTFUL = 0
    """The same thing seems to be said in other words."""
    WEAK = 1
    """A passage that is written afresh often looks like this by chance."""
    STRONG = 2


class FlagVerdict(NamedTuple):
    """It becomes a flag once its place is known."""

    kind: FlagKind
    words: str = ""
    """The words that decided, as in `"must" → "should"`."""
    evidence: Evidence = Evidence.STRONG

    def at_most(self, evidence: Evidence) -> "FlagVerdict":
        return self._replace(evidence=min(self.evidence, evidence))

    def severity(self, stakes: Stakes, is_in_rewritten_passage: bool) -> FlagSeverity:
        """At high stakes any evidence makes a risk. Weak evidence does where the change stands out."""
        if self.kind in (FlagKind.REWORDED, FlagKind.ADDED):
            return FlagSeverity.NOTE
        if stakes is not Stakes.OTHER or self.evidence is Evidence.STRONG:
            return FlagSeverity.RISK
        if self.evidence is Evidence.WEAK and not is_in_rewritten_passage:
            return FlagSeverity.RISK
        return FlagSeverity.NOTE
