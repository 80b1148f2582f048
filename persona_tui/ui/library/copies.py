"""Shows an agent's copies for other runtimes together in the library."""

from collections.abc import Sequence

from persona_tui.library.copies import Copies
from persona_tui.library.entry import LibraryEntry
from persona_tui.model.text import listed
from persona_tui.ui.library.ranking import SearchHit
from persona_tui.ui.widgets.cells import MARGIN
from persona_tui.ui.widgets.rows import Row, text_row


def with_copies_together(hits: list[SearchHit], copies: Copies) -> list[SearchHit]:
    """Move each agent's copies up to follow the first of them."""
    if not copies:
        return hits
    unplaced = {hit.entry.real_path: hit for hit in hits}
    ordered = []
    for hit in hits:
        for entry in [hit.entry, *copies.get(hit.entry.real_path, ())]:
            if entry.real_path in unplaced:
                ordered.append(unplaced.pop(entry.real_path))
    return ordered


def copy_rows(copies: Sequence[LibraryEntry]) -> list[Row]:
    labels = sorted({copy.file.format.label for copy in copies if copy.file})
    if not labels:
        return []
    return [text_row(f"Also kept for {listed(labels, 'and')}.", "accent", MARGIN)]
