"""The changes between two states of a persona, field by field."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from persona_tui.formats.document import Document
from persona_tui.model.blocks import TEMPLATE_NAME
from persona_tui.model.fields import Field, Kind, Value, Values, items_of
from persona_tui.model.key_data import file_change
from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.secrets import masked
from persona_tui.model.text import first_few, quoted, shortened
from persona_tui.review.diffs.changed_words import changed_words
from persona_tui.review.masking.secrets import shown_document

CONFLICT_MARKER = lazy_pattern(r"^<{7} (?=(?:.*\n){1,500}?={7}$)", re.MULTILINE)
"""The `<<<<<<<` line of a git conflict, if its `=======` line follows."""

_MAX_VALUE_CHARACTERS = 40
_ITEM_START_CHARACTERS = 24
_MAX_COMPARED_ITEMS = 20


@dataclass(frozen=True)
class FieldChange:
    field: Field
    old: Value
    new: Value

    @property
    def removed(self) -> list[str]:
        return _items_only_in(self.old, self.new)

    @property
    def added(self) -> list[str]:
        return _items_only_in(self.new, self.old)

    def as_json(self) -> dict[str, object]:
        return {"path": self.field.name, "old": self.field.plain(self.old), "new": self.field.plain(self.new)}

    def __str__(self) -> str:
        return f"{self.field.full_label}: {self.summary}"

    @property
    def summary(self) -> str:
        """What changed, without the field's name."""
        has_items_to_compare = self.new is not None and (self.old is not None or bool(self.new))
        if self.field.is_list and has_items_to_compare:
            return self._item_summary()
        old_text = ", ".join(items_of(self.old))
        new_text = ", ".join(items_of(self.new))
        is_long = max(len(old_text), len(new_text)) > _MAX_VALUE_CHARACTERS
        if self.field.kind is Kind.PROSE or (is_long and old_text and new_text):
            return changed_words(old_text, new_text)
        return f"{_short_value(self.old)} → {_short_value(self.new)}"

    def _item_summary(self) -> str:
        added = [masked(self.field.readable(item)) for item in self.added]
        removed = [masked(self.field.readable(item)) for item in self.removed]
        if not added and not removed:
            is_same_length = len(items_of(self.old)) == len(items_of(self.new))
            return "reordered" if is_same_length else "repeats changed"
        if self.field.kind is Kind.RECORDS and len(added) == len(removed):
            return _changed_records(removed, added)
        if self.field.kind in (Kind.WORDS, Kind.MODES):
            signed = [f"+{shortened(item)}" for item in added]
            signed += [f"-{shortened(item)}" for item in removed]
            return first_few(signed, " ")
        return _changed_sentences(removed, added)


def field_changes(fields: Sequence[Field], old: Values, new: Values) -> list[FieldChange]:
    """Return the changed fields, except those that are set automatically, such as the version."""
    changes = []
    for field in fields:
        is_automatic = not field.editable and field.name != TEMPLATE_NAME
        if not is_automatic and old.get(field.name) != new.get(field.name):
            changes.append(FieldChange(field, old.get(field.name), new.get(field.name)))
    return changes


def changes_between(old: Document, new: Document) -> list[FieldChange]:
    """Return the changed fields, or none if either document is broken."""
    if old.error or new.error:
        return []
    # A Markdown file has a field for each key in it, so the two sides can have different fields.
    fields = {field.name: field for field in (*new.format.fields, *old.format.fields)}
    return field_changes(list(fields.values()), old.values, new.values)


def describe(old: Document, new: Document) -> str:
    """Summarise the changes on one line, with keys masked."""
    old = shown_document(old)
    new = shown_document(new)
    if new.error:
        return f"broken: {new.error.problem}"
    if old.error:
        return "fixed the file"
    # Changes to access come first, because lists truncate a long summary.
    changes = sorted(changes_between(old, new), key=lambda change: change.field.guard is None)
    if changes:
        return "; ".join(str(change) for change in changes)
    if old.data == new.data:
        return "same text"
    keys = file_change(old.parsed.all_keys, new.parsed.all_keys).children()
    if keys:
        return "changed " + first_few([shortened(key.path[0]) for key in keys], ", ")
    return "only text outside its fields changed"


def _changed_records(removed: list[str], added: list[str]) -> str:
    """Name each record by its first line. If only one changed, name the words too."""
    names = [quoted(record.partition("\n")[0]) for record in added]
    if len(names) == 1:
        return f"changed {names[0]}: {changed_words(removed[0], added[0])}"
    return f"changed {first_few(names, ' ')}"


def _changed_sentences(removed: list[str], added: list[str]) -> str:
    """Quote the items that came or went. For a reworded one, name the words that differ."""
    parts = []
    unpaired = list(removed)
    for item in added:
        original = _original_of(item, unpaired[:_MAX_COMPARED_ITEMS])
        if original is None:
            parts.append(f"+{quoted(item)}")
        else:
            unpaired.remove(original)
            parts.append(f"{changed_words(original, item)} in {quoted(original, _ITEM_START_CHARACTERS)}")
    parts += [f"-{quoted(item)}" for item in unpaired]
    return first_few(parts, " ")


def _original_of(item: str, candidates: list[str]) -> str | None:
    """Return the candidate that `item` rewords: it starts the same, or has most of the same words."""
    words = set(item.split())
    for candidate in candidates:
        candidate_words = set(candidate.split())
        shares_most = 2 * len(words & candidate_words) > max(len(words), len(candidate_words))
        if (
            shares_most
            or shortened(candidate) == shortened(item)
            or item.startswith(candidate.rstrip(".") + " ")
        ):
            return candidate
    return None


def _items_only_in(value: Value, other: Value) -> list[str]:
    other_items = set(items_of(other))
    return [item for item in items_of(value) if item not in other_items]


def _short_value(value: Value) -> str:
    if value is None:
        return "(not set)"
    return shortened(masked(", ".join(items_of(value))), _MAX_VALUE_CHARACTERS) or "(empty)"
