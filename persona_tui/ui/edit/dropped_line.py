"""The line below the editor that appears while the draft lacks instructions of the saved file."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from textual import getters
from textual.widgets import Static

from persona_tui.model.text import shortened
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.widgets.labels import plain

if TYPE_CHECKING:
    from persona_tui.edits.dropped_instructions import DroppedInstruction

_MAX_CHARACTERS = 200


class DroppedLine(Static):
    app = getters.app(BaseApp)

    def show_dropped(self, dropped: Sequence["DroppedInstruction"]) -> None:
        self.display = bool(dropped)
        if not dropped:
            return
        texts = " · ".join(item.instruction.text for item in dropped)
        hint = self.app.keymap.hint("edit.put_back", "put back")
        count = plain(f"  {len(dropped):,} dropped: ", "$text-warning")
        self.update(hint + count + plain(shortened(texts, _MAX_CHARACTERS)))
