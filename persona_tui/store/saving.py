"""The one write path. A note of the save goes into the database first, so the next run can finish or undo it.

1. Note the save as pending.   2. Back the file up.   3. Replace the file: the moment at which it is saved.
4. Append to the audit log.    5. Turn the note into a revision.   6. Prune the backups.
"""

import json
import sqlite3
import time
from dataclasses import asdict, dataclass, field

from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.review.changes import describe
from persona_tui.store import git
from persona_tui.store.audit import AuditLog, Entry
from persona_tui.store.backups import Backups
from persona_tui.store.database import explain
from persona_tui.store.disk import explained, read_file, remove, scratch_path, write_atomically
from persona_tui.store.history import History, Revision


class ChangedOnDiskError(PersonaError):
    """The file is no longer what the save was based on."""

    def __init__(self) -> None:
        super().__init__("the file changed while it was being saved", "look at it and save again")


@dataclass(frozen=True)
class Change:
    document: Document
    action: str = "save"
    note: str = ""
    """Left empty, the change describes itself."""
    details: Entry = field(default_factory=dict)
    verbatim: bool = False
    """Write it as it is, without the next `version`."""
    exact: bool = False
    """Give it the next `version`, and change nothing else."""
    audited_as: tuple[str, ...] = ()
    """The audit log's actions, if they are not just `action`."""


@dataclass(frozen=True)
class Saved:
    document: Document
    revision: Revision | None
    """None if nothing was written, or if the history could not be told yet."""
    warnings: tuple[str, ...] = ()
    written: bool = True


@dataclass(frozen=True)
class _Pending:
    content: str
    """The new bytes, one character each."""
    time: float
    author: str
    action: str
    note: str
    backup: str | None
    audit: list[Entry]

    @property
    def data(self) -> bytes:
        return self.content.encode("latin-1")


def write(history: History, current: Document, exists: bool, change: Change) -> Saved:
    """The caller holds the lock, has taken the current file into the history, and has numbered the change."""
    path, new = history.path, change.document
    backups, log, latest = Backups(path), AuditLog(path), history.latest()
    backup = backups.next_path() if exists else None
    actions = change.audited_as or [change.action]
    pending = _Pending(
        new.data.decode("latin-1"),
        max(time.time(), latest.time if latest else 0),
        git.identity(path.parent),
        change.action,
        change.note or (describe(current, new) if exists else "created"),
        backup.name if backup else None,
        [log.entry(action, current if exists else None, new, change.details) for action in actions],
    )
    with history.connection:
        history.set("pending", json.dumps(asdict(pending)))
    try:
        if backup:
            backups.write(backup, current.data)
        # Other programs do not take our lock, so look once more, as late as can be.
        if read_file(path) != (current.data if exists else None):
            raise ChangedOnDiskError
        with explained(path, "save it"):
            write_atomically(path, new.data, scratch=scratch_path(path))
    except PersonaError:
        _undo(history, pending)
        raise
    # The file is saved by now, so what fails from here on is only a warning.
    warnings = _log(log, pending.audit)
    try:
        return Saved(new, _finish(history, pending), warnings)
    except sqlite3.DatabaseError as error:
        return Saved(new, None, (*warnings, f"saved, but not yet on the timeline: {explain(error)}"))


def recover(history: History, content: bytes | None) -> None:
    """Settle a save that was cut short."""
    remove(scratch_path(history.path))
    remove(Backups(history.path).scratch)
    if noted := history.get("pending"):
        pending, log = _Pending(**json.loads(noted)), AuditLog(history.path)
        logged = log.entries()
        if content == pending.data or pending.audit[0] in logged:
            _log(log, [entry for entry in pending.audit if entry not in logged])
            _finish(history, pending)
        else:
            _undo(history, pending)


def _log(log: AuditLog, entries: list[Entry]) -> tuple[str, ...]:
    try:
        for entry in entries:
            log.append(entry)
    except PersonaError as error:
        return (f"saved, but {error}",)
    return ()


def _finish(history: History, pending: _Pending) -> Revision:
    with history.connection:
        revision = history.add(pending.data, pending.time, pending.author, pending.action, pending.note)
        for entry in pending.audit:
            history.add_audit(entry)
        history.set("disk_hash", revision.hash)
        history.set("pending", None)
    Backups(history.path).prune()
    return revision


def _undo(history: History, pending: _Pending) -> None:
    """A backup of a save that never happened would make the next rollback do nothing."""
    if pending.backup:
        remove(Backups(history.path).folder / pending.backup)
    with history.connection:
        history.set("pending", None)
