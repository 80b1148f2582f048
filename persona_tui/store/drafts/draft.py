"""The draft: a value that every screen shows and no widget owns."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Value, Values
from persona_tui.review.merge import Chooser, Conflict, conflicts, merge


@dataclass(frozen=True)
class Draft:
    """Edits stay apart from the source until the text is needed.

    So a key press costs no parsing, and an edit that is typed and taken back leaves no trace.
    """

    saved: Document
    source: Document
    edits: Values = field(default_factory=dict)

    @classmethod
    def of(cls, saved: Document) -> "Draft":
        return cls(saved, saved)

    @cached_property
    def document(self) -> Document:
        try:
            return self.source.with_values(self.edits) if self.edits else self.source
        except PersonaError as error:
            return replace(self.source, refusal=error)

    @property
    def values(self) -> Values:
        return {**self.source.values, **self.edits}

    @property
    def dirty(self) -> bool:
        return bool(self.edits) if self.source == self.saved else self.document != self.saved

    def is_changed(self, name: str) -> bool:
        return not self.saved.error and self.values[name] != self.saved.values[name]

    def is_default(self, name: str) -> bool:
        return name not in self.edits and name not in self.source.reading.spans

    def with_value(self, name: str, value: Value) -> "Draft":
        edits = {**self.edits, name: value}
        if value == self.source.values[name]:
            del edits[name]
        draft = replace(self, edits=edits)
        # Refuse now, while it is one key press that is refused.
        if self.source.reading.fragile and draft.document.refusal:
            raise draft.document.refusal
        return draft

    def with_document(self, document: Document) -> "Draft":
        return Draft(self.saved, self.saved if document == self.saved else document)

    def conflicts_with(self, on_disk: Document) -> list[Conflict]:
        return conflicts(self.saved, self.source if self.document.refusal else self.document, on_disk)

    def onto(self, on_disk: Document, choose: Chooser) -> "Draft":
        """The same work, carried over to what the file holds now."""
        if self.document.refusal and not self.source.error:
            # Edits that the file cannot hold are in no text to merge, so they stay edits.
            carried = Draft(self.saved, self.source).onto(on_disk, choose)
            return self if carried.source.error else replace(carried, edits=self.edits)
        return Draft.of(on_disk).with_document(merge(self.saved, self.document, on_disk, choose))
