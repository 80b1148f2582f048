"""Finding the revision that gave each of a persona's instructions its wording."""

from typing import NamedTuple

from persona_tui.formats.document import Document
from persona_tui.model.secrets import line_before_masking
from persona_tui.review.masking.secrets import masked_document
from persona_tui.store.history.blame import Blame, placed_instructions, source_lines
from persona_tui.store.history.revisions import Revision
from persona_tui.store.history.timeline import Timeline


class BlamedInstruction(NamedTuple):
    text: str
    """With any secret masked."""
    line: int
    revision: Revision


def blame_instructions(document: Document, timeline: Timeline) -> list[BlamedInstruction]:
    if not timeline.revisions:
        return []
    masked = masked_document(document)
    origins = Blame(timeline).origins(timeline.index_of_text(document))
    blamed = []
    for (field, instruction), index in zip(placed_instructions(masked), origins, strict=False):
        masked_line = source_lines(masked, field, instruction).start
        _, line = document.place_of(line_before_masking(document.text, masked_line))
        blamed.append(BlamedInstruction(instruction.text, line, timeline.revisions[index]))
    return blamed
