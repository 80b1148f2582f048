"""Comparisons for dialogs."""

import asyncio

from persona_tui.formats.document import Document
from persona_tui.review.changes import changes_between, flags
from persona_tui.review.views import View, side
from persona_tui.ui.widgets.diff_view import Comparison


async def compared(old_name: str, old: Document, new_name: str, new: Document) -> Comparison:
    return await asyncio.to_thread(
        Comparison.of, old_name, side(old, View.SOURCE), new_name, side(new, View.SOURCE)
    )


def warning_about(old: Document, new: Document) -> str:
    return "".join(f" ⚠ {flag.capitalize()}." for flag in flags(changes_between(old, new)))
