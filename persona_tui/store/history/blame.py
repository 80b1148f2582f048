"""Finding the revision that gave each instruction its wording, through moves and re-wraps."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from persona_tui.formats.document import Document
from persona_tui.model.fields import Field, items_of
from persona_tui.model.patches import line_end
from persona_tui.prose.align import align
from persona_tui.prose.instructions import Instruction
from persona_tui.prose.reader import instructions_in
from persona_tui.store.history.timeline import Timeline


class PlacedInstruction(NamedTuple):
    field: Field
    instruction: Instruction


class Wording(NamedTuple):
    revision: int
    """An index into the timeline."""
    text: str


class _Counterpart(NamedTuple):
    """An instruction as it stood in a parent revision."""

    revision: int
    position: int
    has_same_words: bool


def placed_instructions(document: Document) -> list[PlacedInstruction]:
    """Return all of a document's instructions, in the order of its fields."""
    placed = []
    for field in document.format.fields:
        for instruction in instructions_in(field, document.values[field.name]):
            placed.append(PlacedInstruction(field, instruction))
    return placed


def source_lines(document: Document, field: Field, instruction: Instruction) -> range:
    """Return the numbers of the lines of the document's text that an instruction is written on."""
    items = items_of(document.values[field.name])
    if field.is_list:
        first = document.line_within(field.name, list(items[: instruction.end]))
        return range(first, first + 1)
    text = items[0]
    first = document.line_within(field.name, text[: line_end(text, instruction.start)].split("\n"))
    last = document.line_within(field.name, text[: line_end(text, instruction.end)].split("\n"))
    return range(first, last + 1)


class Blame:
    """A revision is given by its index in the timeline, and an instruction by its position in a revision."""

    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self._instructions = lru_cache(maxsize=16)(self._read_instructions)

    def _read_instructions(self, revision: int) -> list[Instruction]:
        return [placed.instruction for placed in placed_instructions(self.timeline.document(revision))]

    def origins(self, revision: int) -> list[int]:
        """Return, for each instruction of a revision, the revision that gave it its wording."""
        count = len(self._instructions(revision))
        origins = [revision] * count
        # For each revision still to visit: by position there, the positions in `revision` with those words.
        to_visit: dict[int, dict[int, list[int]]] = {}
        to_visit[revision] = {position: [position] for position in range(count)}
        while to_visit:
            newest = max(to_visit)
            traced = to_visit.pop(newest)
            for final_positions in traced.values():
                for final_position in final_positions:
                    origins[final_position] = newest
            for parent in self._earlier_parents(newest):
                for position, counterpart in self._counterparts(parent, newest).items():
                    if counterpart.has_same_words and position in traced:
                        traced_in_parent = to_visit.setdefault(parent, defaultdict(list))
                        traced_in_parent[counterpart.position] += traced.pop(position)
        return origins

    def wordings(self, revision: int, position: int) -> Iterator[Wording]:
        """Yield each wording of one instruction, newest first, with the revision that brought it."""
        while True:
            counterpart = self._closest_counterpart(revision, position)
            if counterpart is None or not counterpart.has_same_words:
                yield Wording(revision, self._instructions(revision)[position].text)
            if counterpart is None:
                return
            revision = counterpart.revision
            position = counterpart.position

    def _closest_counterpart(self, revision: int, position: int) -> _Counterpart | None:
        """Find an instruction in the parents, preferring a parent that has the same words."""
        reworded = None
        for parent in self._earlier_parents(revision):
            counterpart = self._counterparts(parent, revision).get(position)
            if counterpart and counterpart.has_same_words:
                return counterpart
            reworded = reworded or counterpart
        return reworded

    def _earlier_parents(self, revision: int) -> list[int]:
        return [parent for parent in self.timeline.valid_parents(revision) if parent < revision]

    def _counterparts(self, parent: int, revision: int) -> dict[int, _Counterpart]:
        """Return, by position, the instructions of a revision that the parent had in some wording."""
        old = self._instructions(parent)
        new = self._instructions(revision)
        old_positions = {instruction: position for position, instruction in enumerate(old)}
        counterparts = {}
        for position, pair in enumerate(align(old, new)[: len(new)]):
            if pair.old:
                counterparts[position] = _Counterpart(parent, old_positions[pair.old], not pair.is_reworded)
        return counterparts
