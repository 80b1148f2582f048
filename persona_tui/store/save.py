"""The one write path. A save is journalled in the database first, so the next run can finish or undo it.

1. Journal the save, with its keys masked.
2. Back the file up.
3. Replace the file. This is the moment at which it is saved.
4. Append to the audit log.
5. Turn the journal entry into a revision, and prune the backups.
6. Follow up: move a renamed persona's folder, and update its workspace.
"""

import json
import os
import sqlite3
import time
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from persona_tui.formats import packing
from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.model.markers import MARKER
from persona_tui.review.changes import describe
from persona_tui.store import kept_drafts, recent
from persona_tui.store.disk import explained, read_file, resolved
from persona_tui.store.history import git
from persona_tui.store.history.audit import AuditEntry, AuditLog
from persona_tui.store.history.backups import Backups
from persona_tui.store.history.blobs import read_blob
from persona_tui.store.history.database import explain
from persona_tui.store.history.filling import data_with_keys
from persona_tui.store.history.masking import masked_data, masked_entry, text_of
from persona_tui.store.history.revisions import History, Revision, storable
from persona_tui.store.permissions import Permissions, is_replaceable, require_writable
from persona_tui.store.reader import PersonaReader
from persona_tui.store.workspace import needs_update, update_workspace
from persona_tui.store.writing import make_folder, remove, scratch_path, write_atomically, write_keeping_links

Contents = Mapping[str, bytes]
"""The bytes of a persona's files, by their names in the format."""


class ChangedOnDiskError(PersonaError):
    """The file is no longer what the save was based on."""

    def __init__(self) -> None:
        super().__init__("the file changed while it was being saved", "look at it and save again")


@dataclass(frozen=True)
class Change:
    document: Document
    action: str = "save"
    note: str = ""
    """If it is empty, the revision gets a summary of what changed."""
    details: AuditEntry = field(default_factory=dict)
    verbatim: bool = False
    """Write it as it is, without the next `version`, even if it is broken."""
    exact: bool = False
    """Give it the next `version`, and change nothing else."""
    audited_as: tuple[str, ...] = ()
    """The audit log's actions, if they are not just `action`."""
    slug: str | None = None
    """The new name of its folder, if that is to move."""
    container: bytes | None = None
    """The picture to put a new file in. An existing file keeps its own, which no revision holds."""
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Saved:
    document: Document
    revision: Revision | None
    """None if nothing was written, or if the history could not be written yet."""
    warnings: tuple[str, ...] = ()
    written: bool = True
    replaced: Document | None = None
    """What the file held before."""

    @property
    def risks(self) -> list[str]:
        """A line for each risky change that it made, for the author to see."""
        if not (self.written and self.replaced) or self.document.error:
            return []
        from persona_tui.review.flags import risks_between

        return [f"⚠ {flag}" for flag in risks_between(self.replaced, self.document)]


@dataclass(frozen=True)
class _JournalledSave:
    content: str
    """The new bytes with their keys masked, one character each."""
    time: float
    author: str
    action: str
    note: str
    backup: str | None
    audit: list[AuditEntry]
    follow_up: str | None = None

    @property
    def data(self) -> bytes:
        return self.content.encode("latin-1")


@dataclass(frozen=True)
class FollowUp:
    """What is left to do after a save, or for archiving. It is journalled until it has succeeded."""

    moves: list[tuple[str, str]]
    was: str
    path: str
    """Where the persona's main file is afterwards."""
    entry: str | None = None
    """The entry that it had in the roster before it was archived."""
    audit: AuditEntry | None = None

    def as_json(self) -> str:
        return json.dumps(asdict(self))


def write(file: PersonaReader, history: History, current: Document | None, change: Change) -> Saved:
    """Save a prepared change. The caller holds the lock, and `current` is in the history already."""
    journalled = _journal(file, history, current, change)
    try:
        _replace_persona(file, current, change, journalled)
    except PersonaError:
        _undo(history, journalled)
        remove(file.marker)
        raise
    # The file is saved by now, so what fails from here on is only a warning.
    warnings = _append_to_log(AuditLog(file), journalled.audit)
    try:
        revision, old_path = _finish(history, journalled), file.real_path
        warnings += follow_up(file, history)
    except sqlite3.DatabaseError as error:
        return Saved(
            change.document, None, (*warnings, f"saved, but not yet on the timeline: {explain(error)}")
        )
    if file.real_path != old_path:
        warnings += (f"It is now in {file.real_path.parent}.",)
    return Saved(change.document, revision, warnings)


