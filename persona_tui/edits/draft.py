"""A persona's unsaved edits, in memory."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from persona_tui.edits.merge.by_field import Choice, Chooser, Conflict, conflicts, merge
from persona_tui.formats.base import Format
from persona_tui.formats.document import Document
from persona_tui.formats.parsed_text import ParsedText
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Value, Values


@dataclass(frozen=True)
class Draft:
    """The saved document, the source as edited, and the fields as edited.

    Edited fields are written into the source only when its text is needed. So a key press costs no
    parsing, and an edit that is typed and deleted again leaves the source as it was.
    """

    saved: Document
    source: Document
    edits: Values = field(default_factory=dict)

    @classmethod
    def of(cls, saved: Document) -> "Draft":
        return cls(saved, saved)

    @cached_property
    def document(self) -> Document:
        """The source with the edits. If the file cannot hold one, its `refusal` says why."""
        if not self.edits:
            return self.source
        try:
            return self.source.with_values(self.edits)
        except PersonaError as error:
            return replace(self.source, refusal=error)

    @property
    def values(self) -> Values:
        return {**self.source.values, **self.edits}

    @property
    def format(self) -> Format:
        return self.source.format

    @property
    def parsed(self) -> ParsedText:
        """The parsed text. It leaves out the edits while the file cannot hold one of them."""
        if self.document.error:
            return self.source.parsed
        return self.document.parsed

    @property
    def dirty(self) -> bool:
        if self.source == self.saved:
            return bool(self.edits)  # This avoids writing the edits into the text.
        return self.document != self.saved

    def is_changed(self, name: str) -> bool:
        return not self.saved.error and self.values[name] != self.saved.values[name]

    def is_default(self, name: str) -> bool:
        return name not in self.edits and name not in self.source.parsed.spans

    def with_value(self, name: str, value: Value) -> "Draft":
        edits = {**self.edits, name: value}
        if value == self.source.values[name]:
            del edits[name]
        draft = replace(self, edits=edits)
        # Refuse at once, so that only one key press is lost.
        if self.source.parsed.may_refuse and draft.document.refusal:
            raise draft.document.refusal
        return draft

    def with_document(self, document: Document) -> "Draft":
        if document == self.saved:
            return Draft.of(self.saved)  # That object is parsed already.
        return Draft(self.saved, document)

    def conflicts_with(
        self, on_disk: Document, choices: Mapping[Conflict, Choice] | None = None
    ) -> list[Conflict]:
        mine = self.source if self.document.refusal else self.document
        return conflicts(self.saved, mine, on_disk, choices)

    def onto(self, on_disk: Document, choose: Chooser) -> "Draft":
        """Return the same edits, merged into what the file holds now."""
        if self.document.refusal and not self.source.error:
            # Edits that the file cannot hold have no text to merge, so they are kept as they are.
            merged = Draft(self.saved, self.source).onto(on_disk, choose)
            if merged.source.error:
                return self
            return replace(merged, edits=self.edits)
        return Draft.of(on_disk).with_document(merge(self.saved, self.document, on_disk, choose))
