"""Three-way merging of edits to a persona, and restoring what another program's save dropped."""

from collections.abc import Callable
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Literal

from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Field, Kind, Value
from persona_tui.model.sequences import differences
from persona_tui.model.text import counted, shortened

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
    encoding = mine.encoding if theirs.encoding == base.encoding else theirs.encoding
    return Document(theirs.format, "\n".join(merged + lines[done:]), encoding)


def _line_edits(lines: list[str], text: str) -> list[tuple[int, int, tuple[str, ...]]]:
    new = text.split("\n")
    return [
        (gone.start, gone.stop, tuple(new[added.start : added.stop]))
        for gone, added in differences(lines, new)
    ]


_MAX_COMPARED = 50


def dropped(before: Document, after: Document) -> list[str]:
    """The names of the extras that `after` lacks. A reworded comment is not a dropped one."""
    if before.error or after.error:
        return []
    old, new = before.parsed.extras(), after.parsed.extras()
    fresh = [name[:200] for name in new if name not in old][:_MAX_COMPARED]
    gone = [name for name in old if name not in new]
    return [name for name in gone if not (name.startswith("#") and get_close_matches(name[:200], fresh, 1))]


def describe_dropped(names: list[str]) -> str:
    keys = [shortened(name.removesuffix(":"), 20) for name in names if not name.startswith("#")]
    parts = [counted(len(names) - len(keys), "comment")] if len(keys) < len(names) else []
    if keys:
        more = f" and {len(keys) - 3} more" if len(keys) > 3 else ""
        parts.append(f"the key{'s' if len(keys) > 1 else ''} {', '.join(keys[:3])}{more}")
    return " and ".join(parts)


def put_back(before: Document, after: Document) -> Document:
    """The earlier layout, with the values of `after` and any extras that are new in it."""
    gone = set(dropped(before, after))
    values = {
        f.name: (before if f"{f.block}:" in gone else after).values[f.name] for f in after.format.fields
    }
    restored = before.with_values(values)
    old, new = restored.parsed.extras(), after.parsed.extras()
    text, additions = restored.text, ""
    for name, source in new.items():
        if name not in old and source not in additions:
            additions += source + "\n"
        elif name in old and old[name] != source:
            text = text.replace(old[name], source, 1)
    text += ("\n" if additions and not text.endswith("\n") else "") + additions
    result = Document(after.format, text, after.encoding)
    if result.error or result.values != values:
        raise PersonaError("the two texts do not fit together", "copy what you need from the timeline")
    return result
