"""Asking what to compare with."""

import asyncio

from persona_tui.library.review_progress import ReviewTarget, known_bases
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.widgets.search_menu import SearchMenu


async def ask_for_base(app: BaseApp, target: ReviewTarget) -> str | None:
    remarks = await asyncio.to_thread(known_bases, target.path)
    text = "Choose one, or type any commit or revision."
    return await app.ask(SearchMenu("Review the changes since", text, remarks, "Review"))
