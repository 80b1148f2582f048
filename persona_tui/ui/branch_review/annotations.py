"""The rows that are drawn into a file's diff: what the file is, and each flag above its line."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from persona_tui.library.review_progress import ReviewProgress, RiskState
from persona_tui.model.text import counted, first_few
from persona_tui.review.diff_places import DiffPlaces
from persona_tui.review.flag_types import Flag
from persona_tui.review.report import ChangeStatus, FileChange
from persona_tui.store.history.git import short_id
from persona_tui.store.project_settings import FILE_NAME as PROJECT_FILE
from persona_tui.ui.branch_review.states import look_of_flag
from persona_tui.ui.flag_rows import excerpt_rows, part_row, title_row
from persona_tui.ui.widgets.cells import MARGIN, joined
from persona_tui.ui.widgets.diff_layout import ABOVE_ALL, Comparison
from persona_tui.ui.widgets.rows import Row, text_row

_MAX_LISTED_PARTS = 4
_MAX_NAMED_AGENTS = 8
_DETAIL_GUTTER = [("   ", "")]


class Stop(NamedTuple):
    """A place for the cursor in the diff: a flag, or one part of a group."""

    flag: Flag
    part: Flag
    """The flag itself, unless it is a group."""
    row: int


class FileDiff:
    """A change's diff, with the place of each flag. Making one is slow for a long file."""

    def __init__(self, change: FileChange, old_name: str, new_name: str) -> None:
        old, new = change.sides
        self.change = change
        self.comparison = Comparison.of(old_name, old, new_name, new)
        self.places = DiffPlaces(self.comparison.rows)
        self.stops: list[Stop] = []
        for flag in change.flags:
            self.stops += self._stops_of(flag)
        self.stops.sort(key=lambda stop: stop.row)

    def _stops_of(self, flag: Flag) -> list[Stop]:
        stops = []
        for part in flag.parts or [flag]:
            row = self.places.row_of(part)
            if row is not None:
                stops.append(Stop(flag, part, row))
        if not stops:
            return [Stop(flag, flag, ABOVE_ALL)]
        stops.sort(key=lambda stop: stop.row)
        between = self.comparison.rows[stops[0].row : stops[-1].row + 1]
        if len(flag.parts) <= _MAX_LISTED_PARTS and all(row.changed for row in between):
            return stops[:1]  # The group lists them all, just above their lines.
        return stops

    def first_stop(self, flag: Flag) -> Stop:
        return next(stop for stop in self.stops if stop.flag is flag)

    def line_to_open(self, stop: Stop | None) -> int:
        """Return the line of the new text that is at a stop, or else at the first change."""
        if stop and stop.row != ABOVE_ALL:
            return self.places.new_line_at(stop.row)
        for index, row in enumerate(self.comparison.rows):
            if row.changed:
                return self.places.new_line_at(index)
        return 1

    def annotated(self, progress: ReviewProgress) -> Comparison:
        """Return the comparison with its annotations. The `item` of a flag's row is its stop's index."""
        annotations: dict[int, list[Row]] = defaultdict(list)
        annotations[ABOVE_ALL] += _file_rows(self.change)
        stops_by_flag: dict[int, list[Stop]] = defaultdict(list)
        for stop in self.stops:
            stops_by_flag[id(stop.flag)].append(stop)
        for index, stop in enumerate(self.stops):
            for row in _stop_rows(progress, stop, stops_by_flag[id(stop.flag)]):
                annotations[stop.row].append(replace(row, item=index))
        return replace(self.comparison, annotations=dict(annotations))


def _file_rows(change: FileChange) -> Iterator[Row]:
    """Say what the diff itself does not show."""
    facts = list(change.remarks)
    if change.status is ChangeStatus.RENAMED:
        facts.insert(0, f"moved from {change.old_name}")
    elif change.status is not ChangeStatus.MODIFIED:
        facts.insert(0, f"{change.kind.noun} {change.status}")
    if facts:
        yield text_row("; ".join(facts), "strong", MARGIN)
    if change.reaches:
        agents = counted(len(change.reaches), "agent")
        names = first_few(change.reaches, ", ", _MAX_NAMED_AGENTS)
        yield Row([joined((f"Reaches {agents}: ", "strong"), (names, ""), gutter=MARGIN)])
    if not change.flags:
        yield text_row("Nothing flagged. Flags can miss things, so read the change.", "muted", MARGIN)


def _stop_rows(progress: ReviewProgress, stop: Stop, stops_of_flag: Sequence[Stop]) -> Iterator[Row]:
    flag = stop.flag
    look = look_of_flag(progress, flag)
    gutter = [(f" {look.sign} ", look.role)]
    if stop is not stops_of_flag[0]:
        position = f"  part {stops_of_flag.index(stop) + 1} of {len(flag.parts)}"
        yield title_row(stop.part, look.role, gutter, remark=position)
        return
    yield title_row(flag, look.role, gutter)
    if flag.parts:
        yield from _part_rows(flag, len(stops_of_flag))
    elif stop.row == ABOVE_ALL:  # Otherwise the diff shows the same, on the next line.
        yield from excerpt_rows(flag, indent="   ")
    if flag.is_risk and (text := _decision(progress, flag)):
        yield text_row(text, look.role, _DETAIL_GUTTER)


def _part_rows(group: Flag, marked_count: int) -> Iterator[Row]:
    """List the most serious parts, if each of the others is marked at its line. Otherwise list them all."""
    listed = group.parts
    if marked_count == len(group.parts):
        listed = group.parts[:_MAX_LISTED_PARTS]
    for part in listed:
        yield part_row(group, part, indent="   ")
    if rest := len(group.parts) - len(listed):
        yield text_row(f"and {rest:,} more, each marked at its line", "muted", _DETAIL_GUTTER)


def _decision(progress: ReviewProgress, risk: Flag) -> str:
    """Return who accepted a risk and why. It is empty for an open one."""
    if accepted := risk.accepted:
        return f"Accepted by {accepted.who} in {short_id(accepted.commit)}: {accepted.why}"
    state = progress.state_of(risk)
    if state is RiskState.IGNORED:
        return f"Ignored by the base's {PROJECT_FILE}"
    if state is RiskState.OPEN:
        return ""
    return f"{look_of_flag(progress, risk).label.capitalize()}: {progress.notes.reasons[risk.id].text}"
