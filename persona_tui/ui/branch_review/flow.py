"""Reviewing a branch in the app: choose a base, then show what has changed since."""

import asyncio
from enum import Enum, auto
from functools import partial
from pathlib import Path

from persona_tui.library.branch import reviewing
from persona_tui.library.branch.bases import usual_base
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
    OTHER = auto()  # A reference that the menu does not list.


async def review_branch(app: BaseApp) -> None:
    review = await _ask_for_review(app, _current_folder(app))
    if review is None:
        return
    if not review.changes:
        app.notify(f"No persona has changed since {review.start}.")
        return
    change = await app.ask(ReviewDialog(review))
    if change is None:
        return
    document = change.new or change.old
    file_format = document.format if document else None
    await app.open_persona(PersonaFile(change.path, file_format), ScreenId.TIMELINE)


def _current_folder(app: BaseApp) -> Path:
    if app.state.folder:
        return app.state.folder
    if session := app.state.current:
        return session.file.real_path.parent
    return Path.cwd()


async def _ask_for_review(app: BaseApp, folder: Path) -> Review | None:
    """Ask for a base, and review the changes since it. Return None if the user cancels."""
    if not git.is_in_repository(folder):
        raise PersonaError(
            "These personas are not in a git repository", "the timeline has each one's changes"
        )
    reviewed_folder = app.state.folder or await asyncio.to_thread(git.root, folder)
    review_since = partial(reviewing.review, reviewed_folder)

    items = await asyncio.to_thread(_base_items, folder)
    base = await app.ask(Menu("Review the changes since", "", items, "Review"))
    if base is None:
        return None
    if base is _Base.OTHER:
        text = "A commit, or any other git reference."
        return await app.ask_until_valid("Review since", text, "Review", "", review_since)
    return await asyncio.to_thread(review_since, base)


def _base_items(folder: Path) -> list[MenuItem[str | _Base]]:
    """Return the menu of bases, with the usual one first."""
    names = [usual_base(folder), "HEAD"]
    for reference in git.references(folder, "refs/heads", "refs/remotes", "refs/tags"):
        names.append(reference.name)
    unique_names = list(dict.fromkeys(names))

    items: list[MenuItem[str | _Base]] = []
    for name in unique_names[:_MAX_BASES]:
        remark = "  only what is not committed" if name == "HEAD" else ""
        items.append(MenuItem([joined((name, "strong"), (remark, "muted"))], name))
    items.append(MenuItem([Cell("Another commit…")], _Base.OTHER))
    return items
