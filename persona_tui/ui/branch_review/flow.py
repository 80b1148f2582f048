"""Reviewing a branch in the app: choose a base, then show what has changed since."""

import asyncio
from enum import Enum, auto
from pathlib import Path

from persona_tui.library import branch
from persona_tui.model.errors import PersonaError
from persona_tui.review.report import Review
from persona_tui.store.history import git
from persona_tui.store.persona_file import PersonaFile
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.branch_review.dialog import ReviewDialog
from persona_tui.ui.scopes import ScreenId
from persona_tui.ui.widgets.cells import Cell, joined
from persona_tui.ui.widgets.dialogs import Menu, MenuItem

_MAX_BASES = 30


class _Base(Enum):
    OTHER = auto()  # One that the menu does not list.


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
    items: list[MenuItem[str | _Base]] = []
    for name in bases[:_MAX_BASES]:
        remark = "  only what is not committed" if name == "HEAD" else ""
        items.append(MenuItem([joined((name, "strong"), (remark, "muted"))], name))
    items.append(MenuItem([Cell("Another commit…")], _Base.OTHER))
    base = await app.ask(Menu("Review the changes since", "", items, "Review"))
    if base is None:
        return
    if base is not _Base.OTHER:
        review: Review | None = await asyncio.to_thread(branch.review, scope, base)
    else:
        text = "A commit, or any other git reference."
        review = await app.ask_until_valid(
            "Review since", text, "Review", "", lambda name: branch.review(scope, name)
        )
    if review and not review.changes:
        app.notify(f"No persona has changed since {review.start}.")
    elif review and (change := await app.ask(ReviewDialog(review))):
        document = change.new or change.old
        await app.open_persona(
            PersonaFile(change.path, document.format if document else None), ScreenId.TIMELINE
        )
