"""Styled text for the widgets that draw their own lines. A cell's text is never read as markup.

A role, such as "muted" or "added", names a style. `painting` lists the roles.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from rich.cells import cell_len

if TYPE_CHECKING:
    pass

Mark = tuple[int, int, str]  # The start, end and role of a span.
Piece = tuple[str, str]  # Some text and its role.
MARGIN = [(" ", "")]


@dataclass(frozen=True, slots=True)
class Cell:
    """A paragraph that wraps within its column."""

    text: str = ""
    marks: Sequence[Mark] | Callable[[], Sequence[Mark]] = ()  # A function is called only when drawn.
    role: str = ""
    gutter: Sequence[Piece] = ()  # Drawn before the first line.
    wrap_gutter: Sequence[Piece] = ()  # Drawn before the other lines.
    width: int = 0  # Cells with no width share the rest of the row.

    @property
    def gutter_width(self) -> int:
        return sum(cell_len(text) for text, _ in self.gutter)


def joined(*pieces: Piece, **options: Any) -> Cell:
    """Return one cell in which each piece keeps its role."""
    marks = []
    start = 0
    for text, role in pieces:
        marks.append((start, start + len(text), role))
        start += len(text)
    return Cell("".join(text for text, _ in pieces), marks, **options)
