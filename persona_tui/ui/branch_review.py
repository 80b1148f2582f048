"""Reviewing a branch in the app: pick a base, then step through the personas and their flags."""

import asyncio
from collections.abc import Iterable, Sequence
from pathlib import Path

from textual.widget import Widget

from persona_tui.library import branch
from persona_tui.model.errors import PersonaError
from persona_tui.review.report import PersonaChange, Review
from persona_tui.store.history import git
from persona_tui.store.persona_file import PersonaFile
from persona_tui.ui.base import BaseApp
from persona_tui.ui.timeline.entries import flag_rows
from persona_tui.ui.widgets.dialogs import Dialog, Menu, Option
from persona_tui.ui.widgets.diff_view import Comparison, DiffView
from persona_tui.ui.widgets.text import Cell, Piece, joined
from persona_tui.ui.widgets.views import CursorList, TextView, priority_bindings, text_row
from persona_tui.ui.widgets.workers import compute_in_thread

_MAX_BASES = 30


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
            f"{review.totals}, since {review.start}", options=[Option("Open", "enter")], cancel="Close"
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

    def result(self, option: int) -> PersonaChange | None:
        return self.list.current


async def review_branch(app: BaseApp) -> None:
    session = app.state.current
    folder = app.state.folder or (session.file.real_path.parent if session else Path.cwd())
    if not git.is_in_repository(folder):
        raise PersonaError(
            "These personas are not in a git repository", "the timeline has each one's changes"
        )

    def find_bases() -> tuple[Path, list[str]]:
        names = [one.name for one in git.references(folder, "refs/heads", "refs/remotes", "refs/tags")]
        return app.state.folder or git.root(folder), list(
            dict.fromkeys([branch.usual_base(folder), "HEAD", *names])
        )

    scope, bases = await asyncio.to_thread(find_bases)
    items = [
        [joined((name, "strong"), ("  only what is not committed" if name == "HEAD" else "", "muted"))]
        for name in bases[:_MAX_BASES]
    ]
    chosen = await app.ask(
        Menu("Review the changes since", "", [*items, [Cell("Another commit…")]], "Review")
    )
    if chosen is None:
        return
    if chosen < len(items):
        review: Review | None = await asyncio.to_thread(branch.review, scope, bases[chosen])
    else:
        text = "A commit, or any other git reference."
        review = await app.ask_until_valid(
            "Review since", text, "Review", "", lambda name: branch.review(scope, name)
        )
    if review and not review.changes:
        app.notify(f"No persona has changed since {review.start}.")
    elif review and (change := await app.ask(ReviewDialog(review))):
        document = change.new or change.old
        await app.open_persona(PersonaFile(change.path, document.format if document else None), "timeline")
