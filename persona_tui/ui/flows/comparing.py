"""The diff of two documents that a flow shows in its question."""

import asyncio

from persona_tui.formats.document import Document
from persona_tui.review.diffs.sides import View, side
from persona_tui.ui.widgets.diff_layout import Comparison


async def compare_sources(old_name: str, old: Document | None, new_name: str, new: Document) -> Comparison:
    old_side = side(old, View.SOURCE)
    new_side = side(new, View.SOURCE)
    return await asyncio.to_thread(Comparison.of, old_name, old_side, new_name, new_side)
