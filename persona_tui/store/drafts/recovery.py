"""Unsaved drafts, kept on disk so that a crash costs nothing.

They are plain files, apart from the history, so that a locked or damaged database cannot hold them up.
"""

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
from persona_tui.formats.encoding import TextForm
from persona_tui.model.assigning import editable_field
from persona_tui.model.errors import PersonaError
from persona_tui.store.disk import explained, remove, write_atomically
from persona_tui.store.drafts.draft import Draft
from persona_tui.store.locations import state_folder
from persona_tui.store.reader import PersonaReader

FORMAT_VERSION = 1
_STALE_SCRATCH_SECONDS = 5


@dataclass(frozen=True)
class KeptDraft:
    draft: Draft
    time: float
    path: Path

    def discard(self) -> None:
        remove(self.path)


def drafted_paths() -> set[Path]:
    """The personas that have a draft waiting."""
    return {Path(record["path"]) for _, record in _records()}


def _records() -> Iterator[tuple[Path, dict[str, Any]]]:
    for draft in (state_folder() / "drafts").glob("*.json"):
        with suppress(OSError, ValueError, KeyError, TypeError):
            record = json.loads(draft.read_bytes())
            if isinstance(record["path"], str):
                yield draft, record


def follow_move(was: Path, path: Path) -> None:
    """Drafts go where their persona goes."""
    for draft, record in _records():
        if record["path"] == str(was):
            with suppress(OSError):
                write_atomically(draft, json.dumps(record | {"path": str(path)}).encode())


class DraftKeeper:
    """Each running app has a file of its own, so two on one persona cannot overwrite each other's."""

    def __init__(self, file: PersonaReader) -> None:
        self.file = file
        self.folder = state_folder() / "drafts"
        self.path = self.folder / f"{os.urandom(8).hex()}.json"

    def keep(self, draft: Draft) -> None:
        if not draft.dirty:
            return self.discard()
        form = draft.source.form
        record = {
            "version": FORMAT_VERSION,
            "path": str(self.file.real_path),
            "time": time.time(),
            "saved": base64.b64encode(draft.saved.data).decode(),
            "source": draft.source.text,
            "form": _form_record(form),
            "companions": {name: _form_record(own) for name, own in form.companions},
            "edits": draft.edits,
        }
        with explained(self.folder, "keep a copy of the draft"):
            return write_atomically(self.path, json.dumps(record).encode())

    def discard(self) -> None:
        remove(self.path)

    def left_behind(self, on_disk: Document) -> list[KeptDraft]:
        """Other runs' drafts of this persona, newest first. One that cannot be read is left where it is."""
        return sorted(self._readable(on_disk), key=lambda kept: -kept.time)

    def _readable(self, on_disk: Document) -> Iterator[KeptDraft]:
        for path in self.folder.glob("*"):
            with suppress(OSError, ValueError, KeyError, TypeError, AttributeError, PersonaError):
                if path.suffix != ".json":
                    if time.time() - path.stat().st_mtime > _STALE_SCRATCH_SECONDS:
                        remove(path)
                    continue
                record = json.loads(path.read_bytes())
                if (
                    path != self.path
                    and record["version"] == FORMAT_VERSION
                    and self._is_ours(record, on_disk)
                ):
                    yield KeptDraft(self._draft(record), float(record["time"]), path)

    def _is_ours(self, record: dict[str, Any], on_disk: Document) -> bool:
        """As with history, a moved file is known by its content."""
        was_moved = not os.path.lexists(record["path"]) and base64.b64decode(record["saved"]) == on_disk.data
        return was_moved or bool(record["path"] == str(self.file.real_path))

    def _draft(self, record: dict[str, Any]) -> Draft:
        format = self.file.format
        form = _form(*record["form"])
        for name, own in record.get("companions", {}).items():
            form = form.with_companion(name, _form(*own))
        source = Document(format, record["source"], form)
        # Not checked against the field's rules: a draft may be halfway to a good value.
        edits = {
            editable_field(format.fields, name).name: tuple(value) if isinstance(value, list) else value
            for name, value in record["edits"].items()
        }
        return Draft(Document.from_bytes(format, base64.b64decode(record["saved"])), source, edits)


def _form_record(form: TextForm) -> list[str]:
    return [form.encoding, form.mark.hex(), form.newline]


def _form(encoding: str, mark: str, newline: str) -> TextForm:
    return TextForm(encoding, bytes.fromhex(mark), newline)
