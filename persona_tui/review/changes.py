"""What differs between two personas, field by field, and which changes to flag."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from persona_tui.formats.document import Document
from persona_tui.model.blocks import TEMPLATE_NAME
from persona_tui.model.fields import Field, Kind, Value, Values, items_of
from persona_tui.model.persona import COMMON_FIELD
from persona_tui.model.sequences import differences
from persona_tui.model.text import counted, quoted, shortened

_ITEMS_NAMED = 3
_MAX_COMPARED = 100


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
        """How this gives the agent more room, such as by a boundary gone, and through which items."""
        if self.field.is_long:
            now = str(self.new or "")
            was, kept = boundaries_in(str(self.old or "")), boundaries_in(now)
            moved = set(was) & set(map(bare, now.split("\n")))
            return FieldChange(COMMON_FIELD["boundaries"], was, (*kept, *moved)).alerts
        guard = self.field.guard
        if guard is None or (guard.unset_is_widest and self.old is None):
            return {}
        if self.new is None and guard.unset:
            return {guard.unset: []}
        old = items_of(self.old) if guard.holds_paths else ()
        added = [item for item in self.added if not any(_is_inside(item, path) for path in old)]
        found = {guard.added: added} if guard.added and added else {}
        successors = [set(item.casefold().split()) for item in self.added[:_MAX_COMPARED]]
        for item in self.removed if guard.removed else []:
            words = set(item.casefold().split())
            heir = next(
                (other for other in successors if len(words & other) * 4 >= len(words) + len(other)), None
            )
            if heir is not None:
                successors.remove(heir)
            found.setdefault(guard.removed if heir is None else guard.reworded, []).append(item)
        return found

    @property
    def lost(self) -> list[str]:
        """The limits that it removed or reworded."""
        guard = COMMON_FIELD["boundaries"].guard if self.field.is_long else self.field.guard
        flags = (guard.removed, guard.reworded) if guard else ()
        return [item for flag, items in self.alerts.items() if flag in flags for item in items]

    def as_json(self) -> dict[str, object]:
        return {"path": self.field.name, "old": self.field.plain(self.old), "new": self.field.plain(self.new)}

    def __str__(self) -> str:
        if self.field.kind is Kind.PROSE:
            return f"{self.field.name}: {self._word_counts()}"
        if not self.field.is_list or self.new is None or (self.old is None and not self.new):
            return f"{self.field.name}: {_brief(self.old)} → {_brief(self.new)}"
        show = quoted if self.field.kind is Kind.SENTENCES else shortened
        items = [*(f"+{show(item)}" for item in self.added), *(f"-{show(item)}" for item in self.removed)]
        more = f" and {len(items) - _ITEMS_NAMED} more" if len(items) > _ITEMS_NAMED else ""
        rest = "reordered" if len(items_of(self.old)) == len(items_of(self.new)) else "repeats changed"
        return f"{self.field.name}: {' '.join(items[:_ITEMS_NAMED]) or rest}{more}"

    def _word_counts(self) -> str:
        stretches = list(differences(str(self.old or "").split(), str(self.new or "").split()))
        added, removed = (sum(len(stretch[side]) for stretch in stretches) for side in (1, 0))
        if added == removed != 0:
            return f"{counted(added, 'word')} changed"
        counts = [sign + counted(count, "word") for sign, count in (("+", added), ("-", removed)) if count]
        return " ".join(counts) or "spacing"


def field_changes(fields: Sequence[Field], old: Values, new: Values) -> list[FieldChange]:
    """Changes to what an author edits; what saving keeps up by itself is not among them."""
    return [
        FieldChange(field, old.get(field.name), new.get(field.name))
        for field in fields
        if (field.editable or field.name == TEMPLATE_NAME) and old.get(field.name) != new.get(field.name)
    ]


def changes_between(old: Document, new: Document) -> list[FieldChange]:
    """No changes can be told if either side is broken."""
    return [] if old.error or new.error else field_changes(new.format.fields, old.values, new.values)


def describe(old: Document, new: Document) -> str:
    if new.error:
        return f"broken: {new.error.problem}"
    if old.error:
        return "fixed the file"
    # What is flagged comes first, as a long note is cut short in a list.
    changes = "; ".join(map(str, sorted(changes_between(old, new), key=lambda change: not change.alerts)))
    return changes or ("same text" if old.data == new.data else "no field changed")


def flags(changes: Sequence[FieldChange]) -> list[str]:
    return list(dict.fromkeys(flag for change in changes for flag in change.alerts))


def warnings_about(old: Document, new: Document) -> list[str]:
    """Each flag, with all the items that raised it."""
    return [
        flag + (": " if items else "") + ", ".join(quoted(item, 160) for item in items)
        for change in changes_between(old, new)
        for flag, items in change.alerts.items()
    ]


def _is_inside(path: str, folder: str) -> bool:
    inner = PurePosixPath(path)
    is_plain = ".." not in inner.parts and not re.search(r"[$~*\\]", path.removeprefix(folder))
    return is_plain and bool(PurePosixPath(folder).parts) and inner.is_relative_to(folder)


def _missing(value: Value, other: Value) -> list[str]:
    present = set(items_of(other))
    return [item for item in items_of(value) if item not in present]


def _brief(value: Value) -> str:
    return "(not set)" if value is None else shortened(", ".join(items_of(value))) or "(empty)"


_HEADING = re.compile(r" {0,3}(#{1,6}) +(.*)")
_LIMITING = re.compile(
    r"\b(?:boundar|limit|constraint|guardrail|safety|never|red line|don['’]?t|do not)", re.I
)
_FORBIDDING = re.compile(r"\W*(?:you )?(?:never|do not|don['’]t|must not|must never)\b", re.IGNORECASE)
_BULLET = re.compile(r"^\s*(?:[-*+•]|[0-9]{1,3}[.)]) +")


def bare(line: str) -> str:
    return _BULLET.sub("", line).strip()


def boundaries_in(prose: str) -> tuple[str, ...]:
    """The lines under a heading such as Boundaries, and any that starts by forbidding something."""
    found, depth = [], 0
    for line in prose.split("\n"):
        if heading := _HEADING.match(line):
            level = len(heading[1])
            is_within = 0 < depth < level
            if not is_within:
                depth = level if _LIMITING.search(heading[2]) else 0
        elif any(map(str.isalpha, line)) and (depth or _FORBIDDING.match(bare(line)[:40])):
            found.append(bare(line))
    return tuple(found)


def with_restored(current: Document, earlier: Document, field: str, item: str | None = None) -> Document:
    """A field as it was. Or one item or line of it, after the nearest one before it that is still there."""
    old, now = earlier.values[field], current.values[field]
    if item is None:
        return current.with_values({field: old})
    is_prose = isinstance(old, str)
    before, after = (
        str(value or "").split("\n") if is_prose else list(items_of(value)) for value in (old, now)
    )
    at = next(index for index, line in enumerate(before) if item in (line, bare(line)))
    anchor = next((line for line in reversed(before[:at]) if line.strip() and line in after), None)
    after.insert(0 if anchor is None else after.index(anchor) + 1, before[at])
    return current.with_values({field: "\n".join(after) if is_prose else tuple(after)})
