"""Finishing or undoing a save that a crash interrupted."""

from typing import NamedTuple

from persona_tui.formats import packing
from persona_tui.formats.document import Document
from persona_tui.model.markers import MARKER
from persona_tui.store.disk import read_file, resolved
from persona_tui.store.history.audit import AuditLog
from persona_tui.store.history.backups import Backups
from persona_tui.store.history.blobs import read_blob
from persona_tui.store.history.filling import data_with_keys
from persona_tui.store.history.masking import masked_data, masked_entry, text_of
from persona_tui.store.history.revisions import History
from persona_tui.store.reader import PersonaReader
from persona_tui.store.saving.files import contents_for, replace_files
from persona_tui.store.saving.follow_up import follow_up
from persona_tui.store.saving.journal import (
    PendingSave,
    append_to_audit_log,
    finish_save,
    read_journal,
    undo_save,
)
from persona_tui.store.writing import remove, scratch_path

_MARKER_SIZE_FACTOR = 3
"""The marker file holds two states of the persona, and their headers."""


class _States(NamedTuple):
    """A persona's bytes before and after a save, with their keys."""

    old: bytes | None
    new: bytes


def marker_content(old: Document | None, new: Document) -> bytes:
    """Return what recovery needs and the database may not hold: both states unmasked, if either has a key.

    They go in the marker file, which is private, beside the persona, and gone after the save.
    """
    states = {"new": new.data}
    if old:
        states["old"] = old.data
    if all(masked_data(data) == data for data in states.values()):
        return b""
    return packing.pack(states, ["", *states])


def recover(file: PersonaReader, history: History) -> None:
    """Finish or undo any save or move that was interrupted. The caller holds the lock."""
    for path in [*file.paths.values(), file.marker]:
        remove(scratch_path(resolved(path)))
    remove(Backups(history.path).scratch)
    journal = read_journal(history)
    if "content" in journal:
        _recover_save(file, history, PendingSave(**journal))
    follow_up(file, history)


def _recover_save(file: PersonaReader, history: History, save: PendingSave) -> None:
    log = AuditLog(file)
    logged_entries = log.entries()
    on_disk = file.data_of(file.contents())
    entries = [masked_entry(entry) for entry in save.audit]
    is_saved = on_disk is not None and masked_data(on_disk) == masked_data(save.data)
    if not is_saved and not file.format.container:
        states = _unmasked_states(file, history, save, on_disk)
        if states:
            is_saved = _finish_writing(file, states)
        # A save that reached the audit log did happen, even if the file has been edited since.
        is_saved = is_saved or entries[0] in logged_entries
    if is_saved:
        append_to_audit_log(log, [entry for entry in entries if entry not in logged_entries])
        finish_save(history, save)
    else:
        undo_save(history, save)


def _unmasked_states(
    file: PersonaReader, history: History, save: PendingSave, on_disk: bytes | None
) -> _States | None:
    """Take the keys from the marker file, else from the persona's files. None if one is in neither."""
    limit = _MARKER_SIZE_FACTOR * file.format.layout.file_limit * len(file.paths)
    in_marker = packing.unpack(read_file(file.marker, limit) or b"", "")
    if "new" in in_marker and masked_data(in_marker["new"]) == save.data:
        return _States(in_marker.get("old"), in_marker["new"])
    old = None
    if old_hash := history.get("disk_hash"):
        old = data_with_keys(read_blob(history.connection, old_hash), on_disk)
    new = data_with_keys(save.data, on_disk)
    if _secret_markers(new) - _secret_markers(on_disk or b""):
        return None
    return _States(old, new)


def _secret_markers(data: bytes) -> set[str]:
    return set(MARKER.findall(text_of(data)))


def _finish_writing(file: PersonaReader, states: _States) -> bool:
    """If any file was written, write the rest and return True. A file that was edited outside since stays."""
    on_disk = file.contents()
    new = contents_for(file, states.new)
    old = {} if states.old is None else contents_for(file, states.old)
    finished = dict(on_disk)
    has_begun = on_disk == new
    for name in file.paths:
        before = old.get(name)
        now = on_disk.get(name)
        after = new.get(name)
        if before == after:
            continue
        if now != before:
            if now not in (after, _before_truncating(before, after)):
                continue  # Another program has edited it.
            has_begun = True
        if after is None:
            finished.pop(name, None)
        else:
            finished[name] = after
    if has_begun and finished != on_disk:
        replace_files(file, on_disk, finished)
    return has_begun


def _before_truncating(before: bytes | None, after: bytes | None) -> bytes:
    """Writing in place leaves the end of the old text after the new, until the file is truncated."""
    written = after or b""
    return written + (before or b"")[len(written) :]
