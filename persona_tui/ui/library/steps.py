"""The builder's dialogs."""

from collections.abc import Collection, Iterable, Sequence

from textual.widget import Widget

from persona_tui.ui.widgets.cells import Cell, joined
from persona_tui.ui.widgets.dialogs import Dialog, Option, TextQuestion
from persona_tui.ui.widgets.picker import Chooser
from persona_tui.ui.widgets.text_view import Row, in_order

NEXT, OTHER = range(2)
BACK = Option("Back", "shift+tab")


class TextStep(TextQuestion):
    def __init__(self, title: str, text: str, value: str, other: Option, is_suggestion: bool) -> None:
        super().__init__(title, text, "Next", value, is_suggestion)
        self.options = [*self.options, other]


class Checklist(Dialog[tuple[str, ...]]):
    BINDINGS = in_order(tick="space")

    def __init__(
        self, title: str, text: str, items: Sequence[tuple[str, str]], ticked: Collection[str]
    ) -> None:
        """Each item is a name and a remark."""
        super().__init__(title, text, [Option("Next", "enter"), BACK])
        self.items, self.ticked = items, set(ticked)
        self.picker = Chooser(lambda _: self.action_tick())
        self._show()

    def body(self) -> Iterable[Widget]:
        return [self.picker] if self.items else []

    def result(self, option: int) -> tuple[str, ...]:
        return tuple(name for name, _ in self.items if name in self.ticked)

    def action_tick(self) -> None:
        self.ticked ^= {name for name, _ in self.items[self.picker.cursor :][:1]}
        self._show()

    def _show(self) -> None:
        cells = (
            joined(
                ("[x] " if name in self.ticked else "[ ] ", "accent"), (name, ""), (f"  {remark}", "muted")
            )
            for name, remark in self.items
        )
        self.picker.show([Row([Cell(width=2), cell], index) for index, cell in enumerate(cells)])
