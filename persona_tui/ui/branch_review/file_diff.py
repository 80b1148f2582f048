"""One file's diff, with the row at which each of its flags is shown."""

from typing import NamedTuple

from persona_tui.model.markers import unmasked
from persona_tui.review.flag import Flag
from persona_tui.review.reports.flag_places import FlagPlaces, SideLine
from persona_tui.review.result import FileChange
from persona_tui.ui.widgets.diff_layout import ABOVE_ALL, Comparison

MAX_LISTED_PARTS = 4


class Stop(NamedTuple):
    """A place for the cursor in the diff: a flag, or one part of a group."""

    flag: Flag
    part: Flag
    """The flag itself, unless it is a group of changes to this file's prose."""
    row: int
    repeats: int = 0
    """How many more notes of the same wording follow it in one run of changed rows."""


class FileDiff:
    """Making one is slow for a long file."""

    def __init__(self, change: FileChange, old_name: str, new_name: str) -> None:
        old, new = change.sides
        self.change = change
        self.comparison = Comparison.of(old_name, old, new_name, new)
        self._places = FlagPlaces(change)
        self._rows_by_line: dict[SideLine, int] = {}
        for index, row in enumerate(self.comparison.rows):
            if row.old:
                self._rows_by_line[SideLine(row.old.number, is_old=True)] = index
            if row.new:
                self._rows_by_line[SideLine(row.new.number, is_old=False)] = index
        all_stops = []
        for flag in change.flags:
            all_stops += self._stops_of(flag)
        self.stops: list[Stop] = []
        self._first_stops: dict[Flag, int] = {}
        for stop in sorted(all_stops, key=lambda stop: stop.row):
            if self.stops and self._is_repeat(self.stops[-1], stop):
                self.stops[-1] = self.stops[-1]._replace(repeats=self.stops[-1].repeats + 1)
            else:
                self.stops.append(stop)
            self._first_stops.setdefault(stop.flag, len(self.stops) - 1)

    def _is_repeat(self, first: Stop, later: Stop) -> bool:
        """A new list of rules gets one note, and not one above each line."""
        if first.flag.is_risk or later.flag.is_risk or not later.flag.is_about_prose:
            return False
        is_alike = (first.flag.message, first.flag.heading) == (later.flag.message, later.flag.heading)
        return is_alike and self._is_one_run(first, later)

    def _is_one_run(self, first: Stop, last: Stop) -> bool:
        rows = self.comparison.rows[first.row : last.row + 1]
        return first.row != ABOVE_ALL and all(row.changed for row in rows)

    def _stops_of(self, flag: Flag) -> list[Stop]:
        if not (flag.parts and flag.is_about_prose):
            return [Stop(flag, flag, self._row_of(flag))]
        stops = [Stop(flag, part, self._row_of(part)) for part in flag.parts]
        stops.sort(key=lambda stop: stop.row)
        if len(stops) <= MAX_LISTED_PARTS and self._is_one_run(stops[0], stops[-1]):
            return stops[:1]  # The group lists them all, just above their lines.
        return stops

    def _row_of(self, flag: Flag) -> int:
        if not (flag.is_about_prose or flag.key or flag.field):
            return ABOVE_ALL  # It is about the whole file, or about another one.
        return self._rows_by_line.get(self._places.on_side(flag), ABOVE_ALL)

    def first_stop(self, flag: Flag) -> Stop:
        return self.stops[self._first_stops[flag]]

    def line_to_open(self, stop: Stop | None) -> int:
        """Return the new line at a stop, or else at the first change. A removal has the line before it."""
        rows = self.comparison.rows
        if stop and stop.row != ABOVE_ALL:
            last = stop.row
        else:
            last = next((index for index, row in enumerate(rows) if row.changed), 0)
        lines = [row.new.text for row in rows[: last + 1] if row.new]
        lines_above = "".join(f"{line}\n" for line in lines[:-1])
        return unmasked(lines_above).count("\n") + 1  # A secret's marker may stand for many lines.
