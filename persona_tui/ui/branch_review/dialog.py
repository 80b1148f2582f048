"""The dialog that steps through the changed personas of a branch, with their flags and diffs."""

from collections.abc import Iterable, Sequence

from textual.widget import Widget

from persona_tui.review.report import FileChange, Review
from persona_tui.ui.timeline.flag_rows import flag_rows
from persona_tui.ui.widgets.bindings import priority_bindings
from persona_tui.ui.widgets.cells import Piece
from persona_tui.ui.widgets.cursor_list import CursorList
from persona_tui.ui.widgets.dialogs import Dialog, Option
from persona_tui.ui.widgets.diff_layout import Comparison
from persona_tui.ui.widgets.diff_view import DiffView
from persona_tui.ui.widgets.rows import text_row
from persona_tui.ui.widgets.text_view import TextView
from persona_tui.ui.widgets.workers import compute_in_thread

_CURSOR_WIDTH = 2
_RISKS_WIDTH = 5
_STATUS_WIDTH = 10
_MIN_NAME_WIDTH = 8


class _ChangeList(CursorList[FileChange], can_focus=True):
    def item_line(self, item: FileChange, line: int) -> Sequence[Piece]:
        risks = f"⚠ {len(item.risks)}" if item.risks else ""
        name_width = max(self.text_width - _CURSOR_WIDTH - _RISKS_WIDTH - _STATUS_WIDTH, _MIN_NAME_WIDTH)
        name = item.name
        if len(name) > name_width:
            name = "…" + name[-(name_width - 1) :]  # The end of a path says more than its start.
        return [
            (risks.ljust(_RISKS_WIDTH), "warning"),
            (item.status.ljust(_STATUS_WIDTH), "muted"),
            (name, ""),
        ]

    def is_marked(self, item: FileChange) -> bool:
        return False


class ReviewDialog(Dialog[FileChange]):
    """Its answer is the persona to open."""

    FIRST_FOCUS = "#changes"
    BINDINGS = priority_bindings({"n": "jump(1)", "p": "jump(-1)"})

    def __init__(self, review: Review) -> None:
        super().__init__(
            f"{review.totals}, since {review.start}",
            options=[Option("Open", None, key="enter")],
            cancel="Close",
        )
        self.id = "review"
        self.review = review
        self.list = _ChangeList("changes")
        self.flags = TextView(id="flags")
        self.diff = DiffView()
        for view in (self.flags, self.diff):
            view.add_class("-sized")  # They share the dialog's height, so the style sheet sizes them.

    def body(self) -> Iterable[Widget]:
        return [self.list, self.flags, self.diff]

    def on_mount(self) -> None:
        self.list.show(self.review.changes, 0)
        self.query_one(".dialog").border_subtitle = "↑↓ persona · n p change · tab pane"

    def on_cursor_list_highlighted(self) -> None:
        change = self.list.current
        assert change  # The dialog is never opened on an empty review.
        rows = list(flag_rows(change.flags))
        if not rows:
            rows.append(text_row(f"No flags. {change.summary}"))
        self.flags.show(rows)
        self.flags.scroll_home(animate=False)
        old, new = change.sides

        def compare() -> Comparison:
            return Comparison.of(self.review.start, old, "now", new)

        compute_in_thread(self, "diff", compare, self.diff.show_comparison)

    def action_jump(self, step: int) -> None:
        self.diff.jump(step)

    def result(self, option: Option[None]) -> FileChange | None:
        return self.list.current