def _journal(
    file: PersonaReader, history: History, current: Document | None, change: Change
) -> _JournalledSave:
    new, log, latest = change.document, AuditLog(file), history.latest()
    has_backup = current and file.format.has_bookkeeping
    later = _follow_up_for(file, change.slug)
    note = change.note or (describe(current, new) if current else "created")
    if current:
        note = storable(note, current.data)
    journalled = _JournalledSave(
        content=masked_data(new.data).decode("latin-1"),
        time=max(time.time(), latest.time if latest else 0),
        author=storable(git.identity(history.path.parent)),
        action=change.action,
        note=storable(note, new.data),
        backup=Backups(history.path).next_path().name if has_backup else None,
        audit=[
            log.entry(name, current, new, change.details) for name in change.audited_as or [change.action]
        ],
        follow_up=later.as_json() if later else None,
    )
    with history.connection:
        history.set("pending", json.dumps(asdict(journalled)))
    return journalled


def _replace_persona(
    file: PersonaReader, current: Document | None, change: Change, journalled: _JournalledSave
) -> None:
    old = file.contents()
    new = _contents_for(file, change.document.data, old.get("") or change.container)
    with explained(file.path, "save it"):
        paths = [file.paths[name] for name in _names_to_write(file, old, new)]
        for path in paths:
            require_writable(path)
        takes_several_steps = file.format.bundle or change.slug or not all(map(is_replaceable, paths))
    if journalled.backup and current:
        Backups(file.real_path).write(journalled.backup, current.data)
    if takes_several_steps:
        write_marker(file, _states_with_keys(current, change.document))
    # Other programs do not take our lock, so look once more, as late as possible.
    if file.contents() != old or file.data_of(old) != (current.data if current else None):
        raise ChangedOnDiskError
    try:
        _replace_files(file, old, new)
    except PersonaError:
        if file.format.bundle:
            _replace_files(file, file.contents(), old)
        raise


def _contents_for(file: PersonaReader, data: bytes, container: bytes | None = None) -> dict[str, bytes]:
    if file.format.bundle:
        return file.format.bundle.unpack(data)
    if file.format.container:
        return {"": file.format.container.wrap(data, container)}
    return {"": data}


def _names_to_write(file: PersonaReader, old: Contents, new: Contents) -> list[str]:
    """A private file is written even if it is unchanged, so that its mode is set."""
    is_private = file.format.is_private
    return [name for name in file.paths if old.get(name) != new.get(name) or (is_private and name in new)]


def _replace_files(file: PersonaReader, old: Contents, new: Contents) -> None:
    """Write the files that differ, and delete any that `new` lacks."""
    is_private = file.format.is_private
    with explained(file.path, "save it"):
        # Last first, so that a tool list is in place before the file that makes its folder a persona.
        for name in reversed(_names_to_write(file, old, new)):
            path = file.paths[name]
            if name not in new:
                path.unlink()
                continue
            # A new companion gets the permissions of the main file.
            model = resolved(path if path.exists() else file.path)
            write_keeping_links(resolved(path), new[name], Permissions.of(model, is_private))


def _states_with_keys(old: Document | None, new: Document) -> bytes:
    """Return what recovery needs and the database may not hold: both states whole, if either has a key.

    They are kept in the marker file, which is private, beside the persona, and gone after the save.
    """
    states = {"new": new.data, "old": old.data} if old else {"new": new.data}
    if all(masked_data(data) == data for data in states.values()):
        return b""
    return packing.pack(states, ["", *states])


def write_marker(file: PersonaReader, content: bytes = b"") -> None:
    with explained(file.path, "save it"):
        permissions = replace(Permissions.of(file.marker), mode=0o600)
        write_atomically(file.marker, content, permissions=permissions, scratch=scratch_path(file.marker))


def _append_to_log(log: AuditLog, entries: list[AuditEntry]) -> tuple[str, ...]:
    """Return a warning if that fails."""
    try:
        for entry in entries:
            log.append(entry)
    except PersonaError as error:
        return (f"saved, but {error}",)
    return ()


def _finish(history: History, save: _JournalledSave) -> Revision:
    with history.connection:
        revision = history.add(save.data, save.time, save.author, save.action, save.note)
        for entry in save.audit:
            history.add_audit(entry)
        history.set("disk_hash", revision.hash)
        history.set("pending", save.follow_up)
    Backups(history.path).prune()
    return revision


def _undo(history: History, save: _JournalledSave) -> None:
    # A backup from a save that never happened would make the next rollback do nothing.
    if save.backup:
        remove(Backups(history.path).folder / save.backup)
    with history.connection:
        history.set("pending", None)


# Recovering from a crash.


