"""Asking what to compare with."""

import asyncio

from persona_tui.library.review_progress import ReviewProgress, ReviewTarget, known_bases, require_usable_base
from persona_tui.model.errors import PersonaError
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.widgets.search_menu import SearchMenu

_TITLE = "Review the changes since"


async def ask_for_base(app: BaseApp, target: ReviewTarget, progress: ReviewProgress | None) -> str | None:
    remarks = await asyncio.to_thread(known_bases, target.path)
    text = "Choose one, or type any commit."
    if progress:
        if not progress.review.is_in_git:
            text = "Choose a backup, or type the number of a revision."
        base = progress.base or progress.review.start
        if base in remarks:
            remarks[base] = "the base now"
    menu = SearchMenu(_TITLE, text, remarks, "Review")
    while answer := await app.ask(menu):
        try:
            await asyncio.to_thread(require_usable_base, target, answer)
        except PersonaError as error:
            menu = SearchMenu(_TITLE, f"{text}\n⚠ {error.problem}", remarks, "Review", typed=answer)
        else:
            return answer
    return None
