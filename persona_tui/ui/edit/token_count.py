"""The size of the draft beside that of the saved file, as in "≈212 tokens, was 260"."""

from typing import NamedTuple

from textual.widget import Widget

from persona_tui.ui.widgets.labels import set_subtitle

_BORDER_CELLS = 6  # The cells of a bottom border that its subtitle cannot use.


class TokenCount(NamedTuple):
    draft: int
    saved: int

    def label(self, is_short: bool = False) -> str:
        if self.draft == self.saved:
            return f"≈{self.draft:,} tokens"
        unit = "" if is_short else " tokens"
        return f"≈{self.draft:,}{unit}, was {self.saved:,}"


def show_tokens(panel: Widget, tokens: TokenCount | None) -> None:
    """Put the count in a panel's bottom border. Call it again when the panel is resized."""
    if tokens is None:
        set_subtitle(panel, "")
        return
    room = panel.outer_size.width - _BORDER_CELLS
    set_subtitle(panel, tokens.label(is_short=len(tokens.label()) > room))
