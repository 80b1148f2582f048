"""Drafts on disk, so that a crash or a quit loses nothing. Each running app writes a file of its own."""

import base64
import json
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from persona_tui.edits.draft import Draft
from persona_tui.formats.document import Document
from persona_tui.model.encoding import Encoding
from persona_tui.model.errors import PersonaError, located
from persona_tui.model.field_names import editable_field
from persona_tui.model.folders import state_folder
from persona_tui.model.limits import MAX_JSON_BYTES
from persona_tui.store.disk import explained, read_file, resolved
from persona_tui.store.history.blobs import digest
from persona_tui.store.history.similarity import likeness
from persona_tui.store.reader import PersonaReader
from persona_tui.store.writing import remove, write_atomically
from persona_tui.syntax.decoding import decode

FORMAT_VERSION = 1
_MAX_RECORD_BYTES = 8 * MAX_JSON_BYTES  # The largest persona: saved, as source and as edits, all escaped.
_STALE_SCRATCH_SECONDS = 5
_STALE_COPY_SECONDS = 7 * 24 * 3600
_UNREADABLE = (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError, PersonaError)
Record = dict[str, Any]


@dataclass(frozen=True)
class EditorCopy:
    """A file for $EDITOR. It has a draft's record of its own, which counts only while the file differs."""

    record_path: Path
    file: Path
    known_hash: str
    """Of the text that the app gave to the editor, or last took from it."""

    @classmethod
    def of(cls, path: Path, record: Record) -> "EditorCopy | None":
        if "editor" not in record:
            return None
        name, known_hash = record["editor"]
        return cls(path, state_folder() / "editor" / path.stem / name, known_hash)

    def new_data(self) -> bytes | None:
        data = read_file(self.file, MAX_JSON_BYTES)
        return None if data is None or digest(data) == self.known_hash else data

    def edited_document(self, given: Document) -> Document | None:
        """Return what the editor has saved, or None if that is nothing new."""
        if (data := self.new_data()) is None:
            return None
        if not given.format.files:
            return Document.from_bytes(given.format, data)
        with located(self.file):
            return given.with_text(decode(data, MAX_JSON_BYTES)[0])

    def delete(self) -> None:
        remove(self.record_path)
        shutil.rmtree(self.file.parent, ignore_errors=True)


@dataclass(frozen=True)
class KeptDraft:
    draft: Draft
    time: float
    path: Path
    record: Record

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
            _write(self.path, self.record)
        else:
            remove(self.path)


class DraftKeeper:
    def __init__(self, file: PersonaReader) -> None:
        self.file = file
        self.path = _new_path()

    def keep(self, draft: Draft) -> None:
        if draft.dirty:
            _write(self.path, self._record(draft))
        else:
            self.discard()

    def discard(self) -> None:
        remove(self.path)

    def copy_for_editor(self, draft: Draft) -> EditorCopy:
        document, name = draft.document, self.file.path.name
        # Several files can differ in encoding, so they are joined as UTF-8.
        data = document.text.encode() if document.format.files else document.data
        if document.format.container:
            name = f"{self.file.path.stem}.{document.format.language}"
        path, record = _new_path(), self._record(draft) | {"editor": [name, digest(data)]}
        copy = EditorCopy.of(path, record)
        assert copy
        _write(path, record)
        with explained(copy.file, "write a copy for the editor"):
            write_atomically(copy.file, data)
        return copy

    def left_behind(self, on_disk: Document) -> list[KeptDraft]:
        """Return this persona's other drafts, newest first. One that cannot be read stays on disk."""
        _remove_stale_files()
        found = []
        for path, record in _unsaved_records():
            with suppress(*_UNREADABLE):
                is_readable = record["version"] == FORMAT_VERSION
                if path != self.path and is_readable and self._is_ours(record, on_disk):
                    found.append(self._kept_draft(path, record, on_disk))
        return sorted(found, key=lambda kept: -kept.time)

    def _kept_draft(self, path: Path, record: Record, on_disk: Document) -> KeptDraft:
        draft = _read_like(self._draft(record), on_disk)
        if (copy := EditorCopy.of(path, record)) is None:
            return KeptDraft(draft, float(record["time"]), path, record)
        # Hashed first, so that a save which comes in between is offered again.
        seen = record | {"editor": [copy.file.name, digest(read_file(copy.file, MAX_JSON_BYTES) or b"")]}
        edited = draft.with_document(copy.edited_document(draft.source) or draft.document)
        return KeptDraft(edited, copy.file.stat().st_mtime, path, seen)

    def _is_ours(self, record: Record, on_disk: Document) -> bool:
        path, saved = Path(record["path"]), base64.b64decode(record["saved"])
        if path == self.file.real_path:
            return True
        if self.file.shares_main_file and path == resolved(self.file.path):
            return self.file.has_companions_of(saved)
        if os.path.lexists(path) or not self.file.exists:
            return False
        # The persona may have been moved here, and perhaps changed too.
        if saved == on_disk.data:
            return True
        return (
            path.suffix == self.file.real_path.suffix and likeness(self.file.document_of(saved), on_disk) > 0
        )

    def _record(self, draft: Draft) -> Record:
        encoding = draft.source.encoding
        return {
            "version": FORMAT_VERSION,
            "path": str(self.file.real_path),
            "time": time.time(),
            "saved": base64.b64encode(draft.saved.data).decode(),
            "source": draft.source.text,
            "form": _encoding_record(encoding),
            "companions": {name: _encoding_record(own) for name, own in encoding.companions},
            "edits": draft.edits,
        }

    def _draft(self, record: Record) -> Draft:
        format = self.file.format
        encoding = _encoding(*record["form"])
        for name, own in record.get("companions", {}).items():
            encoding = encoding.with_companion(name, _encoding(*own))
        source = Document(format, record["source"], encoding)
        # The values are not validated, as a draft may be halfway to a good one.
        edits = {
            editable_field(format.fields, name).name: tuple(value) if isinstance(value, list) else value
            for name, value in record["edits"].items()
        }
        return Draft(Document.from_bytes(format, base64.b64decode(record["saved"])), source, edits)


