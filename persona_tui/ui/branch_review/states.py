"""How the state of a risk is shown. Each has a sign of its own, so that none depends on colour."""

from typing import NamedTuple

from persona_tui.library.review_progress import ReviewProgress, RiskState
from persona_tui.review.flag import Flag, FlagKind


class Look(NamedTuple):
    sign: str
    role: str
    label: str


NOT_REVIEWED = Look("?", "warning", "not reviewed")
NOTE = Look("·", "muted", "note")
_ACCEPTED_WITHOUT_GIT = Look("●", "key", "accepted here only")
_LOOKS = {
    RiskState.OPEN: Look("⚠", "warning", "open"),
    RiskState.ACCEPTED_HERE: Look("●", "key", "accepted, not committed"),
    RiskState.ACCEPTED: Look("✓", "string", "accepted"),
    RiskState.IGNORED: Look("○", "muted", "ignored"),
}


def look_of_state(progress: ReviewProgress, state: RiskState) -> Look:
    if state is RiskState.ACCEPTED_HERE and not progress.review.is_in_git:
        return _ACCEPTED_WITHOUT_GIT
    return _LOOKS[state]


def look_of_flag(progress: ReviewProgress, flag: Flag) -> Look:
    if not flag.is_risk:
        return NOTE
    state = progress.state_of(flag)
    if state is RiskState.OPEN and flag.kind is FlagKind.UNREVIEWED:
        return NOT_REVIEWED
    return look_of_state(progress, state)
