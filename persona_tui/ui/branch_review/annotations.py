"""The rows that are drawn into a file's diff: what the file is, and each flag above its line."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from persona_tui.library.review_progress import ReviewProgress, RiskState
from persona_tui.model.text import shortened
from persona_tui.review.flag import Flag
from persona_tui.review.reports.flag_text import unnamed_parts
from persona_tui.review.reports.review_text import decision_line, reach_line
from persona_tui.review.result import ChangeStatus, FileChange
from persona_tui.ui.branch_review.file_diff import MAX_LISTED_PARTS, FileDiff, Stop
from persona_tui.ui.branch_review.states import look_of_flag
from persona_tui.ui.flag_rows import excerpt_rows, part_row, title_row
from persona_tui.ui.widgets.cells import MARGIN
from persona_tui.ui.widgets.diff_layout import ABOVE_ALL, Comparison
from persona_tui.ui.widgets.rows import Row, text_row

_DETAIL_GUTTER = [("   ", "")]
_MAX_BRIEF_PART_CHARACTERS = 70


def annotated(file_diff: FileDiff, progress: ReviewProgress) -> Comparison:
    """Return the comparison with its annotations. The `item` of a flag's row is its stop's index."""
    annotations: dict[int, list[Row]] = defaultdict(list)
    annotations[ABOVE_ALL] += _file_rows(file_diff.change)
    stops_by_flag: dict[str, list[Stop]] = defaultdict(list)
    for stop in file_diff.stops:
        stops_by_flag[stop.flag.id].append(stop)
    for index, stop in enumerate(file_diff.stops):
        for row in _stop_rows(progress, stop, stops_by_flag[stop.flag.id]):
            annotations[stop.row].append(replace(row, item=index))
    return replace(file_diff.comparison, annotations=dict(annotations))


def _file_rows(change: FileChange) -> Iterator[Row]:
    """Say what the diff itself does not show."""
    facts = list(change.remarks)
    if change.status is ChangeStatus.RENAMED:
        facts.insert(0, f"moved from {change.old_name}")
    elif change.status is ChangeStatus.ADDED:  # A deletion has a flag that says so.
        facts.insert(0, f"{change.kind.noun} {change.status}")
    if facts:
        yield text_row("; ".join(facts), "strong", MARGIN)
    if change.reaches:
        yield text_row(reach_line(change), "muted", MARGIN)
    if not change.flags:
        yield text_row("nothing flagged; flags can miss things, so read the change", "muted", MARGIN)


def _stop_rows(progress: ReviewProgress, stop: Stop, stops_of_flag: Sequence[Stop]) -> Iterator[Row]:
    flag = stop.flag
    look = look_of_flag(progress, flag)
    gutter = [(f" {look.sign} ", look.role)]
    if stop is not stops_of_flag[0]:
        position = f"  part {stops_of_flag.index(stop) + 1} of {len(flag.parts)}"
        yield title_row(stop.part, look.role, gutter, remark=position)
        return
    yield title_row(flag, look.role, gutter, remark=f", and {stop.repeats:,} more" if stop.repeats else "")
    if stop.row == ABOVE_ALL:  # Otherwise the diff shows the same, on the next line.
        yield from excerpt_rows(flag, indent="   ")
    yield from _part_rows(flag, len(stops_of_flag))
    if flag.is_risk and (text := _decision(progress, flag)):
        yield text_row(text, look.role, _DETAIL_GUTTER)


def _part_rows(group: Flag, marked_count: int) -> Iterator[Row]:
    """List the most serious parts, if each of the others is marked at its line. Otherwise list them all."""
    parts = unnamed_parts(group)
    if marked_count != len(parts) or len(parts) <= MAX_LISTED_PARTS:
        for part in parts:
            yield part_row(group, part, indent="   ")
        return
    for part in parts[:MAX_LISTED_PARTS]:  # Briefly, or they would fill a small screen and hide the diff.
        text = shortened(part.old or part.new or "", _MAX_BRIEF_PART_CHARACTERS)
        yield text_row(text, "", [("   • ", "muted")])
    rest = len(parts) - MAX_LISTED_PARTS
    yield text_row(f"and {rest:,} more, each marked at its line", "muted", _DETAIL_GUTTER)


def _decision(progress: ReviewProgress, risk: Flag) -> str:
    """Return who accepted a risk and why. It is empty for an open one."""
    state = progress.state_of(risk)
    if state is RiskState.OPEN:
        return ""
    if state is RiskState.ACCEPTED_HERE:
        return f"{look_of_flag(progress, risk).label}: {progress.accepted_reason(risk)}"
    return decision_line(risk, progress.review)
