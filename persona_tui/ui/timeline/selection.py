"""What the timeline's cursor and mark select: two sides, and what to say about them."""

from collections.abc import Sequence
from dataclasses import dataclass

from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.model.wording import quoted
from persona_tui.review.changes import changes_between, describe
from persona_tui.review.views import View, side
from persona_tui.store.draft import Draft
from persona_tui.store.history import COMMIT
from persona_tui.store.timeline import Timeline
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
    timeline: Timeline
    draft: Draft
    entry: int
    marked: int | None
    swapped: bool

    def shown(self, view: View) -> Shown:
        """The older side is on the left, unless swapped."""
        other = self.entry - 1 if self.marked in (None, self.entry) else self.marked
        assert other is not None
        try:
            sides = [self._side(index) for index in sorted((other, self.entry), reverse=self.swapped)]
        except PersonaError as error:
            return Shown([], None, str(error))
        (old_name, old), (new_name, new) = sides
        comparison = Comparison.of(old_name, side(old, view), new_name, side(new, view))
        return Shown([*self._warnings(old, new), *self._about()], comparison)

    def _side(self, index: int) -> tuple[str, Document | None]:
        revisions, mark = self.timeline.revisions, " ◆" * (index == self.marked)
        if index >= len(revisions):
            return f"draft{mark}", self.draft.document
        if index < 0:
            return ("nothing before", None) if revisions else ("saved", self.draft.saved)
        name = self.timeline.names.get(revisions[index].number)
        return f"r{revisions[index].number}{f' [{name}]' if name else ''}{mark}", self.timeline.document(
            index
        )

    def _about(self) -> list[Row]:
        if self.marked == self.entry:
            return [note("◆ Marked. Move to any other entry to compare the two.", "accent")]
        if self.entry >= len(self.timeline.revisions):
            return [
                Row(
                    [
                        joined(
                            ("Not saved yet · ", "muted"),
                            (describe(self.draft.saved, self.draft.document), ""),
                        )
                    ]
                )
            ]
        revision = self.timeline.revisions[self.entry]
        action = f"{COMMIT} {revision.origin[:7]}" if revision.action == COMMIT else revision.action
        facts = f"{revision.local_time} · {revision.author} · {action} · "
        return [Row([joined((facts, "muted"), (" ".join(revision.note.split()), ""))])]

    def _warnings(self, old: Document | None, new: Document | None) -> list[Row]:
        changes = changes_between(old, new) if old and new else []
        return [
            Row(
                [
                    Cell(
                        f"{change.flag}: {', '.join(quoted(item, 70) for item in change.removed[:3])}",
                        (),
                        "warning",
                        [("⚠ ", "")],
                    )
                ]
            )
            for change in changes
            if change.flag
        ]
