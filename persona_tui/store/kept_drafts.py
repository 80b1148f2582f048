"""Drafts on disk, so that a crash or a quit loses nothing. Each running app writes a file of its own."""

import base64
import json
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from persona_tui.formats.document import Document
from persona_tui.formats.text import Encoding
from persona_tui.model.errors import PersonaError
from persona_tui.model.persona import editable_field
from persona_tui.store.disk import explained, remove, resolved, write_atomically
from persona_tui.store.drafts import Draft
from persona_tui.store.history.moved import likeness
from persona_tui.store.locations import state_folder
from persona_tui.store.reader import PersonaReader

FORMAT_VERSION = 1
_STALE_SCRATCH_SECONDS = 5
_UNREADABLE = (OSError, ValueError, KeyError, TypeError, AttributeError, PersonaError)
Record = dict[str, Any]


@dataclass(frozen=True)
class KeptDraft:
    draft: Draft
    time: float
    path: Path
    persona_path: Path
    """Where the persona was when the draft was written."""

    def discard(self) -> None:
        remove(self.path)


class DraftKeeper:
    def __init__(self, file: PersonaReader) -> None:
        self.file = file
        self.folder = _folder()
        self.path = self.folder / f"{os.urandom(8).hex()}.json"

    def keep(self, draft: Draft) -> None:
        if draft.dirty:
            self._write(self._record(draft))
        else:
            self.discard()

    def discard(self) -> None:
        remove(self.path)

    def left_behind(self, on_disk: Document) -> list[KeptDraft]:
        """Return other runs' drafts of this persona, newest first. One that cannot be read stays on disk."""
        for scratch in self.folder.glob(".*"):
            with suppress(OSError):
                if time.time() - scratch.stat().st_mtime > _STALE_SCRATCH_SECONDS:
                    remove(scratch)
        found = []
        for path, record in _records():
            with suppress(*_UNREADABLE):
                if (
                    path != self.path
                    and record["version"] == FORMAT_VERSION
                    and self._is_ours(record, on_disk)
                ):
                    found.append(
                        KeptDraft(self._draft(record), float(record["time"]), path, Path(record["path"]))
                    )
        return sorted(found, key=lambda kept: -kept.time)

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

    def _write(self, record: Record) -> None:
        with explained(self.folder, "keep a copy of the draft"):
            write_atomically(self.path, json.dumps(record).encode())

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


def drafted_paths() -> set[Path]:
    """Return the personas that have a draft, whether or not their files still exist."""
    return {Path(record["path"]) for _, record in _records()}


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


def _records() -> Iterator[tuple[Path, Record]]:
    for path in _folder().glob("*.json"):
        with suppress(*_UNREADABLE):
            record = json.loads(path.read_bytes())
            if isinstance(record["path"], str):
                yield path, record


def _encoding_record(encoding: Encoding) -> list[str]:
    return [encoding.codec, encoding.bom.hex(), encoding.newline]


def _encoding(codec: str, bom: str, newline: str) -> Encoding:
    return Encoding(codec, bytes.fromhex(bom), newline)
