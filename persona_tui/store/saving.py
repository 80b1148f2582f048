"""The one write path. A note of the save goes into the database first, so the next run can finish or undo it.

1. Note the save as pending.   2. Back the file up.   3. Replace the file: the moment at which it is saved.
4. Append to the audit log.    5. Turn the note into a revision.   6. Prune the backups.
7. Follow up: move a renamed persona's folder, and keep its workspace in step.
"""

import json
import sqlite3
import time
from dataclasses import asdict, dataclass, field

from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.review.changes import describe
from persona_tui.store.disk import remove
from persona_tui.store.history import git
from persona_tui.store.history.audit import AuditLog, Entry
from persona_tui.store.history.backups import Backups
from persona_tui.store.history.database import explain
from persona_tui.store.history.revisions import History, Revision, read_blob
from persona_tui.store.reader import PersonaReader
from persona_tui.store.replacing import clear_scratch, complete, contents_for, mark, replace_files
from persona_tui.store.workspace import moving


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
    slug: str | None = None
    """The new name of its folder, if that is to move."""
    wrapping: bytes | None = None
    """The picture to put it in, if not the one that it is in."""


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
    follow_up: str | None = None

    @property
    def data(self) -> bytes:
        return self.content.encode("latin-1")


def write(file: PersonaReader, history: History, current: Document | None, change: Change) -> Saved:
    """The caller holds the lock, has taken the current file into the history, and has numbered the change."""
    new, backups, log, latest = change.document, Backups(history.path), AuditLog(file), history.latest()
    backup = backups.next_path() if current and file.format.is_native else None
    follow_up = moving.after_save(file, change.slug)
    pending = _Pending(
        new.data.decode("latin-1"),
        max(time.time(), latest.time if latest else 0),
        git.identity(history.path.parent),
        change.action,
        change.note or (describe(current, new) if current else "created"),
        backup.name if backup else None,
        [log.entry(action, current, new, change.details) for action in change.audited_as or [change.action]],
        follow_up.noted() if follow_up else None,
    )
    with history.connection:
        history.set("pending", json.dumps(asdict(pending)))
    contents = None
    try:
        if backup and current:
            backups.write(backup, current.data)
        if file.format.files or change.slug:
            mark(file)
        # Other programs do not take our lock, so look once more, as late as can be.
        contents = file.contents()
        if file.data_of(contents) != (current.data if current else None):
            raise ChangedOnDiskError
        replace_files(file, contents, contents_for(file, new.data, change.wrapping or contents.get("")))
    except PersonaError:
        if file.format.files and contents is not None:
            # If this fails too, the next run finishes the save.
            replace_files(file, file.contents(), contents)
        _undo(history, pending)
        remove(file.marker)
        raise
    # The file is saved by now, so what fails from here on is only a warning.
    warnings = _log(log, pending.audit)
    try:
        revision, was = _finish(history, pending), file.real_path
        warnings += moving.resume(file, history)
        if file.real_path != was:
            warnings += (f"It is now in {file.real_path.parent}.",)
        return Saved(new, revision, warnings)
    except sqlite3.DatabaseError as error:
        return Saved(new, None, (*warnings, f"saved, but not yet on the timeline: {explain(error)}"))


def recover(file: PersonaReader, history: History) -> None:
    """Settle a save or a move that was cut short."""
    clear_scratch(file)
    remove(Backups(history.path).scratch)
    noted = json.loads(history.get("pending") or "{}")
    if "content" in noted:
        pending, log = _Pending(**noted), AuditLog(file)
        logged, before = log.entries(), history.get("disk_hash")
        if file.format.files:
            is_saved = complete(file, read_blob(history.connection, before) if before else None, pending.data)
        else:
            is_saved = file.data_of(file.contents()) == pending.data or pending.audit[0] in logged
        if is_saved:
            _log(log, [entry for entry in pending.audit if entry not in logged])
            _finish(history, pending)
        else:
            _undo(history, pending)
    moving.resume(file, history)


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
        history.set("pending", pending.follow_up)
    Backups(history.path).prune()
    return revision


def _undo(history: History, pending: _Pending) -> None:
    """A backup of a save that never happened would make the next rollback do nothing."""
    if pending.backup:
        remove(Backups(history.path).folder / pending.backup)
    with history.connection:
        history.set("pending", None)
