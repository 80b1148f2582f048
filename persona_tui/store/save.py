"""The only way that a persona is written. The journal comes first, so the next run can finish or undo a save.

1. Journal the save, with its keys masked.
2. Back the file up.
3. Replace the file. This is the moment at which it is saved.
4. Append to the audit log.
5. Turn the journal entry into a revision, and prune the backups.
6. Follow up: move a renamed persona's folder, and update its workspace.
"""

import sqlite3
import time
from dataclasses import dataclass, field

from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.review.diffs.changes import describe
from persona_tui.review.flag import Flag
from persona_tui.store.disk import explained
from persona_tui.store.history import git
from persona_tui.store.history.audit import AuditEntry, AuditLog
from persona_tui.store.history.backups import Backups
from persona_tui.store.history.database import explain
from persona_tui.store.history.masking import masked_data
from persona_tui.store.history.revisions import History, Revision, storable
from persona_tui.store.permissions import is_replaceable, require_writable
from persona_tui.store.reader import PersonaReader
from persona_tui.store.saving.files import contents_for, names_to_write, replace_files, write_marker
from persona_tui.store.saving.follow_up import follow_up, plan_follow_up
from persona_tui.store.saving.journal import (
    PendingSave,
    append_to_audit_log,
    begin_save,
    finish_save,
    undo_save,
)
from persona_tui.store.saving.recovery import marker_content
from persona_tui.store.writing import remove


class ChangedOnDiskError(PersonaError):
    """The file is no longer what the save was based on."""

    def __init__(self) -> None:
        super().__init__("the file changed while it was being saved", "look at it and save again")


@dataclass(frozen=True)
class Change:
    """A document to save, and how to record it."""

    document: Document
    action: str = "save"
    note: str = ""
    """If it is empty, the revision gets a summary of what changed."""
    details: AuditEntry = field(default_factory=dict)
    verbatim: bool = False
    """Write the document as it is, without the next `version`, even if it is broken."""
    exact: bool = False
    """Give the document the next `version`, and change nothing else."""
    audited_as: tuple[str, ...] = ()
    """The audit log's actions, if they are not just `action`."""
    slug: str | None = None
    """The new name of the persona's folder, if that is to move."""
    container: bytes | None = None
    """The picture to put a new file in. An existing file keeps its picture, which no revision holds."""
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Saved:
    """The result of a save."""

    document: Document
    revision: Revision | None
    """None if nothing was written, or if the history could not be written yet."""
    warnings: tuple[str, ...] = ()
    written: bool = True
    replaced: Document | None = None
    """What the file held before."""

    @property
    def risks(self) -> list[Flag]:
        """The risky changes that the save made."""
        if not self.written or self.replaced is None or self.document.error:
            return []
        from persona_tui.review.find_flags import risks_between

        return list(risks_between(self.replaced, self.document))


def write(file: PersonaReader, history: History, current: Document | None, change: Change) -> Saved:
    """Save a prepared change. The caller holds the lock, and `current` is in the history already."""
    pending = _pending_save(file, history, current, change)
    begin_save(history, pending)
    try:
        _back_up_and_replace(file, current, change, pending.backup)
    except PersonaError:
        undo_save(history, pending)
        remove(file.marker)
        raise
    # The file is saved by now, so what fails from here on is only a warning.
    warnings = append_to_audit_log(AuditLog(file), pending.audit)
    old_path = file.real_path
    try:
        revision = finish_save(history, pending)
        warnings += follow_up(file, history)
    except sqlite3.DatabaseError as error:
        warnings += (f"saved, but not yet on the timeline: {explain(error)}",)
        return Saved(change.document, None, warnings)
    if file.real_path != old_path:
        warnings += (f"It is now in {file.real_path.parent}.",)
    return Saved(change.document, revision, warnings)


def _pending_save(
    file: PersonaReader, history: History, current: Document | None, change: Change
) -> PendingSave:
    new = change.document
    latest_time = history.latest_time()
    planned_follow_up = plan_follow_up(file, change.slug)
    if current:
        note = storable(change.note or describe(current, new), current.data)
    else:
        note = change.note or "created"
    when = max(time.time(), latest_time)
    author = storable(git.identity(history.path.parent))
    backup = None
    if current and file.format.has_bookkeeping:
        backup = Backups(history.path).next_path().name
    log = AuditLog(file)
    audit_actions = change.audited_as or (change.action,)
    return PendingSave(
        content=masked_data(new.data).decode("latin-1"),
        time=when,
        author=author,
        action=change.action,
        note=storable(note, new.data),
        backup=backup,
        audit=[log.entry(action, current, new, change.details) for action in audit_actions],
        follow_up=planned_follow_up.as_json() if planned_follow_up else None,
    )


def _back_up_and_replace(
    file: PersonaReader, current: Document | None, change: Change, backup_name: str | None
) -> None:
    old = file.contents()
    new = contents_for(file, change.document.data, old.get("") or change.container)
    with explained(file.path, "save it"):
        paths = [file.paths[name] for name in names_to_write(file, old, new)]
        for path in paths:
            require_writable(path)
        takes_several_steps = file.format.bundle or change.slug or not all(map(is_replaceable, paths))
    if backup_name and current:
        Backups(file.real_path).write(backup_name, current.data)
    if takes_several_steps:
        write_marker(file, marker_content(current, change.document))
    # Other programs do not take our lock, so look once more, as late as possible.
    expected_data = current.data if current else None
    if file.contents() != old or file.data_of(old) != expected_data:
        raise ChangedOnDiskError
    try:
        replace_files(file, old, new)
    except PersonaError:
        if file.format.bundle:
            replace_files(file, file.contents(), old)  # Put back the files that were written.
        raise