def _read_like(draft: Draft, on_disk: Document) -> Draft:
    """Bring a draft that was typed under another guess at the encoding into line with its file.

    Otherwise the same bytes would be two texts, and every line that is not ASCII would count as edited.
    """
    typed_in = draft.source.guessed_encodings()
    if not typed_in:
        return draft
    if not on_disk.guessed_encodings():
        # The file has been converted since, so the words stay as they were typed.
        with suppress(PersonaError):
            return replace(draft, saved=draft.saved.read_as(typed_in[0]))
        return draft
    if typed_in == draft.saved.guessed_encodings():
        return draft
    try:
        data, unwritten_edits = draft.document.data, draft.edits if draft.document.refusal else {}
    except PersonaError:
        return draft  # Its source has a character that the file cannot hold, so it has no bytes.
    return Draft(draft.saved, Document.from_bytes(draft.format, data), unwritten_edits)


def drafted_paths() -> set[Path]:
    """Return the personas that have a draft, whether or not their files still exist."""
    return {Path(record["path"]) for _, record in _unsaved_records()}


def saved_data(persona: Path) -> bytes | None:
    """Return the bytes that a draft of this persona was started from, if there is one."""
    for _, record in _records():
        with suppress(*_UNREADABLE):
            if record["path"] == str(persona):
                return base64.b64decode(record["saved"])
    return None


def follow_move(old_path: Path, path: Path) -> None:
    for draft, record in _records():
        if record["path"] == str(old_path):
            with suppress(OSError):
                write_atomically(draft, json.dumps(record | {"path": str(path)}).encode())


def _folder() -> Path:
    return state_folder() / "drafts"


def _new_path() -> Path:
    return _folder() / f"{os.urandom(8).hex()}.json"


def _write(path: Path, record: Record) -> None:
    with explained(path.parent, "keep a copy of the draft"):
        write_atomically(path, json.dumps(record).encode())


def _remove_stale_files() -> None:
    """Remove what a crash left half written, and old copies in which the editor has changed nothing."""
    for scratch in _folder().glob(".*"):
        with suppress(OSError):
            if time.time() - scratch.stat().st_mtime > _STALE_SCRATCH_SECONDS:
                remove(scratch)
    for path, record in _records():
        with suppress(*_UNREADABLE):
            copy = EditorCopy.of(path, record)
            if copy and time.time() - path.stat().st_mtime > _STALE_COPY_SECONDS and copy.new_data() is None:
                copy.delete()


def _unsaved_records() -> Iterator[tuple[Path, Record]]:
    for path, record in _records():
        with suppress(*_UNREADABLE):
            copy = EditorCopy.of(path, record)
            if copy is None or copy.new_data() is not None:
                yield path, record


def _records() -> Iterator[tuple[Path, Record]]:
    for path in _folder().glob("*.json"):
        with suppress(*_UNREADABLE):
            record = json.loads(read_file(path, _MAX_RECORD_BYTES) or b"")
            if isinstance(record["path"], str):
                yield path, record


def _encoding_record(encoding: Encoding) -> list[str]:
    return [encoding.codec, encoding.bom.hex(), encoding.newline]


def _encoding(codec: str, bom: str, newline: str) -> Encoding:
    return Encoding(codec, bytes.fromhex(bom), newline)
