"""The list of the playground's sample messages."""

from dataclasses import dataclass

from textual import events
from textual.message import Message

from persona_tui.library.samples import samples
from persona_tui.ui.widgets.cells import Cell, Piece, joined
from persona_tui.ui.widgets.rows import Row
from persona_tui.ui.widgets.text_view import TextView
from persona_tui.ui.widgets.wrapping import clipped

_LABEL_WIDTHS = {"tone": 11, "intent": 16, "urgency": 7}
_GUTTER_WIDTH = 4


def sample_rows(current: int | None, width: int) -> list[Row]:
    """Return a line for each sample, with the labels that it is meant to show."""
    labels_width = sum(_LABEL_WIDTHS.values())
    rows = []
    for index, sample in enumerate(samples()):
        is_current = index == current
        gutter = [("▸ " if is_current else "  ", "accent"), (f"{index + 1} ", "muted")]
        message = clipped(sample.message, width - labels_width - _GUTTER_WIDTH - 1)
        labels: list[Piece] = []
        for kind, label in sample.labels.items():
            labels.append((label.ljust(_LABEL_WIDTHS[kind]), "muted"))
        message_cell = Cell(message, role="strong" if is_current else "", gutter=gutter)
        rows.append(Row([message_cell, joined(*labels, width=labels_width)], index))
    return rows


class SampleList(TextView, can_focus=False):
    """A click chooses a sample. The keyboard steps through them from the message box."""

    @dataclass
    class Chosen(Message):
        index: int

    def __init__(self) -> None:
        super().__init__("samples")
        self.current: int | None = None

    def mark(self, current: int | None) -> None:
        if current != self.current:
            self.current = current
            self.show(sample_rows(current, self.text_width))

    def on_resize(self) -> None:
        self.show(sample_rows(self.current, self.text_width))

    def on_click(self, event: events.Click) -> None:
        row = self.row_at(self.line_at(event))
        if row and row.item is not None:
            self.post_message(self.Chosen(row.item))