def recover(file: PersonaReader, history: History) -> None:
    """Finish or undo a save or a move that was interrupted."""
    for path in [*file.paths.values(), file.marker]:
        remove(scratch_path(resolved(path)))
    remove(Backups(history.path).scratch)
    journal = json.loads(history.get("pending") or "{}")
    if "content" in journal:
        save, log = _JournalledSave(**journal), AuditLog(file)
        logged, on_disk = log.entries(), file.data_of(file.contents())
        entries = list(map(masked_entry, save.audit))
        is_saved = on_disk is not None and masked_data(on_disk) == masked_data(save.data)
        if not (is_saved or file.format.container):
            states = _whole_states(file, history, save, on_disk)
            is_saved = bool(states and _finish_writing(file, *states)) or entries[0] in logged
        if is_saved:
            _append_to_log(log, [entry for entry in entries if entry not in logged])
            _finish(history, save)
        else:
            _undo(history, save)
    follow_up(file, history)


def _whole_states(
    file: PersonaReader, history: History, save: _JournalledSave, on_disk: bytes | None
) -> tuple[bytes | None, bytes] | None:
    """Return the bytes before and after an interrupted save, whole. None if a key is not at hand."""
    kept = packing.unpack(read_file(file.marker, 3 * file.format.file_limit * len(file.paths)) or b"", "")
    if "new" in kept and masked_data(kept["new"]) == save.data:
        return kept.get("old"), kept["new"]
    old_hash = history.get("disk_hash")
    old = data_with_keys(read_blob(history.connection, old_hash), on_disk) if old_hash else None
    new = data_with_keys(save.data, on_disk)
    if set(MARKER.findall(text_of(new))) - set(MARKER.findall(text_of(on_disk or b""))):
        return None
    return old, new


def _finish_writing(file: PersonaReader, old_data: bytes | None, new_data: bytes) -> bool:
    """If any file was written, write the rest and return True. One that was edited outside since stays."""
    on_disk, new = file.contents(), _contents_for(file, new_data)
    old = {} if old_data is None else _contents_for(file, old_data)
    result, has_begun = dict(on_disk), on_disk == new
    for name in file.paths:
        before, now, after = old.get(name), on_disk.get(name), new.get(name)
        if before == after:
            continue
        # Writing in place leaves the end of the old text after the new, until the file is truncated.
        is_written = now != before and now in (after, (after or b"") + (before or b"")[len(after or b"") :])
        has_begun = has_begun or is_written
        if is_written or now == before:
            result.pop(name, None)
            if after is not None:
                result[name] = after
    if has_begun and result != on_disk:
        _replace_files(file, on_disk, result)
    return has_begun


# Following up.


def _follow_up_for(file: PersonaReader, slug: str | None) -> FollowUp | None:
    path, folder = file.real_path, file.real_path.parent
    if slug and slug != folder.name:
        new_folder = folder.with_name(slug)
        return FollowUp([(str(folder), str(new_folder))], str(path), str(new_folder / path.name))
    return FollowUp([], str(path), str(path)) if needs_update(file) else None


def follow_up(file: PersonaReader, history: History) -> tuple[str, ...]:
    """Carry out the journalled follow-up, if any. If it fails, return a warning; the next run tries again."""
    journal = json.loads(history.get("pending") or "{}")
    try:
        if "moves" in journal:
            _carry_out(file, history, FollowUp(**journal))
    except PersonaError as error:
        return (f"saved, but {error}",)
    remove(file.marker)
    return ()


def _carry_out(file: PersonaReader, history: History, work: FollowUp) -> None:
    old_path, path = Path(work.was), Path(work.path)
    if work.moves:
        for source, target in work.moves:
            if os.path.lexists(source):
                _move(Path(source), Path(target), history, path)
        with history.connection:
            history.move_to(path)
        file.move_to(path)
        kept_drafts.follow_move(old_path, path)
        recent.follow_move(old_path, path)
    update_workspace(file, old_path, work.entry)
    with history.connection:
        if work.audit:
            history.add_audit(work.audit)
        history.set("pending", None)


def _move(source: Path, target: Path, history: History, new_path: Path) -> None:
    # After the move, a save by the old path can have made the old folder again, empty.
    is_done = os.path.lexists(target)
    if is_done and not (source.is_dir() and not any(source.iterdir())):
        raise PersonaError(
            "the persona cannot move here, as the name is taken", "move that aside", path=target
        )
    with history.connection:
        history.free_path(new_path)
    with explained(source, "move it"):
        if is_done:
            source.rmdir()
        else:
            make_folder(target.parent, is_private=False)
            source.rename(target)
