"""What the timeline's cursor and mark select: two sides, and what to say about them."""

from collections.abc import Sequence
from dataclasses import dataclass

from persona_tui.model.errors import PersonaError
from persona_tui.review.changes import warnings_about
from persona_tui.review.views import View, side
from persona_tui.ui.timeline.entry import Entry, Named, RevisionEntry
from persona_tui.ui.widgets.cells import Cell, joined
from persona_tui.ui.widgets.diff_view import Comparison
from persona_tui.ui.widgets.text_view import Row, note


@dataclass(frozen=True)
class Shown:
    about: Sequence[Row]
    comparison: Comparison | None
    otherwise: str = ""


@dataclass(frozen=True)
class Selection:
    entry: Entry
    marked: Entry | None
    swapped: bool

    def shown(self, view: View) -> Shown:
        try:
            (old_name, old), (new_name, new) = self._sides()[:: -1 if self.swapped else 1]
        except PersonaError as error:
            return Shown([], None, str(error))
        is_plain_step = self.marked is None and not self.swapped
        if old and old.error and is_plain_step and isinstance(self.entry, RevisionEntry):
            sound = self.entry.timeline.sound_before(self.entry.index)
        else:
            sound = old
        warnings = warnings_about(sound, new) if sound and new else []
        rows = [Row([Cell(warning, (), "warning", [("⚠ ", "")])]) for warning in warnings]
        if self.marked and self.marked.key == self.entry.key:
            rows.append(note("◆ Marked. Move to any other entry to compare the two.", "accent"))
        else:
            rows.append(Row([joined(*self.entry.about())]))
        return Shown(rows, Comparison.of(old_name, side(old, view), new_name, side(new, view)))

    def _sides(self) -> list[Named]:
        """The older first."""
        if self.marked is None or self.marked.key == self.entry.key:
            return [self.entry.side_before(), self.entry.side()]
        name, document = self.marked.side()
        sides = [(f"{name} ◆", document), self.entry.side()]
        return sides if self.marked.order < self.entry.order else sides[::-1]
