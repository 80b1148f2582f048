"""What the timeline's cursor and mark select: two sides, and what to say about them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.review.changes import warnings_about
from persona_tui.review.diff import Side, View, side
from persona_tui.ui.timeline.entry import Entry, Named, RevisionEntry
from persona_tui.ui.widgets.cells import Cell, joined
from persona_tui.ui.widgets.diff_view import Comparison
from persona_tui.ui.widgets.text_view import Row, note

Replay = Callable[[Document, Document], tuple[Side, Side, list[str]]]
"""The Behaviour view of two revisions, and its warnings."""
NO_SCENARIOS = (
    "This view replays scenarios on both revisions, and there are none yet. "
    "Type a message in the playground, where it can also be kept as one."
)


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

    def shown(self, view: View | Replay) -> Shown:
        try:
            (old_name, old), (new_name, new) = self._sides()[:: -1 if self.swapped else 1]
        except PersonaError as error:
            return Shown([], None, str(error))
        is_plain_step = self.marked is None and not self.swapped
        if old and old.error and is_plain_step and isinstance(self.entry, RevisionEntry):
            sound = self.entry.timeline.last_valid_before(self.entry.index)
        else:
            sound = old
        warnings = warnings_about(sound, new) if sound and new else []
        sides = (side(old, view), side(new, view)) if isinstance(view, View) else None
        if not isinstance(view, View) and old and new and not (old.error or new.error):
            *replayed, failing = view(old, new)
            sides, warnings = (replayed[0], replayed[1]), failing + warnings
        rows = [Row([Cell(warning, (), "warning", [("⚠ ", "")])]) for warning in warnings]
        if self.marked and self.marked.key == self.entry.key:
            rows.append(note("◆ Marked. Move to any other entry to compare the two.", "accent"))
        else:
            rows.append(Row([joined(*self.entry.about())]))
        if sides is None:
            return Shown(rows, None, "Scenarios are replayed on two sound revisions: move to a later one.")
        if not isinstance(view, View) and not sides[1].text:
            return Shown(rows, None, NO_SCENARIOS)
        return Shown(rows, Comparison.of(old_name, sides[0], new_name, sides[1]))

    def _sides(self) -> list[Named]:
        """The older first."""
        if self.marked is None or self.marked.key == self.entry.key:
            return [self.entry.side_before(), self.entry.side()]
        name, document = self.marked.side()
        sides = [(f"{name} ◆", document), self.entry.side()]
        return sides if self.marked.order < self.entry.order else sides[::-1]
