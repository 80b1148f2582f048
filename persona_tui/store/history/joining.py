"""Giving a persona the history that was kept for it under another path.

A file that was only moved needs none of this, as `History` knows it by its content. A file that was both
moved and changed gets its earlier history only if the user agrees.
"""

import json
import os
import sqlite3
from dataclasses import dataclass
from pathlib import Path

from persona_tui.formats.document import Document
from persona_tui.store.disk import resolved
from persona_tui.store.history.audit import AuditLog
from persona_tui.store.history.blobs import read_blob
from persona_tui.store.history.filling import data_with_keys
from persona_tui.store.history.revisions import BACKUP, FOUND, OUTSIDE, History
from persona_tui.store.history.similarity import likeness
from persona_tui.store.reader import PersonaReader

# Actions in the audit log.
_JOINED = "join"
_DECLINED = "join.decline"


@dataclass(frozen=True)
class EarlierHistory:
    path: Path
    """Where the file was."""
    last: Document
    """What the file last held."""

    def __str__(self) -> str:
        return f"This looks like {self.path}, which is gone and has a history of its own"


def find_earlier_history(file: PersonaReader, history: History) -> EarlierHistory | None:
    """Return the most similar persona whose file is gone, among those that were known before this one."""
    current = file.read()
    if current is None or _has_proposals(history) or _was_declined(history):
        return None
    query = "SELECT path, disk_hash FROM personas WHERE id < ? AND disk_hash IS NOT NULL ORDER BY id DESC"
    best = None
    best_likeness = 0.0
    for stored_path, disk_hash in history.connection.execute(query, (history.id,)).fetchall():
        path = Path(os.fsdecode(stored_path))
        if path.suffix != file.real_path.suffix or os.path.lexists(path):
            continue
        last = file.document_of(read_blob(history.connection, disk_hash))
        this_likeness = likeness(last, current)
        if this_likeness > best_likeness:
            best = EarlierHistory(path, last)
            best_likeness = this_likeness
    return best


def join_history(file: PersonaReader, history: History, old_path: Path) -> None:
    """Move the earlier history here, and append to it the revisions that were made since the move."""
    earlier = History.existing(history.connection, old_path)
    if earlier is None:
        return
    with history.connection:
        for revision in history.revisions():
            if revision.is_from_git or revision.action == BACKUP:
                continue  # These are imported again, unless the earlier history has them.
            action = revision.action
            note = revision.note
            if action == FOUND:
                action = OUTSIDE
                note = f"moved from {old_path} and edited outside"
            when = max(revision.time, earlier.latest_time())
            added = earlier.add(history.content(revision), when, revision.author, action, note)
            earlier.set("disk_hash", added.hash)
            earlier.copy_name(added.number, history, revision.number)
        for line in history.audit_lines():
            earlier.add_audit(json.loads(line))
        _record_answer(file, earlier, _JOINED, old_path)
        history.set("disk_hash", None)  # So that nothing finds the short history again.
        earlier.free_path(file.real_path)
        earlier.move_to(file.real_path)


def decline_history(file: PersonaReader, history: History, old_path: Path) -> None:
    with history.connection:
        _record_answer(file, history, _DECLINED, old_path)


def take_over_from_link(connection: sqlite3.Connection, file: PersonaReader) -> None:
    """Give a persona whose main file is a link the history that was kept for it under the link's target."""
    history = History.existing(connection, resolved(file.path))
    if history is None or History.existing(connection, file.real_path):
        return
    latest = history.latest()
    current_data = file.data_of(file.contents())
    if latest and file.has_companions_of(data_with_keys(history.content(latest), current_data)):
        with connection:
            history.free_path(file.real_path)
            history.move_to(file.real_path)


def _has_proposals(history: History) -> bool:
    row = history.connection.execute("SELECT 1 FROM proposals WHERE persona = ?", (history.id,)).fetchone()
    return row is not None


def _was_declined(history: History) -> bool:
    return any(json.loads(line)["action"] == _DECLINED for line in history.audit_lines())


def _record_answer(file: PersonaReader, history: History, action: str, old_path: Path) -> None:
    current = file.read() or file.defaults()
    history.add_audit(AuditLog(file).entry(action, current, current, {"from_file": str(old_path)}))
