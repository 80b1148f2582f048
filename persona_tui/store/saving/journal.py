"""The journal: what the database holds of a save from its start until it is finished or undone."""

import json
from dataclasses import asdict, dataclass
from typing import Any

from persona_tui.model.errors import PersonaError
from persona_tui.store.history.audit import AuditEntry, AuditLog
from persona_tui.store.history.backups import Backups
from persona_tui.store.history.revisions import History, Revision
from persona_tui.store.writing import remove


@dataclass(frozen=True)
class PendingSave:
    """It is stored as JSON, so the names of its fields are part of the stored format."""

    content: str
    """The new bytes with their keys masked, one character for each byte."""
    time: float
    author: str
    action: str
    note: str
    backup: str | None
    """The name of the backup that the save makes."""
    audit: list[AuditEntry]
    follow_up: str | None = None
    """The JSON of a FollowUp, which takes this entry's place when the save is finished."""

    @property
    def data(self) -> bytes:
        return self.content.encode("latin-1")


def read_journal(history: History) -> dict[str, Any]:
    """Return the fields of a PendingSave or of a FollowUp. Empty if nothing is pending."""
    journal: dict[str, Any] = json.loads(history.get("pending") or "{}")
    return journal


def begin_save(history: History, save: PendingSave) -> None:
    with history.connection:
        history.set("pending", json.dumps(asdict(save)))


def append_to_audit_log(log: AuditLog, entries: list[AuditEntry]) -> tuple[str, ...]:
    """The file is saved by now, so a failure is returned as a warning."""
    try:
        for entry in entries:
            log.append(entry)
    except PersonaError as error:
        return (f"saved, but {error}",)
    return ()


def finish_save(history: History, save: PendingSave) -> Revision:
    """Turn the journal entry into a revision, and prune the backups."""
    with history.connection:
        revision = history.add(save.data, save.time, save.author, save.action, save.note)
        for entry in save.audit:
            history.add_audit(entry)
        history.set("disk_hash", revision.hash)
        history.set("pending", save.follow_up)
    Backups(history.path).prune()
    return revision


def undo_save(history: History, save: PendingSave) -> None:
    # A backup from a save that never happened would make the next rollback do nothing.
    if save.backup:
        remove(Backups(history.path).folder / save.backup)
    with history.connection:
        history.set("pending", None)
