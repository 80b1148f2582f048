"""Boundaries in prose, where a format has no list for them, and putting a lost one back."""

import re

from persona_tui.formats.document import Document
from persona_tui.model.fields import items_of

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
