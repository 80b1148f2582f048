"""Three-way merging of edits to a persona, and restoring what another program's save dropped."""

from collections.abc import Callable
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Literal

from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Field, Kind, Value, items_of
from persona_tui.model.text import counted, first_few, shortened

Choice = Literal["mine", "theirs"]
_MAX_COMPARED = 50


@dataclass(frozen=True)
class Conflict:
    field: Field | None
    """None for a conflict in the source as a whole: in comments, or because one side is broken."""
    mine: Value
    theirs: Value
    """In prose, these two are only the passage that both sides changed."""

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


def conflicts(base: Document, mine: Document, theirs: Document) -> list[Conflict]:
    """Return the conflicts that a merge would meet. One in the whole source replaces those in fields."""
    found: list[Conflict] = []

    def record(conflict: Conflict) -> Choice:
        found.append(conflict)
        return "mine"

    merge(base, mine, theirs, record)
    return [conflict for conflict in found if conflict.field is None] or found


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
        elif field.kind is Kind.PROSE and field.editable and None not in (original, ours, other):
            values[field.name] = _merge_prose(field, original, ours, other, choose)
        elif (items := _merge_list(field, original, ours, other)) is not None:
            values[field.name] = items
        elif field.editable and choose(Conflict(field, ours, other)) == "mine":
            values[field.name] = ours
    if base.with_values(edits) == mine:
        return theirs.with_values(values)
    # Comments or layout changed too. Give all sides the same values, and merge the rest by line.
    merged = _merge_sources(*(side.with_values(values) for side in (base, mine, theirs)))
    return merged if merged and not merged.error and merged.values == values else None


def _merge_list(field: Field, base: Value, mine: Value, theirs: Value) -> Value:
    from persona_tui.review.text_merge import merge_items

    if field.kind is Kind.MODES or None in (base, mine, theirs) or not field.is_list:
        return None
    return merge_items(items_of(base), items_of(mine), items_of(theirs))


def _merge_prose(field: Field, base: Value, mine: Value, theirs: Value, choose: Chooser) -> str:
    from persona_tui.review.text_merge import merge_prose

    def resolve(own: str, other: str) -> str:
        return own if choose(Conflict(field, own, other)) == "mine" else other

    return merge_prose(str(base), str(mine), str(theirs), resolve)


def _merge_sources(base: Document, mine: Document, theirs: Document) -> Document | None:
    from persona_tui.review.text_merge import merge_lines  # Slow to import, and seldom needed.

    text = merge_lines(base.text, mine.text, theirs.text)
    encoding = mine.encoding if theirs.encoding == base.encoding else theirs.encoding
    return None if text is None else Document(theirs.format, text, encoding)


def dropped(before: Document, after: Document) -> list[str]:
    """Return the comments and unknown keys that `after` lacks. A reworded comment does not count."""
    if before.error or after.error:
        return []
    old, new = before.parsed.extras(), after.parsed.extras()
    added = [name[:200] for name in new if name not in old][:_MAX_COMPARED]

    def is_reworded(name: str) -> bool:
        return name.startswith("#") and bool(get_close_matches(name[:200], added, 1))

    return [name for name in old if name not in new and not is_reworded(name)]


def describe_dropped(names: list[str]) -> str:
    keys = [shortened(name.removesuffix(":"), 20) for name in names if not name.startswith("#")]
    parts = [counted(len(names) - len(keys), "comment")] if len(keys) < len(names) else []
    if keys:
        noun = "keys" if len(keys) > 1 else "key"
        parts.append(f"the {noun} {first_few(keys, ', ')}")
    return " and ".join(parts)


def put_back(before: Document, after: Document) -> Document:
    """Return `before`, updated with the values of `after` and its new comments and unknown keys."""
    missing = set(dropped(before, after))
    values = {}
    for field in after.format.fields:
        side = before if f"{field.block}:" in missing else after
        values[field.name] = side.values[field.name]
    restored = before.with_values(values)
    old, new = restored.parsed.extras(), after.parsed.extras()
    text, additions = restored.text, ""
    for name, source in new.items():
        if name not in old and source not in additions:
            additions += source + "\n"
        elif name in old and old[name] != source:
            text = text.replace(old[name], source, 1)
    if additions and not text.endswith("\n"):
        text += "\n"
    result = Document(after.format, text + additions, after.encoding)
    if result.error or result.values != values:
        raise PersonaError("the two texts cannot be merged", "copy what you need from the timeline")
    return result
