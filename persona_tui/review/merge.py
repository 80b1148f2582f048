"""Three-way merging of two edits to one persona."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Field, Kind, Value
from persona_tui.model.sequences import differences

Choice = Literal["mine", "theirs"]


@dataclass(frozen=True)
class Conflict:
    field: Field | None
    """None when it is the source as a whole: clashing comments, or a side that is broken."""
    mine: Value
    theirs: Value

    @property
    def name(self) -> str:
        return self.field.name if self.field else "source"


Chooser = Callable[[Conflict], Choice]


def merge(base: Document, mine: Document, theirs: Document, choose: Chooser) -> Document:
    """Both sets of changes to `base`. `choose` is asked wherever they clash."""
    if mine in (base, theirs):
        return theirs
    if theirs == base:
        return mine
    try:
        merged = _by_field(base, mine, theirs, choose)
    except PersonaError:
        merged = _by_line(base, mine, theirs)
    if merged is None or merged.error:
        return mine if choose(Conflict(None, mine.text, theirs.text)) == "mine" else theirs
    return merged


def conflicts(base: Document, mine: Document, theirs: Document) -> list[Conflict]:
    found: list[Conflict] = []

    def note(conflict: Conflict) -> Choice:
        found.append(conflict)
        return "mine"

    merge(base, mine, theirs, note)
    return [conflict for conflict in found if conflict.field is None] or found


def _by_field(base: Document, mine: Document, theirs: Document, choose: Chooser) -> Document | None:
    values = dict(theirs.values)
    edits = {}
    for field in theirs.format.fields:
        was, ours, other = (side.values[field.name] for side in (base, mine, theirs))
        if ours == was:
            continue
        edits[field.name] = ours
        if field.kind is Kind.COUNTER:
            continue
        if other in (was, ours) or (field.editable and choose(Conflict(field, ours, other)) == "mine"):
            values[field.name] = ours
    if base.with_values(edits) == mine:
        return theirs.with_values(values)
    # The source was edited too. With the same values on all sides, only that is left to merge.
    merged = _by_line(*(side.with_values(values) for side in (base, mine, theirs)))
    return merged if merged and not merged.error and merged.values == values else None


def _by_line(base: Document, mine: Document, theirs: Document) -> Document | None:
    lines = base.text.split("\n")
    edits = sorted({*_line_edits(lines, mine.text), *_line_edits(lines, theirs.text)})
    merged: list[str] = []
    done, last_insertion = 0, None
    for start, end, replacement in edits:
        if start < done or start == end == last_insertion:
            return None
        merged += [*lines[done:start], *replacement]
        done, last_insertion = end, start if start == end else None
    form = mine.form if theirs.form == base.form else theirs.form
    return Document(theirs.format, "\n".join(merged + lines[done:]), form)


def _line_edits(lines: list[str], text: str) -> list[tuple[int, int, tuple[str, ...]]]:
    new = text.split("\n")
    return [
        (gone.start, gone.stop, tuple(new[added.start : added.stop]))
        for gone, added in differences(lines, new)
    ]
