"""Asking what to compare with."""

import asyncio

from persona_tui.library.review_progress import ReviewProgress, ReviewTarget, known_bases
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.widgets.search_menu import SearchMenu


async def ask_for_base(app: BaseApp, target: ReviewTarget, progress: ReviewProgress | None) -> str | None:
    remarks = await asyncio.to_thread(known_bases, target.path)
    text = "Choose one, or type any commit."
    if progress:
        if not progress.review.is_in_git:
            text = "Choose a backup, or type the number of a revision."
        base = progress.base or progress.review.start
        if base in remarks:
            remarks[base] = "the base now"
    return await app.ask(SearchMenu("Review the changes since", text, remarks, "Review"))
