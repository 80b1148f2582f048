"""The one write path. A note of the save goes into the database first, so the next run can finish or undo it.

1. Note the save as pending.   2. Back the file up.   3. Replace the file: the moment at which it is saved.
4. Append to the audit log.    5. Turn the note into a revision.   6. Prune the backups.
7. Follow up: move a renamed persona's folder, and keep its workspace in step.
"""

import json
import os
import sqlite3
import time
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path

from persona_tui.formats import bundle
from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.review.changes import describe
from persona_tui.store import drafts
from persona_tui.store.disk import PRIVATE, explained, mode_of, remove, scratch_path, write_atomically
from persona_tui.store.history import git
from persona_tui.store.history.audit import AuditLog, Entry
from persona_tui.store.history.backups import Backups
from persona_tui.store.history.database import explain
from persona_tui.store.history.revisions import History, Revision, read_blob
from persona_tui.store.library import recent
from persona_tui.store.reader import PersonaReader
from persona_tui.store.workspace import Workspace, keep_in_step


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
    follow_up = after_save(file, change.slug)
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
        warnings += resume(file, history)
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
    resume(file, history)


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


def contents_for(file: PersonaReader, data: bytes, wrapping: bytes | None = None) -> dict[str, bytes]:
    if file.format.files:
        return bundle.unpack(data, file.format.files[0])
    return {"": file.format.wrap(data, wrapping)}


def mark(file: PersonaReader) -> None:
    with explained(file.path, "save it"):
        write_atomically(file.marker, b"", scratch=scratch_path(file.marker))


def replace_files(file: PersonaReader, old: Mapping[str, bytes], new: Mapping[str, bytes]) -> None:
    """A file that `new` lacks is deleted."""
    changed = [name for name in file.paths if old.get(name) != new.get(name) or file.format.is_native]
    with explained(file.path, "save it"):
        # Last first: a toolset is in place before the files that make its folder a persona.
        for name in reversed(changed):
            real = _real(file.paths[name])
            if name not in new:
                file.paths[name].unlink()
            else:
                mode = PRIVATE if file.format.is_native else mode_of(real)
                write_atomically(real, new[name], scratch=scratch_path(real), mode=mode)


def complete(file: PersonaReader, old: bytes | None, new: bytes) -> bool:
    """Finish replacing several files, if any was replaced. One that was changed outside since stays."""
    now = file.contents()
    before, after = contents_for(file, old) if old is not None else {}, contents_for(file, new)
    changed = [name for name in file.paths if before.get(name) != after.get(name)]
    if not any(now.get(name) == after.get(name) for name in changed):
        return False
    left = {name for name in changed if now.get(name) == before.get(name)}
    kept = {name: content for name, content in now.items() if name not in left}
    replace_files(file, now, kept | {name: after[name] for name in left & after.keys()})
    return True


def clear_scratch(file: PersonaReader) -> None:
    for path in [*file.paths.values(), file.marker]:
        remove(scratch_path(_real(path)))


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


@dataclass(frozen=True)
class FollowUp:
    moves: list[tuple[str, str]]
    was: str
    path: str
    """Where the persona's main file is afterwards."""
    entry: str | None = None
    """The lines that it had in USER.md before it was archived."""
    audit: Entry | None = None

    def noted(self) -> str:
        return json.dumps(asdict(self))


def after_save(file: PersonaReader, slug: str | None) -> FollowUp | None:
    path, folder = file.real_path, file.real_path.parent
    if slug and slug != folder.name:
        home = folder.with_name(slug)
        return FollowUp([(str(folder), str(home))], str(path), str(home / path.name))
    return FollowUp([], str(path), str(path)) if Workspace.of_bastion(file) else None


def resume(file: PersonaReader, history: History) -> tuple[str, ...]:
    """Carry out what is noted, if anything is, and say what failed. That is tried again the next time."""
    noted = json.loads(history.get("pending") or "{}")
    try:
        if "moves" in noted:
            _carry_out(file, history, FollowUp(**noted))
    except PersonaError as error:
        return (f"saved, but {error}",)
    remove(file.marker)
    return ()


def _carry_out(file: PersonaReader, history: History, follow_up: FollowUp) -> None:
    was, path = Path(follow_up.was), Path(follow_up.path)
    if follow_up.moves:
        _move(file, history, follow_up)
        drafts.follow_move(was, path)
        recent.follow_move(was, path)
    keep_in_step(file, was, follow_up.entry)
    with history.connection:
        if follow_up.audit:
            history.add_audit(follow_up.audit)
        history.set("pending", None)


def _move(file: PersonaReader, history: History, follow_up: FollowUp) -> None:
    path = Path(follow_up.path)
    for source, target in ((Path(a), Path(b)) for a, b in follow_up.moves if os.path.lexists(a)):
        if os.path.lexists(target) and not (source.is_dir() and not os.listdir(source)):  # noqa: PTH208
            raise PersonaError(
                "the persona cannot move here, as the name is taken", "move that aside", path=target
            )
        with history.connection:
            history.make_room(path)
        with explained(source, "move it"):
            target.parent.mkdir(parents=True, exist_ok=True)
            # An empty folder is what a save by the old path leaves, once the move is made.
            source.rmdir() if os.path.lexists(target) else source.rename(target)
    with history.connection:
        history.move_to(path)
    file.move_to(path)
