"""The changes between two personas: field by field, as a summary, and any new secrets."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from persona_tui.formats.document import Document
from persona_tui.model.access import NO_TOOL_LIST, PATH_FIELDS, is_inside, with_sources
from persona_tui.model.blocks import TEMPLATE_NAME
from persona_tui.model.fields import Field, Kind, Value, Values, items_of
from persona_tui.model.secrets import find_secrets, masked, public_prefix
from persona_tui.model.sequences import differences
from persona_tui.model.text import counted, first_few, quoted, shortened

CONFLICT_MARKER = re.compile(r"^<{7} (?=(?:.*\n){1,500}?={7}$)", re.MULTILINE)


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
    def alerts(self) -> dict[str, list[str]]:
        """The ways in which it widens access, such as "new tool", each with the items it concerns."""
        guard = self.field.guard
        if guard is None or (guard.unset_is_widest and self.old is None):
            return {}
        if self.new is None and guard.unset:
            return {} if guard.safe and self.old not in guard.safe else {guard.unset: []}
        old_paths = items_of(self.old) if guard.holds_paths else ()
        added = [item for item in self.added if not any(is_inside(item, path) for path in old_paths)]
        found = {guard.added: [item for item in added if item not in guard.safe], guard.removed: self.removed}
        return {title: items for title, items in found.items() if title and items}

    def as_json(self) -> dict[str, object]:
        return {"path": self.field.name, "old": self.field.plain(self.old), "new": self.field.plain(self.new)}

    def __str__(self) -> str:
        if self.field.kind is Kind.PROSE:
            return f"{self.field.full_label}: {self._word_summary()}"
        if not self.field.is_list or self.new is None or (self.old is None and not self.new):
            return f"{self.field.full_label}: {_short_value(self.old)} → {_short_value(self.new)}"
        return f"{self.field.full_label}: {self._item_summary()}"

    def _item_summary(self) -> str:
        if self.field.kind is Kind.RECORDS and self.added and len(self.added) == len(self.removed):
            # The old and the new entry start alike, so only its first line, which names it, is worth showing.
            names = (masked(self.field.readable(item)).partition("\n")[0] for item in self.added)
            return f"changed {first_few(list(map(quoted, names)), ' ')}"
        show = shortened if self.field.kind in (Kind.WORDS, Kind.MODES) else quoted
        signed = [*(("+", item) for item in self.added), *(("-", item) for item in self.removed)]
        items = [sign + show(masked(self.field.readable(item))) for sign, item in signed]
        if items:
            return first_few(items, " ")
        return "reordered" if len(items_of(self.old)) == len(items_of(self.new)) else "repeats changed"

    def _word_summary(self) -> str:
        ranges = list(differences(str(self.old or "").split(), str(self.new or "").split()))
        removed, added = sum(len(old) for old, _ in ranges), sum(len(new) for _, new in ranges)
        if added and added == removed:
            return f"{counted(added, 'word')} changed"
        counts = [sign + counted(count, "word") for sign, count in (("+", added), ("-", removed)) if count]
        return " ".join(counts) or "spacing"


def field_changes(fields: Sequence[Field], old: Values, new: Values) -> list[FieldChange]:
    """Return the changed fields, except those that are set automatically, such as the version."""
    return [
        FieldChange(field, old.get(field.name), new.get(field.name))
        for field in fields
        if (field.editable or field.name == TEMPLATE_NAME) and old.get(field.name) != new.get(field.name)
    ]


def changes_between(old: Document, new: Document) -> list[FieldChange]:
    """Return the changed fields, or none if either document is broken."""
    if old.error or new.error:
        return []
    # A Markdown file has fields for the keys that it has, so the two sides' fields can differ.
    fields = {field.name: field for side in (new, old) for field in side.format.fields}
    return field_changes(list(fields.values()), old.values, new.values)


def masked_document(document: Document) -> Document:
    """Return it with a marker in place of each key, as reports show it."""
    text = masked(document.text)
    return document if text == document.text else replace(document, text=text)


def describe(old: Document, new: Document) -> str:
    """Summarise the changes on one line, with keys masked."""
    old, new = masked_document(old), masked_document(new)
    if new.error:
        return f"broken: {new.error.problem}"
    if old.error:
        return "fixed the file"
    # Flagged changes come first, because lists truncate a long summary.
    changes = "; ".join(map(str, sorted(changes_between(old, new), key=lambda change: not change.alerts)))
    return changes or ("same text" if old.data == new.data else "only text outside its fields changed")


def side_effects(old: Document, new: Document) -> str:
    """Describe the access that an edit gives without listing it, as when a default comes to apply."""
    before, after = old.format.access(old), new.format.access(new)
    if before is None or after is None:
        return ""
    if after.has_every_tool and not before.has_every_tool:
        return f"every tool ({NO_TOOL_LIST})"
    gains = (grant for grant in after.gains_over(before) if grant.source)
    return with_sources(
        [
            (f"{grant.kind} {grant.name}" if grant.kind in PATH_FIELDS else grant.name, grant.source)
            for grant in gains
        ]
    )


def _missing(value: Value, other: Value) -> list[str]:
    present = set(items_of(other))
    return [item for item in items_of(value) if item not in present]


def _short_value(value: Value) -> str:
    if value is None:
        return "(not set)"
    return shortened(masked(", ".join(items_of(value)))) or "(empty)"


def new_secrets(before: str, after: str) -> list[str]:
    known = {secret.text for secret in find_secrets(before)}
    return [secret.text for secret in find_secrets(after) if secret.text not in known]


def secret_warning(key: str) -> str:
    prefix = public_prefix(key)
    what = f'"{prefix}…" looks like an API key' if prefix else "a value looks like an API key or a password"
    return f"{what}, and anyone who can read the file can use it"
