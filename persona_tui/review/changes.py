"""What differs between two personas, field by field, and how to say it in a line."""

from collections.abc import Sequence
from dataclasses import dataclass

from persona_tui.formats.document import Document
from persona_tui.model.fields import Field, Kind, Value, Values, items_of
from persona_tui.model.sequences import differences
from persona_tui.model.wording import counted, quoted, shortened

_ITEMS_NAMED = 3


@dataclass(frozen=True)
class FieldChange:
    field: Field
    old: Value
    new: Value

    @property
    def removed(self) -> list[str]:
        return _missing(self.old, self.new)

    @property
    def added(self) -> list[str]:
        return _missing(self.new, self.old)

    @property
    def flag(self) -> str:
        """A warning if a guarded item is gone or reworded."""
        if not self.field.guarded_item or not self.removed:
            return ""
        return f"{self.field.guarded_item} {'changed' if self.added else 'removed'}"

    def as_json(self) -> dict[str, object]:
        return {"path": self.field.name, "old": _json(self.old), "new": _json(self.new)}

    def __str__(self) -> str:
        if self.field.kind is Kind.PROSE:
            return f"{self.field.name}: {self._word_counts()}"
        if not self.field.is_list:
            return f"{self.field.name}: {shortened(str(self.old))} → {shortened(str(self.new))}"
        show = shortened if self.field.kind is Kind.WORDS else quoted
        items = [*(f"+{show(item)}" for item in self.added), *(f"-{show(item)}" for item in self.removed)]
        more = f" and {len(items) - _ITEMS_NAMED} more" if len(items) > _ITEMS_NAMED else ""
        rest = "reordered" if len(items_of(self.old)) == len(items_of(self.new)) else "repeats changed"
        return f"{self.field.name}: {' '.join(items[:_ITEMS_NAMED]) or rest}{more}"

    def _word_counts(self) -> str:
        stretches = list(differences(str(self.old).split(), str(self.new).split()))
        added, removed = (sum(len(stretch[side]) for stretch in stretches) for side in (1, 0))
        counts = [sign + counted(count, "word") for sign, count in (("+", added), ("-", removed)) if count]
        return " ".join(counts) or "spacing"


def field_changes(fields: Sequence[Field], old: Values, new: Values) -> list[FieldChange]:
    """Changes to what an author edits; `version` is not among them."""
    return [
        FieldChange(field, old[field.name], new[field.name])
        for field in fields
        if field.editable and old[field.name] != new[field.name]
    ]


def changes_between(old: Document, new: Document) -> list[FieldChange]:
    """No changes can be told if either side is broken."""
    return [] if old.error or new.error else field_changes(new.format.fields, old.values, new.values)


def describe(old: Document, new: Document) -> str:
    if new.error:
        return f"broken: {new.error.problem}"
    if old.error:
        return "mended the file"
    changes = "; ".join(map(str, changes_between(old, new)))
    return changes or ("same text" if old.data == new.data else "no field changed")


def flags(changes: Sequence[FieldChange]) -> list[str]:
    return [change.flag for change in changes if change.flag]


def _missing(value: Value, other: Value) -> list[str]:
    present = set(items_of(other))
    return [item for item in items_of(value) if item not in present]


def _json(value: Value) -> object:
    return list(value) if isinstance(value, tuple) else value
