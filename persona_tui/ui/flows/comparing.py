"""Comparisons for dialogs."""

import asyncio

from persona_tui.formats.document import Document
from persona_tui.model.text import shortened
from persona_tui.review.changes import warnings_about
from persona_tui.review.diff import View, side
from persona_tui.ui.widgets.diff_view import Comparison


async def compared(old_name: str, old: Document, new_name: str, new: Document) -> Comparison:
    return await asyncio.to_thread(
        Comparison.of, old_name, side(old, View.SOURCE), new_name, side(new, View.SOURCE)
    )


def warning_about(old: Document, new: Document) -> str:
    warnings = warnings_about(old, new)
    # Many get a line each, so that a small dialog keeps room for the diff and the buttons.
    return "".join(f"\n⚠ {shortened(warning, 200 if len(warnings) < 3 else 64)}" for warning in warnings)
