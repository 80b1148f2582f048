"""Three-way merging of two edited versions of a persona, field by field."""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple

from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Field, Kind, Value, Values, items_of

Choice = Literal["mine", "theirs"]


class Conflict(NamedTuple):
    """In prose or a list, the three values are only the passage that both sides changed."""

    field: Field | None
    """None for a conflict in the source as a whole: in comments, or because one side is broken."""
    mine: Value
    theirs: Value
    base: Value = None

    @property
    def name(self) -> str:
        return self.field.name if self.field else "source"


Chooser = Callable[[Conflict], Choice]


def merge(
    base: Document, mine: Document, theirs: Document, choose: Chooser, keep_used_headings: bool = False
) -> Document:
    """Apply both sides' changes to `base`, and call `choose` for each conflict.

    With `keep_used_headings`, a heading that I deleted stays if they added something under it.
    Otherwise that is a conflict.
    """
    if mine in (base, theirs):
        return theirs
    if theirs == base:
        return mine
    try:
        merged = _FieldMerge(base, mine, theirs, choose, keep_used_headings).run()
    except PersonaError:
        merged = _merge_sources(base, mine, theirs)
    if merged is not None and not merged.error:
        return merged
    if choose(Conflict(None, mine.text, theirs.text)) == "mine":
        return mine
    return theirs


def conflicts(
    base: Document, mine: Document, theirs: Document, choices: Mapping[Conflict, Choice] | None = None
) -> list[Conflict]:
    """Return the conflicts of a merge, except those that `choices` settles.

    If the whole source is in conflict, the conflicts in its fields are left out.
    """
    settled = choices or {}
    in_source: list[Conflict] = []
    in_fields: list[Conflict] = []

    def record(conflict: Conflict) -> Choice:
        if conflict.field is None:
            in_source.append(conflict)
        else:
            in_fields.append(conflict)
        return settled.get(conflict, "mine")

    merge(base, mine, theirs, record)
    return [conflict for conflict in in_source or in_fields if conflict not in settled]


class _FieldMerge(NamedTuple):
    base: Document
    mine: Document
    theirs: Document
    choose: Chooser
    keep_used_headings: bool

    def run(self) -> Document | None:
        """Return None if the text outside the fields is in conflict."""
        my_edits = self._my_edits()
        values = self._merged_values(my_edits)
        if self.base.with_values(my_edits) == self.mine:
            return self.theirs.with_values(values)
        # I changed comments or layout too. Give all three the same values, and merge the rest by line.
        merged = _merge_sources(
            self.base.with_values(values), self.mine.with_values(values), self.theirs.with_values(values)
        )
        if merged is None or merged.error or merged.values != values:
            return None
        return merged

    def _my_edits(self) -> Values:
        edits = {}
        for field in self.theirs.format.fields:
            if self.mine.values[field.name] != self.base.values[field.name]:
                edits[field.name] = self.mine.values[field.name]
        return edits

    def _merged_values(self, my_edits: Values) -> Values:
        values = dict(self.theirs.values)
        for field in self.theirs.format.fields:
            if field.name not in my_edits or field.kind is Kind.COUNTER:
                continue
            base, mine, theirs = self._values_of(field)
            if theirs in (base, mine):
                values[field.name] = mine
            elif field.editable:
                values[field.name] = self._merged_value(field)
        for field in self._fields_that_undo_a_deletion():
            values[field.name] = self._chosen_value(field)
        return values

    def _values_of(self, field: Field) -> tuple[Value, Value, Value]:
        return self.base.values[field.name], self.mine.values[field.name], self.theirs.values[field.name]

    def _merged_value(self, field: Field) -> Value:
        """Merge a field that both sides changed."""
        # This is slow to import, and seldom needed.
        from persona_tui.edits.merge.by_sentence.merger import merge_items, merge_prose

        def keeps_mine(base_passage: Value, my_passage: Value, their_passage: Value) -> bool:
            return self.choose(Conflict(field, my_passage, their_passage, base_passage)) == "mine"

        base, mine, theirs = self._values_of(field)
        if None in (base, mine, theirs):
            return self._chosen_value(field)
        if field.kind is Kind.PROSE:
            return merge_prose(str(base), str(mine), str(theirs), keeps_mine, self.keep_used_headings)
        if not field.is_list or field.kind is Kind.MODES:
            return self._chosen_value(field)
        items = merge_items(field.kind, items_of(base), items_of(mine), items_of(theirs), keeps_mine)
        # To some runtimes an empty list of tools means every tool, which neither side asked for.
        is_newly_empty = mine and theirs and not items
        if is_newly_empty and field.kind is Kind.WORDS and field.guard:
            return self._chosen_value(field)
        return items

    def _chosen_value(self, field: Field) -> Value:
        """Ask which side's whole value to take."""
        base, mine, theirs = self._values_of(field)
        if self.choose(Conflict(field, mine, theirs, base)) == "mine":
            return mine
        return theirs

    def _fields_that_undo_a_deletion(self) -> list[Field]:
        """Return each field into which one side moved an instruction that the other side deleted."""
        changed = []
        for field in self.theirs.format.fields:
            if field.holds_instructions and len(set(self._values_of(field))) > 1:
                changed.append(field)
        if len(changed) <= 1:
            return []
        fields = []
        for deleter, mover in ((self.mine, self.theirs), (self.theirs, self.mine)):
            deleted = _wordings(self.base, changed) - _wordings(deleter, changed)
            for field in changed:
                moved_in = _wordings(mover, [field]) - _wordings(self.base, [field])
                if field not in fields and deleted & moved_in:
                    fields.append(field)
        return fields


def _wordings(document: Document, fields: Sequence[Field]) -> set[tuple[str, ...]]:
    """Return the words of each instruction in these fields."""
    from persona_tui.prose.reader import instructions_in

    wordings = set()
    for field in fields:
        for instruction in instructions_in(field, document.values[field.name]):
            wordings.add(instruction.words)
    return wordings


def _merge_sources(base: Document, mine: Document, theirs: Document) -> Document | None:
    from persona_tui.edits.merge.by_line import merge_lines

    text = merge_lines(base.text, mine.text, theirs.text)
    if text is None:
        return None
    encoding = mine.encoding if theirs.encoding == base.encoding else theirs.encoding
    return Document(theirs.format, text, encoding)
