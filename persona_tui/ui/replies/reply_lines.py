"""Breaking a rendered reply into single lines, so that replies can stand side by side in a table."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from persona_tui.ui.widgets.cells import Cell
from persona_tui.ui.widgets.wrapping import clipped, wrap


def reply_lines(cells: Sequence[Cell], width: int, limit: int | None) -> list[Cell]:
    """Return a cell for each line. Past the limit the blank lines go, and then the end, with an ellipsis."""
    if limit is None:
        return list(_lines(cells, width, None))
    lines = list(islice(_lines(cells, width, limit), limit + 1))
    if len(lines) > limit:
        lines_with_text = (line for line in _lines(cells, width, limit) if line.text.strip())
        lines = list(islice(lines_with_text, limit + 1))
    if len(lines) <= limit:
        return lines
    last = lines[limit - 1]
    return [*lines[: limit - 1], replace(last, text=clipped(f"{last.text}…", width - last.gutter_width))]


def _lines(cells: Sequence[Cell], width: int, limit: int | None) -> Iterator[Cell]:
    """A cell's role becomes a mark, which leaves the role free for the table's cursor."""
    for cell in cells:
        text = cell.text
        if limit is not None:
            text = text[: (width + 1) * (limit + 2)]  # Enough to go past the limit.
        marks = cell.marks() if callable(cell.marks) else cell.marks
        gutter = cell.gutter
        for start, end in wrap(text, width - cell.gutter_width):
            line_marks = [(0, end - start, cell.role)]
            for mark_start, mark_end, role in marks:
                if mark_start < end and mark_end > start:
                    line_marks.append((mark_start - start, mark_end - start, role))
            yield Cell(text[start:end], line_marks, gutter=gutter)
            gutter = cell.wrap_gutter
