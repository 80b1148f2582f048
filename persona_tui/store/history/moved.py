"""Finding the history of a file that was both moved and changed, and joining it on if the user agrees.

A file that was only moved needs none of this: `History` knows it by its content.
"""

import json
import os
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from persona_tui.formats.document import Document
from persona_tui.store.history.audit import AuditLog
from persona_tui.store.history.revisions import BACKUP, COMMIT, DELETE, FOUND, OUTSIDE, History, read_blob
from persona_tui.store.reader import PersonaReader

_JOINED, _DECLINED = "join", "join.decline"
# The share of word pairs that two texts must have in common. Personas from one template share many.
_WITH_SAME_NAME, _WITHOUT_NAME, _WITH_OTHER_NAME = 0.3, 0.5, 0.8


@dataclass(frozen=True)
class EarlierHistory:
    path: Path
    """Where the file was."""
    last: Document
    """What it last held."""

    def __str__(self) -> str:
        return f"This looks like {self.path}, which is gone and has a history of its own"


def likeness(old: Document, new: Document) -> float:
    """Return how alike two texts are, from 0 to 1. It is 0 unless they may well be one persona."""
    old_pairs, new_pairs = (Counter(pairwise(["", *side.text.split()])) for side in (old, new))
    share = 2 * (old_pairs & new_pairs).total() / (old_pairs.total() + new_pairs.total() or 1)
    if share < _WITH_SAME_NAME:
        return 0
    old_name, new_name = (None if side.error else side.values.get("name") for side in (old, new))
    needed = _WITHOUT_NAME
    if old_name and new_name:
        needed = _WITH_SAME_NAME if old_name == new_name else _WITH_OTHER_NAME
    return share if share >= needed else 0


def find_earlier_history(file: PersonaReader, history: History) -> EarlierHistory | None:
    """Return the most similar persona whose file is gone, of those that were known before this one."""
    current, run = file.read(), history.connection.execute
    entries = [json.loads(line) for line in history.audit_lines()]
    has_proposals = run("SELECT 1 FROM proposals WHERE persona = ?", (history.id,)).fetchone()
    if current is None or has_proposals or any(entry["action"] == _DECLINED for entry in entries):
        return None
    query = "SELECT path, disk_hash FROM personas WHERE id < ? AND disk_hash IS NOT NULL ORDER BY id DESC"
    best, best_share = None, 0.0
    for stored_path, disk_hash in run(query, (history.id,)).fetchall():
        path = Path(os.fsdecode(stored_path))
        if path.suffix == file.real_path.suffix and not os.path.lexists(path):
            last = file.document_of(read_blob(history.connection, disk_hash))
            if (share := likeness(last, current)) > best_share:
                best, best_share = EarlierHistory(path, last), share
    return best


def join_history(file: PersonaReader, history: History, old_path: Path) -> None:
    """Move the earlier history here, and append to it the revisions that were made since the move."""
    earlier = History.existing(history.connection, old_path)
    if earlier is None:
        return
    with history.connection:
        for revision in history.revisions():
            if revision.action in (COMMIT, DELETE, BACKUP):
                continue  # These are imported again, unless the earlier history has them.
            action, note, latest = revision.action, revision.note, earlier.latest()
            if action == FOUND:
                action, note = OUTSIDE, f"moved from {old_path} and edited outside"
            when = max(revision.time, latest.time if latest else 0)
            added = earlier.add(history.content(revision), when, revision.author, action, note)
            earlier.set("disk_hash", added.hash)
            earlier.copy_name(added.number, history, revision.number)
        for line in history.audit_lines():
            earlier.add_audit(json.loads(line))
        _record(file, earlier, _JOINED, old_path)
        history.set("disk_hash", None)  # So that nothing finds the short history again.
        earlier.make_room(file.real_path)
        earlier.move_to(file.real_path)


def decline_history(file: PersonaReader, history: History, old_path: Path) -> None:
    with history.connection:
        _record(file, history, _DECLINED, old_path)


def _record(file: PersonaReader, history: History, action: str, old_path: Path) -> None:
    current = file.read() or file.defaults()
    history.add_audit(AuditLog(file).entry(action, current, current, {"from_file": str(old_path)}))
