"""Keeping drafts on disk, so that a crash or a quit loses nothing. Each running app writes its own file."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from persona_tui.edits.draft import Draft
from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.model.limits import MAX_JSON_BYTES
from persona_tui.store.disk import explained, read_file, resolved
from persona_tui.store.draft_records import (
    FORMAT_VERSION,
    RECORD_ERRORS,
    DraftRecord,
    all_records,
    draft_of,
    drafts_folder,
    new_record_path,
    record_of,
    saved_data_of,
    write_record,
)
from persona_tui.store.editor_copy import EditorCopy, with_editor_file
from persona_tui.store.history.similarity import likeness
from persona_tui.store.reader import PersonaReader
from persona_tui.store.writing import remove, write_atomically

_STALE_SCRATCH_SECONDS = 5
_STALE_EDITOR_COPY_SECONDS = 7 * 24 * 3600


class KeptDraft(NamedTuple):
    """A draft that was found on disk."""

    draft: Draft
    time: float
    path: Path
    """Where its record is."""
    record: DraftRecord

    @property
    def persona_path(self) -> Path:
        """Where the persona was when the draft was written."""
        return Path(self.record["path"])

    @property
    def is_from_editor(self) -> bool:
        return "editor" in self.record

    def discard(self) -> None:
        if self.is_from_editor:
            # The editor may still be open, so its file stays. Only a further change is offered again.
            write_record(self.path, self.record)
        else:
            remove(self.path)


class DraftKeeper:
    """Keeps one app's draft of one persona, and finds the drafts that other runs left."""

    def __init__(self, file: PersonaReader) -> None:
        self.file = file
        self.path = new_record_path()

    def keep(self, draft: Draft) -> None:
        if draft.dirty:
            write_record(self.path, record_of(draft, self.file.real_path))
        else:
            self.discard()

    def discard(self) -> None:
        remove(self.path)

    def copy_for_editor(self, draft: Draft) -> EditorCopy:
        document = draft.document
        # Several files can differ in encoding, so they are joined as UTF-8.
        data = document.text.encode() if document.format.bundle else document.data
        name = self.file.path.name
        if document.format.container:
            name = f"{self.file.path.stem}.{document.format.language}"
        record_path = new_record_path()
        record = with_editor_file(record_of(draft, self.file.real_path), name, data)
        copy = EditorCopy.of(record_path, record)
        assert copy
        write_record(record_path, record)
        with explained(copy.file, "write a copy for the editor"):
            write_atomically(copy.file, data)
        return copy

    def left_behind(self, on_disk: Document) -> list[KeptDraft]:
        """Return this persona's other drafts, newest first. A draft that cannot be read stays on disk."""
        _remove_stale_files()
        drafts = []
        for path, record in _unsaved_records():
            with suppress(*RECORD_ERRORS):
                if path == self.path or record["version"] != FORMAT_VERSION:
                    continue
                if self._is_of_this_persona(record, on_disk):
                    drafts.append(self._read_draft(path, record, on_disk))
        return sorted(drafts, key=lambda kept: kept.time, reverse=True)

    def _read_draft(self, path: Path, record: DraftRecord, on_disk: Document) -> KeptDraft:
        draft = _in_encoding_of(on_disk, draft_of(record, self.file.format))
        copy = EditorCopy.of(path, record)
        if copy is None:
            return KeptDraft(draft, float(record["time"]), path, record)
        # The file is hashed before it is read, so that a save which comes in between is offered again.
        seen_record = with_editor_file(record, copy.file.name, read_file(copy.file, MAX_JSON_BYTES) or b"")
        edited = draft.with_document(copy.edited_document(draft.source) or draft.document)
        return KeptDraft(edited, copy.file.stat().st_mtime, path, seen_record)

    def _is_of_this_persona(self, record: DraftRecord, on_disk: Document) -> bool:
        path = Path(record["path"])
        saved = saved_data_of(record)
        if path == self.file.real_path:
            return True
        if self.file.shares_main_file and path == resolved(self.file.path):
            return self.file.has_companions_of(saved)
        if os.path.lexists(path) or not self.file.exists:
            return False
        # The persona may have been moved here, and perhaps changed too.
        if saved == on_disk.data:
            return True
        if path.suffix != self.file.real_path.suffix:
            return False
        return likeness(self.file.document_of(saved), on_disk) > 0


def drafted_paths() -> set[Path]:
    """Return the personas that have a draft, whether or not their files still exist."""
    return {Path(record["path"]) for _, record in _unsaved_records()}


def saved_data(persona: Path) -> bytes | None:
    """Return the bytes that a draft of this persona was started from, if it has a draft."""
    for _, record in all_records():
        with suppress(*RECORD_ERRORS):
            if record["path"] == str(persona):
                return saved_data_of(record)
    return None


def follow_move(old_path: Path, new_path: Path) -> None:
    """Point a moved persona's drafts at its new path."""
    for record_path, record in all_records():
        if record["path"] == str(old_path):
            with suppress(PersonaError):
                write_record(record_path, record | {"path": str(new_path)})


def _in_encoding_of(on_disk: Document, draft: Draft) -> Draft:
    """Adapt a draft that was typed under another guess at the file's encoding.

    Otherwise the same bytes would be two texts, and every line that is not ASCII would count as edited.
    """
    draft_encodings = draft.source.guessed_encodings()
    if not draft_encodings:
        return draft
    if not on_disk.guessed_encodings():
        # The file has been converted since, so the words stay as they were typed.
        with suppress(PersonaError):
            return replace(draft, saved=draft.saved.read_as(draft_encodings[0]))
        return draft
    if draft_encodings == draft.saved.guessed_encodings():
        return draft
    try:
        data = draft.document.data
    except PersonaError:
        return draft  # Its source has a character that the file cannot hold, so it has no bytes.
    unwritten_edits = draft.edits if draft.document.refusal else {}
    return Draft(draft.saved, Document.from_bytes(draft.format, data), unwritten_edits)


def _unsaved_records() -> Iterator[tuple[Path, DraftRecord]]:
    """Yield every record, apart from those of editor copies that hold nothing new."""
    for path, record in all_records():
        with suppress(*RECORD_ERRORS):
            copy = EditorCopy.of(path, record)
            if copy is None or copy.new_data() is not None:
                yield path, record


def _remove_stale_files() -> None:
    """Remove what a crash left half written, and old copies in which the editor has changed nothing."""
    for scratch in drafts_folder().glob(".*"):
        with suppress(OSError):
            if _age_in_seconds(scratch) > _STALE_SCRATCH_SECONDS:
                remove(scratch)
    for path, record in all_records():
        with suppress(*RECORD_ERRORS):
            copy = EditorCopy.of(path, record)
            if copy and _age_in_seconds(path) > _STALE_EDITOR_COPY_SECONDS and copy.new_data() is None:
                copy.delete()


def _age_in_seconds(path: Path) -> float:
    return time.time() - path.stat().st_mtime
