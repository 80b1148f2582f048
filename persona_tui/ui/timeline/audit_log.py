"""The page that shows a persona's audit log."""

import asyncio
import json
from collections.abc import Iterator

from persona_tui.model.sequences import differences
from persona_tui.model.text import shortened
from persona_tui.store.history.audit import AuditEntry
from persona_tui.store.history.audit_table import columns
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.widgets.cells import joined
from persona_tui.ui.widgets.dialogs import Page
from persona_tui.ui.widgets.rows import Row, text_row

_CONTEXT_WORDS = 6
_MAX_LABEL_CHARACTERS = 34
_MAX_VALUE_CHARACTERS = 400


async def show_audit_log(app: BaseApp) -> None:
    log = await asyncio.to_thread(app.session.file.audit_log)
    rows: list[Row] = []
    for entry in reversed(log):
        rows += _entry_rows(entry)
    if not rows:
        rows.append(text_row("Nothing is logged yet. Each save adds an entry."))
    await app.ask(Page("Audit log, newest first", rows))


def _entry_rows(entry: AuditEntry) -> Iterator[Row]:
    when, action, version, name, details = columns(entry)
    heading = joined(
        (when, "muted"),
        (f"  {action:<8} ", "heading"),
        (f"{version:<5}{name}", ""),
        (f"  {details}", "muted"),
    )
    yield Row([heading])
    changes = entry["details"].get("changes")
    if not isinstance(changes, list):
        return
    for change in changes:
        if isinstance(change, dict):
            yield from _change_rows(str(change.get("path")), change.get("old"), change.get("new"))


def _change_rows(field_path: str, old_value: object, new_value: object) -> Iterator[Row]:
    """Yield the items that a change removed from a field, then those that it added."""
    old_items = _as_items(old_value)
    new_items = _as_items(new_value)
    if len(old_items) == len(new_items) == 1:
        [old_text] = old_items
        [new_text] = new_items
        old_items = [_changed_excerpt(old_text, new_text)]
        new_items = [_changed_excerpt(new_text, old_text)]

    last_two_keys = field_path.split(".")[-2:]
    label = shortened(".".join(last_two_keys), _MAX_LABEL_CHARACTERS)
    unchanged = set(old_items) & set(new_items)
    for sign, role, items in (("-", "minus", old_items), ("+", "plus", new_items)):
        gutter = [(f"  {sign} ", role), (f"{label}: ", "muted")]
        for item in items:
            if item not in unchanged:
                yield text_row(shortened(item, _MAX_VALUE_CHARACTERS), "", gutter)


def _changed_excerpt(text: str, other_text: str) -> str:
    """Return the words that differ from the other text, with a few on either side."""
    words = text.split(" ")
    changed_ranges = [removed for removed, _added in differences(words, other_text.split(" "))]
    if not changed_ranges:
        return text
    start = max(0, changed_ranges[0].start - _CONTEXT_WORDS)
    end = changed_ranges[-1].stop + _CONTEXT_WORDS
    excerpt = " ".join(words[start:end])
    if start > 0:
        excerpt = "…" + excerpt
    if end < len(words):
        excerpt += "…"
    return excerpt


def _as_items(value: object) -> list[str]:
    if value is None:
        return []
    if isinstance(value, dict):
        return [f"{key}: {item}" for key, item in value.items()]
    if isinstance(value, list):
        return [str(item) for item in value]
    if isinstance(value, bool):
        return [json.dumps(value)]  # In lower case, as in the file.
    return [str(value)]
