"""The dialog that steps through the changed personas of a branch, with their flags and diffs."""

from collections.abc import Iterable, Sequence

from textual.widget import Widget

from persona_tui.review.report import PersonaChange, Review
from persona_tui.ui.timeline.entries import flag_rows
from persona_tui.ui.widgets.bindings import priority_bindings
from persona_tui.ui.widgets.cells import Piece
from persona_tui.ui.widgets.cursor_list import CursorList
from persona_tui.ui.widgets.dialogs import Dialog, Option
from persona_tui.ui.widgets.diff_layout import Comparison
from persona_tui.ui.widgets.diff_view import DiffView
from persona_tui.ui.widgets.rows import text_row
from persona_tui.ui.widgets.text_view import TextView
from persona_tui.ui.widgets.workers import compute_in_thread


class _ChangeList(CursorList[PersonaChange], can_focus=True):
    def item_line(self, item: PersonaChange, line: int) -> Sequence[Piece]:
        risks = f"⚠ {len(item.risks)}" if item.risks else ""
        room = max(self.text_width - 17, 8)
        name = item.name if len(item.name) <= room else "…" + item.name[1 - room :]
        return [(f"{risks:<5}", "warning"), (f"{item.status:<10}", "muted"), (name, "")]

    def is_marked(self, item: PersonaChange) -> bool:
        return False


class ReviewDialog(Dialog[PersonaChange]):
    """Answers with the persona to open."""

    FIRST_FOCUS = "#changes"
    BINDINGS = priority_bindings({"n": "jump(1)", "p": "jump(-1)"})

    def __init__(self, review: Review) -> None:
        super().__init__(
            f"{review.totals}, since {review.start}",
            options=[Option("Open", None, key="enter")],
            cancel="Close",
        )
        self.review = review
        self.list, self.flags, self.diff = _ChangeList("changes"), TextView(id="flags"), DiffView()
        self.id = "review"
        for view in (self.flags, self.diff):
            view.add_class("-sized")  # By the style sheet, as they share the height.

    def body(self) -> Iterable[Widget]:
        return [self.list, self.flags, self.diff]

    def on_mount(self) -> None:
        self.list.show(self.review.changes, 0)
        self.query_one(".dialog").border_subtitle = "↑↓ persona · n p change · tab pane"

    def on_cursor_list_highlighted(self) -> None:
        change, review = self.list.current, self.review
        assert change
        self.flags.show(list(flag_rows(change.flags)) or [text_row(f"No flags. {change.summary}")])
        self.flags.scroll_home(animate=False)
        old, new = change.sides
        compute_in_thread(
            self, "diff", lambda: Comparison.of(review.start, old, "now", new), self.diff.show_comparison
        )

    def action_jump(self, step: int) -> None:
        self.diff.jump(step)

    def result(self, option: Option[None]) -> PersonaChange | None:
        return self.list.current
