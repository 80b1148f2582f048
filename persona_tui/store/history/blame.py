"""Which revision gave each instruction its wording, through moves and re-wraps."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from persona_tui.formats.document import Document
from persona_tui.formats.text import line_end
from persona_tui.model.alignment import align
from persona_tui.model.fields import Field, items_of
from persona_tui.model.instructions import Instruction, instructions_in
from persona_tui.store.history.timeline import Timeline


class Placed(NamedTuple):
    field: Field
    instruction: Instruction


class Wording(NamedTuple):
    revision: int
    """An index into the timeline."""
    text: str


def placed_instructions(document: Document) -> list[Placed]:
    fields, values = document.format.fields, document.values
    return [Placed(field, one) for field in fields for one in instructions_in(field, values[field.name])]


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
    """Instructions are named by their position among those of a revision."""

    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self._instructions = lru_cache(maxsize=16)(self._read)

    def _read(self, revision: int) -> list[Instruction]:
        return [placed.instruction for placed in placed_instructions(self.timeline.document(revision))]

    def origins(self, revision: int) -> list[int]:
        """Return, for each instruction of a revision, the revision that gave it its wording."""
        count = len(self._instructions(revision))
        origins = [revision] * count
        waiting: dict[int, dict[int, list[int]]] = {
            revision: {position: [position] for position in range(count)}
        }
        while waiting:
            newest = max(waiting)
            unsettled = waiting.pop(newest)
            for askers in unsettled.values():
                for asker in askers:
                    origins[asker] = newest
            for parent in self._earlier_parents(newest):
                for position, (earlier, is_same) in self._counterparts(parent, newest).items():
                    if is_same and position in unsettled:
                        waiting.setdefault(parent, defaultdict(list))[earlier] += unsettled.pop(position)
        return origins

    def wordings(self, revision: int, position: int) -> Iterator[Wording]:
        """Yield each wording of one instruction, newest first, with the revision that brought it."""
        while True:
            parents = self._earlier_parents(revision)
            found = [
                (parent, *self._counterparts(parent, revision).get(position, (-1, False)))
                for parent in parents
            ]
            parent, earlier, is_same = max(
                found, key=lambda one: (one[2], one[1] >= 0), default=(0, -1, False)
            )
            if not is_same:
                yield Wording(revision, self._instructions(revision)[position].text)
            if earlier < 0:
                return
            revision, position = parent, earlier

    def _earlier_parents(self, revision: int) -> list[int]:
        return [parent for parent in self.timeline.valid_parents(revision) if parent < revision]

    def _counterparts(self, parent: int, revision: int) -> dict[int, tuple[int, bool]]:
        """Return each instruction's position in the parent, and whether its words are the same there."""
        old, new = self._instructions(parent), self._instructions(revision)
        positions = {one: position for position, one in enumerate(old)}
        pairs = enumerate(align(old, new)[: len(new)])
        return {position: (positions[pair.old], not pair.is_reworded) for position, pair in pairs if pair.old}
