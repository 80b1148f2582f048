"""Three-way merging of edits to a persona, and restoring what another program's save dropped."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Field, Kind, Value, items_of

Choice = Literal["mine", "theirs"]


@dataclass(frozen=True)
class Conflict:
    field: Field | None
    """None for a conflict in the source as a whole: in comments, or because one side is broken."""
    mine: Value
    theirs: Value
    """In prose or a list, these are only the passage that both sides changed."""
    base: Value = None

    @property
    def name(self) -> str:
        return self.field.name if self.field else "source"


Chooser = Callable[[Conflict], Choice]


def merge(base: Document, mine: Document, theirs: Document, choose: Chooser) -> Document:
    """Apply both sides' changes to `base`, and call `choose` for each conflict."""
    if mine in (base, theirs):
        return theirs
    if theirs == base:
        return mine
    try:
        merged = _merge_fields(base, mine, theirs, choose)
    except PersonaError:
        merged = _merge_sources(base, mine, theirs)
    if merged is None or merged.error:
        return mine if choose(Conflict(None, mine.text, theirs.text)) == "mine" else theirs
    return merged


def conflicts(
    base: Document, mine: Document, theirs: Document, choices: Mapping[Conflict, Choice] | None = None
) -> list[Conflict]:
    """Return the conflicts that a merge would meet, other than those that `choices` settles.

    One in the whole source replaces those in fields.
    """
    settled = choices or {}
    met: list[Conflict] = []

    def record(conflict: Conflict) -> Choice:
        met.append(conflict)
        return settled.get(conflict, "mine")

    merge(base, mine, theirs, record)
    in_source = [conflict for conflict in met if conflict.field is None]
    return [conflict for conflict in in_source or met if conflict not in settled]


def _merge_fields(base: Document, mine: Document, theirs: Document, choose: Chooser) -> Document | None:
    values = dict(theirs.values)
    edits = {}
    for field in theirs.format.fields:
        original, ours, other = (side.values[field.name] for side in (base, mine, theirs))
        if ours == original:
            continue
        edits[field.name] = ours
        if field.kind is Kind.COUNTER:
            continue
        if other in (original, ours):
            values[field.name] = ours
        elif field.editable:
            values[field.name] = _merge_value(field, original, ours, other, choose)
    for field in _fields_that_revive(base, mine, theirs):
        conflict = Conflict(
            field, mine.values[field.name], theirs.values[field.name], base.values[field.name]
        )
        values[field.name] = conflict.mine if choose(conflict) == "mine" else conflict.theirs
    if base.with_values(edits) == mine:
        return theirs.with_values(values)
    # Comments or layout changed too. Give all sides the same values, and merge the rest by line.
    merged = _merge_sources(*(side.with_values(values) for side in (base, mine, theirs)))
    return merged if merged and not merged.error and merged.values == values else None


def _merge_value(field: Field, base: Value, mine: Value, theirs: Value, choose: Chooser) -> Value:
    from persona_tui.edits.merge.by_sentence.merger import (  # Slow to import, and seldom needed.
        merge_items,
        merge_prose,
    )

    def keeps_mine(original: Value, own: Value, other: Value) -> bool:
        return choose(Conflict(field, own, other, original)) == "mine"

    if None not in (base, mine, theirs):
        if field.kind is Kind.PROSE:
            return merge_prose(str(base), str(mine), str(theirs), keeps_mine)
        if field.is_list and field.kind is not Kind.MODES:
            items = merge_items(field.kind, items_of(base), items_of(mine), items_of(theirs), keeps_mine)
            # To some runtimes an empty list of tools means every tool, which neither side asked for.
            may_widen = field.kind is Kind.WORDS and field.guard and mine and theirs and not items
            if not may_widen:
                return items
    return mine if keeps_mine(base, mine, theirs) else theirs


def _fields_that_revive(base: Document, mine: Document, theirs: Document) -> list[Field]:
    """Return each field into which one side moved an instruction that the other side deleted."""
    fields = []
    for field in theirs.format.fields:
        if field.holds_instructions and len({side.values[field.name] for side in (base, mine, theirs)}) > 1:
            fields.append(field)
    if len(fields) < 2:
        return []
    from persona_tui.prose.reader import instructions_in

    def wordings(document: Document, *chosen: Field) -> set[tuple[str, ...]]:
        words = set()
        for field in chosen:
            words |= {
                instruction.words for instruction in instructions_in(field, document.values[field.name])
            }
        return words

    reviving = []
    for deleter, mover in ((mine, theirs), (theirs, mine)):
        deleted = wordings(base, *fields) - wordings(deleter, *fields)
        for field in fields:
            if field not in reviving and deleted & (wordings(mover, field) - wordings(base, field)):
                reviving.append(field)
    return reviving


def _merge_sources(base: Document, mine: Document, theirs: Document) -> Document | None:
    from persona_tui.edits.merge.by_line import merge_lines

    text = merge_lines(base.text, mine.text, theirs.text)
    encoding = mine.encoding if theirs.encoding == base.encoding else theirs.encoding
    return None if text is None else Document(theirs.format, text, encoding)
