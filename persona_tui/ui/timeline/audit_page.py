"""The audit log, to read."""

import json
from collections.abc import Iterator, Sequence

from persona_tui.model.sequences import differences
from persona_tui.model.text import shortened
from persona_tui.store.history.audit import Entry, columns
from persona_tui.ui.widgets.cells import Cell, joined
from persona_tui.ui.widgets.dialogs import Page
from persona_tui.ui.widgets.text_view import Row, note

_WORDS_AROUND = 6


def audit_page(entries: Sequence[Entry]) -> Page:
    rows = [row for entry in reversed(entries) for row in _rows(entry)]
    return Page("Audit log, newest first", rows or [note("Nothing is logged yet. Each save adds an entry.")])


def _rows(entry: Entry) -> Iterator[Row]:
    when, action, version, name, details = columns(entry)
    yield Row(
        [
            joined(
                (when, "muted"),
                (f"  {action:<8} ", "heading"),
                (f"{version:<5}{name}", ""),
                (f"  {details}", "muted"),
            )
        ]
    )
    changes = entry["details"].get("changes")
    for change in changes if isinstance(changes, list) else []:
        if isinstance(change, dict):
            old, new = (_items(change.get(side)) for side in ("old", "new"))
            if len(old) == len(new) == 1:
                old, new = _differing_part(old[0], new[0]), _differing_part(new[0], old[0])
            for sign, role, items, others in (("-", "minus", old, set(new)), ("+", "plus", new, set(old))):
                lead = [(f"  {sign} ", role), (f"{_last_parts(str(change.get('path')))}: ", "muted")]
                yield from (
                    Row([Cell(shortened(item, 400), gutter=lead)]) for item in items if item not in others
                )


def _differing_part(text: str, other: str) -> list[str]:
    """Of a long text, just what changed and a few words either side."""
    words = text.split(" ")
    changed = [gone for gone, _ in differences(words, other.split(" "))] or [range(len(words))]
    start, end = max(0, changed[0].start - _WORDS_AROUND), changed[-1].stop + _WORDS_AROUND
    return ["…" * (start > 0) + " ".join(words[start:end]) + "…" * (end < len(words))]


def _items(value: object) -> list[str]:
    if isinstance(value, dict):
        return [f"{key}: {item}" for key, item in value.items()]
    if isinstance(value, list):
        return [str(item) for item in value]
    return [] if value is None else [json.dumps(value) if isinstance(value, bool) else str(value)]


def _last_parts(name: str) -> str:
    return shortened(".".join(name.split(".")[-2:]), 34)
