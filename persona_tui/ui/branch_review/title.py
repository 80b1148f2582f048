"""The line above the review: what is compared, and how many risks are open and accepted."""

from textual.content import Content
from textual.widget import Widget

from persona_tui.library.review_progress import ReviewProgress, RiskState
from persona_tui.review.result import WORKING_TREE
from persona_tui.ui.branch_review.states import look_of_state
from persona_tui.ui.widgets.labels import clickable, plain

_MUTED = "$foreground 72%"
_GAP = "  "
_MIN_RANGE_WIDTH = 12
_ROOMY_RANGE_WIDTH = 18  # Enough for the time of a backup.
_COUNT_STYLES = {
    RiskState.OPEN: "bold $text-warning",
    RiskState.ACCEPTED_HERE: "bold $text-primary",
    RiskState.ACCEPTED: "$text-success",
    RiskState.IGNORED: _MUTED,
}
_COUNT_ACTIONS = {RiskState.OPEN: "review.next_risk", RiskState.ACCEPTED_HERE: "review.trailers"}


class ReviewTitle(Widget):
    progress: ReviewProgress | None = None
    status = ""
    """What is going on. It takes the place of the count of seen files."""

    def show(self, progress: ReviewProgress | None, status: str) -> None:
        self.progress = progress
        self.status = status
        self.refresh()

    def render(self) -> Content:
        if self.progress is None:
            return plain(self.status, _MUTED)
        review = self.progress.review
        counts = _counts(self.progress)
        status = plain(self.status or _seen_count(self.progress), _MUTED)
        room = self.size.width - counts.cell_length - len(_GAP)
        if room - status.cell_length - len(_GAP) >= min(len(review.start), _ROOMY_RANGE_WIDTH):
            room -= status.cell_length + len(_GAP)
        compared = f"{review.start} … {end_name(self.progress)}"
        if len(compared) > room:
            compared = _end_of(review.start, max(room, _MIN_RANGE_WIDTH))
        line = clickable(plain(compared, "bold"), action="review.base") + plain(_GAP) + counts
        room = self.size.width - line.cell_length - status.cell_length
        if room < len(_GAP):
            return line
        return line + status.pad_left(room)


def end_name(progress: ReviewProgress) -> str:
    end = progress.review.end
    return "working tree" if end == WORKING_TREE else end


def _end_of(name: str, width: int) -> str:
    """The names of backups, and of remote branches, differ at their ends."""
    if len(name) <= width:
        return name
    return "…" + name[1 - width :]


def _counts(progress: ReviewProgress) -> Content:
    counts = progress.counts()
    if not counts:
        if not progress.review.changes:
            return Content()
        has_notes = any(change.flags for change in progress.review.changes)
        return plain("only notes" if has_notes else "nothing flagged", _MUTED)
    pieces = []
    if not counts[RiskState.OPEN]:
        pieces.append(plain("0 open", _MUTED))
    for state, style in _COUNT_STYLES.items():
        if not counts[state]:
            continue
        look = look_of_state(progress, state)
        piece = plain(f"{look.sign} {counts[state]:,} {look.label}", style)
        if state in _COUNT_ACTIONS:
            piece = clickable(piece, action=_COUNT_ACTIONS[state])
        pieces.append(piece)
    return plain(_GAP).join(pieces)


def _seen_count(progress: ReviewProgress) -> str:
    changes = progress.review.changes
    if not changes:
        return ""
    return f"{sum(map(progress.is_seen, changes)):,} of {len(changes):,} seen"
